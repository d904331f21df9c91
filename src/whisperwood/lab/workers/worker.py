"""One worker: it loads a study's models once, then plays whatever games it is handed.

The same class runs in the command's own process, in a child process, and as a Ray actor.
"""

import threading
from collections.abc import Sequence
from concurrent.futures import ALL_COMPLETED, FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass, field

from whisperwood.councils.entrants import open_entrants
from whisperwood.lab.studies.journal import encode
from whisperwood.lab.studies.match import UnansweredError, play_match
from whisperwood.lab.studies.study import Match, Study
from whisperwood.minds.mind import Mind
from whisperwood.serving.progress import OnProgress
from whisperwood.support.errors import BadInputError

_REPORT_EVERY = 0.25


class AbandonedError(Exception):
    """The game was stopped midway, and nothing of it is kept."""


@dataclass(frozen=True, slots=True)
class Delivery:
    """The games finished and answers counted since the last delivery. `problem` is a bad-input message.

    `unanswered` maps each game that was given up to the model that got no reply, and the reason.
    """

    games: dict[Match, str] = field(default_factory=dict)
    answers: int = 0
    unanswered: dict[Match, tuple[str, str]] = field(default_factory=dict)
    problem: str = ""


class Worker:
    def __init__(self, study: Study, lanes: int) -> None:
        """`lanes` is how many games it plays side by side."""
        self._study = study
        self._lanes = ThreadPoolExecutor(lanes, "game")
        self._has_models = any(one.entry for one in study.players)
        self._minds: dict[str, Mind] = {}
        self._opened = ExitStack()
        self._playing: dict[Future[str], Match] = {}
        self._closed = threading.Event()
        self._answers = 0
        self._counting = threading.Lock()

    def open(self, report: OnProgress | None = None) -> None:
        if not self._minds:
            self._minds = open_entrants(self._study.players, self._opened, report)

    def exchange(self, matches: Sequence[Match]) -> Delivery:
        """Take on more games, and hand back within a moment whatever has finished."""
        games, unanswered = {}, {}
        try:
            self.open()
            self._playing |= {self._lanes.submit(self._play, match): match for match in matches}
            # A game with models is costly, so it is returned to be saved at once. Quick games go in batches.
            until = FIRST_COMPLETED if self._has_models else ALL_COMPLETED
            for game in wait(self._playing, _REPORT_EVERY, until).done:
                match = self._playing.pop(game)
                try:
                    games[match] = game.result()
                except UnansweredError as outage:
                    unanswered[match] = outage.mind, outage.problem
        except BadInputError as error:
            return Delivery(problem=str(error))
        with self._counting:
            answers, self._answers = self._answers, 0
        return Delivery(games, answers, unanswered)

    def _play(self, match: Match) -> str:
        return encode(play_match(self._study, self._minds, match, self._on_answer))

    def _on_answer(self, slow: bool) -> None:
        if self._closed.is_set():
            raise AbandonedError
        if slow or not self._study.models:
            with self._counting:
                self._answers += 1

    def close(self) -> None:
        self._closed.set()
        self._lanes.shutdown(wait=False, cancel_futures=True)
        self._opened.close()
