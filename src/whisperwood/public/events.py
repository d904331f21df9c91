"""What the whole wood saw happen. These are built from public facts, never by stripping secrets."""

from dataclasses import dataclass
from typing import Literal

from whisperwood.public.market import Direction, Good

Season = Literal["spring", "summer", "autumn", "winter"]
SEASONS: tuple[Season, ...] = ("spring", "summer", "autumn", "winter")


@dataclass(frozen=True, slots=True)
class Event:
    """`kind` is the key of a phrase in `phrases`, and the other fields fill that phrase's blanks."""

    kind: str
    who: str = ""
    other: str = ""
    good: str = ""
    amount: int = 0


@dataclass(frozen=True, slots=True)
class Tale:
    """A legend that has landed. `title` and `tale` are keyed by language."""

    id: str
    good: Good
    direction: Direction
    title: dict[str, str]
    tale: dict[str, str]


@dataclass(frozen=True, slots=True)
class Quote:
    before: int
    price: int
    volume: int


@dataclass(frozen=True, slots=True)
class PublicDay:
    day: int
    season: Season
    quotes: dict[Good, Quote]
    landed: Tale | None
    events: tuple[Event, ...]
