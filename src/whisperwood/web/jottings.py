"""What a creature's card recalls of the things that it has told the player."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from whisperwood.minds.points import line
from whisperwood.minds.translation import Names, quoted_sign, translations
from whisperwood.world.patron.desk import Desk, Neighbour


@dataclass(frozen=True, slots=True)
class Jotting:
    """What it last said that it `saw`, or a day's answers in plain words."""

    kind: Literal["saw", "said"]
    day: int
    words: str
    translations: dict[str, str]


def jottings(desk: Desk) -> dict[str, list[Jotting]]:
    names = tuple(them.character.name for them in desk.creatures.values())
    return {who: list(_of(them, names)) for who, them in desk.creatures.items()}


def _of(them: Neighbour, names: Names) -> Iterator[Jotting]:
    if seen := them.sighting:
        # In a quarrel the sign is only part of what was said.
        words = sign.words if (sign := quoted_sign(seen.words)) else seen.words
        yield Jotting("saw", seen.day, words, translations(words, names))
    for day, answers in groupby(them.learnt, lambda it: it.day):
        words = line(point for answer in answers for point in answer.points)
        yield Jotting("said", day, words, translations(words, names))
