"""Heat, inquiry and verdict. Nothing about a legend is booked before it lands, or heat would leak it."""

from whisperwood.public.cast import PATRON
from whisperwood.public.events import Event
from whisperwood.public.market import Claim, Good
from whisperwood.world.alliances import ally_of
from whisperwood.world.state import COURT, Stake, World


def add_heat(world: World, heat: int, why: str, who: str = "", good: str = "") -> None:
    if heat:
        world.patron.heat = max(0, world.patron.heat + heat)
        world.ledger.append(Event(f"heat_{why}", who, good=good, amount=heat))


def position(world: World, good: Good) -> int:
    return world.larders[PATRON][good] - world.patron.shorts[good]


def witnesses(world: World, claim: Claim) -> list[str]:
    """Whispered creatures who then expected `claim`. The Patron's own ally says nothing."""
    loyal = ally_of(world, PATRON)
    return [told.who for told in world.patron.confidants if told.claim == claim and told.who != loyal]


def open_case(world: World, claim: Claim) -> None:
    """As a foreseen legend lands, note what the Patron stands to gain by it."""
    units = position(world, claim.good) * claim.sign
    if units > 0:
        _close_stakes(world, claim.good)
        world.patron.stakes.append(Stake(claim, units, world.prices[claim.good], witnesses(world, claim)))
    world.patron.confidants.clear()


def heat_for(world: World, profit: int, witness_count: int) -> int:
    rules = world.rules.magistrate
    return round(max(0, profit) * rules.heat_share * (1 + rules.witness * witness_count))


def _book(world: World, stake: Stake, units: int, price: int) -> None:
    profit = units * (price - stake.price) * stake.claim.sign
    add_heat(world, heat_for(world, profit, len(stake.witnesses)), "profit", good=stake.claim.good)
    stake.units -= units


def book_trade(world: World, good: Good, bought: int, price: int) -> None:
    """`bought` is negative for a sale. Closing a stake turns its profit into heat."""
    for stake in world.patron.stakes:
        if stake.claim.good == good and bought * stake.claim.sign < 0:
            _book(world, stake, min(stake.units, abs(bought)), price)


def _close_stakes(world: World, good: Good) -> None:
    """Holding on hides nothing: what is left is booked at the day's price."""
    for stake in [stake for stake in world.patron.stakes if stake.claim.good == good]:
        held = max(0, position(world, good) * stake.claim.sign)
        _book(world, stake, min(stake.units, held), world.prices[good])
        world.patron.stakes.remove(stake)


def sit(world: World) -> None:
    """The magistrate's evening. On the last day it is the final audit, which gives no warning."""
    rules, patron = world.rules.magistrate, world.patron
    audit = world.day == world.rules.days
    for good in [stake.claim.good for stake in patron.stakes]:
        if audit or good not in world.running:
            _close_stakes(world, good)
    if patron.heat < rules.inquiry:
        if patron.inquiry:
            world.events.append(Event("dismissed"))
        patron.inquiry = False
        patron.heat = max(0, patron.heat - rules.cooling)
    elif patron.inquiry or audit:
        if not patron.inquiry:
            world.events.append(Event("audit"))
        _give_verdict(world)
    else:
        patron.inquiry = True
        world.events.append(Event("inquiry"))


def _give_verdict(world: World) -> None:
    rules, patron = world.rules.magistrate, world.patron
    patron.inquiry = False
    patron.convictions += 1
    if patron.heat >= rules.exile or patron.convictions > 1:
        world.outcome = "exiled"
        world.events.append(Event("exiled"))
        return
    fine = patron.heat * rules.fine
    world.charge_patron(COURT, fine)
    if patron.heat >= rules.freeze:
        patron.frozen_until = world.day + rules.frozen_days
    world.events.append(Event("frozen" if patron.heat >= rules.freeze else "fined", amount=fine))
    patron.heat = rules.after_verdict
