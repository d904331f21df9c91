"""A game that the server has open. Any number of browser tabs may play it at once."""

import hashlib
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from whisperwood.chronicle.evenings import Chronicle
from whisperwood.saves.saved_game import SavedGame
from whisperwood.saves.store import OvertakenError, SaveError
from whisperwood.support.errors import BadInputError
from whisperwood.web import game_view
from whisperwood.web.councils import Councils
from whisperwood.web.outages import RETRY_SECONDS
from whisperwood.web.parley_view import answering
from whisperwood.web.readings import Hearing, Reader, Spoken
from whisperwood.web.what_if import WhatIf
from whisperwood.world.moves import Move

# The longest that a request to end the day waits, so that a reload or Ctrl-C leaves none hanging.
_PATIENCE_SECONDS = 0.4
# A parley's request waits this long, which is enough for a scripted mind to answer.
_GLANCE_SECONDS = 0.1
# A page that has not asked for this long has stopped waiting for the day to end.
_WAITING_SECONDS = 3.0


class OpenGame:
    def __init__(self, game: SavedGame, councils: Councils) -> None:
        self.game = game
        self.what_if = WhatIf(game.save, councils)
        self._chronicle = Chronicle(game.save)
        self._councils = councils
        self._closed = False
        self._waiting_since = self._waiting_until = 0.0
        # The game's own lock is shared, so that an answer never arrives halfway through a request.
        self._lock = game.lock
        self._answering: threading.Thread | None = None
        self._so_far = ""
        self._reader = Reader()

    @property
    def revision(self) -> str:
        """This changes with each day, move, answer and new council, which exposes an outdated request."""
        today = (self.game.moves, len(self.game.log), self.game.save.header.council)
        return f"{len(self.game.days)}-{hashlib.sha256(ascii(today).encode()).hexdigest()[:12]}"

    @property
    def chronicle(self) -> Chronicle:
        with self._lock:
            return self._chronicle.catch_up(self.game.days)

    def state(self) -> game_view.State:
        with self._lock:
            pulse = self.pulse()
            return game_view.state(self.game, pulse, self.chronicle.tips)

    def pulse(self) -> game_view.Pulse:
        """Report the game's progress. This also starts the creatures deciding, once the council is ready."""
        with self._lock:
            self.game.reload()
            name, now = self.game.save.header.council, time.monotonic()
            if not (self.game.seated or self._closed or self.game.world.outcome) and self._councils.ready(
                name
            ):
                self.seat(name)
            # While the player waits, a failed question is retried only once, so that the day can end.
            retry_before = self._waiting_since if now < self._waiting_until else now - RETRY_SECONDS
            decided, pending = self.game.ponder(retry_before), self.game.pending
            self._ask()
            speech = answering(pending[0].view, self._so_far, self.game.save.rules) if pending else None
            return game_view.Pulse(self.revision, decided, self._councils.standing(name), speech)

    def _ask(self) -> None:
        """Start a thread to get the answer to a pending parley, unless one is already running."""
        if self.game.pending and self.game.seated and not (self._answering and self._answering.is_alive()):
            self._so_far = ""
            self._answering = threading.Thread(target=self._answer, daemon=True)
            self._answering.start()

    def _answer(self) -> None:
        def hear(speech: str) -> None:
            self._so_far = speech

        # Saving fails if another window answered first, or the disk is full. The next pulse reloads.
        with suppress(SaveError):
            self.game.answer(hear)

    def hear(self, move: Spoken) -> Hearing | None:
        """None until the council is seated. This waits for the models without holding the lock."""
        with self._lock:
            world, header = self.game.world, self.game.save.header
            council = self._councils.ready(header.council) if self.game.seated else None
        if not council:
            return None
        return self._reader.hear(world, move, {who: council.minds[it] for who, it in header.seats.items()})

    def seat(self, name: str) -> None:
        with self._lock:
            if self.game.world.outcome:
                raise BadInputError("the game is over")
            self.game.seat(self._councils.require(name))

    def make(self, move: Move, revision: str, wait: bool) -> None:
        """Make a move. Without `wait`, this may return before a parley has been answered."""
        with self._at(revision):
            self.game.make(move)
            self.pulse()
        if self._answering:
            self._answering.join(None if wait else _GLANCE_SECONDS)

    def take_back(self, index: int, revision: str) -> None:
        with self._at(revision):
            self.game.take_back(index)

    def end_day(self, day: int) -> None:
        """Does nothing while a creature is still thinking; the page asks again."""
        now = time.monotonic()
        deadline = now + _PATIENCE_SECONDS
        with self._lock:
            self._waiting_since = self._waiting_since if now < self._waiting_until else now
            self._waiting_until = now + _WAITING_SECONDS
        while time.monotonic() < deadline:
            with self._lock:
                decided = self.pulse().decided
                today = day == self.game.world.day and not self.game.world.outcome
                if not today or (self.game.seated and all(decided.values()) and self.game.rehearsed):
                    self._waiting_until = 0.0
                    self.game.end_day(day)
                    return
            time.sleep(0.04)

    def close(self) -> None:
        """Call this before closing the council, or stand-ins for the interrupted replies could be saved."""
        with self._lock:
            self._closed = True
            self.game.close()

    @contextmanager
    def _at(self, revision: str) -> Iterator[None]:
        with self._lock:
            if revision != self.revision:
                raise OvertakenError(f"game {self.game.save.id} has been played on in another window")
            yield
