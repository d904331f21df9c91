"""All that one creature knows on one morning: the only thing a mind is ever given."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from whisperwood.public.cast import Character
from whisperwood.public.market import Claim, Good, Meaning, Order, Strength, Verdict

Regard = Literal["hostile", "wary", "unsure", "neutral", "warm", "devoted"]
# How firmly a creature believes after a parley: "sure" if it was won by the appeal that it falls for.
Conviction = Literal["believes", "sure"]

# The most a creature carries to market, of one good on one day.
BASKET = 20


class Stall(NamedTuple):
    """One good, as it stands for one creature."""

    good: Good
    price: int
    have: int
    need: int
    grows: bool

    @property
    def spare(self) -> int:
        """What is left after today's meal or fire; negative when the creature lacks some."""
        return self.have - self.need

    # Small models copy numbers well and multiply badly, so the prompt offers `low` as a price to sell at and
    # `high` as a price to buy at. `floor` and `ceiling` are the legal bounds.
    @property
    def low(self) -> int:
        return max(1, self.price * 85 // 100)

    @property
    def high(self) -> int:
        return -(-self.price * 115 // 100)

    @property
    def floor(self) -> int:
        return max(1, self.price * 70 // 100)

    @property
    def ceiling(self) -> int:
        return -(-self.price * 140 // 100)


class Feeling(NamedTuple):
    toward: str
    regard: Regard


def regard_in(feelings: tuple[Feeling, ...], name: str) -> Regard:
    return next((feeling.regard for feeling in feelings if feeling.toward == name), "neutral")


class Rumour(NamedTuple):
    """A whisper made to this creature. A model reads only `words`; scripted minds go by `claim`.

    `settled` has the verdicts that the creature itself gave in a parley.
    """

    source: str
    words: str
    claim: Claim
    settled: tuple[Verdict, ...] = ()


class Sign(NamedTuple):
    """What a grower saw of its own good, today if `fresh`. A model reads only `words`.

    `claim` is what they point to, or None for nothing unusual. Whether the sign is right is a secret.
    """

    good: Good
    words: str
    claim: Claim | None
    fresh: bool = True

    @property
    def meaning(self) -> Meaning:
        return self.claim.direction if self.claim else "calm"

    def read_as(self, meaning: Meaning) -> "Sign":
        return self._replace(claim=None if meaning == "calm" else Claim(self.good, meaning))


class Record(NamedTuple):
    """How many of a source's tips came good, and how many failed."""

    right: int = 0
    wrong: int = 0


NO_RECORD = Record()


class Testimony(NamedTuple):
    """In a quarrel, a grower said in these `words` that it had seen otherwise than the story it `denies`."""

    witness: str
    denies: Claim
    words: str


class Belief(NamedTuple):
    """Something that a creature acts on today. The `source` is empty for its own sign."""

    claim: Claim
    strength: Strength
    source: str = ""
    words: str = ""


class Outlook(NamedTuple):
    """A mind's own conclusions: at most one belief for each good, and a story that it `scorns`."""

    beliefs: tuple[Belief, ...] = ()
    scorns: Verdict | None = None


class Talk(NamedTuple):
    """A claim that the `voices` said yesterday that they expect. No model sees it, only scripted minds."""

    claim: Claim
    voices: tuple[str, ...]


class Hearsay(NamedTuple):
    """A story in its most trusted teller's words. `others` counts the further tellers, minus scoffers.

    `saw` is whether the teller has it from its own sign.
    """

    teller: str
    words: str
    others: int = 0
    saw: bool = False


class ProvedRight(NamedTuple):
    """The creature was right about `good`, and the creature named by `over` was wrong."""

    over: str
    good: Good


class Remark(NamedTuple):
    speaker: str
    words: str


class Limits(NamedTuple):
    """Every order of 1 to `most` units, priced from `lowest` to `highest`, is legal."""

    most: int
    lowest: int
    highest: int


@dataclass(frozen=True, slots=True)
class View:
    """Others are given by name ("Oona", "the Patron"), as the creature would speak of them.

    `hearsay` has the words for each story in `talk`. When `conviction` is set, `rumour.claim` is what the
    creature itself said that it heard in a parley, so a prompt may show it. `healer` is the bill for each
    unit that the creature goes without, as a percentage of the good's price. The world gives no `outlook`: a
    mind adds its own once it has weighed the stories, and before it trades. A `hushed` creature has been paid
    to keep its doubts to itself.
    """

    creature: str
    character: Character
    day: int
    purse: int
    borrowed: int
    stalls: tuple[Stall, ...]
    feelings: tuple[Feeling, ...] = ()
    news: Claim | None = None
    talk: tuple[Talk, ...] = ()
    remarks: tuple[Remark, ...] = ()
    rumour: Rumour | None = None
    hearsay: tuple[Hearsay, ...] = ()
    conviction: Conviction | None = None
    proved_right: ProvedRight | None = None
    days_left: int = 0
    healer: int = 125
    sign: Sign | None = None
    records: tuple[tuple[str, Record], ...] = ()
    testimony: tuple[Testimony, ...] = ()
    outlook: Outlook | None = None
    hushed: bool = False

    def regard_for(self, name: str) -> Regard:
        return regard_in(self.feelings, name)

    def record_of(self, name: str) -> Record:
        return next((record for source, record in self.records if source == name), NO_RECORD)

    def stall(self, good: Good) -> Stall:
        return next(stall for stall in self.stalls if stall.good == good)

    def buy_limits(self, stall: Stall) -> Limits | None:
        """None when the creature grows the good, or cannot pay for even one."""
        highest = min(stall.ceiling, self.purse)
        if stall.grows or highest < stall.floor:
            return None
        return Limits(min(BASKET, self.purse // highest), stall.floor, highest)

    def sell_limits(self, stall: Stall) -> Limits | None:
        return Limits(min(BASKET, stall.have), stall.floor, stall.ceiling) if stall.have else None

    def allows(self, order: Order) -> bool:
        """Whether `order`, taken alone, is legal. The purse may not cover several legal buys."""
        stall = self.stall(order.good)
        limits = self.buy_limits(stall) if order.side == "buy" else self.sell_limits(stall)
        return bool(
            limits and 1 <= order.qty <= limits.most and limits.lowest <= order.price <= limits.highest
        )


THE_PATRON = "the Patron"
