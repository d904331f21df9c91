"""The account of a finished day. All of it is for the Patron's eyes; only `public` is for the wood's."""

from dataclasses import dataclass
from typing import NamedTuple

from whisperwood.public.cast import CREATURES, PATRON
from whisperwood.public.events import Event, PublicDay
from whisperwood.public.market import Good
from whisperwood.world.market.caravan import legend_factor
from whisperwood.world.said import Utterance
from whisperwood.world.state import CARAVAN, Lot, World

# Smaller shifts of the caravan's valuation, in percent, are not worth naming.
_NOTICEABLE = 2


@dataclass(frozen=True, slots=True)
class Cause:
    """One reason a price moved.

    For "legend", "talk" and "drift", `amount` is the percent by which it shifted the caravan's valuation.
    For "patron", "creatures" and "forced" it is net units bought, and for "cartel" the floor.
    """

    kind: str
    amount: int


@dataclass(frozen=True, slots=True)
class Auction:
    book: tuple[Lot, ...]
    causes: tuple[Cause, ...]
    fundamental: float

    def net_bought(self, account: str) -> int:
        return sum(_signed(lot) for lot in self.book if lot.account == account)


@dataclass(frozen=True, slots=True)
class Report:
    public: PublicDay
    auctions: dict[Good, Auction]
    ledger: tuple[Event, ...]
    heat: int
    fortune: int
    wealth: dict[str, int]
    said: tuple[Utterance, ...] = ()

    @property
    def between_creatures(self) -> int:
        """Over all goods, the lesser of what creatures bought and what they sold."""
        total = 0
        for auction in self.auctions.values():
            flows = [_signed(lot) for lot in auction.book if lot.account in CREATURES]
            total += min(sum(n for n in flows if n > 0), -sum(n for n in flows if n < 0))
        return total

    @property
    def gini(self) -> float:
        fortunes = [max(0, pebbles) for pebbles in self.wealth.values()]
        gaps = sum(abs(one - other) for one in fortunes for other in fortunes)
        return gaps / (2 * len(fortunes) * sum(fortunes)) if gaps else 0.0


class Mood(NamedTuple):
    """The parts of the caravan's valuation at one auction."""

    legend: float
    talk: float
    drift: float


def mood(world: World, good: Good) -> Mood:
    appetite = world.caravan[good]
    return Mood(legend_factor(world, good), 1 + appetite.lean, appetite.worth)


def _signed(lot: Lot) -> int:
    return lot.filled if lot.side == "buy" else -lot.filled


def causes(world: World, good: Good, before: Mood, book: list[Lot]) -> tuple[Cause, ...]:
    shifts = zip(Mood._fields, mood(world, good), before, strict=True)
    percents = {kind: round(100 * (now / then - 1)) for kind, now, then in shifts}
    units = dict.fromkeys(("forced", "patron", "creatures"), 0)
    for lot in [lot for lot in book if lot.filled and lot.account != CARAVAN]:
        if lot.kind == "forced":
            units["forced"] += _signed(lot)
        else:
            units["patron" if lot.account == PATRON else "creatures"] += _signed(lot)
    return (
        *[Cause(kind, amount) for kind, amount in percents.items() if abs(amount) >= _NOTICEABLE],
        *[Cause(kind, amount) for kind, amount in units.items() if amount],
        *[Cause("cartel", pact.floors[good]) for pact in world.alliances if good in pact.floors],
    )
