"""Clearing one good's book, and moving the pebbles and goods."""

from typing import cast

from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.events import Event
from whisperwood.public.market import Good
from whisperwood.world.feelings import feel
from whisperwood.world.market.auction import clear_auction
from whisperwood.world.schemes import alliances, credit, magistrate
from whisperwood.world.state import BANK, CARAVAN, Lot, World


def hold_auction(world: World, good: Good, book: list[Lot]) -> int:
    """Set the price of `good`, fill the book, and return the volume."""
    bids = [lot for lot in book if lot.side == "buy"]
    asks = [lot for lot in book if lot.side == "sell"]
    before = world.prices[good]
    # For speed, leave out orders that no order on the other side can meet. They cannot move the price.
    highest, lowest = max([b.price for b in bids], default=0), min([a.price for a in asks], default=0)
    clearing = clear_auction(
        [(b.price, b.qty) for b in bids if b.price >= lowest],
        [(a.price, a.qty) for a in asks if a.price <= highest],
        before,
    )
    price = clearing.price
    if price is None:
        # Without a trade the quote moves only as far as the best standing order.
        world.prices[good] = min([max(before, highest), *(ask.price for ask in asks)])
        return 0

    world.prices[good] = price
    # Sellers first: the bank, as clearing house, then never hands over what it has not been given.
    for queue, keenness in ((asks, 1), (bids, -1)):
        willing = [lot for lot in queue if (price - lot.price) * keenness >= 0]
        if sum(lot.qty for lot in willing) > clearing.volume:
            accounts = {lot.account for lot in willing}
            luck = {account: world.roll(f"lot/{good}/{account}") for account in accounts}
            willing.sort(key=lambda lot: (lot.price * keenness, luck[lot.account]))
        left = clearing.volume
        for lot in willing:
            lot.filled = min(lot.qty, left)
            left -= lot.filled
            if not lot.filled:
                break
            _settle(world, lot, price)
    alliances.take_cut(world, good, book, price)
    return clearing.volume


def _settle(world: World, lot: Lot, price: int) -> None:
    if lot.account == PATRON:
        _settle_patron(world, lot, price)
        return
    giver, taker = (lot.account, BANK) if lot.side == "sell" else (BANK, lot.account)
    world.hand(giver, taker, lot.good, lot.filled)
    world.pay(taker, giver, lot.filled * price)
    if lot.account == CARAVAN:
        return
    who = cast(CreatureId, lot.account)
    if not (loan := world.creatures[who].loan):
        return
    if lot.side == "buy":
        credit.pledge(world, who, lot.good, lot.filled, price)
    elif lot.good in loan.pledged:
        unsold = loan.pledged[lot.good] - (lot.filled if loan.called and lot.kind == "forced" else 0)
        loan.pledged[lot.good] = max(0, min(unsold, world.larders[who][lot.good]))


def _settle_patron(world: World, lot: Lot, price: int) -> None:
    good, units, shorts = lot.good, lot.filled, world.patron.shorts
    if lot.side == "buy":
        world.charge_patron(BANK, units * price)
        if lot.kind == "own":
            world.hand(BANK, PATRON, good, units)
        else:
            shorts[good] -= units
    else:
        world.pay(BANK, PATRON, units * price)
        if lot.kind == "own":
            world.hand(PATRON, BANK, good, units)
        else:
            resent_short(world, good)
            shorts[good] += units
    verb = {"own": "bought" if lot.side == "buy" else "sold", "short": "shorted"}.get(lot.kind, "covered")
    world.ledger.append(Event(verb, good=good, amount=units))
    magistrate.book_trade(world, good, units if lot.side == "buy" else -units, price)


def resent_short(world: World, good: Good) -> None:
    if not world.patron.shorts[good]:
        for who in world.present:
            if world.rules.cast[who].main == good:
                feel(world, who, PATRON, "shorted_my_harvest")
