"""Whether a model is answering just now."""

import threading
import time

from whisperwood.minds.mind import AnyAnswer, AnyQuestion, Mind, OnSpeech, Question
from whisperwood.minds.sample import sample_view

RETRY_SECONDS = 4.0


class WatchedMind:
    """It keeps the cause of its last answer's failure, if that failed."""

    def __init__(self, mind: Mind, answering: bool) -> None:
        self.name, self.slow, self._mind = mind.name, mind.slow, mind
        self._cause = "" if answering else "failed"
        self._retry_at = float("inf") if answering else 0.0

    def decide(self, question: AnyQuestion, on_speech: OnSpeech | None = None) -> AnyAnswer:
        self._retry_at = float("inf")
        answer = self._mind.decide(question, on_speech)
        self._cause = (answer.cause or "failed") if answer.status == "failed" else ""
        # Later than a game's own retry, which then does the work.
        self._retry_at = time.monotonic() + 1.5 * RETRY_SECONDS if answer.worth_retrying else float("inf")
        return answer

    def outage(self) -> str:
        """Empty while it answers. If no game is asking it, it is tried now and then, to see if it is back."""
        if time.monotonic() > self._retry_at:
            self._retry_at = float("inf")
            threading.Thread(target=self.decide, args=[Question(sample_view(), 0)], daemon=True).start()
        return self._cause
