"""Each rule of the wood, reached by playing."""

import pytest
from wood import BRISK, NO_LEGENDS, NO_SIGNS, SCRIPTED, happened, live, trade, view_of, wait, wood

from whisperwood.bots.roster import new_bot
from whisperwood.engine.driver import play_out, seen_from_desk
from whisperwood.minds.prompting import memory_line
from whisperwood.public.cast import PATRON
from whisperwood.public.market import Claim, Decision
from whisperwood.world.day import end_day
from whisperwood.world.feelings import regard_for
from whisperwood.world.moves import Ally, Bribe, Lend, Parley, RefusedError, Spring, Trade, Whisper
from whisperwood.world.opening import new_world
from whisperwood.world.patron.acting import make_move
from whisperwood.world.patron.desk import desk
from whisperwood.world.rulebook import load_rules, stored_rules
from whisperwood.world.schemes.bribes import bribe_price

HONEY_UP = Whisper(to="fenn", good="honey", claim="up")
FROST_ON_DAY_4 = {"first_day": [4, 4], "gap": [50, 50], "top": ["great_frost"]}


def refusal(world, move):
    before = world.copy()
    with pytest.raises(RefusedError) as refused:
        make_move(world, move)
    assert world == before
    return str(refused.value)


def test_the_signature_scheme():
    world = wood(deck=NO_LEGENDS, signs=NO_SIGNS, gossip=BRISK, caravan={"lean": 0.065})
    days = [live(world, Lend(to="fenn", amount=250, rate=0, term=8), HONEY_UP), *wait(world, 2)]
    assert world.creatures["fenn"].loan.pledged["honey"] > 0
    days += [live(world, trade(world, "short", "honey", 6)), live(world)]
    (call,) = happened(days, "margin_call")
    dump = live(world, trade(world, "cover", "honey"))
    forced = [lot for lot in dump.report.auctions["honey"].book if lot.kind == "forced"]
    assert [(lot.account, lot.filled) for lot in forced] == [("fenn", call.amount)]
    assert dump.report.fortune > days[0].report.fortune


def test_a_rumour_moves_a_price_only_through_a_mind_that_believed_it():
    def prices(*moves):
        world = wood(deck=NO_LEGENDS, signs=NO_SIGNS)
        world.creatures["bram"].feelings[PATRON] = world.rules.feelings.wary
        return [day.report.public.quotes for day in (live(world, *moves), *wait(world, 3))]

    assert prices(Whisper(to="bram", good="honey", claim="up")) == prices()
    assert prices(HONEY_UP)[2]["honey"].price > 1.15 * prices()[2]["honey"].price


def test_a_creature_fooled_and_shorted_turns_hostile_and_refuses():
    world = wood(deck=NO_LEGENDS, signs=NO_SIGNS, days=60, patron={"purse": 5000}, pleas={"chance": 1})
    usual_bribe, days = bribe_price(world, "warm", "moss"), []
    live(world, Whisper(to="moss", good="honey", claim="up"))
    while regard_for(world, "moss") != "hostile":
        kind = "cover" if world.patron.shorts["mushrooms"] else "short"
        days.append(live(world, trade(world, kind, "mushrooms", 1)))
    assert "hostile" in refusal(world, Lend(to="moss", amount=100, rate=0))
    assert "no ear" in refusal(world, Whisper(to="moss", good="honey", claim="up"))
    assert "distrusts" in refusal(world, Ally(to="moss"))
    assert bribe_price(world, "warm", "moss") > usual_bribe
    assert memory_line(view_of(world, "moss").feelings).startswith("You feel hostile to the Patron")
    for _ in range(8):
        days += [
            live(
                world, trade(world, "cover" if world.patron.shorts["mushrooms"] else "short", "mushrooms", 1)
            )
        ]
    assert {event.who for event in happened(days, "heat_informer")} == {"moss"}


def test_a_cartel_holds_its_floor_and_pays_its_broker():
    world = wood(deck=NO_LEGENDS)
    days = [live(world, Ally(to="oona", partner="pip")), *wait(world, world.rules.alliances.days - 1)]
    floor = happened(days, "cartel")[0].amount
    books = [day.report.auctions["honey"].book for day in days]
    offers = [lot for book in books for lot in book if lot.account in ("oona", "pip")]
    assert min(lot.price for lot in offers) == floor
    assert sum(lot.filled for lot in offers) > 0
    assert happened(days, "cut")
    assert world.creatures["moss"].feelings[PATRON] < 0
    assert min(lot.price for lot in live(world).report.auctions["honey"].book if lot.account == "pip") < floor


def cash_in(units, *schemes):
    """Buy firewood before the frost and sell it after, with `schemes` on the first day."""
    world = wood(deck=FROST_ON_DAY_4, patron={"purse": 3000}, pleas={"chance": 0}, signs=NO_SIGNS)
    days = [live(world, *schemes)]
    days += [live(world, trade(world, "buy", "firewood", units // 2)) for _ in range(2)]
    assert all(day.report.heat == 0 for day in days)
    days += [live(world), live(world, trade(world, "sell", "firewood"))]
    return world, days


def greedy_until(kind, also=lambda world: True):
    """The first game in which an insider who ignores heat meets this event, stopped that evening."""
    for seed in range(40):
        world = new_world(load_rules(), seed)
        for day in play_out(world, SCRIPTED, seen_from_desk(new_bot("greedy", seed))):
            if happened([day], kind) and also(world):
                return world, day
    raise AssertionError(f"no game reached {kind}")


def test_a_fine():
    world, day = greedy_until("fined", lambda world: not world.outcome)
    law = world.rules.magistrate
    assert world.purses["court"] == happened([day], "fined")[0].amount >= law.inquiry * law.fine
    make_move(world, HONEY_UP)


def test_frozen_assets():
    world, _ = greedy_until("frozen", lambda world: world.day < 15)
    for _ in range(world.rules.magistrate.frozen_days):
        assert "frozen" in refusal(world, HONEY_UP)
        live(world)
    make_move(world, HONEY_UP)


def test_exile_ends_the_game():
    world, _ = greedy_until("exiled", lambda world: world.day < world.rules.days)
    assert world.outcome == "exiled"
    assert refusal(world, HONEY_UP) == "The game is over."


def test_the_final_audit_gives_no_warning():
    world, day = greedy_until("audit")
    assert day.number == world.rules.days
    assert world.patron.convictions


def test_a_bribe_can_buy_off_an_inquiry():
    world, _ = greedy_until("inquiry", lambda world: world.patron.heat < 130 and not desk(world).stakes)
    assert happened([live(world, Bribe(to="magistrate"))], "dismissed")


def test_a_witness_adds_heat_unless_it_is_your_ally():
    tip = Whisper(to="fenn", good="firewood", claim="up")
    assert cash_in(10, tip)[1][-1].report.heat > cash_in(10, Ally(to="fenn"), tip)[1][-1].report.heat > 0


def test_a_witness_is_made_by_what_it_expects_and_not_by_the_label():
    world = wood(deck=FROST_ON_DAY_4)
    make_move(world, Whisper(to="fenn", good="honey", claim="down", words="Firewood will soar."))
    make_move(world, trade(world, "buy", "firewood", 8))
    reading = dict.fromkeys(world.creatures, Decision()) | {"fenn": Decision(expects=Claim("firewood", "up"))}
    for _ in range(4):
        end_day(world, reading)
    assert [stake.witnesses for stake in world.patron.stakes] == [["fenn"]]


def test_a_witness_asks_for_hush_money_and_informs_if_unpaid():
    def informers(pay):
        world = wood(deck=FROST_ON_DAY_4, pleas={"chance": 1, "poor": 0})
        tip = Whisper(to="fenn", good="firewood", claim="up")
        days = [live(world, tip, trade(world, "buy", "firewood", 4)), *wait(world, 3)]
        assert [event.who for event in happened(days, "asks_hush")] == ["fenn"]
        days = [live(world, *[Bribe(to="fenn", purpose="hush")] * pay), *wait(world, 3)]
        return len(happened(days, "heat_informer"))

    assert (informers(pay=True), informers(pay=False)) == (0, 1)


def test_a_true_tip_earns_trust_and_repute_and_a_lie_spends_them():
    def standing(good):
        world = wood(deck=FROST_ON_DAY_4, signs=NO_SIGNS, gossip=BRISK)
        live(world, Whisper(to="fenn", good=good, claim="up"))
        wait(world, 6)
        return regard_for(world, "fenn"), world.creatures["fenn"].repute > 100

    assert standing("firewood") == ("warm", True)
    assert standing("honey") == ("unsure", False)


def test_a_defaulter_is_ruined_sold_up_and_back_next_season():
    world = wood(deck=NO_LEGENDS, larder={"purse": 0, "main_harvest": 3})
    days = [live(world, Lend(to="moss", amount=200, rate=1, term=3))]
    while "moss" in world.present:
        days.append(live(world))
    assert "banished" in refusal(world, Bribe(to="moss"))
    assert "moss" not in live(world).answers
    while "moss" not in world.present:
        days.append(live(world))
    assert world.day % world.rules.season_days == 1
    assert world.purses["moss"] >= world.rules.credit.fresh_start
    assert happened(days, "ruined") and happened(days, "written_off")


def test_a_creature_in_need_begs_a_loan():
    world = wood(deck=NO_LEGENDS, larder={"purse": 10}, pleas={"chance": 1, "poor": 500})
    beggar = happened([live(world)], "asks_loan")[0]
    live(world, Lend(to=beggar.who, amount=beggar.amount))
    assert regard_for(world, beggar.who) == "warm"


def test_pleas_come_in_most_games_and_always_leave_time_to_answer():
    games = [wait(new_world(load_rules(), seed), 20) for seed in range(12)]
    days = [[day.number for day in game if happened([day], "asks_loan")] for game in games]
    assert sum(map(bool, days)) >= 10
    assert max(day for some in days for day in some) <= 18


def test_a_save_from_before_pleas_were_common_keeps_its_own_rule():
    saved = wood(days=1, pleas={"chance": 1, "poor": 5000}).rules.model_dump()
    assert not happened([live(new_world(stored_rules(saved), 1))], "asks_loan")
    del saved["pleas"]["last_call"]
    assert happened([live(new_world(stored_rules(saved), 1))], "asks_loan")


def test_a_short_that_the_bank_is_sure_to_refuse_is_refused_at_once():
    world = wood(deck=FROST_ON_DAY_4 | {"window": 1})
    wait(world, 3)
    with pytest.raises(RefusedError, match="the bank will lend none"):
        live(world, trade(world, "short", "firewood", 3))


def test_a_slur_that_can_do_nothing_is_refused_and_takes_no_scheme():
    world = wood()
    world.creatures["pip"].feelings["moss"] = world.rules.feelings.wary
    world.creatures["bram"].returns = 6
    for other, reason in (("moss", "already thinks ill of Moss"), ("bram", "Bram is banished")):
        with pytest.raises(RefusedError, match=reason):
            live(world, Parley(to="pip", words="A cheat!", against=other))
    assert world.patron.schemes == 0


def test_a_short_caught_by_a_legend_is_covered_by_force():
    world = wood(deck=FROST_ON_DAY_4)
    days = [live(world, trade(world, "short", "firewood", 30)), *wait(world, 6)]
    assert happened(days, "your_margin_call")
    assert world.patron.shorts["firewood"] == 0


def test_a_crash_has_forced_sellers():
    world = wood(difficulty="sandbox", deck=NO_LEGENDS)
    report = live(world, Spring(legend="watered_vats")).report
    assert any(lot.kind == "forced" and lot.filled for lot in report.auctions["honey"].book)
    assert report.public.quotes["honey"].price <= 0.75 * report.public.quotes["honey"].before
    assert "sandbox" in refusal(wood(), Spring(legend="watered_vats"))


def test_two_schemes_a_day_and_any_number_of_trades():
    world = wood()
    for move in (HONEY_UP, Bribe(to="pip"), *[Trade(move="buy", good="honey", qty=1, price=20)] * 5):
        make_move(world, move)
    assert "only 2 schemes" in refusal(world, HONEY_UP)


def test_the_foreseen_card_is_the_one_that_lands():
    for seed in range(10):
        world = new_world(load_rules(), seed)
        while not world.outcome:
            card, day = desk(world).foresight, live(world)
            if tale := day.report.public.landed:
                assert (tale.good, tale.direction) == (card.good, card.direction)
                assert 3 <= card.earliest <= day.number <= card.latest


def test_stacking_the_deck_changes_the_cards_and_not_their_days():
    def landings(*top):
        days = play_out(new_world(load_rules(deck=top), 5), SCRIPTED)
        return {day.number: day.report.public.landed.id for day in days if day.report.public.landed}

    stacked = landings("mast_year", "jam_fever")
    assert list(stacked.values())[:2] == ["mast_year", "jam_fever"]
    assert list(stacked) == list(landings())
