"""A model behind any OpenAI-compatible server."""

import asyncio
import time
from contextlib import suppress
from functools import partial
from typing import Any

from whisperwood.public.cast import CREATURES
from whisperwood.serving.chat import ChatStream, completion_in, streaming
from whisperwood.serving.exchange import WARM_UP, Completion, NoReplyError, OnText, Request
from whisperwood.serving.http import GaveWayError, HttpClient, is_local
from whisperwood.serving.progress import OnProgress, notice, silent
from whisperwood.serving.remote.dialect import CONCESSIONS, Changes, Dialect
from whisperwood.serving.remote.keys import api_key
from whisperwood.serving.remote.right_of_way import player_is_held_up, player_waits, urgently
from whisperwood.serving.settings import Settings

_FIRST_PAUSE = 0.25
# A trial request to a server that is down is waited for this long, at most.
_PATIENCE = 3.0
_GLANCE_SECONDS = 0.05
_LONGEST_RETRY_AFTER = 3600.0
_PASSING = ("cut off", "server", "refused", "quota", "misfit")
# A server that cannot stream may also fail in these ways.
_NO_STREAM = ("address", "empty")
_LONGER_WARM_UP = WARM_UP._replace(max_tokens=64)

# When the server at each address last answered. Its queue is shared by every entry that names it.
_last_answers: dict[str | None, float] = {}


class RemoteModel:
    """This is a circuit breaker: after a slow failure the server counts as down, and requests fail at once.
    One trial request at a time is still sent. It is waited for briefly, finishes in the background, and
    brings the server back if it succeeds.

    All state is touched on the client's own thread only.
    """

    def __init__(self, settings: Settings, report: OnProgress = silent) -> None:
        self._settings, self._report = settings, report
        self._http = HttpClient(str(settings.url), api_key(settings.api_key_env))
        self._address = f"{settings.url}/chat/completions"
        self._dialect = Dialect(settings)
        # The ways to ask for a stream that the server has not refused, best first.
        self._streamings = [partial(streaming, usage=usage) for usage in (True, False)]
        self._announced: set[str] = set()
        self._down: NoReplyError | None = None
        self._last_success = 0.0
        self._rest_until = 0.0
        self._trial: asyncio.Task[Completion | None] | None = None
        self._patient_until = 0.0

    def warm(self) -> None:
        """Have the server load the model, so that the first day is not spent on that."""
        for request in (WARM_UP, _LONGER_WARM_UP):
            try:
                self.complete(request)
            except NoReplyError as fault:
                # One token is too few for a model that reasons first, and some servers will not try.
                if request == WARM_UP and fault.cause in ("refused", "server"):
                    continue
                if fault.cause not in ("reasoning", "empty"):
                    raise
            return

    def complete(self, request: Request, watch: OnText | None = None) -> Completion:
        """With a `watch`, the reply is streamed if the server allows it."""
        try:
            return self._http.run(self._complete(request, watch))
        except NoReplyError as fault:
            raise fault.reworded(f"{self._settings.url}: {fault}") from None

    def close(self) -> None:
        self._http.close()

    async def _complete(self, request: Request, watch: OnText | None) -> Completion:
        if self._down and (completion := await self._try_again(request)):
            return completion
        if self._down:
            raise NoReplyError(self._down.cause, str(self._down))
        return await self._ask(request, watch, retry=True)

    async def _try_again(self, request: Request) -> Completion | None:
        now = time.monotonic()
        ours = (self._trial is None or self._trial.done()) and now >= self._rest_until
        if ours:
            self._trial = self._http.start(self._run_trial(request))
            self._patient_until = now + min(_PATIENCE, self._settings.seconds / 4)
        trial = self._trial
        if trial and now < self._patient_until:
            await asyncio.wait([trial], timeout=self._patient_until - now)
        return trial.result() if ours and trial and trial.done() else None

    async def _run_trial(self, request: Request) -> Completion | None:
        with suppress(NoReplyError):
            return await self._ask(request, None, retry=False)
        return None

    async def _ask(self, request: Request, watch: OnText | None, *, retry: bool) -> Completion:
        started, seconds = time.monotonic(), self._settings.seconds
        asking = self._http.start(self._persist(request, watch, started, retry=retry))
        try:
            while not asking.done() and (left := self._deadline(started) - time.monotonic()) > 0:
                await asyncio.wait([asking], timeout=left)
            if asking.cancel():
                raise NoReplyError("timeout", f"timed out: no whole answer within {seconds:g} s")
            completion = asking.result()
        except NoReplyError as fault:
            self._judge(fault, started)
            raise
        self._down = None
        self._last_success = _last_answers[self._settings.url] = time.monotonic()
        return completion

    def _deadline(self, started: float) -> float:
        """A server with one slot answers in turn, so each answer restarts the timeouts of those waiting."""
        moved = max(started, _last_answers.get(self._settings.url, started))
        return min(moved + self._settings.seconds, started + len(CREATURES) * self._settings.seconds)

    def _judge(self, fault: NoReplyError, started: float) -> None:
        """Decide whether the server is down, and how long to leave it alone."""
        now = time.monotonic()
        # The server either answered or is gone. One that is restarted should get a full timeout.
        if fault.cause in ("empty", "reasoning", "cut off", "unreachable"):
            self._down = None
            return
        slow = now - started > min(1.0, self._settings.seconds / 4)
        # A quick failure is cheap to repeat, and a server that has answered another seat is only busy.
        if (slow or fault.retry_after or self._down) and self._last_success <= started:
            self._down, self._rest_until = fault, now + min(fault.retry_after, _LONGEST_RETRY_AFTER)

    async def _persist(
        self, request: Request, watch: OnText | None, started: float, *, retry: bool
    ) -> Completion:
        """Send the request, changing it step by step, and only as far as this server proves to need."""
        dialect, changes, tried = self._dialect, self._dialect.kept, []
        send = partial(self._send, request, watch, started=started, retry=retry)
        while True:
            try:
                completion = await send(changes)
            except NoReplyError as fault:
                if not (change := dialect.remedy(fault, request, changes)):
                    raise
                if fault.cause in ("refused", "server"):
                    tried.append(change)
                changes |= {change}
                continue
            if not (
                completion.cut_short and completion.reasoned and dialect.may_think_longer(request, changes)
            ):
                break
            changes |= {"reasoning"}
        # The fault may simply have passed, so each change is undone to see whether the refusal comes back.
        for change in reversed(tried):
            undone = changes - {change}
            try:
                if dialect.body(request, undone) != dialect.body(request, changes):
                    completion = await send(undone)
                changes = undone
            except NoReplyError as fault:
                if not dialect.remedy(fault, request, undone):
                    raise
        dialect.worked(request, changes, completion)
        conceded, label = dialect.concessions(request, changes), self._settings.label
        for name in sorted({*conceded} - self._announced):
            self._report(notice(label, f"The server of {label} {CONCESSIONS[name]}."))
        self._announced.update(conceded)
        return completion._replace(conceded=conceded)

    async def _send(
        self, request: Request, watch: OnText | None, changes: Changes, *, started: float, retry: bool
    ) -> Completion:
        """Send the request as it is, and retry after faults that may be temporary.

        The second chance is never streamed, since streaming may be what the server cannot do.
        """
        body, pause, second_chance = self._dialect.body(request, changes), _FIRST_PAUSE, True
        refused_stream = None
        while True:
            stream = self._streamings[0] if watch and second_chance and self._streamings else None
            try:
                sent = stream(body) if stream else body
                answer = await (self._urgently(sent, watch) if watch else self._in_turn(sent))
                if refused_stream and refused_stream in self._streamings:
                    self._streamings.remove(refused_stream)
                return completion_in(answer, body)
            except NoReplyError as fault:
                if stream and fault.cause == "refused":
                    refused_stream = stream
                if fault.cause in ("busy", "loading") or fault.retry_after:
                    wait, pause = max(fault.retry_after, pause), min(2 * pause, 2.0)
                elif second_chance and fault.cause in (*_PASSING, *(_NO_STREAM if stream else ())):
                    wait, second_chance = 0.0, False
                else:
                    raise
                if not retry or time.monotonic() + wait + _FIRST_PAUSE > self._deadline(started):
                    raise
                await asyncio.sleep(wait)

    async def _urgently(self, body: dict[str, Any], watch: OnText) -> dict[str, Any]:
        stream = ChatStream(watch, self._http.key)
        with urgently(self._address) as urgent:

            def take(event: dict[str, Any]) -> None:
                urgent.begun = True
                stream.take(event)

            return stream.answer(await self._http.send(self._address, body, take))

    async def _in_turn(self, body: dict[str, Any]) -> dict[str, Any]:
        """On this machine, a request that holds up a player is dropped, and sent again afterwards."""
        give_way = partial(player_is_held_up, self._address) if is_local(self._address) else None
        while True:
            with suppress(GaveWayError):
                return await self._http.send_or_give_way(self._address, body, None, give_way)
            while player_waits(self._address):
                await asyncio.sleep(_GLANCE_SECONDS)
