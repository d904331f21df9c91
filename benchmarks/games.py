"""Playing scripted games for the benchmarks."""

from collections.abc import Iterable

from whisperwood.minds.council import Council
from whisperwood.minds.seating import open_council
from whisperwood.patrons.bots import Bot
from whisperwood.play.turn import Day, play_out, seen_from_desk
from whisperwood.world.opening import new_world
from whisperwood.world.rulebook import load_rules
from whisperwood.world.rules import Rules
from whisperwood.world.state import World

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


def mean(numbers: Iterable[float]) -> float:
    listed = list(numbers)
    return sum(listed) / len(listed)
