"""Sensible defaults for a move, so that making one takes a click or two."""

from collections.abc import Iterator
from typing import get_args

from whisperwood.phrases.pitches import stock_pitch
from whisperwood.public.cast import CreatureId
from whisperwood.public.market import GOODS, Good
from whisperwood.public.parley import Heard, Slur
from whisperwood.public.reading import APPEALS, Appeal
from whisperwood.world import legends
from whisperwood.world.market import caravan, trading
from whisperwood.world.moves import Bribe, Lend, Move, Parley, Trade, TradeKind
from whisperwood.world.patron.desk import Desk, Neighbour
from whisperwood.world.schemes import credit
from whisperwood.world.schemes.gossip import fresh_stories
from whisperwood.world.state import World

# An order that goes deeper into the caravan's ladder loses most of its profit to slippage.
_USUAL_RUNGS = 3
# Creatures' orders can push the price a rung or two beyond what the Patron's alone would.
_SPARE_RUNGS = 2
# After a rise all five may sell at once. A sale's limit ties up no cash, so it can allow for that.
_SPARE_RUNGS_TO_SELL = 5
_USUAL_TERM = 7


def suggest_trade(world: World, kind: TradeKind, good: Good, qty: int | None = None) -> Trade:
    """A size the Patron can afford, or `qty`, at a limit likely to fill. It may still be refused."""
    usual = max(1, _USUAL_RUNGS * world.rules.caravan.rung_units)
    if qty is None:
        cash, margin = trading.free_cash(world), max(1, trading.short_margin(world, good, 1))
        qty = {
            "buy": min(usual, cash // _limit(world, kind, good, usual)),
            "sell": trading.unsold(world, good),
            "short": min(usual, cash // margin, trading.lendable(world, good)),
            "cover": trading.uncovered(world, good),
        }[kind]
    qty = max(1, qty)
    return Trade(move=kind, good=good, qty=qty, price=_limit(world, kind, good, qty))


def _limit(world: World, kind: TradeKind, good: Good, qty: int) -> int:
    """A limit that fills whichever step a running legend takes tonight."""
    buying, limits = kind in ("buy", "cover"), []
    spare = _SPARE_RUNGS_TO_SELL if kind == "sell" else _SPARE_RUNGS
    lean = caravan.leans(world, fresh_stories(world))[good]
    qty += sum(lot.qty for lot in world.patron.orders if lot.good == good)
    for tonight in _stepped(world, good):
        if rungs := caravan.ladder(tonight, good, "sell" if buying else "buy", lean):
            limits.append(rungs[min(len(rungs) - 1, (qty - 1) // rungs[0][1] + spare)][0])
    return (max if buying else min)(limits, default=world.prices[good])


def _stepped(world: World, good: Good) -> Iterator[World]:
    if good not in world.running:
        yield world
        return
    for course in legends.next_steps(world, good):
        tonight = world.copy()
        tonight.running[good].course = list(course)
        legends.advance(tonight)
        yield tonight


def suggest_loan(world: World, who: CreatureId) -> Lend:
    """A fair loan of what the creature begs or else of all that it takes, as far as the cash goes."""
    rules = world.rules.credit
    return Lend(
        to=who,
        amount=max(rules.least_loan, min(_wanted(world, who), trading.free_cash(world))),
        rate=min(rules.fair_rate, credit.top_rate(world, who)),
        term=max(rules.term[0], min(_USUAL_TERM, rules.term[1])),
    )


def _wanted(world: World, who: CreatureId) -> int:
    plea, most = world.creatures[who].plea, credit.top_loan(world, who)
    return min(plea.amount, most) if plea and plea.kind == "loan" else most


def promising_appeals(them: Neighbour) -> list[Appeal]:
    """Best first: what it is known to love, the untried, the plain, and what it hates or has just heard."""
    tried = {turn.response.appeal for turn in them.parley if turn.response.heard}
    rank = {"love": 0, None: 1, "plain": 2, "hate": 4}
    return sorted(APPEALS, key=lambda it: max(rank[them.shown.get(it)], 3 * (it in tried)))


def suggest_pitch(desk: Desk, who: CreatureId, claim: Heard, appeal: Appeal) -> Parley:
    names: dict[str, str] = {other: them.character.name for other, them in desk.creatures.items()}
    words = stock_pitch(claim, appeal, names, desk.day)
    if isinstance(claim, Slur):
        return Parley(to=who, words=words, against=claim.against, appeal=appeal)
    return Parley(to=who, words=words, good=claim.good, claim=claim.direction, appeal=appeal)


def offers(world: World) -> dict[str, Move]:
    """The usual answer to each thing that a notice may bring up, by such keys as "sell-honey"."""
    moves: dict[str, Move] = {"cool": Bribe(to="magistrate", purpose="cool")}
    moves |= {
        f"{kind}-{good}": suggest_trade(world, kind, good) for kind in get_args(TradeKind) for good in GOODS
    }
    for who, creature in world.creatures.items():
        if creature.plea and creature.plea.kind == "hush":
            moves[f"plea-{who}"] = Bribe(to=who, purpose="hush")
        elif creature.plea:
            moves[f"plea-{who}"] = suggest_loan(world, who).model_copy(update={"amount": _wanted(world, who)})
    return moves
