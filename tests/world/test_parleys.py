"""What follows from an answer, and from a story told or derided."""

from collections import Counter
from dataclasses import replace

import pytest
from wood import BY_SCRIPT, NO_LEGENDS, NO_SIGNS, asking, happened, live, view_of, wait, wood

from whisperwood.engine.driver import make_moves, play_day
from whisperwood.engine.game import EndTurn, Game
from whisperwood.minds.mind import Answer
from whisperwood.minds.scripted import ScriptedMind
from whisperwood.public.cast import CREATURES
from whisperwood.public.market import Claim, Decision
from whisperwood.public.parley import Retort
from whisperwood.public.reading import APPEALS
from whisperwood.public.view import Hearsay
from whisperwood.support.errors import BadInputError
from whisperwood.world.market.caravan import leans
from whisperwood.world.moves import Ally, Parley, RefusedError, Whisper, read_move
from whisperwood.world.patron.desk import desk
from whisperwood.world.schemes.gossip import fresh_stories
from whisperwood.world.schemes.parleys import tastes

UP, BEAR = Claim("honey", "up"), "A bear got into the hives."


@pytest.fixture
def world():
    return wood(deck=NO_LEGENDS, signs=NO_SIGNS)


def appeal_of(world, who, taste):
    return next(it for it in APPEALS if tastes(world, who).of(it) == taste)


def pitch(world, who, taste="plain", **more):
    about = {} if "against" in more else {"good": "honey", "claim": "up"}
    return Parley(**{"to": who, "words": BEAR, "appeal": appeal_of(world, who, taste)} | about | more)


def said(world, *moves):
    """The stances, with any refusal's code in its place."""
    game, outcomes = Game(world), []

    def refused(day, move, why):
        outcomes.append(why.code)

    for move in moves:
        before = len(game.answered)
        make_moves(game, [move], BY_SCRIPT, refused)
        outcomes.extend(answer.decision.stance for _, answer in game.answered[before:])
    return outcomes


def test_tastes_lean_on_a_temperament_but_are_not_fixed_by_it():
    dealt = [tastes(wood(seed), "fenn") for seed in range(150)]
    loves = Counter(it.falls_for for it in dealt)
    assert all(it.falls_for != it.bristles_at for it in dealt)
    assert (len(loves), loves.most_common(1)[0][0]) == (5, "greed")
    assert loves["greed"] < len(dealt) / 2


@pytest.mark.parametrize(
    ("who", "stances"),
    [("fenn", ["believes", "believes", "doubts"]), ("bram", ["believes", "doubts", "doubts"])],
)
def test_an_appeal_sways_a_creature(world, who, stances):
    answers = [said(world.copy(), pitch(world, who, taste))[0] for taste in ("love", "plain", "hate")]
    assert answers == stances


def test_saying_the_same_again_or_the_opposite_counts_against_you(world):
    first = pitch(world, "oona")
    assert said(world.copy(), first, first) == ["believes", "doubts"]
    assert said(world, pitch(world, "oona", "love"), pitch(world, "oona", claim="down"))[1] == "doubts"
    assert world.creatures["oona"].ear is None


def test_three_things_are_one_scheme_and_a_refusal_ends_it(world):
    turns = [pitch(world, "fenn", taste) for taste in ("hate", "plain", "love", "love")]
    assert said(world, *turns) == ["doubts", "believes", "believes", "parley_over"]
    assert desk(world).schemes_left == 1
    world.creatures["bram"].feelings["patron"] = world.rules.feelings.wary
    turns = [pitch(world, "bram", taste) for taste in ("hate", "love")]
    assert said(world, *turns) == ["refuses", "parley_refused"]
    assert "pestered_me" in [note.reason for note in world.creatures["bram"].notes]
    assert said(world, pitch(world, "pip")) == ["no_schemes"]


def test_words_in_which_nothing_is_heard_cost_nothing(world):
    before = desk(world)
    said(world, Parley(to="fenn", words="You mangy fool.", appeal="fear"))
    fenn = desk(world).creatures["fenn"]
    assert (desk(world).schemes_left, fenn.feelings, fenn.shown) == (2, before.creatures["fenn"].feelings, {})


def test_a_stand_ins_answer_leaves_the_world_as_it_was(world):
    before, game = world.copy(), Game(world)
    game.step(pitch(world, "fenn"))
    with pytest.raises(RefusedError, match="still answering"):
        game.step(EndTurn())
    game.recall(Answer(Retort(UP, stance="believes"), "gone", "failed"))
    assert replace(world, said=[]) == before
    assert [(it.kind, it.meaning) for it in world.said] == [("pitch", None)]


def test_what_was_heard_counts_and_not_the_label(world):
    game = Game(world)
    game.step(pitch(world, "fenn"))
    game.recall(Answer(Retort(Claim("acorns", "down"), stance="believes"), "reader"))
    assert desk(world).creatures["fenn"].heard == Claim("acorns", "down")


def test_the_card_holds_only_what_the_answers_showed(world):
    said(world, pitch(world, "fenn", "hate"), pitch(world, "fenn", "love"))
    love, hate = tastes(world, "fenn")
    live(world)
    assert desk(world).creatures["fenn"].shown == {hate: "hate", love: "love"}
    assert desk(world).creatures["pip"].shown == {}


def test_one_won_by_its_weakness_bets_more_is_heard_more_and_is_angrier(world):
    found = {}
    for taste in ("plain", "love"):
        twin = world.copy()
        orders = live(twin, pitch(world, "moss", taste)).answers["moss"].decision.orders
        lean = leans(twin, fresh_stories(twin))["honey"]
        wait(twin, world.rules.gossip.judged_after + 1)
        (hurt,) = (note.change for note in twin.creatures["moss"].notes if note.reason == "tip_fooled_me")
        found[taste] = (next(order.qty for order in orders if order.good == "honey"), lean, -hurt)
    assert all(sure > plain for sure, plain in zip(found["love"], found["plain"], strict=True))


def test_a_threat_is_remembered_and_flattery_warms_less_each_time(world):
    for appeal in ("fear", "flattery", "flattery", "flattery"):
        live(world, pitch(world, "fenn", appeal=appeal))
    notes = [note.change for note in world.creatures["fenn"].notes if note.toward == "patron"]
    assert notes[:4] == [-3, 6, 3, 2]


def test_a_whisper_cannot_drive_out_what_was_believed_today(world):
    assert said(world, pitch(world, "fenn"), Whisper(to="fenn", good="acorns", claim="up"))[1] == "ear_won"


def test_a_slur_sours_a_pair_breaks_their_pact_and_busies_the_magistrate():
    world = wood(deck=NO_LEGENDS, slurs={"found_out": 0})
    live(world, Ally(to="oona", partner="pip"))
    world.patron.heat = 40
    day = live(world, pitch(world, "oona", against="pip"))
    assert (world.alliances, len(happened([day], "alliance_broken"))) == ([], 1)
    assert desk(world).creatures["oona"].feelings["pip"] <= world.rules.feelings.wary
    assert [entry.amount for entry in happened([day], "heat_quarrel")] == [-15]
    assert said(world, pitch(world, "oona", against="pip")) == ["slur_is_no_news"]


def test_friends_compare_notes_and_both_turn_on_the_patron():
    world = wood(deck=NO_LEGENDS, slurs={"found_out": 1})
    friend = max(CREATURES[1:], key=world.creatures["oona"].feelings.get)
    assert happened([live(world, pitch(world, "oona", against=friend))], "notes_compared")
    assert all(world.creatures[who].feelings["patron"] < -12 for who in ("oona", friend))


def test_a_story_is_retold_with_its_details_derided_and_judged(world):
    world.creatures["pip"].feelings["fenn"] = 0
    world.creatures["moss"].feelings["fenn"] = world.rules.feelings.unsure - 1
    first = live(world, pitch(world, "fenn"))
    retelling = first.answers["fenn"].decision.say
    assert retelling.startswith("A bear got into the hives")
    assert view_of(world, "pip").hearsay == (Hearsay("Fenn", retelling, 0),)

    second = live(world)
    assert second.answers["pip"].decision.say.startswith(BEAR)
    assert second.answers["moss"].decision.scoffs == "Fenn"
    # Fenn, Oona and Pip tell it, and Moss counts against them.
    assert view_of(world, "bram").hearsay[0].others == 1
    assert leans(world, fresh_stories(world))["honey"] == pytest.approx(2 * world.rules.caravan.lean)
    assert "quarrelled" in [note.reason for note in world.creatures["fenn"].notes]

    days = wait(world, world.rules.gossip.judged_after + 1)
    assert [(it.who, it.other) for it in happened(days, "proved_right")] == [("moss", "fenn")]
    assert "I told you so about honey, Fenn." in [day.answers["moss"].decision.say for day in days]


def test_a_listener_hears_the_teller_it_trusts_most(world):
    live(world, pitch(world, "fenn"), pitch(world, "oona"))
    for trusted in ("fenn", "oona"):
        world.creatures["pip"].feelings |= {"fenn": 0, "oona": 0, trusted: 30}
        assert view_of(world, "pip").hearsay == (Hearsay(trusted.title(), world.creatures[trusted].said, 1),)


class Fenn(ScriptedMind):
    def __init__(self, change):
        self.change = change

    def at_market(self, question):
        decision = super().at_market(question)
        return self.change(decision) if question.view.creature == "fenn" else decision


def after(world, days, change):
    for _ in range(days):
        play_day(Game(world), (), asking(Fenn(change)))
    return world


def test_a_story_of_its_own_making_costs_a_creature_its_repute(world):
    after(
        world,
        world.rules.gossip.judged_after + 1,
        lambda decision: replace(decision, expects=Claim("berries", "up")),
    )
    assert world.creatures["fenn"].repute < 60


def test_a_scoff_at_one_who_told_nothing_is_nothing(world):
    after(world, 2, lambda decision: replace(decision, scoffs="Pip"))
    assert (world.creatures["fenn"].scoffs, world.creatures["fenn"].wagers) == (None, [])


@pytest.mark.parametrize("seed", range(3))
def test_starving_is_no_way_to_be_rich(seed):
    def sell_only(decision):
        return Decision(tuple(order for order in decision.orders if order.side == "sell"))

    eats, *starve = (
        after(wood(seed), 15, change).wealth("fenn")
        for change in (lambda it: it, sell_only, lambda it: Decision())
    )
    assert eats > max(starve)


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"words": " \n"}, "needs something to say"),
        ({"words": "x" * 161}, "more than"),
        ({"words": "Hi", "good": "honey"}, "both good and claim"),
        ({"words": "Hi", "against": "fenn"}, "another creature"),
        ({"words": "Hi", "appeal": "charm"}, "choose from reason"),
    ],
)
def test_a_bad_parley_gets_one_clear_message(fields, complaint):
    with pytest.raises(BadInputError, match=complaint):
        read_move({"move": "parley", "to": "fenn"} | fields)
