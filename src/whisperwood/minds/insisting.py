"""For measuring a model: a question that its server fails to answer is asked again."""

import copy
import time

from whisperwood.minds.mind import Mind
from whisperwood.minds.model_mind import ModelMind
from whisperwood.serving.exchange import Completion, Model, NoReplyError, OnText, Request

PAUSES = (0.2, 1.0, 3.0)

# Asking again would change nothing.
_LASTING = ("key", "model", "context", "closed")


class Insistent:
    def __init__(self, model: Model) -> None:
        self._model = model

    @property
    def conceded(self) -> frozenset[str]:
        return getattr(self._model, "conceded", frozenset())

    def complete(self, request: Request, watch: OnText | None = None) -> Completion:
        pauses = iter(PAUSES)
        while True:
            try:
                return self._model.complete(request, watch)
            except NoReplyError as fault:
                # Thinking until the tokens run out is the model's own doing, and no outage.
                if fault.cause == "reasoning":
                    return Completion("", cut_short=True)
                if fault.cause not in _LASTING and (pause := next(pauses, None)) is not None:
                    time.sleep(pause)
                # So is saying nothing every time, in an answer that is otherwise whole.
                elif fault.cause == "empty" and "content" in str(fault):
                    return Completion("")
                else:
                    raise

    def close(self) -> None:
        self._model.close()


def insistent(mind: Mind) -> Mind:
    """The same mind, whose answer is "failed" only when its server stays at fault."""
    if isinstance(mind, ModelMind):
        mind = copy.copy(mind)
        mind.model = Insistent(mind.model)
    return mind
