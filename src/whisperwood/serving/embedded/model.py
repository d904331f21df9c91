"""A model run on this machine by llama.cpp."""

import json
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from whisperwood.serving.chat import ChatStream, chat_body, completion_in, streaming
from whisperwood.serving.embedded.cores import CoreShare
from whisperwood.serving.embedded.footprint import context_tokens, prompt_cache_bytes
from whisperwood.serving.embedded.runtime import Runtime
from whisperwood.serving.exchange import WARM_UP, Completion, NoReplyError, OnText, Request
from whisperwood.serving.framing import framed
from whisperwood.serving.http import GaveWayError, HttpClient, OnEvent
from whisperwood.serving.settings import Settings
from whisperwood.serving.weights.gguf_header import read_header
from whisperwood.serving.weights.store import ModelFiles

_BROKEN = ("unreachable", "cut off")
# llama.cpp drops an interrupted request after its current batch. One that takes this long over it is stuck.
_STUCK_SECONDS, _STUCK_SECONDS_A_GIGABYTE = 5.0, 20.0
# llama.cpp notices a hang-up only when it sends, so it is asked to report its progress through the prompt.
_INTERRUPTIBLE = {"stream": True, "return_progress": True}

GiveWay = Callable[[], bool] | None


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
        prompt_cache = prompt_cache_bytes(header, settings.cached_tokens)
        self.runtime = Runtime(files, self.context, cores.threads, prompt_cache, gpu=settings.gpu)
        self._http = HttpClient("http://127.0.0.1", self.runtime.key)
        self._recent: deque[str] = deque(maxlen=64)
        self._openings: dict[str, list[int]] = {}
        # Whether llama.cpp has yet to show that it has dropped an interrupted request.
        self._interrupted = False
        self._busy, self._urgent, self._slot = threading.Lock(), threading.Lock(), threading.Lock()

    def warm(self) -> None:
        self.post("/completion", {"prompt": WARM_UP.message, "n_predict": WARM_UP.max_tokens})

    def complete(self, request: Request, watch: OnText | None = None) -> Completion:
        """A request with a `watch` interrupts the one under way, which is restarted afterwards."""
        asked = time.monotonic()
        if watch:
            with self._urgent, self._cores.seize(), self._slot:
                return self._urgently(request, watch)
        # Take this model's lock first, so that a second caller does not hold a core while it queues.
        with self._busy:
            while True:
                with self._urgent:
                    pass
                with self._cores.turn(), self._slot:
                    queued = time.monotonic() - asked
                    try:
                        return self._persist(request, None, self._urgent.locked)._replace(queued=queued)
                    except GaveWayError:
                        self._interrupted = True

    def _urgently(self, request: Request, watch: OnText) -> Completion:
        """If llama.cpp is stuck on the request that was interrupted, it is started afresh."""
        stuck_at = time.monotonic() + _STUCK_SECONDS + _STUCK_SECONDS_A_GIGABYTE * self.runtime.bytes / 1e9
        with suppress(GaveWayError):
            return self._persist(request, watch, lambda: self._interrupted and time.monotonic() > stuck_at)
        self._stop()
        return self._persist(request, watch, None)

    def _stop(self) -> None:
        """End a stuck or broken process. The next request starts another."""
        self.runtime.stop()
        self._interrupted = False

    def _persist(self, request: Request, watch: OnText | None, give_way: GiveWay) -> Completion:
        for _attempt in range(2):
            try:
                return self._complete(request, watch, give_way)
            except NoReplyError as fault:
                if fault.cause in ("timeout", *_BROKEN):
                    self._stop()
                if fault.cause not in _BROKEN:
                    raise
        raise NoReplyError("cut off", "llama.cpp crashed twice on this request")

    def prompt(self, request: Request, give_way: GiveWay = None) -> str:
        """The very text that the model continues."""
        if self._framed:
            earlier = (f"{framed(asked, self._chat_template)}{reply}\n" for asked, reply in request.earlier)
            return "".join(earlier) + framed(request.message, self._chat_template)
        chat = self._chat(request._replace(schema=None))
        return str(self.post("/apply-template", chat, give_way)["prompt"])

    def _complete(self, request: Request, watch: OnText | None, give_way: GiveWay) -> Completion:
        if self._framed or (request.gbnf and not self._settings.reasons):
            return self._continued(request, watch, give_way)
        # The chat endpoint knows where the reasoning ends, and applies the schema only after that.
        body, stream = streaming(self._chat(request)), ChatStream(watch)
        last = self._stream("/v1/chat/completions", body, stream.take, give_way)
        return completion_in(stream.answer(last), body)

    def _continued(self, request: Request, watch: OnText | None, give_way: GiveWay) -> Completion:
        """A forced opening is read with the prompt, and a forced ending is appended. Writing is slow."""
        prompt, body = self.prompt(request, give_way), self._settings.sampling(request.greedy)
        opening, endings = (request.opening, dict(request.endings)) if request.gbnf else ("", {})
        begun = self._tokens(opening, give_way) if opening else []
        body = {"prompt": [prompt, *begun] if begun else prompt, "seed": request.seed} | body
        body.setdefault("n_predict", max(1, request.max_tokens - len(begun)))
        # If a whole prompt is cached, llama.cpp recomputes its last token alone, which rounds differently and
        # could change the reply. So a repeated prompt does not use the cache.
        body.setdefault("cache_prompt", prompt not in self._recent)
        self._recent.append(prompt)
        if request.gbnf:
            body.setdefault("grammar", request.gbnf.replace(f"root ::= {json.dumps(opening)}", "root ::=", 1))
        if endings:
            body["stop"] = [*body.get("stop", ()), *endings]
        pieces = [opening]

        def grow(event: dict[str, Any]) -> None:
            pieces.append(event.get("content", ""))
            if watch:
                watch("".join(pieces))

        answer = self._stream("/completion", body, grow, give_way)
        if not answer.get("stop"):
            raise NoReplyError("cut off", "the reply broke off")
        if (cue := answer["stopping_word"]) in endings:
            pieces += [cue, endings[cue]]
        counts = answer["tokens_evaluated"] - len(begun), answer["tokens_predicted"] + len(begun)
        return Completion("".join(pieces), *counts, cut_short=answer["stop_type"] == "limit")

    def _tokens(self, opening: str, give_way: GiveWay) -> list[int]:
        """As in training, a reply is tokenised apart from its prompt."""
        if opening not in self._openings:
            self._openings[opening] = self.post("/tokenize", {"content": opening}, give_way)["tokens"]
        return self._openings[opening]

    def _stream(
        self, endpoint: str, body: dict[str, Any], on_event: OnEvent, give_way: GiveWay
    ) -> dict[str, Any]:
        def take(event: dict[str, Any]) -> None:
            self._interrupted = False
            on_event(event)

        address = self.runtime.address() + endpoint
        return self._http.call(address, body | _INTERRUPTIBLE, self._settings.seconds, take, give_way)

    def _chat(self, request: Request) -> dict[str, Any]:
        # The model's chat template is what applies the reasoning effort, or switches reasoning off.
        effort = {"reasoning_effort": self._settings.reasoning_effort}
        for_template = effort if self._settings.reasons else {"enable_thinking": False}
        return {"chat_template_kwargs": for_template} | chat_body(self._settings, request)

    def post(self, endpoint: str, body: dict[str, Any], give_way: GiveWay = None) -> dict[str, Any]:
        """Call any endpoint of llama.cpp's server."""
        return self._http.call(
            self.runtime.address() + endpoint, body, self._settings.seconds, None, give_way
        )

    def close(self) -> None:
        self.runtime.close()
        self._http.close()
