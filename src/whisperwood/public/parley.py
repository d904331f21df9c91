"""A parley's vocabulary, and all that one creature knows while it is spoken to."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from whisperwood.public.cast import Character
from whisperwood.public.market import Claim, Good
from whisperwood.public.view import Feeling, Regard, regard_in

Appeal = Literal["reason", "greed", "fear", "crowd", "flattery"]
Taste = Literal["love", "hate", "plain"]
Stance = Literal["believes", "doubts", "refuses"]

APPEALS: tuple[Appeal, ...] = get_args(Appeal)
STANCES: tuple[Stance, ...] = get_args(Stance)

# The most pitches in one parley. A rules file cannot change this, since all must fit in the last prompt.
TURNS = 3


@dataclass(frozen=True, slots=True)
class Slur:
    """A claim that turns the listener against another creature, whose id is `against`."""

    against: str

    def __str__(self) -> str:
        return f"against {self.against}"


Heard = Claim | Slur


class Tastes(NamedTuple):
    falls_for: Appeal
    bristles_at: Appeal

    def of(self, appeal: Appeal) -> Taste:
        return "love" if appeal == self.falls_for else "hate" if appeal == self.bristles_at else "plain"


class Pitch(NamedTuple):
    """What the Patron says. A model reads only `words`; scripted minds go by `claim` and `appeal`."""

    words: str
    claim: Heard | None = None
    appeal: Appeal = "reason"


@dataclass(frozen=True, slots=True)
class Retort:
    """A creature's answer to one pitch. `taste` says whether it showed love or hate for the appeal."""

    heard: Heard | None = None
    appeal: Appeal = "reason"
    taste: Taste = "plain"
    stance: Stance = "doubts"
    say: str = ""


@dataclass(frozen=True, slots=True)
class Turn:
    words: str
    response: Retort


@dataclass(frozen=True, slots=True)
class ParleyView:
    """`neighbours` has the id and name of each other creature present. `earlier` is this parley so far."""

    creature: str
    character: Character
    day: int
    tastes: Tastes
    feelings: tuple[Feeling, ...]
    prices: tuple[tuple[Good, int], ...]
    neighbours: tuple[tuple[str, str], ...]
    earlier: tuple[Turn, ...]
    pitch: Pitch

    def regard_for(self, name: str) -> Regard:
        return regard_in(self.feelings, name)

    def has_tried(self, appeal: Appeal) -> bool:
        return any(turn.response.heard and turn.response.appeal == appeal for turn in self.earlier)
