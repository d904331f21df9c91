"""What a slip or a notice foretells is what the evening brings."""

import random
from collections import Counter, defaultdict
from statistics import fmean

import pytest
from wood import (
    BY_SCRIPT,
    NO_SIGNS,
    SCRIPTED,
    asking,
    busy_patron,
    happened,
    live,
    morning,
    trade,
    wait,
    wood,
)

from whisperwood.bots.roster import new_bot
from whisperwood.engine.driver import play_day, seen_from_desk
from whisperwood.engine.game import Game
from whisperwood.minds.scripted import RandomMind
from whisperwood.public.cast import CREATURES, PATRON
from whisperwood.public.market import GOODS
from whisperwood.world.legends import course_of, foresight
from whisperwood.world.moves import Bribe, Lend, Trade, Whisper, claim_told
from whisperwood.world.opening import new_world
from whisperwood.world.patron.acting import allowed, make_move
from whisperwood.world.patron.desk import desk
from whisperwood.world.patron.forecast import forecast
from whisperwood.world.patron.preview import preview
from whisperwood.world.rulebook import load_rules
from whisperwood.world.schemes.magistrate import heat_in
from whisperwood.world.state import Plea

RULINGS = ("inquiry", "dismissed", "fined", "frozen", "exiled")


def within(span, figure):
    return span.low <= figure <= span.high


def came_true(told, dawn, report, dusk):
    """The one case or fill, of those `told`, that supposed what the legends then did."""

    def held(good):
        return good in dusk.running and dusk.running[good].course[0] == dawn.running[good].course[0]

    (case,) = [
        it
        for it in told
        if it.landing in (None, bool(report.public.landed))
        and all(held(good) == holds for good, holds in it.holds.items())
    ]
    return case


def check_games(seeds):
    """Returns the rulings met."""
    met = set()
    for seed in seeds:
        world = new_world(load_rules(), seed)
        bot = ("greedy", "schemer", None)[seed % 3]
        player = seen_from_desk(new_bot(bot, seed)) if bot else busy_patron(seed)
        mind = RandomMind() if seed % 2 else SCRIPTED.minds["scripted"]
        while not world.outcome:
            dawn, game = world.copy(), morning(world, player)
            told, orders = forecast(world), world.patron.orders
            report = play_day(game, (), asking(mind)).report
            where = f"seed {seed}, day {report.public.day}"
            ruled = next((event.kind for event in report.public.events if event.kind in RULINGS), "nothing")
            assert ruled in told.rulings, where
            assert within(
                came_true(told.cases, dawn, report, world).heat, dawn.patron.heat + heat_in(report.ledger)
            ), where
            for order, fills in zip(orders, told.orders, strict=True):
                fill = came_true(fills, dawn, report, world)
                assert within(fill.units, order.filled), where
                assert not order.filled or within(fill.price, report.public.quotes[order.good].price), where
            met.add(ruled)
    return met


@pytest.mark.slow
def test_fills_heat_and_verdicts_fall_within_what_was_shown():
    assert check_games(range(18)) >= {"nothing", "inquiry", "fined", "frozen", "exiled"}


@pytest.mark.slow(first=True)
def test_and_do_so_over_many_games():
    assert check_games(range(100, 160)) == {"nothing", *RULINGS}


def calibration(seeds):
    """By kind of claim and of move, whether each thing that a slip called likely came about."""
    hits, holding = defaultdict(list), defaultdict(list)
    for seed in seeds:
        world, dice = new_world(load_rules(), seed), random.Random(seed)
        player = seen_from_desk(new_bot("schemer", seed)) if seed % 2 else busy_patron(seed)
        while not world.outcome:
            # Slips are opened before the player's own moves on some days, and after them on others.
            early = dice.random() < 0.6
            game = None if early else morning(world, player)
            for move in slips(world, dice):
                seen, dusk = preview(world, move), world.copy()
                orders, day, stage = dusk.patron.orders, live(dusk, move), "calm"
                if isinstance(move, Trade) and move.good in world.running:
                    stage = "during a legend"
                case = came_true(seen.forecast.cases, world, day.report, dusk)
                heat = world.patron.heat + heat_in(day.report.ledger[len(world.ledger) :])
                ruled = next((it.kind for it in day.report.public.events if it.kind in RULINGS), "nothing")
                hits["heat", move.move, stage].append(abs(case.heat.likely - heat) <= 5)
                hits["verdict", case.verdict.ruling].append(case.verdict.ruling == ruled)
                if fill := case.fill:
                    filled = orders[-1].filled
                    kind = "all" if fill.units.likely == move.qty else "part" if fill.units.likely else "none"
                    price = day.report.public.quotes[move.good].price
                    hits["fill", move.move, stage, kind].append(fill.units.likely == filled)
                    hits["price", move.move].append(not filled or abs(fill.price.likely / price - 1) <= 0.1)
                for who, odds in seen.believers.items():
                    believed = day.answers[who].decision.expects == claim_told(move)
                    hits["belief", odds].append(believed == (odds != "unlikely"))
                if len(seen.forecast.cases) == 2 and case.holds:
                    first = seen.forecast.cases[0]
                    holding[round(first.chance, 2)].append(case is first)
            play_day(game or morning(world, player), (), BY_SCRIPT)
    return hits, holding


def slips(world, dice):
    """A few allowed moves, with the closing of any position in a legend's good among them."""
    card, who, good = foresight(world), dice.choice(CREATURES), dice.choice(GOODS)
    usual = trade(world, dice.choice(["buy", "short"]), card.good if card and dice.random() < 0.5 else good)
    moves = [trade(world, kind, it) for kind in ("sell", "cover") for it in (*world.running, good)]
    moves += [
        dice.choice([usual, Whisper(to=who, good=good, claim="up"), Bribe(to=who, good=good, claim="down")])
    ]
    # Half of the orders are at a limit of the player's own.
    varied = [
        it.model_copy(update={"price": round(world.prices[it.good] * dice.uniform(0.85, 1.15))})
        if isinstance(it, Trade) and dice.random() < 0.5
        else it
        for it in moves
    ]
    return [move for move in varied if allowed(world, move)]


def check_calibration(seeds, least):
    hits, holding = calibration(seeds)
    shares = {kind: fmean(some) for kind, some in hits.items() if len(some) >= least}
    assert {kind: share for kind, share in shares.items() if share <= 0.5} == {}
    assert fmean(hit for some in hits.values() for hit in some) > 0.9
    return shares, holding


def test_what_is_called_likely_happens_most_often():
    shares, _ = check_calibration(range(4), least=4)
    assert {kind[1] for kind in shares if kind[0] == "heat"} >= {"buy", "sell", "cover", "whisper"}


@pytest.mark.slow(first=True)
def test_and_does_so_over_many_games_with_each_case_as_often_as_its_chance():
    shares, holding = check_calibration(range(100, 140), least=10)
    assert {("fill", kind, "during a legend", "all") for kind in ("sell", "cover")} <= shares.keys()
    assert {chance: fmean(some) for chance, some in holding.items()} == pytest.approx(
        {0.67: 0.67, 0.5: 0.5}, abs=0.15
    )


def test_a_sale_on_the_second_morning_of_a_rise_is_told_both_ways_and_each_adds_up():
    came = Counter()
    for seed in range(30):
        world = wood(seed, deck={"first_day": [2, 2], "top": ["tulip_comb"]})
        live(world, trade(world, "buy", "honey", 11))
        wait(world, 2)
        sale, dawn = trade(world, "sell", "honey"), world.copy()
        holds, fades = cases = preview(world, sale).forecast.cases
        assert (holds.holds, holds.chance, fades.holds) == (
            {"honey": True},
            pytest.approx(2 / 3),
            {"honey": False},
        )
        report = live(world, sale).report
        case = came_true(cases, dawn, report, world)
        assert case.fill.units.likely == sale.qty
        assert sale.qty * case.fill.price.likely == world.purses[PATRON] - dawn.purses[PATRON]
        assert case.heat.likely == heat_in(report.ledger)
        came[case is holds] += 1
    assert came[True] > came[False] > 0


def test_a_fine_and_the_end_that_it_leads_to_are_foretold():
    deck, larder = {"first_day": [2, 2], "top": ["great_frost"]}, {"rot": {"firewood": 0}}
    world = wood(days=3, deck=deck, patron={"purse": 2000}, larder=larder, signs=NO_SIGNS)
    live(world, trade(world, "buy", "firewood", 40))
    assert forecast(world).fine > 0
    live(world)
    (case,) = (told := forecast(world)).cases
    day = live(world)
    (fined,) = happened([day], "frozen")
    assert told.fine == case.verdict.fine == fined.amount
    assert case.fortune == day.report.fortune


def test_a_fine_that_looms_only_if_the_legend_holds_gets_a_case_of_its_own():
    world = wood(deck={"first_day": [2, 2], "gap": [9, 9], "top": ["great_frost"]}, patron={"purse": 2000})
    live(world, trade(world, "buy", "firewood", 26))
    wait(world, 2)
    told = forecast(world)
    assert [(case.holds["firewood"], case.looming.fine > 0) for case in told.cases] == [
        (True, True),
        (False, False),
    ]
    assert told.fine == told.cases[0].looming.fine


def test_a_summons_after_a_conviction_is_told_as_exile():
    world = wood()
    world.patron.heat, world.patron.convictions = 110, 1
    (case,) = forecast(world).cases
    assert (case.verdict.ruling, case.verdict.sentence) == ("inquiry", "exiled")
    wait(world, 2)
    assert world.outcome == "exiled"


def test_blackmail_that_falls_due_with_the_inquiry_counts_toward_its_sentence():
    world = wood()
    world.patron.heat, world.creatures["fenn"].plea = 130, Plea("hush", 25, until=2)
    (case,) = forecast(world).cases
    assert (case.verdict.sentence, case.looming.sentence) == ("fined", "frozen")
    assert [event.amount for event in happened(wait(world, 2), "frozen")] == [case.looming.fine]


def test_a_short_is_told_that_the_card_would_void_it_and_who_will_resent_it():
    world = wood(deck={"first_day": [4, 4], "top": ["watered_vats"]})
    while foresight(world).earliest > world.day:
        live(world)
    seen = preview(world, trade(world, "short", "honey", 5))
    assert [(it.landing, it.fill.lapses) for it in seen.forecast.cases] == [(False, False), (True, True)]
    assert seen.feelings == {"oona": -5}


def test_a_margin_call_on_a_short_is_foretold():
    world = wood(deck={"first_day": [4, 4], "window": 1, "top": ["great_frost"]})
    live(world, trade(world, "short", "firewood", 30))
    while not world.patron.margin_called:
        dawn, cases = world.copy(), forecast(world).cases
        report = live(world).report
        assert came_true(cases, dawn, report, world).margin_call == world.patron.margin_called


def test_nobody_is_likely_to_believe_a_story_about_yesterdays_legend():
    world = wood(deck={"first_day": [1, 1], "top": ["great_frost"]})
    live(world)
    odds = [
        preview(world, Whisper(to="fenn", good=good, claim="up")).believers for good in ("firewood", "honey")
    ]
    assert odds == [{"fenn": "unlikely"}, {"fenn": "likely"}]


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


@pytest.mark.parametrize("seed", range(1, 7))
def test_closing_a_foreseen_deal_draws_no_more_heat_than_was_said_to_be_coming(seed):
    world = wood(seed)
    claim = foresight(world).claim
    opening, closing = ("buy", "sell") if claim.direction == "up" else ("short", "cover")
    live(world, trade(world, opening, claim.good))
    said = forecast(world).later
    while claim.good not in world.running:
        live(world)
    live(world, trade(world, closing, claim.good))
    assert said / 2 < world.patron.heat <= said


def test_the_usual_short_stops_at_what_the_bank_will_lend():
    world = wood()
    world.purses[PATRON] = 5000
    live(world, trade(world, "short", "acorns", 15))
    make_move(world, trade(world, "short", "acorns", 10))
    usual = trade(world, "short", "acorns")
    assert allowed(world, usual)
    assert not allowed(world, trade(world, "short", "acorns", usual.qty + 1))


def test_a_second_order_is_foretold_with_the_first():
    world = new_world(load_rules(), 5)
    live(world)
    short = trade(world, "short", "acorns", 15)
    ((alone,),) = preview(world, short).forecast.orders
    make_move(world, short)
    _, (second,) = preview(world, short).forecast.orders
    assert alone.units.likely == 15 > second.units.likely > 0
    assert second.price.likely == short.price < alone.price.likely


def test_a_forecast_supposes_that_the_growers_have_seen_the_card():
    def likely(**rules):
        world = wood(deck={"top": ["great_frost"]}, **rules)
        return preview(world, trade(world, "buy", "firewood", 6)).forecast.cases[0].fill.price.likely

    assert likely() > likely(signs=NO_SIGNS)


@pytest.mark.parametrize("seed", range(6))
def test_the_likely_price_of_the_foreseen_good_does_not_follow_the_limit(seed):
    world = wood(seed, signs=NO_SIGNS)
    card = foresight(world)
    move, limits = ("buy", (40, 45)) if card.direction == "up" else ("short", (20, 15))
    for limit in limits:
        make_move(world, Trade(move=move, good=card.good, qty=3, price=limit))
    (first,), (second,) = forecast(world).orders
    report = live(world).report
    assert first.price.likely == second.price.likely == report.public.quotes[card.good].price


def test_an_order_that_todays_card_will_leave_behind_is_told_so():
    world = new_world(load_rules(), 2)
    wait(world, 3)
    card = foresight(world)
    assert (card.direction, card.latest) == ("up", 4)
    ((fill,),) = preview(world, Trade(move="buy", good=card.good, qty=10, price=36)).forecast.orders
    assert fill.units.high == 0 and fill.price.low > 36


def test_heat_still_to_come_is_on_the_desk_and_in_the_audit():
    deck, larder = {"first_day": [2, 2], "top": ["great_frost"]}, {"rot": {"firewood": 0}}
    world = wood(days=3, deck=deck, patron={"purse": 2000}, larder=larder, signs=NO_SIGNS)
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
