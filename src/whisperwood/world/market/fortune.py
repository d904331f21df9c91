"""What the Patron or a creature is really worth. Goods count at what they would fetch.

The last price is not used, since one small trade could rig it.
"""

from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.market import GOODS, Good
from whisperwood.world.market.caravan import ladder, rung_prices, valuation
from whisperwood.world.schemes.credit import owed
from whisperwood.world.state import World


def sale_value(world: World, good: Good, units: int) -> int:
    """The most that one sale to the caravan would bring, with no talk about."""
    if not units:
        return 0
    best = taken = 0
    for price, depth in ladder(world, good, "buy", lean=0.0):
        taken = min(units, taken + depth)
        best = max(best, taken * price)
    return best


def cover_cost(world: World, good: Good, units: int) -> int:
    """The price of buying `units` at once, with the caravan's ladder carried on as far as it takes."""
    if not units:
        return 0
    rung = (units - 1) // max(1, world.rules.caravan.rung_units)
    return units * rung_prices(world, valuation(world, good), "sell", rung + 1)[-1]


def position_value(world: World, good: Good) -> int:
    held, short = world.larders[PATRON][good], world.patron.shorts[good]
    return sale_value(world, good, held) - cover_cost(world, good, short)


def loans_value(world: World) -> int:
    """What is owed, as far as the borrowers could pay it."""
    total = 0
    for who, creature in world.creatures.items():
        if creature.loan:
            due, means = owed(world, creature.loan), world.purses[who]
            if means < due:
                means += sum(sale_value(world, good, units) for good, units in world.larders[who].items())
            total += min(due, means)
    return total


def worth(world: World, who: CreatureId) -> int:
    """A creature's wealth, with its larder at what that would fetch."""
    larder = world.larders[who].items()
    unsellable = sum(units * world.prices[good] - sale_value(world, good, units) for good, units in larder)
    return world.wealth(who) - unsellable


def worths(world: World) -> dict[str, int]:
    return {who: worth(world, who) for who in world.creatures}


def fortune(world: World) -> int:
    """What would be left after selling up, calling in every loan and paying the debt. Negative if short."""
    positions = sum(position_value(world, good) for good in GOODS)
    return world.purses[PATRON] - world.patron.debt + positions + loans_value(world)
