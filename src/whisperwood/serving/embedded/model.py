"""A model run on this machine by llama.cpp."""

import threading
import time
from collections import deque
from contextlib import suppress
from functools import partial
from typing import Any

from whisperwood.serving.chat import chat_body, completion_in
from whisperwood.serving.embedded.cores import CoreShare
from whisperwood.serving.embedded.footprint import context_tokens
from whisperwood.serving.embedded.runtime import Runtime
from whisperwood.serving.exchange import WARM_UP, Completion, NoReplyError, OnText, Request
from whisperwood.serving.framing import framed
from whisperwood.serving.http import GaveWayError, HttpClient
from whisperwood.serving.settings import Settings
from whisperwood.serving.weights.gguf_header import read_header
from whisperwood.serving.weights.store import ModelFiles

_BROKEN = ("unreachable", "cut off")


class EmbeddedModel:
    """With `tuned`, the prompt is wrapped as in training (see `framing`), not in the chat template."""

    def __init__(self, settings: Settings, files: ModelFiles, cores: CoreShare, *, tuned: bool) -> None:
        header = read_header(files.model)
        if files.adapter:
            read_header(files.adapter)
        self._settings, self._cores = settings, cores
        self._chat_template = header.get("tokenizer.chat_template")
        self._framed = tuned or not self._chat_template
        self.context = context_tokens(header, settings.context_cap)
        self.runtime = Runtime(files, self.context, cores.threads, gpu=settings.gpu)
        self._http = HttpClient("http://127.0.0.1", self.runtime.key)
        self._recent: deque[str] = deque(maxlen=64)
        self._busy, self._urgent, self._slot = threading.Lock(), threading.Lock(), threading.Lock()

    def warm(self) -> None:
        self.post("/completion", {"prompt": WARM_UP.message, "n_predict": WARM_UP.max_tokens})

    def complete(self, request: Request, watch: OnText | None = None) -> Completion:
        """A request with a `watch` interrupts the one under way, which is restarted afterwards."""
        asked = time.monotonic()
        if watch:
            with self._urgent, self._cores.seize(), self._slot:
                return self._persist(request, watch)
        # Take this model's lock first, so that a second caller does not hold a core while it queues.
        with self._busy:
            while True:
                with self._urgent:
                    pass
                with self._cores.turn(), self._slot, suppress(GaveWayError):
                    queued = time.monotonic() - asked
                    return self._persist(request, None)._replace(queued=queued)

    def _persist(self, request: Request, watch: OnText | None) -> Completion:
        for _attempt in range(2):
            try:
                return self._complete(request, watch)
            except NoReplyError as fault:
                # A stuck or broken process is ended, and the next request starts another.
                if fault.cause in ("timeout", *_BROKEN):
                    self.runtime.stop()
                if fault.cause not in _BROKEN:
                    raise
        raise NoReplyError("cut off", "llama.cpp crashed twice on this request")

    def prompt(self, request: Request) -> str:
        """The very text that the model continues."""
        if self._framed:
            return framed(request.message, self._chat_template)
        return str(self.post("/apply-template", self._chat(request._replace(schema=None)))["prompt"])

    def _complete(self, request: Request, watch: OnText | None) -> Completion:
        give_way = None if watch else self._urgent.locked
        call = partial(self._http.call, seconds=self._settings.seconds, give_way=give_way)
        if not self._framed and (self._settings.reasons or not request.gbnf):
            # The chat endpoint knows where the reasoning ends, and applies the schema only after that.
            body = self._chat(request)
            return completion_in(call(f"{self.runtime.address()}/v1/chat/completions", body), body)
        prompt = self.prompt(request)
        body = {"prompt": prompt, "seed": request.seed, "n_predict": request.max_tokens}
        # If a whole prompt is cached, llama.cpp recomputes its last token alone, which rounds differently and
        # could change the reply. So a repeated prompt does not use the cache.
        body["cache_prompt"] = prompt not in self._recent
        self._recent.append(prompt)
        if request.gbnf:
            body["grammar"] = request.gbnf
        pieces: list[str] = []

        def grow(event: dict[str, Any]) -> None:
            pieces.append(event.get("content", ""))
            if watch:
                watch("".join(pieces))

        # Streaming with progress lets an interruption work: the server notices a hang-up only when it sends.
        body |= self._settings.sampling(request.greedy) | {"stream": True, "return_progress": True}
        answer = call(f"{self.runtime.address()}/completion", body, on_event=grow)
        if not answer.get("stop"):
            raise NoReplyError("cut off", "the reply broke off")
        cut_short = answer["stop_type"] == "limit"
        return Completion("".join(pieces), answer["tokens_evaluated"], answer["tokens_predicted"], cut_short)

    def _chat(self, request: Request) -> dict[str, Any]:
        # The model's chat template is what applies the reasoning effort, or switches reasoning off.
        effort = {"reasoning_effort": self._settings.reasoning_effort}
        for_template = effort if self._settings.reasons else {"enable_thinking": False}
        return {"chat_template_kwargs": for_template} | chat_body(self._settings, request)

    def post(self, endpoint: str, body: dict[str, Any]) -> dict[str, Any]:
        """Call any endpoint of llama.cpp's server."""
        return self._http.call(self.runtime.address() + endpoint, body, self._settings.seconds)

    def close(self) -> None:
        self.runtime.close()
        self._http.close()
