"""The market's vocabulary: goods, orders, claims and a creature's decision."""

from dataclasses import dataclass
from typing import Literal, get_args

Good = Literal["honey", "berries", "firewood", "acorns", "mushrooms"]
Side = Literal["buy", "sell"]
Direction = Literal["up", "down"]
# What a sign points to.
Meaning = Literal["up", "down", "calm"]
# How far a creature believes a story, weakest first.
Strength = Literal["refuses", "doubts", "wavers", "believes", "sure"]

GOODS: tuple[Good, ...] = get_args(Good)
DIRECTIONS: tuple[Direction, ...] = get_args(Direction)
MEANINGS: tuple[Meaning, ...] = get_args(Meaning)
STRENGTHS: tuple[Strength, ...] = get_args(Strength)
# The probability that each strength stands for.
CHANCES: dict[Strength, float] = dict(zip(STRENGTHS, (0.0, 0.25, 0.5, 0.75, 1.0), strict=True))

# Far above any real use; they keep absurd numbers out of the engine.
MAX_QTY = 10_000
MAX_PRICE = 1_000_000

# In characters.
WHISPER_LIMIT = 160
# A byte can cost a small model a whole token. This is the most that its context has room for.
WHISPER_BYTES = 320
SAY_LIMIT = 120
THOUGHT_LIMIT = 400


@dataclass(frozen=True, slots=True)
class Order:
    """Buy at `price` or less, or sell at `price` or more."""

    side: Side
    good: Good
    qty: int
    price: int

    def __str__(self) -> str:
        return f"{self.side} {self.qty} {self.good} at {self.price}"


@dataclass(frozen=True, slots=True)
class Claim:
    """A belief about where one price is going."""

    good: Good
    direction: Direction

    def __str__(self) -> str:
        return f"{self.good} {self.direction}"

    @property
    def sign(self) -> int:
        return 1 if self.direction == "up" else -1

    @property
    def opposite(self) -> "Claim":
        return Claim(self.good, "down" if self.direction == "up" else "up")


CLAIMS = tuple(Claim(good, direction) for good in GOODS for direction in DIRECTIONS)


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a creature took a story to claim, and how far it believes it. `source` is the teller's name."""

    source: str
    claim: Claim
    strength: Strength

    @property
    def believed(self) -> bool:
        return self.strength in ("believes", "sure")


@dataclass(frozen=True, slots=True)
class Decision:
    """What one creature decides for the day. `expects` and `say` become gossip; `thought` stays private.

    `scoffs` is the name of a creature whose story it heard this morning and now mocks, or else empty.
    `reads` is what it made of its sign, and `verdicts` of each story. With `usual`, it also places its
    routine order for every good that `orders` leaves out.
    """

    orders: tuple[Order, ...] = ()
    expects: Claim | None = None
    say: str = ""
    thought: str = ""
    scoffs: str = ""
    reads: Meaning | None = None
    verdicts: tuple[Verdict, ...] = ()
    usual: bool = False
