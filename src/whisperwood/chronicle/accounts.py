"""Where a day's profit and heat came from. The parts add up to the whole."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from whisperwood.engine.game import Day
from whisperwood.public.cast import PATRON
from whisperwood.public.events import Event
from whisperwood.public.market import GOODS, Good
from whisperwood.world.market.fortune import fortune, loans_value, position_value
from whisperwood.world.moves import Lend
from whisperwood.world.schemes.magistrate import heat_in
from whisperwood.world.state import World


@dataclass(frozen=True, slots=True)
class Gain:
    """One part of a day's profit. A good's is "paper" while some of it is still held or owed."""

    kind: Literal["traded", "paper", "loans", "schemes", "cut", "fee", "fine"]
    amount: int
    good: Good | None = None


@dataclass(frozen=True, slots=True)
class Deal:
    """A holding or a short that was closed, and what it `earned` from first to last, fees included."""

    good: Good
    short: bool
    earned: int


@dataclass(frozen=True, slots=True)
class Accounts:
    """One day's profit, from dawn to dawn. `weighed` is the heat at dusk, before any cooling or verdict."""

    goods: tuple[Good, ...]  # held, owed or ordered
    profit: int
    gains: tuple[Gain, ...]
    deals: tuple[Deal, ...]
    heat_before: int
    weighed: int


@dataclass(slots=True)
class Position:
    """The Patron's stake in one good, from the day it was `opened` `until` it was closed, or until today."""

    good: Good
    opened: int
    until: int = 0
    earned: int = 0


class Bookkeeper:
    """Works out each day's accounts. The days must come in order, since a deal can span several."""

    def __init__(self, opening: World) -> None:
        self._takings: Counter[tuple[Good, bool]] = Counter(
            {(good, False): -position_value(opening, good) for good in GOODS}
        )
        self.positions: list[Position] = []
        self._open: dict[Good, Position] = {}

    def accounts(self, dawn: World, morning: World, day: Day, morrow: World) -> Accounts:
        gains = tuple(gain for gain in _gains(dawn, morning, day, morrow) if gain.amount)
        weighed = dawn.patron.heat + heat_in(day.report.ledger)
        deals = tuple(self._deals(dawn, day, morrow))
        ordered = {lot.good for lot in morning.patron.orders}
        goods = tuple(good for good in GOODS if _has_stake(dawn, good) or good in ordered)
        for good in goods:
            if good not in self._open:
                self._open[good] = Position(good, day.number)
                self.positions.append(self._open[good])
            held = self._open[good] if _has_stake(morrow, good) else self._open.pop(good)
            fee = _sum(day.report.ledger, "fee", good=good)
            held.until = day.number
            held.earned += sum(gain.amount for gain in gains if gain.good == good) - fee
        return Accounts(goods, fortune(morrow) - fortune(dawn), gains, deals, dawn.patron.heat, weighed)

    def _deals(self, dawn: World, day: Day, morrow: World) -> Iterator[Deal]:
        for good in GOODS:
            self._takings[good, True] -= _sum(day.report.ledger, "fee", good=good)
            for short, before, after in (
                (False, dawn.larders[PATRON], morrow.larders[PATRON]),
                (True, dawn.patron.shorts, morrow.patron.shorts),
            ):
                self._takings[good, short] += (taken := _takings(day, good, short))
                if (before[good] or taken) and not after[good]:
                    yield Deal(good, short, self._takings.pop((good, short)))


def _has_stake(world: World, good: Good) -> bool:
    return bool(world.larders[PATRON][good] or world.patron.shorts[good])


def _sum(events: Iterable[Event], *kinds: str, good: str | None = None) -> int:
    return sum(event.amount for event in events if event.kind in kinds and good in (None, event.good))


def _takings(day: Day, good: Good, short: bool) -> int:
    sold, bought = ("shorted", "covered") if short else ("sold", "bought")
    units = _sum(day.report.ledger, sold, good=good) - _sum(day.report.ledger, bought, good=good)
    return units * day.report.public.quotes[good].price


def _gains(dawn: World, morning: World, day: Day, morrow: World) -> Iterator[Gain]:
    ledger, lent = day.report.ledger, sum(move.amount for move in day.moves if isinstance(move, Lend))
    for good in GOODS:
        revalued = position_value(morrow, good) - position_value(dawn, good)
        takings = _takings(day, good, short=False) + _takings(day, good, short=True)
        yield Gain("paper" if _has_stake(morrow, good) else "traded", revalued + takings, good)
    yield Gain("loans", loans_value(morrow) - loans_value(dawn) + _sum(ledger, "repaid") - lent)
    yield Gain("schemes", morning.purses[PATRON] - dawn.purses[PATRON] + lent)
    yield Gain("cut", _sum(ledger, "cut"))
    yield Gain("fee", -_sum(ledger, "fee"))
    yield Gain("fine", -_sum(day.report.public.events, "fined", "frozen"))
