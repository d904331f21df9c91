"""Heat, inquiry and verdict. Nothing about a legend is booked before it lands, or heat would leak it."""

from collections.abc import Iterable
from typing import Literal

from whisperwood.public.cast import PATRON
from whisperwood.public.events import Event
from whisperwood.public.market import Claim, Good
from whisperwood.world.schemes.alliances import ally_of
from whisperwood.world.state import COURT, Stake, World

# What an evening in court comes to. Each but the first is also a public event.
Ruling = Literal["nothing", "inquiry", "dismissed", "fined", "frozen", "exiled"]


def add_heat(world: World, heat: int, why: str, who: str = "", good: str = "") -> None:
    if heat:
        world.patron.heat = max(0, world.patron.heat + heat)
        world.ledger.append(Event(f"heat_{why}", who, good=good, amount=heat))


def heat_in(ledger: Iterable[Event]) -> int:
    return sum(entry.amount for entry in ledger if entry.kind.startswith("heat_"))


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


def _heat_on(world: World, stake: Stake, units: int, price: int) -> int:
    return heat_for(world, units * (price - stake.price) * stake.claim.sign, len(stake.witnesses))


def _still_held(world: World, stake: Stake) -> int:
    return min(stake.units, max(0, position(world, stake.claim.good) * stake.claim.sign))


def heat_to_come(world: World) -> int:
    """What the open stakes would add if they were booked at the last prices."""
    return sum(
        _heat_on(world, stake, _still_held(world, stake), world.prices[stake.claim.good])
        for stake in world.patron.stakes
    )


def _book(world: World, stake: Stake, units: int, price: int) -> None:
    add_heat(world, _heat_on(world, stake, units, price), "profit", good=stake.claim.good)
    stake.units -= units


def book_trade(world: World, good: Good, bought: int, price: int) -> None:
    """`bought` is negative for a sale. Closing a stake turns its profit into heat."""
    for stake in world.patron.stakes:
        if stake.claim.good == good and bought * stake.claim.sign < 0:
            _book(world, stake, min(stake.units, abs(bought)), price)


def _close_stakes(world: World, good: Good) -> None:
    """What is still held draws heat at the day's price, so that never selling is no way to avoid it."""
    for stake in [stake for stake in world.patron.stakes if stake.claim.good == good]:
        _book(world, stake, _still_held(world, stake), world.prices[good])
        world.patron.stakes.remove(stake)


def sentence(world: World, heat: int) -> Ruling:
    """What a hearing at this heat comes to."""
    rules = world.rules.magistrate
    if heat < rules.inquiry:
        return "dismissed"
    if heat >= rules.exile or world.patron.convictions:
        return "exiled"
    return "frozen" if heat >= rules.freeze else "fined"


def fine(world: World, heat: int) -> int:
    """What a hearing at this heat would charge."""
    return heat * world.rules.magistrate.fine if sentence(world, heat) in ("fined", "frozen") else 0


def ruling(world: World, heat: int) -> Ruling:
    """What tonight comes to at this heat. The final audit, on the last day, is a hearing without warning."""
    found = sentence(world, heat)
    if world.patron.inquiry:
        return found
    if found == "dismissed":
        return "nothing"
    return found if world.day == world.last_day else "inquiry"


def sit(world: World) -> None:
    """The magistrate's evening."""
    rules, patron = world.rules.magistrate, world.patron
    for good in [stake.claim.good for stake in patron.stakes]:
        if world.day == world.last_day or good not in world.running:
            _close_stakes(world, good)
    ruled, warned = ruling(world, patron.heat), patron.inquiry
    patron.inquiry = ruled == "inquiry"
    if ruled in ("inquiry", "dismissed"):
        world.events.append(Event(ruled))
    if ruled in ("nothing", "dismissed"):
        patron.heat = max(0, patron.heat - rules.cooling)
    elif ruled != "inquiry":
        if not warned:
            world.events.append(Event("audit"))
        _convict(world, ruled)


def _convict(world: World, ruled: Ruling) -> None:
    rules, patron = world.rules.magistrate, world.patron
    amount = fine(world, patron.heat)
    patron.convictions += 1
    if ruled == "exiled":
        world.outcome = "exiled"
        world.events.append(Event("exiled"))
        return
    world.charge_patron(COURT, amount)
    if ruled == "frozen":
        patron.frozen_until = world.day + rules.frozen_days
    world.events.append(Event(ruled, amount=amount))
    patron.heat = rules.after_verdict
