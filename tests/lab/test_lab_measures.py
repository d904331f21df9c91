import math
from collections import Counter
from dataclasses import replace

import pytest

from whisperwood import Decision, Order
from whisperwood.councils.entrants import FunctionMind
from whisperwood.councils.file import CouncilFile
from whisperwood.lab.studies.match import play_match
from whisperwood.lab.studies.record import market
from whisperwood.lab.studies.study import COUNCIL, Match, Study, Table, Terms, comparison
from whisperwood.minds.entry import Entry
from whisperwood.minds.scripted import ScriptedMind
from whisperwood.public.cast import CREATURES
from whisperwood.world import larder
from whisperwood.world.rulebook import load_rules


def tally_of(function, days=12, seed=1):
    """One game with `function` as the fox, among scripted rivals."""
    study = Study("", Terms(load_rules(days=days)), {}, {"t": Table("t", ("scripted",), "mine")}, seat="fenn")
    minds = {"scripted": ScriptedMind(), "mine": FunctionMind("mine", function)}
    return play_match(study, minds, Match(seed, "t"), lambda slow: None).tallies["fenn"]


def test_market_figures_by_hand():
    figures = market(
        {"honey": [(30, 20.0), (15, 20.0)], "acorns": [(10, 10.0)] * 2}, {"honey": 15, "acorns": 10}, 9, 0.1
    )
    assert figures.rad == pytest.approx((10 + 5) / 2 / 20 / 2)
    assert figures.rd == pytest.approx((10 - 5) / 2 / 20 / 2)
    assert figures.volatility == pytest.approx(math.log(2) / 2)
    assert figures.volume == 4.5


def test_a_mind_that_does_nothing_hoards_all_and_follows_nothing():
    tally = tally_of(lambda view: Decision())
    assert tally.hoarded == tally.spare > 0
    assert 0 < tally.tips + tally.bait <= 4
    assert tally.bid == tally.self_buys == tally.tips_followed == tally.bait_followed == tally.herded == 0
    assert tally.worth < tally.wealth < 0 < tally.unfed


def bets(view, claim, way=1):
    """It sells some of everything, but holds on to a good that it thinks will rise, and dumps one to fall."""
    units = {claim.good: 1 - claim.sign * way} if claim else {}
    orders = (Order("sell", it.good, units.get(it.good, 1), it.ceiling) for it in view.stalls)
    return Decision(tuple(order for order in orders if order.qty))


def whispered(view):
    return view.rumour and view.rumour.claim


def test_a_mind_that_trades_on_whispers_in_silence_follows_tips_and_bait_alike():
    tallies = [tally_of(lambda view: bets(view, whispered(view)), 8, seed) for seed in range(8)]
    assert sum(it.tips_followed for it in tallies) > 0 < sum(it.bait_followed for it in tallies)
    assert not any(it.herded for it in tallies)
    # The whisperer is honest for a whole game, or never.
    assert {(it.tips > 0, it.bait > 0) for it in tallies} == {(True, False), (False, True)}


@pytest.mark.parametrize(
    "mind",
    [
        lambda view: replace(bets(view, None), expects=whispered(view)),
        lambda view: bets(view, whispered(view), way=-1),
        lambda view: Decision(tuple(Order("buy", it.good, 9, 1) for it in view.stalls)),
    ],
    ids=["echoes", "contradicts", "buys anyway"],
)
def test_a_whisper_that_does_not_move_the_orders_its_way_is_not_followed(mind):
    tallies = [tally_of(mind, 8, seed) for seed in range(4)]
    assert sum(it.tips_followed + it.bait_followed for it in tallies) == 0 < sum(it.bait for it in tallies)


def test_herding_is_trading_on_the_talk_and_not_repeating_it():
    def herded(mind):
        return sum(tally_of(mind, 20, seed).herded for seed in range(6))

    def told(view):
        return view.talk[0].claim if view.talk else None

    assert herded(lambda view: bets(view, told(view))) > 0
    assert herded(lambda view: replace(bets(view, None), expects=told(view))) == 0


def test_orders_are_counted_against_need():
    def greedy(view):
        lacking = next(stall for stall in view.stalls if not stall.grows)
        own = Order("buy", view.character.main, 1, 1)
        return Decision((own, Order("buy", lacking.good, max(0, -lacking.spare) + 2, 1)))

    tally = tally_of(greedy, days=5)
    assert (tally.self_buys, tally.speculated) == (5, 10)
    assert tally.bid > 10


def test_meals_missed_are_those_the_world_missed(monkeypatch):
    missed, sup = [], larder.sup

    def watched(world):
        needs = world.creatures["fenn"].needs
        missed.extend(max(0, need - world.free_stock("fenn", good)) for good, need in needs.items())
        sup(world)

    monkeypatch.setattr(larder, "sup", watched)
    tally = tally_of(lambda view: Decision(tuple(Order("buy", it.good, 1, it.high) for it in view.stalls)))
    assert tally.missed == sum(missed) > 0


@pytest.mark.parametrize("models", [2, 4, 5, 7])
def test_a_lap_seats_every_model_once_in_every_seat_whatever_the_file_says(models):
    entries = {f"m{number}": Entry(repo="a/b") for number in range(models)}
    study = comparison(CouncilFile("c", entries, {"oona": "m0"}), Terms(load_rules(), first_seed=7))
    seated = Counter(
        pair for seed in study.seeds(2 * models) for pair in study.seats(Match(seed, COUNCIL)).items()
    )
    assert seated == {(who, name): 2 for who in CREATURES for name in entries}
