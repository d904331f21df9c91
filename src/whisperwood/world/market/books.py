"""Gathering the day's orders into one book a good."""

import math
from collections.abc import Mapping

from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.market import GOODS, Decision, Good
from whisperwood.public.view import BASKET
from whisperwood.world.market.caravan import ladder, valuation
from whisperwood.world.market.trading import standing_orders
from whisperwood.world.schemes.alliances import close_ranks
from whisperwood.world.state import CARAVAN, Lot, World
from whisperwood.world.views import stall_for


def gather(world: World, decisions: Mapping[str, Decision]) -> dict[Good, list[Lot]]:
    lots = [*standing_orders(world), *_forced_covers(world)]
    for who, creature in world.creatures.items():
        forced = _forced_sales(world, who)
        lots += forced.values()
        if creature.returns is None:
            lots += _own_orders(world, who, decisions[who], forced)

    books: dict[Good, list[Lot]] = {good: [] for good in GOODS}
    for lot in lots:
        books[lot.good].append(lot)
    for good, book in books.items():
        close_ranks(world, good, book)
        for side in ("buy", "sell"):
            rungs = ladder(world, good, side, world.caravan[good].lean)
            book += [Lot(CARAVAN, side, good, units, price) for price, units in rungs]
    return books


def _own_orders(world: World, who: CreatureId, decision: Decision, forced: dict[Good, Lot]) -> list[Lot]:
    """Trim a decision to what the creature can honour: one order a good, paid for in turn."""
    lots: dict[Good, Lot] = {}
    purse = world.purses[who]
    for order in decision.orders:
        if order.good in lots or order.good in forced or order.price < 1:
            continue
        stall = stall_for(world, who, order.good)
        if order.side == "buy":
            price = min(order.price, stall.ceiling)
            qty = 0 if stall.grows else min(order.qty, BASKET, purse // price)
        else:
            price = max(order.price, stall.floor)
            qty = min(order.qty, BASKET, stall.have)
        if qty > 0:
            lots[order.good] = Lot(who, order.side, order.good, qty, price)
            purse -= qty * price if order.side == "buy" else 0
    return list(lots.values())


def _forced_sales(world: World, who: CreatureId) -> dict[Good, Lot]:
    """These are made anew each day from what is still held, so an unfilled one is tried again tomorrow."""
    creature, larder = world.creatures[who], world.larders[who]
    units: dict[Good, int] = {}
    if creature.returns is not None:
        units = dict(larder)
    elif creature.loan and creature.loan.called:
        units = dict(creature.loan.pledged)
    for good, running in world.running.items():
        seized = int(larder[good] * world.rules.legends[running.card].forces_out)
        units[good] = max(units.get(good, 0), seized)
    limit = 1 - world.rules.credit.forced_limit
    return {
        good: Lot(who, "sell", good, qty, max(1, int(min(_marks(world, good)) * limit)), "forced")
        for good, qty in units.items()
        if qty
    }


def _marks(world: World, good: Good) -> tuple[float, float]:
    """A forced order's limit follows the worse of these two, so that it still fills in a crash."""
    return world.prices[good], valuation(world, good)


def _forced_covers(world: World) -> list[Lot]:
    if not world.patron.margin_called:
        return []
    limit = 1 + world.rules.credit.forced_limit
    return [
        Lot(PATRON, "buy", good, units, math.ceil(max(_marks(world, good)) * limit), "forced")
        for good, units in world.patron.shorts.items()
        if units
    ]
