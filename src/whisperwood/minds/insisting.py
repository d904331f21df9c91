"""Retrying failed requests, so that a server's hiccup does not count against a model being measured."""

import copy
import time

from whisperwood.minds.mind import Mind
from whisperwood.minds.model_mind import ModelMind
from whisperwood.serving.exchange import BlankReplyError, Completion, Model, NoReplyError, OnText, Request

PAUSES = (0.2, 1.0, 3.0)

# After these faults, asking again would change nothing.
_LASTING = ("key", "model", "context", "closed")


class Insistent:
    def __init__(self, model: Model) -> None:
        self._model = model

    def complete(self, request: Request, watch: OnText | None = None) -> Completion:
        pauses = iter(PAUSES)
        while True:
            try:
                return self._model.complete(request, watch)
            except NoReplyError as fault:
                # Reasoning until the tokens run out is the model's own failure, so it counts as a reply.
                if fault.cause == "reasoning":
                    return Completion("", cut_short=True)
                if fault.cause not in _LASTING and (pause := next(pauses, None)) is not None:
                    time.sleep(pause)
                # So does an empty message from a working server, if every retry is empty too.
                elif isinstance(fault, BlankReplyError):
                    return Completion("")
                else:
                    raise

    def close(self) -> None:
        self._model.close()


def insistent(mind: Mind) -> Mind:
    """A copy of the mind that retries, so that its answer is "failed" only if its server keeps failing."""
    if isinstance(mind, ModelMind):
        mind = copy.copy(mind)
        mind.model = Insistent(mind.model)
    return mind
