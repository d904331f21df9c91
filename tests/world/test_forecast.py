"""What a slip or a notice foretells is what the evening brings."""

import random

import pytest
from wood import BY_SCRIPT, SCRIPTED, asking, busy_patron, happened, live, morning, trade, wait, wood

from whisperwood.bots.roster import new_bot
from whisperwood.engine.driver import play_day, seen_from_desk
from whisperwood.engine.game import Game
from whisperwood.minds.scripted import RandomMind
from whisperwood.public.cast import PATRON
from whisperwood.world.day import end_day
from whisperwood.world.legends import course_of, foresight
from whisperwood.world.moves import Lend, Trade, Whisper
from whisperwood.world.opening import new_world
from whisperwood.world.patron.acting import make_move
from whisperwood.world.patron.desk import desk
from whisperwood.world.patron.forecast import _as_usual, forecast
from whisperwood.world.patron.preview import preview
from whisperwood.world.rulebook import load_rules
from whisperwood.world.schemes.magistrate import heat_in

RULINGS = ("inquiry", "dismissed", "fined", "frozen", "exiled")


def within(span, figure):
    return span.low <= figure <= span.high


def check_games(seeds):
    """Returns the rulings met."""
    met = set()
    for seed in seeds:
        world = new_world(load_rules(), seed)
        bot = ("greedy", "schemer", None)[seed % 3]
        player = seen_from_desk(new_bot(bot, seed)) if bot else busy_patron(seed)
        mind = RandomMind() if seed % 2 else SCRIPTED.minds["scripted"]
        while not world.outcome:
            dawn_heat, game = world.patron.heat, morning(world, player)
            told, orders = forecast(world), world.patron.orders
            report = play_day(game, (), asking(mind)).report
            where = f"seed {seed}, day {report.public.day}"
            ruled = next((event.kind for event in report.public.events if event.kind in RULINGS), "nothing")
            assert ruled in told.rulings, where
            assert within(told.heat, dawn_heat + heat_in(report.ledger)), where
            for order, fills in zip(orders, told.orders, strict=True):
                (fill,) = [fill for fill in fills if fill.landing in (None, bool(report.public.landed))]
                assert within(fill.units, order.filled), where
                assert not order.filled or within(fill.price, report.public.quotes[order.good].price), where
            met.add(ruled)
    return met


def test_fills_heat_and_verdicts_fall_within_what_was_shown():
    assert check_games(range(18)) >= {"nothing", "inquiry", "fined", "frozen", "exiled"}


@pytest.mark.slow
def test_and_do_so_over_many_games():
    assert check_games(range(100, 220)) == {"nothing", *RULINGS}


def test_a_forecast_is_the_same_whatever_the_patron_cannot_know():
    dice, flipped = random.Random(1), 0
    for seed in range(4):
        world, player = new_world(load_rules(), seed), busy_patron(seed)
        while not world.outcome:
            game, twin = morning(world, player), world.copy()
            pack, card = world.rules.legends, foresight(world)
            twin.deck.cards = [name for name in pack if card and pack[name].claim == card.claim][::-1] or [
                *pack
            ]
            for _ in range(50):
                twin.seed = dice.getrandbits(30)
                twin.deck.lands = dice.randint(card.earliest, card.latest) if card else world.deck.lands
                if foresight(twin) == card:
                    break
            for running in twin.running.values():
                gone = world.day - 1 - running.landed
                rests = [course_of(pack[running.card], stay)[gone:] for stay in range(3)]
                running.course = dice.choice([rest for rest in rests if rest[:1] == running.course[:1]])
            flipped += twin.deck.lands != world.deck.lands and twin.running != world.running
            assert forecast(twin) == forecast(world)
            play_day(game, (), BY_SCRIPT)
    assert flipped


def test_a_second_order_is_foretold_with_the_first():
    world = new_world(load_rules(), 5)
    live(world)
    short = trade(world, "short", "acorns", 15)
    ((alone,),) = preview(world, short).forecast.orders
    make_move(world, short)
    _, (second,) = preview(world, short).forecast.orders
    assert alone.units.likely == 15 > second.units.likely > 0
    assert second.price.likely == short.price < alone.price.likely


@pytest.mark.parametrize("seed", range(6))
def test_the_likely_price_of_the_foreseen_good_does_not_follow_the_limit(seed):
    world = new_world(load_rules(), seed)
    card = foresight(world)
    move, limits = ("buy", (40, 45)) if card.direction == "up" else ("short", (20, 15))
    for limit in limits:
        make_move(world, Trade(move=move, good=card.good, qty=3, price=limit))
    (first,), (second,) = forecast(world).orders
    report = end_day(world, {who: _as_usual(world, who) for who in world.present})
    assert first.price.likely == second.price.likely == report.public.quotes[card.good].price


def test_an_order_that_todays_card_will_leave_behind_is_told_so():
    world = new_world(load_rules(), 2)
    wait(world, 3)
    card = foresight(world)
    assert (card.direction, card.latest) == ("up", 4)
    ((fill,),) = preview(world, Trade(move="buy", good=card.good, qty=10, price=36)).forecast.orders
    assert fill.units.high == 0 and fill.price.low > 36


def test_heat_still_to_come_is_on_the_desk_and_in_the_audit():
    world = wood(days=3, deck={"first_day": [2, 2], "top": ["great_frost"]}, patron={"purse": 2000})
    live(world, trade(world, "buy", "firewood", 40))
    live(world)
    assert desk(world).heat == 0 < 100 < desk(world).heat_to_come
    told = forecast(world)
    assert "nothing" not in told.rulings
    assert happened([live(world)], "audit")


@pytest.mark.parametrize("days_before", [0, 17, 19])
def test_a_loan_promises_only_the_interest_that_the_game_has_time_for(days_before):
    world = wood(larder={"purse": 3000})
    wait(world, days_before)
    loan = Lend(to="fenn", amount=300, rate=2, term=10)
    promised, purse = preview(world, loan).interest, desk(world).fortune
    days = [live(world, loan), *wait(world, min(9, 19 - days_before))]
    assert days[-1].report.fortune - purse == promised


@pytest.mark.parametrize("seed", range(20, 32))
def test_the_obvious_first_play_is_survived(seed):
    world = new_world(load_rules(), seed)
    card = foresight(world)
    opening, closing = ("buy", "sell") if card.direction == "up" else ("short", "cover")
    tips = [Whisper(to=who, good=card.good, claim=card.direction) for who in ("fenn", "pip")]
    game = Game(world)
    play_day(game, [trade(world, opening, card.good), *tips], BY_SCRIPT)
    while world.day < 9:
        moves = [trade(world, closing, card.good)] if card.good in world.running else []
        play_day(game, moves, BY_SCRIPT)
    assert world.outcome is None
    assert world.purses[PATRON] > 0
