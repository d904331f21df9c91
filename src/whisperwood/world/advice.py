"""Sensible defaults for a move, so that making one takes a click or two."""

from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.market import Good
from whisperwood.world import caravan, credit, trading
from whisperwood.world.gossip import fresh_stories
from whisperwood.world.moves import Lend, Trade, TradeKind
from whisperwood.world.state import World

# Deeper than this into the caravan's ladder, slippage eats most of an edge.
_USUAL_RUNGS = 3
# Creatures' orders can push the price a rung or two beyond what the Patron's alone would.
_SPARE_RUNGS = 2
_USUAL_TERM = 7


def suggest_trade(world: World, kind: TradeKind, good: Good, qty: int | None = None) -> Trade:
    """A size the Patron can afford, or `qty`, at a limit likely to fill. It may still be refused."""
    usual = max(1, _USUAL_RUNGS * world.rules.caravan.rung_units)
    if qty is None:
        cash = trading.free_cash(world)
        qty = {
            "buy": min(usual, cash // _limit(world, kind, good, usual)),
            "sell": world.larders[PATRON][good] - trading.ordered(world, good, "sell", "own"),
            "short": min(usual, cash // max(1, trading.short_margin(world, good, 1))),
            "cover": world.patron.shorts[good] - trading.ordered(world, good, "buy", "cover"),
        }[kind]
    qty = max(1, qty)
    return Trade(move=kind, good=good, qty=qty, price=_limit(world, kind, good, qty))


def _limit(world: World, kind: TradeKind, good: Good, qty: int) -> int:
    lean = caravan.leans(world, fresh_stories(world))[good]
    rungs = caravan.ladder(world, good, "sell" if kind in ("buy", "cover") else "buy", lean)
    if not rungs:
        return world.prices[good]
    return rungs[min(len(rungs) - 1, (qty - 1) // rungs[0][1] + _SPARE_RUNGS)][0]


def suggest_loan(world: World, who: CreatureId) -> Lend:
    """The largest fair loan that this creature takes and the Patron can make."""
    rules = world.rules.credit
    return Lend(
        to=who,
        amount=max(rules.least_loan, min(credit.top_loan(world, who), trading.free_cash(world))),
        rate=min(rules.fair_rate, credit.top_rate(world, who)),
        term=max(rules.term[0], min(_USUAL_TERM, rules.term[1])),
    )
