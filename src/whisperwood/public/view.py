"""All that one creature knows on one morning: the only thing a mind is ever given."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from whisperwood.public.cast import Character
from whisperwood.public.market import Claim, Good, Order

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
    """A whisper made to this creature. A model reads only `words`; scripted minds go by `claim`."""

    source: str
    words: str
    claim: Claim


class Talk(NamedTuple):
    """A claim that the `voices` said yesterday that they expect. No model sees it, only scripted minds."""

    claim: Claim
    voices: tuple[str, ...]


class Hearsay(NamedTuple):
    """A story in its most trusted teller's words. `others` counts the further tellers, minus scoffers."""

    teller: str
    words: str
    others: int = 0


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
    unit that the creature goes without, as a percentage of the good's price.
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

    def regard_for(self, name: str) -> Regard:
        return regard_in(self.feelings, name)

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
        stall = next(stall for stall in self.stalls if stall.good == order.good)
        limits = self.buy_limits(stall) if order.side == "buy" else self.sell_limits(stall)
        return bool(
            limits and 1 <= order.qty <= limits.most and limits.lowest <= order.price <= limits.highest
        )


THE_PATRON = "the Patron"
