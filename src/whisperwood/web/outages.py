"""Whether a model is giving usable answers just now."""

import threading
import time

from whisperwood.minds.mind import AnyAnswer, AnyQuestion, Mind, OnSpeech, Question
from whisperwood.minds.sample import sample_view

RETRY_SECONDS = 4.0
# This is later than a game's own retry, so that a question which a game is retrying is not asked twice.
_CHECK_SECONDS = 1.5 * RETRY_SECONDS
# A model that fails in these ways still writes tokens, which may cost money. It is checked ever less often.
_COSTLY = ("dropped", "empty", "reasoning")
_SLOWEST_CHECK_SECONDS = 60.0
_NEVER = float("inf")


class WatchedMind:
    """A mind that remembers why its last answer, of any kind, had to be a stand-in's."""

    def __init__(self, mind: Mind, answering: bool) -> None:
        self.name, self.slow, self._mind = mind.name, mind.slow, mind
        self._cause = "" if answering else "failed"
        self._last: AnyQuestion = Question(sample_view(), 0)
        self._check_at = _NEVER if answering else 0.0
        self._wait = _CHECK_SECONDS

    def decide(self, question: AnyQuestion, on_speech: OnSpeech | None = None) -> AnyAnswer:
        self._check_at = _NEVER
        answer = self._mind.decide(question, on_speech)
        cause = answer.failure
        again = cause in _COSTLY and question == self._last
        self._wait = min(2 * self._wait, _SLOWEST_CHECK_SECONDS) if again else _CHECK_SECONDS
        self._cause, self._last = cause, question
        self._check_at = time.monotonic() + self._wait if cause else _NEVER
        return answer

    def outage(self) -> str:
        """Why the model is failing, or empty. While it fails, this retries its question now and then."""
        if time.monotonic() > self._check_at:
            self._check_at = _NEVER
            threading.Thread(target=self.decide, args=[self._last], daemon=True).start()
        return self._cause
