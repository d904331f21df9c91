"""All that one creature knows on one morning: the only thing a mind is ever given."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from whisperwood.public.cast import Character
from whisperwood.public.market import Claim, Good, Order

Regard = Literal["hostile", "wary", "unsure", "neutral", "warm", "devoted"]
# How a parley left a creature: "sure" if it was won by the appeal that it falls for.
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

    # Small models copy numbers well and multiply badly, so the keen limits are worked out for them.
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
    """Words in this creature's ear. A model reads `words`; only a scripted mind takes `claim`."""

    source: str
    words: str
    claim: Claim


class Talk(NamedTuple):
    """What some of the others said yesterday that they expect. It is a label, so no model sees it."""

    claim: Claim
    voices: tuple[str, ...]


class Hearsay(NamedTuple):
    """A story as a model meets it, from its most trusted teller. `others` tell it too, less its scoffers."""

    teller: str
    words: str
    others: int = 0


class ProvedRight(NamedTuple):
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

    `hearsay` has the words for each story in `talk`. With a `conviction`, the claim of the `rumour` is the
    creature's own answer in a parley, and no label. `healer` is its bill for going without, in percent.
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
        """Whether `order`, taken alone, is legal. The world pays for buys in turn while the purse lasts."""
        stall = next(stall for stall in self.stalls if stall.good == order.good)
        limits = self.buy_limits(stall) if order.side == "buy" else self.sell_limits(stall)
        return bool(
            limits and 1 <= order.qty <= limits.most and limits.lowest <= order.price <= limits.highest
        )


THE_PATRON = "the Patron"
