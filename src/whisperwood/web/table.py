"""One game, as any number of tabs may play it at once."""

import hashlib
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from whisperwood.minds.council import Council
from whisperwood.play.game import Game
from whisperwood.play.saves import OvertakenError
from whisperwood.public.errors import BadInputError
from whisperwood.web import shown
from whisperwood.web.councils import Councils
from whisperwood.web.what_if import WhatIf
from whisperwood.world.moves import Move

# No request waits longer on a model, so none is left hanging by a reload or by Ctrl-C.
_PATIENCE_SECONDS = 0.4


class Table:
    def __init__(self, game: Game, councils: Councils) -> None:
        self.game = game
        self.what_if = WhatIf(game.save)
        self._councils = councils
        self._seated: Council | None = None
        self._closed = False
        self._lock = threading.RLock()

    @property
    def revision(self) -> str:
        """Changes with the day and with every move, so that a repeated or outdated request is known."""
        moves = hashlib.sha256(ascii(self.game.moves).encode()).hexdigest()[:12]
        return f"{len(self.game.days)}-{moves}"

    def state(self) -> shown.State:
        with self._lock:
            self.game.reload()
            return shown.state(self.game, self.revision, self.pulse())

    def pulse(self, *, catch_up: bool = False) -> shown.Pulse:
        """Also sets the creatures thinking, as soon as their council is ready."""
        with self._lock:
            if catch_up:
                self.game.reload()
            name = self.game.save.header.council
            if not (self._seated or self._closed or self.game.world.outcome) and self._councils.ready(name):
                self.seat(name)
            return shown.Pulse(self.revision, self.game.ponder(), self._councils.standing(name))

    def seat(self, name: str) -> None:
        with self._lock:
            if self.game.world.outcome:
                raise BadInputError("the game is over")
            council = ready_council(self._councils, name)
            self.game.seat(council)
            self._seated = council

    def make(self, move: Move, revision: str) -> None:
        with self._at(revision):
            self.game.make(move)

    def take_back(self, index: int, revision: str) -> None:
        with self._at(revision):
            self.game.take_back(index)

    def end_day(self, day: int) -> None:
        """Does nothing while a creature is still thinking; the page asks again."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with self._lock:
                today = day == self.game.world.day and not self.game.world.outcome
                decided = self.pulse().decided
                if not today or (self._seated and all(decided.values())):
                    self.game.end_day(day)
                    return
            time.sleep(0.04)

    def close(self) -> None:
        """Before its council closes, or the stand-ins for the lost replies could be saved as a day."""
        with self._lock:
            self._closed, self._seated = True, None
            self.game.close()

    @contextmanager
    def _at(self, revision: str) -> Iterator[None]:
        with self._lock:
            if revision != self.revision:
                raise OvertakenError(f"game {self.game.save.id} has been played on in another window")
            yield


def ready_council(councils: Councils, name: str) -> Council:
    standing = councils.call(name)
    if council := councils.ready(name):
        return council
    raise BadInputError(standing.problem or f"the council {name} is not ready yet")
