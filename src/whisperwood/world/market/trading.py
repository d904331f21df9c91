"""The Patron's orders, shorts and margin."""

import math

from whisperwood.public.cast import PATRON
from whisperwood.public.events import Event
from whisperwood.public.market import GOODS, Good
from whisperwood.world.moves import RefusedError, Trade
from whisperwood.world.state import BANK, Lot, LotKind, World


def ordered(world: World, good: Good, side: str, kind: LotKind) -> int:
    return sum(lot.qty for lot in world.patron.orders if (lot.good, lot.side, lot.kind) == (good, side, kind))


def unsold(world: World, good: Good) -> int:
    return world.larders[PATRON][good] - ordered(world, good, "sell", "own")


def uncovered(world: World, good: Good) -> int:
    return world.patron.shorts[good] - ordered(world, good, "buy", "cover")


def lendable(world: World, good: Good) -> int:
    """How many more units the bank will lend for a short."""
    return world.rules.patron.short_limit - world.patron.shorts[good] - ordered(world, good, "sell", "short")


def short_margin(world: World, good: Good, units: int) -> int:
    return math.ceil(units * world.prices[good] * world.rules.patron.margin)


def free_cash(world: World) -> int:
    """The purse, less today's bids, and less the proceeds and margin of every short."""
    tied = sum(
        units * world.prices[good] + short_margin(world, good, units)
        for good, units in world.patron.shorts.items()
        if units
    )
    for lot in world.patron.orders:
        if lot.kind == "short":
            tied += short_margin(world, lot.good, lot.qty)
        elif lot.side == "buy" and lot.kind == "own":
            tied += lot.qty * lot.price
    return max(0, min(world.purses[PATRON] - tied, _unbid_cash(world)))


def _unbid_cash(world: World) -> int:
    return world.purses[PATRON] - sum(lot.qty * lot.price for lot in world.patron.orders if lot.side == "buy")


def require_cash(cost: int, cash: int) -> None:
    if cost > cash:
        raise RefusedError("no_cash", cost=cost, cash=max(0, cash))


def lot_for(move: Trade) -> Lot:
    kind: LotKind = "short" if move.move == "short" else "cover" if move.move == "cover" else "own"
    return Lot(
        PATRON, "buy" if move.move in ("buy", "cover") else "sell", move.good, move.qty, move.price, kind
    )


def check_trade(world: World, move: Trade) -> None:
    patron, good, side = world.patron, move.good, lot_for(move).side
    if len(patron.orders) >= world.rules.patron.orders:
        raise RefusedError("too_many_orders", most=world.rules.patron.orders)
    if any(lot.good == good and lot.side != side for lot in patron.orders):
        raise RefusedError("both_sides", good=good)
    if patron.margin_called and (patron.shorts[good] or move.move == "short"):
        raise RefusedError("margin_called")
    held, owed = unsold(world, good), uncovered(world, good)
    match move.move:
        case "buy":
            if owed:
                raise RefusedError("cover_first", good=good)
            require_cash(move.qty * move.price, free_cash(world))
        case "sell":
            if move.qty > held:
                raise RefusedError("no_goods", good=good, have=held)
        case "short":
            _check_short(world, move)
        case "cover":
            if move.qty > owed:
                raise RefusedError("no_short", good=good, have=owed)
            # A cover may spend the cash that was set aside for it.
            require_cash(move.qty * move.price, _unbid_cash(world))


def _check_short(world: World, move: Trade) -> None:
    good = move.good
    if good in world.running:
        raise RefusedError("short_ban", good=good)
    if unsold(world, good):
        raise RefusedError("sell_first", good=good)
    if move.qty > lendable(world, good):
        raise RefusedError("short_limit", good=good, most=world.rules.patron.short_limit)
    require_cash(short_margin(world, good, move.qty), free_cash(world))


def standing_orders(world: World) -> list[Lot]:
    """Today's orders, less any short in a good on which a legend has just landed.

    Otherwise a short with a high limit would sell into the spike that the Patron foresaw, and draw no heat.
    """
    lapsed = [lot for lot in world.patron.orders if lot.kind == "short" and lot.good in world.running]
    world.ledger += [Event("short_lapsed", good=lot.good, amount=lot.qty) for lot in lapsed]
    return [lot for lot in world.patron.orders if lot not in lapsed]


def daily_fee(world: World, good: Good, units: int) -> int:
    return math.ceil(units * world.prices[good] * world.rules.patron.short_fee)


def mind_shorts(world: World) -> None:
    """At dusk: take back goods both held and owed, charge fees, and call the margin."""
    patron = world.patron
    for good in GOODS:
        if returned := min(patron.shorts[good], world.larders[PATRON][good]):
            world.hand(PATRON, BANK, good, returned)
            patron.shorts[good] -= returned
        if fee := daily_fee(world, good, patron.shorts[good]):
            world.charge_patron(BANK, fee)
            world.ledger.append(Event("fee", good=good, amount=fee))
    exposure = sum(units * world.prices[good] for good, units in patron.shorts.items())
    if not exposure:
        patron.margin_called = False
    elif not patron.margin_called and world.purses[PATRON] < exposure * (1 + world.rules.patron.maintenance):
        patron.margin_called = True
        world.ledger.append(Event("your_margin_call", amount=exposure))
