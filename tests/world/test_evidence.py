"""Signs, records and quarrels."""

from collections import Counter
from importlib.resources import files

import pytest
from wood import NO_LEGENDS, NO_SIGNS, asking, happened, live, show, view_of, wait, wood

from whisperwood.engine.driver import play_day
from whisperwood.engine.game import Game
from whisperwood.minds.points import line
from whisperwood.minds.scripted import ScriptedMind
from whisperwood.phrases.signs import all_signs
from whisperwood.public.cast import CAST
from whisperwood.public.judgement import ByTheRules
from whisperwood.public.market import GOODS, MEANINGS, SAY_LIMIT, Claim, Decision
from whisperwood.public.speech import Point
from whisperwood.world import signs
from whisperwood.world.legends import coming, foresight
from whisperwood.world.moves import Ally, Bribe, Parley, Whisper
from whisperwood.world.patron.desk import desk
from whisperwood.world.said import quarrel_in
from whisperwood.world.state import USUAL_REPUTE, Tally

UP = Claim("honey", "up")
LIE = Whisper(to="fenn", good="honey", claim="up", words="A bear got into the hives.")
FROST = {"first_day": [3, 3], "gap": [50, 50], "top": ["great_frost"]}


def test_there_are_signs_enough_for_every_case_and_each_can_be_said_whole():
    deck = all_signs()
    assert len({it.words for it in deck}) == len(deck) >= 300
    cases = Counter((it.good, it.meaning) for it in deck)
    assert min(cases[good, meaning] for good in GOODS for meaning in MEANINGS) >= 15
    assert 0.25 < sum(it.oblique for it in deck) / len(deck) < 0.42
    for it in deck:
        denial = (Point("scoffs", it.good, who="Oona"), Point("sign", it.good, words=it.words))
        assert it.french
        assert len(line(denial)) <= SAY_LIMIT


def test_no_sign_of_the_game_is_in_a_lesson():
    sources = (
        it for it in files("whisperwood").joinpath("training").rglob("*") if it.suffix in (".txt", ".toml")
    )
    lessons = "\n".join(it.read_text(encoding="utf-8") for it in sources).lower()
    assert len(lessons) > 500_000
    assert [it.words for it in all_signs() if it.words.lower().rstrip(".") in lessons] == []


def test_a_sign_is_of_its_growers_good_right_four_times_in_five_and_may_outrun_the_card():
    right, beyond_the_card = [], 0
    world = wood(signs={"chance": 1, "right": 0.8, "ahead": 5}, deck={"first_day": [2, 2], "gap": [3, 3]})
    for world.seed in range(400):
        world.deck.cards = [*world.deck.cards[1:], world.deck.cards[0]]
        signs.appear(world)
        first, second = coming(world, 5)
        assert first == foresight(world).claim
        for who, creature in world.creatures.items():
            seen = creature.seen
            assert seen.good in (CAST[who].main, CAST[who].side)
            truth = next((it.direction for it in (first, second) if it.good == seen.good), "calm")
            right.append(seen.meaning == truth)
            beyond_the_card += right[-1] and seen.good == second.good != first.good
    assert sum(right) / len(right) == pytest.approx(0.8, abs=0.03)
    assert beyond_the_card > 200


def test_what_a_sign_foretells_is_what_then_lands():
    world = wood(5, signs={"ahead": 9}, days=30)
    wait(world, 2)
    foretold = coming(world, 9)
    landed = [day.report.public.landed for day in wait(world, 10)]
    assert [Claim(it.good, it.direction) for it in landed if it] == foretold != foretold[:1]


def test_stories_start_without_the_patron_unless_signs_are_turned_off():
    for chance in (0, 1):
        world = wood(signs={"chance": chance})
        decisions = [it.decision for day in wait(world, 8) for it in day.answers.values()]
        assert any(it.reads for it in decisions) == any(it.expects for it in decisions) == bool(chance)


@pytest.fixture
def world():
    return wood(deck=NO_LEGENDS, signs=NO_SIGNS | {"lasts": 4, "silence_days": 3}, patron={"purse": 2000})


def test_a_tip_goes_on_the_record_believed_or_not_and_once_and_the_record_fades():
    world = wood(deck=FROST, signs=NO_SIGNS, records={"most": 3, "fades_after": 8}, days=40)
    world.creatures["bram"].feelings["patron"] = world.rules.feelings.wary
    true = Whisper(to="bram", good="firewood", claim="up")
    days = [live(world, true, LIE), live(world, true), *wait(world, world.rules.gossip.judged_after)]
    assert not any(it.believed for it in days[0].answers["bram"].decision.verdicts)
    assert view_of(world, "bram").record_of("the Patron") == desk(world).creatures["bram"].record == (1, 0)
    assert view_of(world, "fenn").record_of("the Patron") == (0, 1)
    assert (view_of(world, "pip").record_of("the Patron"), view_of(world, "pip").record_of("Fenn")) == (
        (0, 0),
        (0, 1),
    )
    wait(world, 9)
    assert view_of(world, "fenn").record_of("the Patron") == (0, 0)


def test_a_full_record_stays_small_and_a_good_one_wins_over_a_doubter():
    world = wood(deck=FROST, signs=NO_SIGNS, records={"most": 3})
    tip = Whisper(to="bram", good="firewood", claim="up")
    assert not live(world.copy(), tip).answers["bram"].decision.expects
    world.creatures["bram"].records["patron"] = Tally(3, 1, 1)
    assert live(world, tip).answers["bram"].decision.expects
    wait(world, world.rules.gossip.judged_after)
    assert view_of(world, "bram").record_of("the Patron") == (3, 0)


def test_a_lie_that_meets_a_witness_is_had_out_that_evening(world):
    sign = show(world, "oona", "honey", "calm")
    world.creatures["fenn"].records["patron"] = Tally(1, 0, 1)
    assert desk(world).creatures["oona"].sighting is None
    story, denial, rejoinder = said = quarrel_in(live(world, LIE).report.said)
    assert [it.speaker for it in said] == ["fenn", "oona", "fenn"]
    assert (story.words.startswith(LIE.words), denial.words.endswith(sign)) == (True, True)
    assert (
        rejoinder.words == "I still say that honey will rise. I trust the Patron, whose tips have come good."
    )
    assert desk(world).creatures["oona"].sighting.words == sign
    assert view_of(world, "pip").testimony == (("Oona", UP, denial.words),)

    second = live(world)
    assert second.quarrel == ()
    sides = {it.who: it.other for it in happened([second], "took_side")}
    assert sides == dict.fromkeys(("bram", "pip", "moss"), "oona")


@pytest.mark.parametrize(("deck", "right"), [(NO_LEGENDS, "bram"), (FROST, "fenn")])
def test_whoever_is_proved_right_gains_repute(deck, right):
    world = wood(deck=deck, signs=NO_SIGNS, gossip={"called_it": 0, "cried_wolf": 0})
    show(world, "bram", "firewood", "calm")
    days = [live(world, Whisper(to="fenn", good="firewood", claim="up"))]
    while not happened(days[-1:], "proved_right"):
        days.append(live(world))
    repute = {who: world.creatures[who].repute for who in ("fenn", "bram")}
    assert repute.pop(right) > USUAL_REPUTE >= repute.popitem()[1]


@pytest.mark.parametrize(
    "silence",
    [Bribe(to="oona"), Ally(to="oona"), Ally(to="oona", partner="fenn")],
    ids=["gift", "pact", "allies"],
)
def test_a_gift_or_a_pact_buys_silence(world, silence):
    show(world, "oona", "honey", "down")
    assert live(world.copy(), LIE).quarrel
    assert not live(world, silence, LIE).quarrel
    assert desk(world).creatures["oona"].sighting is None


def test_a_gifts_silence_runs_out(world):
    live(world, Bribe(to="oona"))
    wait(world, 1)
    assert desk(world).creatures["oona"].hushed
    wait(world, 1)
    show(world, "oona", "honey", "calm")
    assert live(world, LIE).quarrel


def test_a_slur_discredits_a_witness_even_with_one_who_has_stronger_feelings():
    world = wood(deck=NO_LEGENDS, signs=NO_SIGNS, slurs={"found_out": 0})
    world.creatures["pip"].feelings |= {"patron": 20, "fenn": 90, "bram": 90}
    show(world, "oona", "honey", "calm")
    for moves, side in (([], "oona"), ([Parley(to="pip", words="Oona hoards.", against="oona")], "fenn")):
        live(twin := world.copy(), LIE, *moves)
        assert ("pip", side) in [(it.who, it.other) for it in happened([live(twin)], "took_side")]


def test_only_one_quarrel_is_played_in_a_day_and_the_other_waits(world):
    show(world, "oona", "honey", "calm")
    show(world, "bram", "firewood", "calm")
    days = [live(world, LIE, Whisper(to="pip", good="firewood", claim="up")), live(world)]
    assert [len(day.quarrel) for day in days] == [2, 2]
    assert {it.who for it in happened(days, "gave_the_lie")} == {"oona", "bram"}


class Hopeful(ByTheRules):
    def read_sign(self, sign):
        return "up"


class Misreading(ScriptedMind):
    def judge(self, luck):
        return Hopeful()


def test_a_witness_goes_by_its_own_reading_and_not_by_the_label(world):
    show(world, "oona", "honey", "calm")
    assert not play_day(Game(world), [LIE], asking(Misreading())).quarrel


@pytest.mark.parametrize("aloud", [True, False])
def test_others_know_that_a_grower_saw_a_sign_only_if_it_told_it(world, aloud):
    sign = show(world, "oona", "honey", "up")

    class Oona(ScriptedMind):
        def at_market(self, question):
            own = Decision(expects=UP, say=sign if aloud else "Honey will rise.", reads="up")
            return own if question.view.sign else Decision()

    play_day(Game(world), (), asking(Oona()))
    assert view_of(world, "pip").hearsay[0].saw == bool(desk(world).creatures["oona"].sighting) == aloud
