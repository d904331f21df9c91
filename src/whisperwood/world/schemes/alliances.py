"""Pacts: allies neither undercut nor outbid each other, and two growers of one good make a cartel."""

import math

from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.events import Event
from whisperwood.public.market import GOODS, Good
from whisperwood.world.feelings import feel, regard_for
from whisperwood.world.market.caravan import fundamental, valuation
from whisperwood.world.moves import Ally, RefusedError
from whisperwood.world.state import Alliance, Lot, World

# Allies warm to the Patron who brokered their pact by this share of what they gain for each other.
_BROKERS_THANKS = 0.5


def ally_of(world: World, member: str) -> str | None:
    for alliance in world.alliances:
        first, second = alliance.members
        if member in alliance.members:
            return second if member == first else first
    return None


def creatures_in(move: Ally) -> list[CreatureId]:
    return [move.to] if move.partner == "patron" else [move.to, move.partner]


def check_alliance(world: World, move: Ally) -> None:
    cast = world.rules.cast
    if move.to == move.partner:
        raise RefusedError("self_alliance")
    if move.partner == PATRON and ally_of(world, PATRON):
        raise RefusedError("you_have_ally")
    for who in creatures_in(move):
        if ally_of(world, who):
            raise RefusedError("has_ally", who=cast[who].name)
        if regard_for(world, who) in ("wary", "hostile"):
            raise RefusedError("distrusts_you", who=cast[who].name)
        for other in creatures_in(move):
            if other != who and regard_for(world, who, other) == "hostile":
                raise RefusedError("feud", who=cast[who].name, other=cast[other].name)


def floors(world: World, move: Ally) -> dict[Good, int]:
    if move.partner == "patron":
        return {}
    shared = [good for good in GOODS if world.grows(move.to, good) and world.grows(move.partner, good)]
    return {good: math.ceil(fundamental(world, good) * (1 + world.rules.alliances.floor)) for good in shared}


def rivals(world: World, move: Ally) -> list[CreatureId]:
    """Those left outside who grow what an ally grows."""
    allies = creatures_in(move)
    grown = [good for good in GOODS if any(world.grows(who, good) for who in allies)]
    return [who for who in world.present if who not in allies and any(world.grows(who, g) for g in grown)]


def ally(world: World, move: Ally) -> None:
    rules, allies = world.rules.alliances, creatures_in(move)
    alliance = Alliance((move.to, move.partner), world.day + rules.days - 1, floors(world, move))
    world.alliances.append(alliance)
    world.pay(PATRON, move.to, rules.fee)
    for who in allies:
        feel(world, who, move.partner if who == move.to else move.to, "allied")
        if move.partner != PATRON:
            feel(world, who, PATRON, "allied", _BROKERS_THANKS)
    for rival in rivals(world, move):
        for resented in (PATRON, *allies):
            feel(world, rival, resented, "allied_with_rival")
    for good, floor in alliance.floors.items():
        world.events.append(Event("cartel", move.to, move.partner, good, floor))
    if not alliance.floors:
        world.events.append(Event("alliance", move.to, move.partner))


def close_ranks(world: World, good: Good, book: list[Lot]) -> None:
    """Bring allied creatures' limits into line. Forced orders and the Patron's own are left alone."""
    reach = world.rules.alliances.floor
    for alliance in world.alliances:
        theirs = [lot for lot in book if lot.account in alliance.members and lot.kind != "forced"]
        asks = [lot.price for lot in theirs if lot.side == "sell"]
        bids = [lot.price for lot in theirs if lot.side == "buy"]
        # An ally gives way only so far, or one absurd order of the Patron's would shut it out of the market.
        worth = valuation(world, good)
        ask = max(min(max(asks, default=0), math.ceil(worth * (1 + reach))), alliance.floors.get(good, 0))
        bid = max(min(bids, default=0), int(worth * (1 - reach)), 1)
        for lot in theirs:
            if lot.account != PATRON:
                lot.price = max(lot.price, ask) if lot.side == "sell" else min(lot.price, bid)


def take_cut(world: World, good: Good, book: list[Lot], price: int) -> None:
    for alliance in world.alliances:
        for lot in book:
            if good in alliance.floors and lot.account in alliance.members and lot.kind == "own":
                cut = int(lot.filled * price * world.rules.alliances.cut)
                if cut and lot.side == "sell":
                    world.pay(lot.account, PATRON, cut)
                    world.ledger.append(Event("cut", lot.account, good=good, amount=cut))


def lapse(world: World) -> None:
    for alliance in [alliance for alliance in world.alliances if alliance.until <= world.day]:
        world.alliances.remove(alliance)
        world.events.append(Event("alliance_ends", *alliance.members))
