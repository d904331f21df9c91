"""A finished game played again without one move, a little at a time so that the page can draw it growing."""

import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass

from whisperwood.minds.council import Council
from whisperwood.play.fork import Forked, fork
from whisperwood.play.saves import Save
from whisperwood.public.errors import BadInputError
from whisperwood.public.market import Good

_SLICE_SECONDS = 0.3


@dataclass(frozen=True, slots=True)
class ImaginedDay:
    """`refused` counts the Patron's real moves that this other past did not allow."""

    day: int
    prices: dict[Good, int]
    fortune: int
    exiled: bool
    refused: int
    stand_ins: int


@dataclass(frozen=True, slots=True)
class Imagined:
    days: list[ImaginedDay]
    done: bool


class WhatIf:
    """Holds one other past at a time. Asking about the same move again carries it on."""

    def __init__(self, save: Save) -> None:
        self._save = save
        self._asked: tuple[int, int, str] | None = None
        self._future: Iterator[Forked] = iter(())
        self._days: list[ImaginedDay] = []
        self._lock = threading.Lock()

    def without(self, day: int, move: int, council: Council) -> Imagined:
        with self._lock:
            if self._asked != (day, move, council.name):
                moves = self._save.dawn(day)[1] if day <= self._save.days_played() else []
                if move >= len(moves):
                    raise BadInputError(f"day {day} has no such move")
                self._future = fork(self._save, council, day, moves[:move] + moves[move + 1 :])
                self._asked, self._days = (day, move, council.name), []
            deadline = time.monotonic() + _SLICE_SECONDS
            for forked in self._future:
                self._days = [*self._days, _imagined(forked)]
                if time.monotonic() > deadline:
                    return Imagined(self._days, done=False)
            return Imagined(self._days, done=True)


def _imagined(forked: Forked) -> ImaginedDay:
    report = forked.imagined.report
    return ImaginedDay(
        day=report.public.day,
        prices={good: quote.price for good, quote in report.public.quotes.items()},
        fortune=report.fortune,
        exiled=any(event.kind == "exiled" for event in report.public.events),
        refused=len(forked.refused),
        stand_ins=sum(answer.stand_in for answer in forked.imagined.answers.values()),
    )
