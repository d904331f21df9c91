"""Playing games for the benchmarks, and measuring them."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import stdev
from typing import NamedTuple

from whisperwood.bots.roster import Bot
from whisperwood.councils.council import Council
from whisperwood.councils.seating import open_council
from whisperwood.engine.driver import play_out, seen_from_desk
from whisperwood.engine.game import Day
from whisperwood.lab.report.stats import critical_t
from whisperwood.public.market import GOODS, Good
from whisperwood.world.opening import new_world
from whisperwood.world.rulebook import load_rules
from whisperwood.world.rules import Rules
from whisperwood.world.state import World

# Nothing was tuned on the seeds from here up.
FIRST_SEED = 10_000
NORMAL = load_rules()
SCRIPTED = open_council("scripted")
# Exile ends a game whatever the fortune, so it is scored as this much worse.
_EXILE = 1000


def play(
    seed: int, bot: Bot | None, rules: Rules = NORMAL, council: Council = SCRIPTED
) -> tuple[World, list[Day]]:
    world = new_world(rules, seed)
    return world, list(play_out(world, council, seen_from_desk(bot) if bot else None))


def score(world: World, days: list[Day]) -> int:
    return days[-1].report.fortune - _EXILE * (world.outcome == "exiled")


def prices(days: list[Day], good: Good) -> list[int]:
    return [day.report.public.quotes[good].price for day in days]


def quietest_trade(games: list[list[Day]]) -> float:
    """The share of days with a trade, for the good that has fewest."""
    quotes = [day.report.public.quotes for days in games for day in days]
    return min(mean(day[good].volume > 0 for day in quotes) for good in GOODS)


def landings(games: list[list[Day]]) -> dict[str, list[bool]]:
    """For each legend, whether it moved its price by +30% or -25% within four days, each time it came."""
    hits = defaultdict(list)
    for days in games:
        for index, day in enumerate(days[:-3]):
            if tale := day.report.public.landed:
                quotes = [later.report.public.quotes[tale.good] for later in days[index : index + 4]]
                moves = [quote.price / quotes[0].before for quote in quotes if quote.volume]
                hits[tale.id].append(any(m >= 1.3 if tale.direction == "up" else m <= 0.75 for m in moves))
    return hits


def mean(numbers: Iterable[float]) -> float:
    listed = list(numbers)
    return sum(listed) / len(listed)


class Interval(NamedTuple):
    """A mean, and half of its 95% interval."""

    mean: float
    half: float

    @property
    def above_zero(self) -> bool:
        return self.mean > self.half

    def __format__(self, spec: str) -> str:
        return f"{self.mean:{spec}} ± {self.half:{spec.lstrip('+')}}"


def interval(numbers: Iterable[float]) -> Interval:
    listed = [*map(float, numbers)]
    return Interval(mean(listed), critical_t(len(listed)) * stdev(listed) / len(listed) ** 0.5)
