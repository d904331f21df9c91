"""How a scripted creature trades on what it believes. The adapters and the forecasts follow this."""

from collections.abc import Mapping
from dataclasses import replace

from whisperwood.public.judgement import BY_THE_RULES, Judge, consider
from whisperwood.public.market import Claim, Decision, Order, Strength
from whisperwood.public.view import BASKET, Belief, Outlook, Stall, View

# A grower sells this many a day, so that a hoard does not sink the price. With fewer, a hoarder asks more.
_FULL_LARDER = 10
# A good is dear at this multiple of the middle price of the five. A rise is then too far gone to bet on.
_DEAR = 1.4

# The spare units that a creature wants to hold when it expects a rise.
_STAKES: dict[Strength, int] = {"wavers": 4, "believes": 10, "sure": 20}
_BORROWED_STAKE = 16
# A bet must outbid the others who have heard the story, so its limit is this percentage of the price.
_BET_LIMIT = 125


def _is_dear(view: View, stall: Stall) -> bool:
    prices = sorted([it.price for it in view.stalls])
    return stall.price > _DEAR * prices[len(prices) // 2]


def routine(view: View, stall: Stall) -> Order | None:
    """The usual order: buy what is lacking and sell the harvest. What it bought is kept until it is dear."""
    if stall.spare < 0:
        return _buy(view, stall, -stall.spare, stall.high)
    if not stall.spare:
        return None
    if view.news == Claim(stall.good, "up") or _is_dear(view, stall):
        return _sell(stall, stall.low)
    if not stall.grows:
        return _sell(stall, stall.low) if stall.spare >= BASKET else None
    hoards = view.character.temperament == "hoarder" and stall.good == view.character.main
    return _sell(stall, stall.high if hoards and stall.spare < _FULL_LARDER else stall.low, _FULL_LARDER)


def with_routine(view: View, decision: Decision) -> Decision:
    """The decision with `usual` spelt out as orders."""
    if not decision.usual:
        return decision
    named = {order.good for order in decision.orders}
    rest = [order for stall in view.stalls if stall.good not in named and (order := routine(view, stall))]
    return replace(decision, orders=(*decision.orders, *rest), usual=False)


def bet(view: View, belief: Belief, stakes: Mapping[Strength, int] = _STAKES) -> Order | None:
    """The order that a belief calls for, if that is not the usual one."""
    stall = view.stall(belief.claim.good)
    if belief.claim.direction == "down":
        return _sell(stall, stall.low)
    stake = max(stakes[belief.strength], _BORROWED_STAKE if view.borrowed else 0)
    if not (stall.grows or stall.spare >= stake or _is_dear(view, stall)):
        return _buy(view, stall, stake - stall.spare, stall.price * _BET_LIMIT // 100)
    # It asks a price that only the rise will bring, so its stock waits for that day.
    return None if belief.strength == "wavers" else _sell(stall, stall.ceiling)


def voiced(view: View, outlook: Outlook) -> Belief | None:
    """The belief that it speaks of. A grower gains from a rise, so it tells only of a fresh sign of one."""
    for belief in outlook.beliefs:
        own_rise = view.sign and view.sign.fresh and belief.claim.direction == "up"
        if belief.strength != "wavers" and (belief.source or own_rise):
            return belief
    return None


def trade(view: View, outlook: Outlook) -> Decision:
    """What it does differently from the usual, and what it lets the wood know. It has no words yet."""
    bets = tuple(order for belief in outlook.beliefs if (order := bet(view, belief)))
    spoken = voiced(view, outlook)
    scoffs = outlook.scorns.source if outlook.scorns and not spoken else ""
    return Decision(bets, spoken.claim if spoken else None, scoffs=scoffs, usual=True)


def decide(view: View, judge: Judge = BY_THE_RULES) -> Decision:
    """A whole morning's decision by these rules, without its speech."""
    reads, verdicts, outlook = consider(view, judge)
    return replace(with_routine(view, trade(view, outlook or Outlook())), reads=reads, verdicts=verdicts)


def _buy(view: View, stall: Stall, qty: int, price: int) -> Order | None:
    limits = view.buy_limits(stall)
    return Order("buy", stall.good, min(qty, limits.most), min(price, limits.highest)) if limits else None


def _sell(stall: Stall, price: int, most: int = BASKET) -> Order | None:
    return Order("sell", stall.good, min(stall.spare, most), price) if stall.spare > 0 else None
