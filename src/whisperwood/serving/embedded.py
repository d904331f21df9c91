"""A model run on this machine by llama.cpp."""

import threading
from typing import Any

import psutil

from whisperwood.serving.chat import chat_body, completion_in
from whisperwood.serving.exchange import WARM_UP, Completion, NoReplyError, Request
from whisperwood.serving.framing import framed
from whisperwood.serving.gguf_header import read_header
from whisperwood.serving.runtime import Runtime
from whisperwood.serving.settings import Settings
from whisperwood.serving.store import ModelFiles
from whisperwood.serving.wire import Wire

DEFAULT_CONTEXT = 2048
# Small models stop gaining from more threads about here.
_MAX_THREADS = 8


def _usable_cores() -> int:
    cores = psutil.cpu_count(logical=False) or 1
    process = psutil.Process()
    allowed = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count() or 1
    # Two threads of one core still beat one.
    return min(allowed, max(cores, 2))


class Cores:
    """The processor, shared among a council's embedded models.

    Models side by side on a thread each beat one model on every thread, and more threads than cores
    is slower than either.
    """

    def __init__(self, models: int) -> None:
        cores = _usable_cores()
        at_once = max(1, min(models, cores))
        self.threads = min(_MAX_THREADS, cores // at_once)
        self.turns = threading.Semaphore(at_once)


class EmbeddedModel:
    """`tuned` models get the short frame they were trained on, in place of their chat template."""

    def __init__(self, settings: Settings, files: ModelFiles, cores: Cores, *, tuned: bool) -> None:
        header = read_header(files.model)
        if files.adapter:
            read_header(files.adapter)
        self._settings, self._cores = settings, cores
        self._chat_template = header.get("tokenizer.chat_template")
        self._framed = tuned or not self._chat_template
        context = settings.context or DEFAULT_CONTEXT
        trained = header.get(f"{header.get('general.architecture')}.context_length") or context
        self.runtime = Runtime(files, min(context, trained), cores.threads)
        self._wire = Wire("http://127.0.0.1", self.runtime.key)
        self._busy = threading.Lock()

    def warm(self) -> None:
        self.post("/completion", {"prompt": WARM_UP.message, "n_predict": WARM_UP.max_tokens})

    def complete(self, request: Request) -> Completion:
        # Its own lock first, so that a second asker does not hold a core while it queues.
        with self._busy, self._cores.turns:
            try:
                return self._complete(request)
            except NoReplyError as fault:
                if fault.cause in ("timeout", "unreachable", "cut off"):
                    self.runtime.stop()
                if fault.cause not in ("unreachable", "cut off"):
                    raise
            try:
                return self._complete(request)
            except NoReplyError as fault:
                if fault.cause not in ("unreachable", "cut off"):
                    raise
                raise NoReplyError("cut off", "llama.cpp crashed twice on this request") from None

    def _complete(self, request: Request) -> Completion:
        reasons = self._settings.reasoning_effort not in (None, "none")
        if self._framed:
            prompt = framed(request.message, self._chat_template)
        elif request.gbnf and not reasons:
            prompt = self.post("/apply-template", chat_body(self._settings, request._replace(schema=None)))[
                "prompt"
            ]
        else:
            # The chat endpoint knows where reasoning ends, and holds back the schema until then.
            return completion_in(self.post("/v1/chat/completions", chat_body(self._settings, request)))
        body = {"prompt": prompt, "seed": request.seed, "n_predict": request.max_tokens}
        if request.gbnf:
            body["grammar"] = request.gbnf
        answer = self.post("/completion", body | self._settings.sampling())
        cut_short = answer["stop_type"] == "limit"
        return Completion(
            answer["content"], answer["tokens_evaluated"], answer["tokens_predicted"], cut_short
        )

    def post(self, endpoint: str, body: dict[str, Any]) -> dict[str, Any]:
        """Any endpoint of llama.cpp's server."""
        return self._wire.call(self.runtime.address() + endpoint, body, self._settings.seconds)

    def close(self) -> None:
        self.runtime.close()
        self._wire.close()
