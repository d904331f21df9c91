"""One record of what is said, and a ledger that reads nothing else."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from wood import NO_SIGNS, SCRIPTED, busy_patron, chronicled, trade

from whisperwood.chronicle.evenings import Chronicle
from whisperwood.chronicle.reactions import Reaction
from whisperwood.councils.council import Council
from whisperwood.minds.scripted import RandomMind, ScriptedMind
from whisperwood.public.market import Claim
from whisperwood.public.parley import Retort, Slur
from whisperwood.saves.fork import fork
from whisperwood.saves.replay import replay
from whisperwood.saves.saved_game import SavedGame
from whisperwood.saves.store import Save
from whisperwood.web.parley_view import answered
from whisperwood.web.what_if import _without
from whisperwood.world.moves import Bribe, Parley, Trade, Whisper
from whisperwood.world.rulebook import load_rules

HONEY, ACORNS = Claim("honey", "up"), Claim("acorns", "up")


class Obliging(ScriptedMind):
    """Its stance in a parley is the pitch's first word."""

    def in_parley(self, question):
        pitch = question.view.pitch
        return Retort(pitch.claim, pitch.label.appeal, "plain", pitch.words.split()[0], "Well!")


class Forgetful(Obliging):
    def at_market(self, question):
        return replace(super().at_market(question), expects=None)


def council(mind):
    return Council("one", {"one": mind})


def pitch(to, stance, claim):
    about = {"against": claim.against} if isinstance(claim, Slur) else {"good": claim.good, "claim": "up"}
    return Parley(to=to, words=f"{stance} {claim}", **about)


def parleyed(*moves, days=4, mind=Obliging):
    return chronicled(41, days, {1: moves}, council(mind()), "sandbox", signs=NO_SIGNS)


def test_a_parley_is_followed_from_the_typed_words_to_the_ledger():
    game, chronicle = parleyed(pitch("oona", "believes", HONEY))
    record = {it.id: it for day in game.days for it in day.report.said}
    (tip,) = chronicle.tips
    second_hand = next(it for it in tip.trail if it.source == "oona" and it.kind == "retells")
    line = record[f"{second_hand.day}/line/{second_hand.who}"]
    retold = record[line.source]
    pitched = record[retold.source]
    assert (retold.speaker, retold.meaning, retold.words) == ("oona", HONEY, tip.trail[0].words)
    assert (pitched.speaker, pitched.hearers, pitched.words) == ("patron", ("oona",), "believes honey up")
    assert [it.stance for it in record.values() if it.kind == "answer" and it.source == pitched.id] == [
        "believes"
    ]


def test_of_two_stories_in_one_parley_the_first_is_seen_to_be_let_go():
    game, chronicle = parleyed(pitch("pip", "believes", HONEY), pitch("pip", "believes", ACORNS))
    first, second = chronicle.tips
    assert (first.claim, first.fate, first.believers) == (HONEY, "forgets", {})
    assert (second.claim, second.fate, second.believers["pip"]) == (ACORNS, "believes", 1)
    reactions = chronicle.evenings[0].reactions
    assert set(reactions) == {Reaction("pip", "forgets", HONEY), Reaction("pip", "believes", ACORNS)}
    morning = game.save.morning(1)
    turns = answered(morning.log, morning.world.said, game.save.rules)
    assert [turn.lets_go for turn in turns] == [None, HONEY]
    assert _without(morning, first.move) == [pitch("pip", "believes", ACORNS)]


def test_every_try_at_one_story_is_one_tip_and_goes_with_it():
    moves = pitch("pip", "doubts", HONEY), pitch("pip", "doubts", ACORNS), pitch("pip", "believes", HONEY)
    game, chronicle = parleyed(*moves)
    assert [(tip.turns, tip.fate) for tip in chronicle.tips] == [([0, 2], "believes"), ([1], "doubts")]
    assert Reaction("pip", "doubts", ACORNS) in chronicle.evenings[0].reactions
    assert _without(game.save.morning(1), 0) == [moves[1]]


def test_a_yes_that_is_never_acted_on_makes_no_believer():
    _, chronicle = parleyed(pitch("pip", "believes", HONEY), mind=Forgetful)
    assert [(tip.fate, tip.believers) for tip in chronicle.tips] == [("agrees", {})]


@pytest.mark.parametrize(("stance", "believers"), [("believes", {"pip": 1}), ("doubts", {})])
def test_a_slur_has_its_entry(stance, believers):
    _, chronicle = parleyed(pitch("pip", stance, Slur("oona")))
    assert [(tip.claim, tip.fate, tip.believers) for tip in chronicle.tips] == [
        (Slur("oona"), stance, believers)
    ]
    assert chronicle.evenings[0].reactions == (Reaction("pip", stance, Slur("oona")),)


def test_a_story_that_nobody_believed_earned_nothing_and_the_other_bears_the_loss():
    buy = Trade(move="buy", good="acorns", qty=15, price=33)
    game, chronicle = parleyed(
        pitch("bram", "doubts", ACORNS), pitch("moss", "believes", ACORNS), buy, days=2
    )
    doubted, believed = chronicle.tips
    assert (doubted.earned, doubted.shared, believed.shared) == (0, False, False)
    assert believed.earned == sum(it.accounts.profit for it in chronicle.evenings) < 0
    assert game.world.larders["patron"]["acorns"]


def test_a_story_earns_what_the_evening_says_that_its_deal_made_and_two_share_it():
    def moves(world):
        whispers = [Whisper(to=who, good="honey", claim="up") for who in ears]
        return {1: [trade(world, "buy", "honey", 6)], 2: whispers, 4: [trade(world, "sell", "honey")]}.get(
            world.day, ()
        )

    for ears in (["fenn"], ["fenn", "oona"]):
        _, chronicle = chronicled(1, 6, moves, signs=NO_SIGNS, caravan={"lean": 0.1})
        (deal,) = chronicle.evenings[3].accounts.deals
        assert sum(tip.earned for tip in chronicle.tips) == deal.earned != 0
        assert [tip.shared for tip in chronicle.tips] == [len(ears) > 1] * len(ears)


def test_a_paid_rumour_is_retold_from_the_patrons_words_and_not_from_yesterdays_talk():
    _, chronicle = chronicled(1, 2, {2: [Bribe(to="oona", good="honey", claim="down", words="Vats of it.")]})
    fenn = next(it for it in chronicle.evenings[1].tellings if it.who == "fenn")
    assert (fenn.heard.kind, fenn.heard.words) == ("rumour", "Vats of it.")


@pytest.mark.parametrize("seed", range(6))
def test_the_record_and_the_ledger_hold_together_in_any_game(seed):
    mind = RandomMind() if seed % 2 else ScriptedMind()
    game, chronicle = chronicled(seed, 10, busy_patron(seed), council(mind))
    known = set()
    for said in (it for day in game.days for it in day.report.said):
        assert said.id not in known
        assert {said.source, *said.ousts} - {""} <= known
        known.add(said.id)
    for day, evening in zip(game.days, chronicle.evenings, strict=True):
        staked = {it.who for it in day.report.ledger if it.kind.startswith("believed_")}
        assert staked <= {it.who for it in evening.tellings if it.heard and it.heard.move is not None}
    for tip in (it for it in chronicle.tips if isinstance(it.claim, Claim)):
        agreeing = {
            it.who for it in tip.trail if it.kind not in ("scoffs", "denies") and it.claim == tip.claim
        }
        assert set(tip.believers) == agreeing
        assert bool(agreeing) == (tip.fate == "believes")
        assert agreeing or not tip.earned


def test_a_save_from_before_the_record_is_told_just_as_it_would_be_today():
    game, chronicle = chronicled(2, 8, busy_patron(2), signs=NO_SIGNS)
    with closing(sqlite3.connect(game.save.path)) as db, db:
        db.execute("UPDATE days SET record = json_remove(record, '$.report.said')")
        for day, text in db.execute("SELECT day, state FROM dawns").fetchall():
            state = json.loads(text)
            for creature in state["creatures"].values():
                (creature["ear"] or {}).pop("utterance", None)
            db.execute("UPDATE dawns SET state = ? WHERE day = ?", (json.dumps(state), day))
    older = SavedGame(Save(game.save.id))
    assert older.days == game.days == list(replay(older.save))
    assert Chronicle(older.save).catch_up(older.days).tips == chronicle.tips != []


def test_a_what_if_keeps_the_whisper_that_stood_when_two_were_allowed():
    game = SavedGame.new(load_rules(days=2), SCRIPTED, seed=1)
    whispers = [Whisper(to="fenn", good=good, claim="up") for good in ("honey", "acorns")]
    game.save.keep_moves(1, [], [*whispers, Trade(move="buy", good="berries", qty=1, price=40)])
    game.reload()
    game.end_day(1)
    (forked,) = fork(game.save, lambda name: SCRIPTED, 1, whispers)
    assert (forked.refused, forked.imagined.answers["fenn"].decision.expects) == ((), ACORNS)
