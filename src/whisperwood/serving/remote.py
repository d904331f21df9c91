"""A model behind any OpenAI-compatible server."""

import asyncio
import os
import time
from contextlib import suppress
from typing import Any

from whisperwood.public.errors import BadInputError
from whisperwood.serving.chat import chat_body, completion_in
from whisperwood.serving.exchange import REASONING_TOKENS, WARM_UP, Completion, NoReplyError, Request
from whisperwood.serving.settings import Settings
from whisperwood.serving.wire import Wire

_FIRST_PAUSE = 0.25
# A server that is down is waited for this long, at most, and tried at least this often.
_PATIENCE = 3.0
_LONGEST_REST = 60.0
_LONGEST_RETRY_AFTER = 3600.0


def api_key(variable: str | None) -> str:
    if not variable:
        return ""
    key = os.environ.get(variable, "").strip()
    if not key:
        # Keys such as "hf_abc" pass for a variable's name, and must not be repeated.
        named = variable if variable.isupper() else "the variable named in api_key_env"
        raise BadInputError(f"{named} is not set; put the API key in that environment variable")
    if not (key.isascii() and key.isprintable()):
        raise BadInputError(f"{variable} holds characters that no API key has")
    return key


class _Dialect:
    """What this server has turned out to take, learnt from its refusals."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.learnt: frozenset[str] = frozenset()

    def body(self, request: Request, lessons: frozenset[str]) -> dict[str, Any]:
        body = chat_body(self._settings, request)
        if "reasoning" in lessons and request != WARM_UP:
            body["max_tokens"] = REASONING_TOKENS
        if "max_tokens" in lessons:
            body["max_completion_tokens"] = body["max_tokens"]
        return {field: value for field, value in body.items() if field not in lessons}

    def may_think_longer(self, body: dict[str, Any]) -> bool:
        """A limit that the entry sets is kept to."""
        limit = body.get("max_tokens") or body["max_completion_tokens"]
        return not self._settings.max_tokens and WARM_UP.max_tokens < limit < REASONING_TOKENS

    def lesson(self, fault: NoReplyError, body: dict[str, Any]) -> str | None:
        """What to do otherwise next time: the field to leave out, or "reasoning" for room to think."""
        if fault.cause == "reasoning":
            return "reasoning" if self.may_think_longer(body) else None
        words = str(fault)
        if fault.cause == "refused":
            if "max_tokens" in body and "max_completion_tokens" in words:
                return "max_tokens"
            for field in ("temperature", "seed"):
                if field in body and field in words:
                    return field
        about_schema = any(word in words for word in ("response_format", "schema", "grammar", "HTTP 501"))
        if "response_format" in body and (fault.cause == "refused" or about_schema):
            return "response_format"
        return None


class RemoteModel:
    """A server that wasted a whole timeout is down. It is then sent one trial request at a time, which
    is waited for only briefly and finishes in the background; the first success brings it back.

    All state is touched on the wire's own thread only.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._wire = Wire(str(settings.url), api_key(settings.api_key_env))
        self._dialect = _Dialect(settings)
        self._down: NoReplyError | None = None
        self._last_success = 0.0
        self._rest = 0.0
        self._rest_until = 0.0
        self._trial: asyncio.Task[Completion | None] | None = None
        self._patient_until = 0.0

    @property
    def takes_schema(self) -> bool:
        return "response_format" not in self._dialect.learnt

    def warm(self) -> None:
        """Have the server load the model, so that the first day is not spent on that."""
        try:
            self.complete(WARM_UP)
        except NoReplyError as fault:
            # One token is too few for a model that reasons first.
            if fault.cause not in ("reasoning", "empty"):
                raise

    def complete(self, request: Request) -> Completion:
        try:
            return self._wire.run(self._complete(request))
        except NoReplyError as fault:
            raise NoReplyError(fault.cause, f"{self._settings.url}: {fault}") from None

    def close(self) -> None:
        self._wire.close()

    async def _complete(self, request: Request) -> Completion:
        deadline = time.monotonic() + self._settings.seconds
        if self._down and (completion := await self._try_again(request)):
            return completion
        if self._down:
            raise NoReplyError(self._down.cause, str(self._down))
        return await self._ask(request, deadline, retry=True)

    async def _try_again(self, request: Request) -> Completion | None:
        now = time.monotonic()
        ours = (self._trial is None or self._trial.done()) and now >= self._rest_until
        if ours:
            self._trial = self._wire.start(self._run_trial(request))
            self._patient_until = now + min(_PATIENCE, self._settings.seconds / 4)
        trial = self._trial
        if trial and now < self._patient_until:
            await asyncio.wait([trial], timeout=self._patient_until - now)
        return trial.result() if ours and trial and trial.done() else None

    async def _run_trial(self, request: Request) -> Completion | None:
        with suppress(NoReplyError):
            return await self._ask(request, time.monotonic() + self._settings.seconds, retry=False)
        return None

    async def _ask(self, request: Request, deadline: float, *, retry: bool) -> Completion:
        started = time.monotonic()
        try:
            async with asyncio.timeout(deadline - started):
                completion = await self._persist(request, deadline if retry else started)
        except TimeoutError:
            fault = NoReplyError("timeout", f"timed out: no whole answer within {self._settings.seconds:g} s")
        except NoReplyError as error:
            fault = error
        else:
            self._down, self._rest, self._last_success = None, 0.0, time.monotonic()
            return completion
        self._judge(fault, started)
        raise fault

    def _judge(self, fault: NoReplyError, started: float) -> None:
        """Decide whether the server is down, and how long to leave it alone."""
        now = time.monotonic()
        if fault.cause in ("empty", "reasoning"):
            self._down = None
            return
        slow = now - started > min(1.0, self._settings.seconds / 4)
        # A quick failure costs nothing to meet again; a server that answered another seat is merely full.
        if not (slow or fault.retry_after or self._down) or self._last_success > started:
            return
        if slow and self._down and started >= self._rest_until and self._trial is asyncio.current_task():
            self._rest = min(_LONGEST_REST, 2 * self._rest or self._settings.seconds / 4)
        self._down = fault
        self._rest_until = now + max(self._rest if slow else 0, min(fault.retry_after, _LONGEST_RETRY_AFTER))

    async def _persist(self, request: Request, retry_until: float) -> Completion:
        """Adapt to what the server refuses, and wait out what will pass."""
        lessons, pause, second_chance = self._dialect.learnt, _FIRST_PAUSE, True
        while True:
            body = self._dialect.body(request, lessons)
            try:
                completion = completion_in(
                    await self._wire.send(f"{self._settings.url}/chat/completions", body)
                )
            except NoReplyError as fault:
                if lesson := self._dialect.lesson(fault, body):
                    lessons |= {lesson}
                    continue
                if fault.cause in ("busy", "loading") or fault.retry_after:
                    wait, pause = max(fault.retry_after, pause), min(2 * pause, 2.0)
                elif fault.cause in ("cut off", "server") and second_chance:
                    wait, second_chance = 0.0, False
                else:
                    raise
                if time.monotonic() + wait + _FIRST_PAUSE > retry_until:
                    raise
                await asyncio.sleep(wait)
            else:
                if completion.cut_short and completion.reasoned and self._dialect.may_think_longer(body):
                    lessons |= {"reasoning"}
                    continue
                # Kept only once they have worked, so one odd refusal does not cost the schema for ever.
                self._dialect.learnt |= lessons
                return completion
