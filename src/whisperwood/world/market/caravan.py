"""The river caravan: the outside world, as a thin ladder of bids and asks."""

import math
from collections.abc import Sequence
from functools import lru_cache

from whisperwood.public.market import GOODS, Good, Side
from whisperwood.world.schemes.gossip import Stories, derision, voice
from whisperwood.world.state import USUAL_REPUTE, World

Ladder = list[tuple[int, int]]

# A cap on how far one day's price moves its valuation, so that one rigged auction gains little.
_MOST_SURPRISE = 0.3


def legend_factor(world: World, good: Good) -> float:
    running = world.running.get(good)
    return world.caravan[good].mark * (running.course[0] if running else 1.0)


def valuation(world: World, good: Good, lean: float = 0.0) -> float:
    rules = world.rules.caravan
    value = world.caravan[good].worth * legend_factor(world, good) * (1 + lean)
    least, most = rules.least * rules.usual_price, rules.most * rules.usual_price
    return value if least <= value <= most else min(max(value, least), most)


def fundamental(world: World, good: Good) -> float:
    """The valuation without talk or manias."""
    legend, appetite = world.legend_on(good), world.caravan[good]
    return appetite.worth * appetite.mark if legend and legend.mania else valuation(world, good)


def leans(world: World, stories: Stories) -> dict[Good, float]:
    """The share by which talk shifts its valuation of each good. It never hears the Patron's whispers."""
    rules, voices = world.rules.caravan, dict.fromkeys(GOODS, 0.0)
    for claim, tellers in stories.items():
        heed = rules.old_news if claim.good in world.running else 1.0
        told, derided = sum(voice(world, who, claim) for who in tellers), derision(world, claim)
        voices[claim.good] += claim.sign * heed * max(0, told - derided) / USUAL_REPUTE
    # A fall mirrors a rise, so that talking a price down is no richer a trade than talking it up.
    return {
        good: count * rules.lean if count >= 0 else 1 / (1 - count * rules.lean) - 1
        for good, count in voices.items()
    }


def rung_prices(world: World, value: float, side: Side, rungs: int) -> Sequence[int]:
    return _rung_prices(value, side, rungs, world.rules.caravan.spread, world.rules.caravan.step)


def _rung_prices(value: float, side: Side, rungs: int, spread: float, step: float) -> Sequence[int]:
    """Its asks always stand above its bids, so it never trades with itself."""
    if side == "buy":
        return [int(value * (1 - (spread + rung * step))) for rung in range(rungs)]
    above = int(value) + 1
    asks = [math.ceil(value * (1 + (spread + rung * step))) for rung in range(rungs)]
    return [ask if ask > above else above for ask in asks]


def ladder(world: World, good: Good, side: Side, lean: float) -> Ladder:
    """(price, units), best first."""
    rules, value = world.rules.caravan, valuation(world, good, lean)
    if side == "sell" and world.alliances:
        # It never sells below a cartel's floor, or it would undercut the cartel.
        value = max([value, *(alliance.floors.get(good, 0) for alliance in world.alliances)])
    units = round(rules.rung_units * _depth(world, good, side))
    return list(_ladder(value, side, rules.rungs, rules.spread, rules.step, units))


# The desk, the fortune and the auction all ask for the same ladders.
@lru_cache
def _ladder(value: float, side: Side, rungs: int, spread: float, step: float, units: int) -> Ladder:
    return [(price, units) for price in _rung_prices(value, side, rungs, spread, step) if price > 0 and units]


def _depth(world: World, good: Good, side: Side) -> float:
    legend = world.legend_on(good)
    if side == "sell":
        return legend.asks if legend else 1.0
    depth = legend.bids if legend else 1.0
    for creature in world.creatures.values():
        if (loan := creature.loan) and loan.called and loan.pledged.get(good):
            return depth * world.rules.caravan.steps_back
    return depth


def learn(world: World, good: Good) -> None:
    """Move its valuation a little toward yesterday's price, and a little back toward the usual price."""
    rules, appetite = world.rules.caravan, world.caravan[good]
    surprise = world.prices[good] / valuation(world, good, appetite.lean) - 1
    appetite.worth *= 1 + rules.follows_price * max(-_MOST_SURPRISE, min(_MOST_SURPRISE, surprise))
    appetite.worth += (rules.usual_price - appetite.worth) * rules.reverts
    appetite.mark += (1 - appetite.mark) * rules.heals
