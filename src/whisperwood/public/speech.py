"""What a creature has to say, before it is put into words."""

import re
from dataclasses import dataclass

from whisperwood.public.cast import Character
from whisperwood.public.market import Claim, Direction, Good

# How a creature speaks of the Patron to the Patron.
YOU = "you"

# The share of a sign's or a story's words that a retelling must keep.
_KEPT = 0.8


def words_from(text: str) -> list[str]:
    """In lower case, and without punctuation."""
    return re.findall(r"[\w']+", text.lower().replace("’", "'"))


def quotes(said: str, words: str) -> bool:
    """Whether `said` repeats `words`, exactly or nearly."""
    spoken, quoted = set(words_from(said)), set(words_from(words))
    return len(quoted & spoken) >= _KEPT * len(quoted)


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
