"""A parley's vocabulary, and all that one creature knows while it is spoken to."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from whisperwood.public.cast import Character
from whisperwood.public.market import Claim, Good, Strength, Verdict
from whisperwood.public.reading import Act, Appeal, Names, Reading
from whisperwood.public.speech import Point
from whisperwood.public.view import Regard, View

Taste = Literal["love", "hate", "plain"]
Stance = Literal["believes", "doubts", "refuses"]

STANCES: tuple[Stance, ...] = get_args(Stance)

# The most pitches in one parley. Questions and small talk are not counted.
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
    """What the Patron says. A model reads only `words`; scripted minds go by the `label`."""

    words: str
    label: Reading = Reading()

    @property
    def claim(self) -> Heard | None:
        return heard_in(self.label)


def heard_in(reading: Reading) -> Heard | None:
    return Slur(reading.about) if reading.act == "against" else next(iter(reading.claims), None)


@dataclass(frozen=True, slots=True)
class Retort:
    """A creature's answer to one pitch. `taste` says whether it showed love or hate for the appeal.

    `heard` is the claim that it judged, and `also` its verdict on a second. `told` is what `say` puts into
    words. Answers from saves in format 2 have no `reading` or `strength`.
    """

    heard: Heard | None = None
    appeal: Appeal = "reason"
    taste: Taste = "plain"
    stance: Stance = "doubts"
    say: str = ""
    reading: Reading | None = None
    strength: Strength | None = None
    also: Verdict | None = None
    told: tuple[Point, ...] = ()

    @property
    def act(self) -> Act:
        if self.reading:
            return self.reading.act
        return "against" if isinstance(self.heard, Slur) else "claim" if self.heard else "chat"


@dataclass(frozen=True, slots=True)
class Turn:
    words: str
    response: Retort


class Acquaintance(NamedTuple):
    """Another creature, or the Patron. `grievance` is the reason for the worst hurt that it has done."""

    id: str
    name: str
    regard: Regard = "neutral"
    grievance: str = ""
    grows: tuple[Good, ...] = ()


@dataclass(frozen=True, slots=True)
class ParleyView:
    """`known` has the Patron, and then each other creature present. `earlier` is this parley so far.

    Without `may_pitch`, the Patron has no scheme to spend on this creature, which then judges no claim.
    """

    morning: View
    tastes: Tastes
    known: tuple[Acquaintance, ...]
    pitch: Pitch
    earlier: tuple[Turn, ...] = ()
    may_pitch: bool = True

    @property
    def creature(self) -> str:
        return self.morning.creature

    @property
    def character(self) -> Character:
        return self.morning.character

    @property
    def day(self) -> int:
        return self.morning.day

    @property
    def neighbours(self) -> Names:
        return tuple((it.id, it.name) for it in self.known[1:])

    @property
    def last_heard(self) -> Heard | None:
        return next((turn.response.heard for turn in reversed(self.earlier) if turn.response.heard), None)

    def has_tried(self, appeal: Appeal) -> bool:
        return any(turn.response.heard and turn.response.appeal == appeal for turn in self.earlier)
