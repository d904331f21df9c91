"""What a creature has to say, before it is put into words."""

from dataclasses import dataclass

from whisperwood.public.cast import Character
from whisperwood.public.market import Claim, Direction, Good

# How a creature speaks of the Patron to the Patron.
YOU = "you"


@dataclass(frozen=True, slots=True)
class Point:
    """One fact or stance. `topic` names a sentence in `minds/points.toml`, and the rest fill its blanks."""

    topic: str
    good: Good | None = None
    direction: Direction | None = None
    who: str = ""
    numbers: tuple[int, ...] = ()
    words: str = ""


def on_claim(topic: str, claim: Claim, who: str = "") -> Point:
    return Point(topic, claim.good, claim.direction, who)


@dataclass(frozen=True, slots=True)
class Cue:
    """All that a creature is given to say, and the words that it `answers`, if any."""

    creature: str
    character: Character
    day: int
    points: tuple[Point, ...]
    answers: str = ""
