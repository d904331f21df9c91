"""A turn in a quarrel is only words, so it is never worth a long wait."""

import threading
from concurrent.futures import Future, wait
from dataclasses import replace

from whisperwood.minds.mind import Answer, Mind, Question
from whisperwood.minds.scripted import SCRIPTED
from whisperwood.public.speech import Cue

LEAST_SECONDS = 5.0
# A turn may take this many times as long as the same creature's market answer did.
_SLACK = 2
# The deadline when that answer came from a save, as it may in a what-if.
_UNTIMED_SECONDS = 60.0


class Deadlines:
    """Asks slow minds for their turns, and lets a labelled stand-in speak for any that is late."""

    def __init__(self) -> None:
        self._markets: dict[str, tuple[Answer, float]] = {}
        self._turns: dict[Question[Cue], Future[Answer[str]]] = {}
        self._overdue: dict[int, Future[Answer[str]]] = {}
        self._lock = threading.Lock()

    def note(self, who: str, answer: Answer, seconds: float) -> None:
        """`seconds` is how long the creature's market answer took, with any wait for a core."""
        self._markets[who] = answer, seconds

    def speak(self, mind: Mind, question: Question[Cue]) -> Answer[str]:
        """The same turn gets the same answer all day, so one that was thought ahead costs no wait."""
        market, seconds = self._markets.get(question.view.creature, (None, _UNTIMED_SECONDS / _SLACK))
        if market and "failed" in (market.status, *(step.status for step in market.steps)):
            return _stand_in(mind, question, market.problem or "it stopped answering at market", market.cause)
        mine: Future[Answer[str]] = Future()
        with self._lock:
            self._turns = {it: turn for it, turn in self._turns.items() if it.view.day >= question.view.day}
            turn = self._turns.setdefault(question, mine)
        if turn is mine:
            try:
                turn.set_result(self._within(max(LEAST_SECONDS, _SLACK * seconds), mind, question))
            except BaseException as error:
                turn.set_exception(error)
        return turn.result()

    def _within(self, seconds: float, mind: Mind, question: Question[Cue]) -> Answer[str]:
        """A mind that has still not answered an overdue turn is not given another."""
        overdue = self._overdue.get(id(mind))
        if not overdue or overdue.done():
            asked: Future[Answer[str]] = Future()
            # A daemon thread, so that a request that hangs does not keep the program from ending.
            threading.Thread(target=_answer, args=(mind, question, asked), daemon=True).start()
            if wait([asked], seconds).done:
                return asked.result()
            self._overdue[id(mind)] = asked
        return _stand_in(mind, question, "it took too long over its turn in a quarrel", "timeout")


def _answer(mind: Mind, question: Question[Cue], asked: Future[Answer[str]]) -> None:
    try:
        asked.set_result(mind.decide(question))
    except BaseException as error:
        asked.set_exception(error)


def _stand_in(mind: Mind, question: Question[Cue], problem: str, cause: str) -> Answer[str]:
    return replace(SCRIPTED.decide(question), model=mind.name, status="failed", problem=problem, cause=cause)
