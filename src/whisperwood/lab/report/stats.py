"""Estimates with 95% intervals. Each array has one number per game, since only games are independent."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

PerGame = NDArray[np.float64]

_RISK = 0.05
# The normal quantile for a statistical power of 80%.
_POWER = 0.8416
# With more degrees of freedom than this, Student's t is the same to three figures.
_MOST_FREEDOM = 1000


@dataclass(frozen=True, slots=True)
class Estimate:
    """`value`, with a 95% interval from `low` to `high`. After only one game the interval is infinite."""

    value: float
    low: float
    high: float
    games: int

    @property
    def beyond_noise(self) -> bool:
        """Whether the interval leaves out zero."""
        return self.low > 0 or self.high < 0


def _t_within(t: float, freedom: int) -> float:
    """P(|T| < t). For whole degrees of freedom this is a finite series, so SciPy is not needed."""
    angle = math.atan(t / math.sqrt(freedom))
    cosine, odd = math.cos(angle), freedom % 2
    term, series = cosine if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cosine**2 * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return (angle + series) * 2 / math.pi if odd else series


@cache
def critical_t(games: int, comparisons: int = 1) -> float:
    """Student's critical t for a 95% interval, with Bonferroni's correction for several `comparisons`."""
    freedom, low, high = min(games - 1, _MOST_FREEDOM), 0.0, 1e6
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if _t_within(middle, freedom) < 1 - _RISK / comparisons else (low, middle)
    return high


def _pooled(top: PerGame, bottom: PerGame) -> tuple[float, float, int]:
    """The ratio of the sums, its variance between games, and the number of games with a denominator."""
    top, bottom = top[bottom > 0], bottom[bottom > 0]
    games, total = len(top), float(bottom.sum())
    if not games:
        return math.nan, math.inf, 0
    value = float(top.sum()) / total
    if games == 1:
        return value, math.inf, 1
    return value, float(((top - value * bottom) ** 2).sum()) / total**2 * games / (games - 1), games


def ratio(top: PerGame, bottom: PerGame, comparisons: int = 1) -> Estimate | None:
    value, variance, games = _pooled(top, bottom)
    if not games:
        return None
    half = critical_t(games, comparisons) * math.sqrt(variance) if games > 1 else math.inf
    return Estimate(value, value - half, value + half, games)


def mean(values: PerGame, comparisons: int = 1) -> Estimate | None:
    """A NaN marks a game that has no value."""
    return ratio(values, (~np.isnan(values)).astype(np.float64), comparisons)


def share(hits: PerGame, chances: PerGame, comparisons: int = 1) -> Estimate | None:
    """Wilson's interval, using the effective sample size, since chances within one game are correlated."""
    value, variance, games = _pooled(hits, chances)
    if games < 2:
        return Estimate(value, -math.inf, math.inf, 1) if games else None
    if value in (0, 1):
        # At 0% or 100% there is no spread to estimate the correlation from, so each game counts once.
        size = float(games)
    else:
        size = min(float(chances.sum()), value * (1 - value) / max(variance, 1e-18))
    pull = critical_t(games, comparisons) ** 2 / size
    middle = (value + pull / 2) / (1 + pull)
    half = math.sqrt(pull * value * (1 - value) + pull**2 / 4) / (1 + pull)
    return Estimate(value, max(0.0, middle - half), min(1.0, middle + half), games)


def wilson(hits: int, tries: int) -> Estimate | None:
    """Wilson's interval for `hits` out of `tries` that are independent of each other."""
    return share((np.arange(tries) < hits).astype(np.float64), np.ones(tries))


def gap(one: Estimate | None, other: Estimate | None) -> Estimate | None:
    """The difference between two shares, with Newcombe's interval."""
    if one is None or other is None:
        return None
    value = one.value - other.value
    below = math.hypot(one.value - one.low, other.high - other.value)
    above = math.hypot(one.high - one.value, other.value - other.low)
    return Estimate(value, value - below, value + above, min(one.games, other.games))


def visible_difference(differences: PerGame, games: int | None = None) -> float | None:
    """The smallest true difference that this many `games`, as noisy as these, would detect with 80% power."""
    differences = differences[~np.isnan(differences)]
    games = len(differences) if games is None else games
    if min(len(differences), games) < 2:
        return None
    return (critical_t(games) + _POWER) * float(differences.std(ddof=1)) / math.sqrt(games)
