"""A finished game played again without one move, a little at a time so that the page can draw it growing."""

import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass

from whisperwood.engine.game import Game
from whisperwood.public.market import Good
from whisperwood.saves.fork import Forked, fork
from whisperwood.saves.store import Save
from whisperwood.support.errors import BadInputError
from whisperwood.web.councils import Councils
from whisperwood.world.moves import Move
from whisperwood.world.said import same_story

_SLICE_SECONDS = 0.3


@dataclass(frozen=True, slots=True)
class ImaginedDay:
    """`refused` counts the Patron's real moves that were not allowed in the replayed game."""

    day: int
    prices: dict[Good, int]
    fortune: int
    exiled: bool
    refused: int
    stand_ins: int


@dataclass(frozen=True, slots=True)
class Imagined:
    """`missing` names the councils that played but are unavailable now. Scripted minds replace them."""

    days: list[ImaginedDay]
    done: bool
    missing: list[str]


class WhatIf:
    """Holds one replayed game at a time. Asking about the same move again continues it."""

    def __init__(self, save: Save, councils: Councils) -> None:
        self._save, self._councils = save, councils
        self._asked: object = None
        self._future: Iterator[Forked] = iter(())
        self._days: list[Forked] = []
        self._lock = threading.Lock()

    def without(self, day: int, move: int, council: str) -> Imagined:
        """If `council` is the game's own, each day is replayed by the council that really played it."""
        with self._lock:
            played, header = self._save.days_played(), self._save.header
            if day > played or move >= len((morning := self._save.morning(day)).moves):
                raise BadInputError(f"day {day} has no such move")
            names = sorted({header.tenure(each).council for each in range(day, played + 1)})
            ready = {
                name: self._councils.ready(name)
                if council == header.council
                else self._councils.require(council)
                for name in names
            }
            missing = [name for name in names if not ready[name]]
            if any(self._councils.standing(name).stage in ("opening", "ready") for name in missing):
                time.sleep(_SLICE_SECONDS)
                return Imagined([], False, [])
            if self._asked != (day, move, council, missing):
                scripted, rest = self._councils.require("scripted"), _without(morning, move)
                self._future = fork(self._save, lambda name: ready[name] or scripted, day, rest)
                self._asked, self._days = (day, move, council, missing), []
            done = self._carry_on()
            # A replay in which a model failed is not kept, so that the next request tries the model again.
            if done and any(forked.outage for forked in self._days):
                self._asked = None
            return Imagined([_imagined(forked) for forked in self._days], done, missing)

    def _carry_on(self) -> bool:
        deadline = time.monotonic() + _SLICE_SECONDS
        for forked in self._future:
            self._days.append(forked)
            if time.monotonic() > deadline:
                return False
        return True


def _without(morning: Game, place: int) -> list[Move]:
    """The day's moves without the one at `place`, or the other parley turns that told the same story."""
    said = morning.world.said
    gone = {place, *(it.move for first in said if first.move == place for it in same_story(first, said))}
    return [move for at, move in enumerate(morning.moves) if at not in gone]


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
