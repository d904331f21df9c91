"""Five seats, and the minds that may take them."""

import random
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from types import TracebackType
from typing import Self

from whisperwood.councils.deadlines import Deadlines
from whisperwood.minds.mind import Answer, AnyAnswer, AnyQuestion, Mind, OnSpeech, Question
from whisperwood.public.cast import CREATURES
from whisperwood.public.speech import Cue
from whisperwood.public.view import View

# Which entry of the council plays each creature.
Seats = Mapping[str, str]


class Council:
    """Minds by entry name. One council can serve many games, each through a `Sitting` of its own."""

    def __init__(
        self,
        name: str,
        minds: Mapping[str, Mind],
        seats: Seats | None = None,
        on_close: Callable[[], None] | None = None,
    ) -> None:
        self.name = name
        self.minds = minds
        self.seats = seats or {}
        self._on_close = on_close

    def deal(self, luck: int) -> dict[str, str]:
        """Fixed seats stay. The rest are shuffled by `luck`, and each entry sits once before any twice."""
        free = [who for who in CREATURES if who not in self.seats]
        random.Random(luck).shuffle(free)
        # In a council that has models, a scripted mind gets only the seats that name it.
        models = [entry for entry, mind in self.minds.items() if mind.slow] or list(self.minds)
        entries = sorted(models, key=lambda entry: entry in self.seats.values())
        dealt = {who: entries[turn % len(entries)] for turn, who in enumerate(free)} | dict(self.seats)
        return {who: dealt[who] for who in CREATURES}

    def close(self) -> None:
        if self._on_close:
            self._on_close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()


class Sitting:
    """The minds seated in one game. Slow ones run in parallel, and may start during the player's turn."""

    def __init__(
        self, council: Council, seats: Seats, guests: Mapping[str, Mind] | None = None, patient: bool = False
    ) -> None:
        """`guests` take some creatures' seats from the council.

        A `patient` sitting sets no deadline in a quarrel, so that its games do not depend on the clock.
        """
        self._minds = {who: council.minds[entry] for who, entry in seats.items()} | dict(guests or {})
        # Each creature has one thread. A new question waits behind an outdated one, where it can still be
        # cancelled, so a player who keeps changing a whisper cannot pile up requests.
        self._threads = {who: ThreadPoolExecutor(1) for who, mind in self._minds.items() if mind.slow}
        self._thoughts: dict[Question, Future[Answer]] = {}
        self._failed: dict[Question, float] = {}
        self._deadlines, self._patient = Deadlines(), patient
        self._lock = threading.Lock()

    def ponder(self, questions: Sequence[Question], retry_before: float = 0.0) -> dict[str, Future[Answer]]:
        """Start the slow minds on these questions in the background. Only an identical one reuses an answer.

        A question that failed before `retry_before`, a time on the monotonic clock, is asked again.
        """
        with self._lock:
            for question, thought in list(self._thoughts.items()):
                outdated = any(question.view.day != asked.view.day for asked in questions)
                overdue = thought.done() and self._failed.get(question, retry_before) < retry_before
                if overdue or (question not in questions and (thought.cancel() or outdated)):
                    del self._thoughts[question]
                    self._failed.pop(question, None)
            pondering = {}
            for question in questions:
                who = question.view.creature
                if who in self._threads:
                    if question not in self._thoughts:
                        self._thoughts[question] = self._threads[who].submit(self._think, question)
                    pondering[who] = self._thoughts[question]
            return pondering

    def _think(self, question: Question) -> Answer:
        who, started = question.view.creature, time.monotonic()
        answer = self._minds[who].decide(question)
        self._deadlines.note(who, answer, time.monotonic() - started)
        if answer.worth_retrying:
            self._failed[question] = time.monotonic()
        return answer

    def ask(
        self, questions: Sequence[AnyQuestion], on_speech: OnSpeech | None = None
    ) -> dict[str, AnyAnswer]:
        """The answers, by creature. A parley is asked on the caller's thread, so that it never waits behind
        that creature's market question.
        """
        market = [it for it in questions if isinstance(it.view, View) and it.view.creature in self._threads]
        pondering, answers = self.ponder(market) if market else {}, dict[str, AnyAnswer]()
        for question in questions:
            who = question.view.creature
            if thought := pondering.get(who):
                answers[who] = thought.result()
            elif isinstance(question.view, Cue) and who in self._threads and not self._patient:
                answers[who] = self._deadlines.speak(self._minds[who], question)
            else:
                answers[who] = self._minds[who].decide(question, on_speech)
        return answers

    def close(self) -> None:
        for thread in self._threads.values():
            thread.shutdown(wait=False, cancel_futures=True)
