"""What a move would cost: the rules exactly, and the minds only vaguely."""

from dataclasses import dataclass, field, replace
from typing import Literal

from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.market import Claim, Good
from whisperwood.world import alliances, bribes, caravan, credit, magistrate, trading
from whisperwood.world.auction import clear_auction
from whisperwood.world.feelings import regard_for
from whisperwood.world.gossip import fresh_stories
from whisperwood.world.moves import Ally, Bribe, Lend, Move, Trade, Whisper, claim_told
from whisperwood.world.patron import make_move, scheme_cost
from whisperwood.world.state import World
from whisperwood.world.whispers import is_true

Odds = Literal["likely", "maybe", "unlikely"]


@dataclass(frozen=True, slots=True)
class Preview:
    """`cost` is the most that leaves the purse, and `margin` what is set aside besides.

    `price` and `fills` estimate a trade against the caravan alone. `heat` is booked today (a sale's is at
    that estimate), `heat_later` if the foreseen legend runs its course, and `exposed_heat` with the chance
    `exposure`. `worst_loss` for a short is at the highest valuation the caravan can reach.
    """

    cost: int = 0
    margin: int = 0
    daily_fee: int = 0
    worst_loss: int = 0
    price: int | None = None
    fills: int = 0
    interest: int = 0
    heat: int = 0
    heat_later: int = 0
    exposure: float = 0.0
    exposed_heat: int = 0
    true: bool | None = None
    believers: dict[str, Odds] = field(default_factory=dict)
    feelings: dict[str, int] = field(default_factory=dict)
    floors: dict[Good, int] = field(default_factory=dict)


def preview(world: World, move: Move) -> Preview:
    """Raises RefusedError exactly when making the move would."""
    after = world.copy()
    make_move(after, move)
    changes = {
        w: c.feelings[PATRON] - world.creatures[w].feelings[PATRON] for w, c in after.creatures.items()
    }
    seen = _by_kind(world, after, move)
    return replace(seen, feelings={who: change for who, change in changes.items() if change})


def _by_kind(world: World, after: World, move: Move) -> Preview:
    if isinstance(move, Trade):
        return _trade(world, move)
    if isinstance(move, Lend):
        earned = credit.interest(move.amount, move.rate, move.term)
        return Preview(cost=move.amount, worst_loss=move.amount, interest=earned)
    if isinstance(move, Whisper):
        return _rumour(world, PATRON, [move.to], Claim(move.good, move.claim), move.to)
    if isinstance(move, Ally):
        fee = scheme_cost(world, move)
        return Preview(cost=fee, worst_loss=fee, floors=alliances.floors(world, move))
    return _bribe(world, after, move) if isinstance(move, Bribe) else Preview()


def _bribe(world: World, after: World, move: Bribe) -> Preview:
    price, seen = scheme_cost(world, move), Preview()
    if claim := claim_told(move):
        hearers = [who for who in world.present if who != move.to]
        seen = _rumour(world, move.to, hearers, claim, move.to)
    if move.aim != "hush":
        seen = replace(seen, exposure=bribes.exposure(world), exposed_heat=world.rules.bribes.exposed_heat)
    return replace(seen, cost=price, worst_loss=price, heat=after.patron.heat - world.patron.heat)


def _rumour(world: World, source: str, hearers: list[CreatureId], claim: Claim, confidant: str) -> Preview:
    true = is_true(world, claim)
    known = magistrate.witnesses(world, claim)
    later = 0
    if true and confidant not in (*known, alliances.ally_of(world, PATRON)):
        units = _planned_position(world, claim.good) * claim.sign
        later = _legend_heat(world, claim, units, len(known) + 1) - _legend_heat(
            world, claim, units, len(known)
        )
    return Preview(true=true, heat_later=later, believers={who: _odds(world, who, source) for who in hearers})


def _odds(world: World, who: CreatureId, source: str) -> Odds:
    regard, temperament = regard_for(world, who, source), world.rules.cast[who].temperament
    credulity = {"speculator": 1, "follower": 1, "steady": -1}.get(temperament, 0)
    trust = {"hostile": -4, "wary": -3, "unsure": -1, "neutral": 0, "warm": 2, "devoted": 3}[regard]
    return "likely" if trust + credulity > 0 else "maybe" if trust + credulity == 0 else "unlikely"


def _planned_position(world: World, good: Good) -> int:
    planned = sum(
        lot.qty if lot.side == "buy" else -lot.qty for lot in world.patron.orders if lot.good == good
    )
    return magistrate.position(world, good) + planned


def _legend_heat(world: World, claim: Claim, units: int, witnesses: int) -> int:
    """By the usual first day of legends going that way: the foreseen card's own course is a secret."""
    jumps = [
        abs(card.course[0] - 1) for card in world.rules.legends.values() if card.direction == claim.direction
    ]
    profit = units * world.prices[claim.good] * sum(jumps) / len(jumps)
    return magistrate.heat_for(world, round(profit), witnesses)


def _trade(world: World, move: Trade) -> Preview:
    good, qty, last = move.good, move.qty, world.prices[move.good]
    buying = move.move in ("buy", "cover")
    lean = caravan.leans(world, fresh_stories(world))[good]
    rungs, order = caravan.ladder(world, good, "sell" if buying else "buy", lean), [(move.price, qty)]
    clearing = clear_auction(order, rungs, last) if buying else clear_auction(rungs, order, last)

    heat = later = 0
    claim = Claim(good, "up" if buying else "down")
    if move.move in ("buy", "short") and is_true(world, claim):
        later = _legend_heat(world, claim, qty, len(magistrate.witnesses(world, claim)))
    for stake in world.patron.stakes:
        if stake.claim.good == good and stake.claim != claim:
            gain = min(qty, stake.units) * ((clearing.price or move.price) - stake.price) * stake.claim.sign
            heat += magistrate.heat_for(world, gain, len(stake.witnesses))

    seen = Preview(price=clearing.price, fills=clearing.volume, heat=heat, heat_later=later)
    if move.move == "short":
        top = round(world.rules.caravan.most * world.rules.caravan.usual_price)
        margin, fee = trading.short_margin(world, good, qty), trading.daily_fee(world, good, qty)
        return replace(seen, margin=margin, daily_fee=fee, worst_loss=qty * max(0, top - move.price))
    cost = qty * move.price if buying else 0
    return replace(seen, cost=cost, worst_loss=cost if move.move == "buy" else 0)
