"""The evening and the ending say what happened."""

import pytest
from wood import NO_LEGENDS, NO_SIGNS, busy_patron, chronicled, trade

from whisperwood.bots.roster import new_bot
from whisperwood.chronicle.reactions import Reaction
from whisperwood.chronicle.signs import signs_read
from whisperwood.chronicle.tells import Score, tells
from whisperwood.councils.council import Council
from whisperwood.engine.driver import seen_from_desk
from whisperwood.minds.mind import Answer
from whisperwood.minds.scripted import ScriptedMind
from whisperwood.phrases import phrase
from whisperwood.public.judgement import ByTheRules
from whisperwood.public.market import Claim, Decision
from whisperwood.world.moves import Bribe, Spring, Whisper
from whisperwood.world.patron.desk import desk

RISE, FALL = Claim("mushrooms", "up"), Claim("mushrooms", "down")


def seeing(*signs):
    """Rules in which these are the only signs, and there is no opening or legend."""
    only = [dict(zip(("day", "who", "good", "meaning"), sign, strict=True)) for sign in signs]
    return {"start": {"openings": 0}, "deck": NO_LEGENDS, "signs": {"only": only, "lasts": 4, "ahead": 5}}


def rise_to(who, **more):
    return Whisper(to=who, good="mushrooms", claim="up", **more)


def reader(takes):
    """A council of models that make `takes` of any whisper."""

    class Reader:
        name, slow = "reader", False

        def decide(self, question, on_speech=None):
            decision = Decision(expects=takes if question.view.rumour else None)
            return Answer(decision, self.name, messages=({"role": "user", "content": ""},))

    return Council("readers", {"reader": Reader()})


def test_a_doubted_tip_gets_no_credit_for_anothers_believers():
    moves = {2: [rise_to("bram")], 4: [rise_to("oona")]}
    _, chronicle = chronicled(7, 10, moves, signs=NO_SIGNS, deck=NO_LEGENDS)
    doubted, believed = chronicle.tips
    assert doubted.believers == {}
    assert believed.believers.items() >= {"oona": 4, "fenn": 5}.items()
    assert Reaction("bram", "doubts", RISE) in chronicle.evenings[1].reactions


def test_a_doubter_who_later_joins_the_talk_is_the_talks():
    class Convert(ScriptedMind):
        """Bram doubts the Patron, and takes a neighbour's word."""

        def judge(self, luck):
            return Neighbourly()

    class Neighbourly(ByTheRules):
        def weigh(self, case):
            return "doubts" if (case.character.name, case.source) == ("Bram", "the Patron") else "believes"

    council, moves = Council("converts", {"one": Convert()}), {1: [rise_to("bram"), rise_to("fenn")]}
    game, chronicle = chronicled(1, 4, moves, council, signs=NO_SIGNS)
    assert game.days[1].answers["bram"].decision.expects == RISE
    doubted, first = chronicle.tips
    assert (doubted.believers, first.believers["bram"]) == ({}, 2)
    assert not any(wager.source == "patron" for wager in game.world.creatures["bram"].wagers)


def test_a_paid_rumour_is_credited_with_those_who_took_it():
    _, chronicle = chronicled(1, 2, {1: [Bribe(to="oona", good="honey", claim="down")]})
    assert chronicle.tips[0].believers["fenn"] == 1


def test_a_denied_tip_is_still_believed_by_its_teller_and_has_the_denial_in_its_trail():
    _, chronicle = chronicled(1, 2, {1: [rise_to("fenn")]}, **seeing((1, "moss", "mushrooms", "calm")))
    (tip,) = chronicle.tips
    assert (tip.fate, tip.believers) == ("believes", {"fenn": 1})
    assert [(it.who, it.kind, it.source) for it in tip.trail[:2]] == [
        ("fenn", "retells", "patron"),
        ("moss", "denies", "fenn"),
    ]


def test_a_story_from_a_sign_is_told_as_that_and_is_not_missed_the_next_day():
    _, chronicle = chronicled(1, 2, {}, **seeing((1, "moss", "mushrooms", "up")))
    first, second = chronicle.evenings
    assert [(it.who, it.kind, it.claim) for it in first.tellings] == [("moss", "sees", RISE)]
    assert not second.day.answers["moss"].decision.expects and not second.reactions


def test_each_sign_is_listed_once_with_what_came_within_its_days():
    rules = seeing((1, "bram", "firewood", "up"), (2, "moss", "firewood", "down"), (2, "pip", "honey", "up"))
    game, _ = chronicled(1, 8, {}, **rules | {"deck": {"first_day": [7, 7], "top": ["great_frost"]}})
    signs = [(it.who, it.read, it.lands, it.settled) for it in signs_read(game.save, game.days)]
    assert signs == [("bram", "up", None, True), ("pip", "up", None, True), ("moss", "down", 7, True)]
    assert [it.settled for it in signs_read(game.save, game.days[:6])] == [True, False, False]


def test_a_models_tells_count_calm_signs_apart_and_an_unread_one_as_wrong():
    found = tells([("up", False, "up"), ("down", True, "up"), ("up", True, None), ("calm", True, "calm")])
    assert found == {"plain": Score(1, 1), "oblique": Score(0, 2), "calm": Score(1, 1)}


def test_typed_words_are_judged_by_what_was_heard():
    whisper = rise_to("moss", words="Mushrooms will be worthless, a huge glut is coming")
    _, chronicle = chronicled(7, 2, {1: [whisper]}, reader(FALL))
    (tip,) = chronicle.tips
    assert (tip.label, tip.claim, tip.true, tip.believers) == (RISE, FALL, False, {"moss": 1})
    assert chronicle.evenings[0].reactions == (Reaction("moss", "reads", FALL),)
    assert chronicled(7, 2, {1: [whisper]}, reader(None))[1].tips[0].true is None
    assert chronicled(7, 4, {1: [rise_to("moss")]}, reader(None))[1].tips[0].true is True


@pytest.mark.parametrize("order", [1, -1])
def test_a_tip_about_a_legend_sprung_that_morning_is_true(order):
    moves = [Spring(legend="watered_vats"), Whisper(to="fenn", good="honey", claim="down")][::order]
    assert chronicled(7, 1, {1: moves}, difficulty="sandbox")[1].tips[0].true


def test_each_evenings_parts_add_up_to_the_change_in_the_top_bar():
    kinds, greedy = set(), [seen_from_desk(new_bot("greedy", seed)) for seed in (0, 2)]
    for seed, player in enumerate([greedy[0], busy_patron(1), greedy[1], busy_patron(3)]):
        game, chronicle = chronicled(seed, 14, player, magistrate={"inquiry": 60})
        bar = [desk(game.save.dawn(day)[0]).fortune for day in range(1, len(game.days) + 2)]
        for evening, before, after in zip(chronicle.evenings, bar, bar[1:], strict=False):
            gains = evening.accounts.gains
            assert sum(gain.amount for gain in gains) == evening.accounts.profit == after - before
            kinds |= {gain.kind for gain in gains}
    assert kinds >= {"loans", "schemes", "paper", "fine", "traded"}


@pytest.mark.parametrize(("opening", "closing"), [("buy", "sell"), ("short", "cover")])
def test_a_closed_deal_says_what_it_earned_and_an_open_one_is_on_paper(opening, closing):
    def moves(world):
        return {1: [trade(world, opening, "firewood", 9)], 3: [trade(world, closing, "firewood")]}.get(
            world.day, ()
        )

    game, chronicle = chronicled(2, 3, moves)
    first, second, third = (evening.accounts for evening in chronicle.evenings)
    assert (first.gains[0].kind, second.goods, first.deals + second.deals) == ("paper", ("firewood",), ())
    (deal,) = third.deals
    assert deal.earned == game.world.purses["patron"] - game.save.dawn(1)[0].purses["patron"] != 0


def test_one_of_a_good_is_in_the_singular():
    lost = [phrase("entry.rot", good="mushrooms", amount=amount) for amount in (1, 2)]
    assert lost == ["You lost 1 mushroom to rot.", "You lost 2 mushrooms to rot."]
