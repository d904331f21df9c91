"""JSON over HTTP, with one deadline for the whole of a call.

A socket's timeout restarts at every byte, so a trickling server would hold a thread for ever. A
coroutine can be cancelled at any point, so calls run on an event loop with a thread of its own.
"""

import asyncio
import concurrent.futures
import ipaddress
import json
import socket
import threading
from collections.abc import Callable, Coroutine
from contextlib import aclosing
from functools import partial
from typing import Any, TypeVar
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx

from whisperwood.serving.events import Received
from whisperwood.serving.exchange import NoReplyError
from whisperwood.serving.faults import fault_in, fault_of
from whisperwood.serving.remote.keys import out_of_answer, out_of_error
from whisperwood.support.errors import BadInputError

_GLANCE_SECONDS = 0.02

T = TypeVar("T")
OnEvent = Callable[[dict[str, Any]], None]


class GaveWayError(Exception):
    """A call was abandoned to make way for a more urgent one."""


def is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _is_near(host: str) -> bool:
    """Whether `host` is on this machine or its local network, which a proxy could not reach."""
    try:
        # Unlike `ipaddress`, `inet_aton` also takes short forms such as 127.1.
        return not ipaddress.ip_address(host if ":" in host else socket.inet_aton(host)).is_global
    except (OSError, ValueError):
        endings = (".localhost", ".localdomain", ".local", ".lan", ".home.arpa", ".docker.internal")
        return "." not in host or host.endswith(endings)


class HttpClient:
    """Calls to one server, from any thread."""

    def __init__(self, url: str, key: str = "") -> None:
        self.key = key
        parts = urlsplit(url)
        host, proxies = (parts.hostname or "").rstrip("."), getproxies()
        scheme = parts.scheme if parts.scheme in proxies else "all"
        proxy = None if _is_near(host) or proxy_bypass(parts.netloc) else proxies.get(scheme)
        self._route = f", through the proxy in {scheme.upper()}_PROXY" if proxy else ""
        try:
            transport = httpx.AsyncHTTPTransport(
                proxy=proxy and (proxy if "://" in proxy else f"http://{proxy}"),
                # Certificates are slow to load, so they are skipped for plain HTTP.
                verify=parts.scheme == "https",
                # No keep-alive: a connection that the server had since closed would look like a crash.
                limits=httpx.Limits(max_keepalive_connections=0),
            )
        except (ImportError, ValueError, httpx.InvalidURL):
            raise BadInputError(
                f"the proxy in {scheme.upper()}_PROXY cannot be used; "
                f"name an HTTP one, or add {host} to NO_PROXY"
            ) from None
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._client = httpx.AsyncClient(headers=headers, timeout=None, transport=transport)
        self._loop = asyncio.new_event_loop()
        self._calls: set[asyncio.Task[Any]] = set()
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._loop.run_forever, name="http", daemon=True)
        self._thread.start()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        with self._lock:
            if self._loop.is_closed():
                work.close()
                raise NoReplyError("closed", "the council has been closed")
            future = asyncio.run_coroutine_threadsafe(self._awaited(work), self._loop)
        try:
            return future.result()
        except concurrent.futures.CancelledError:
            raise NoReplyError("closed", "the council has been closed") from None

    async def _awaited(self, work: Coroutine[Any, Any, T]) -> T:
        return await self.start(work)

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Start `work` as a task that `close` will cancel. Call this only on the client's own thread."""
        call = asyncio.create_task(work)
        self._calls.add(call)
        call.add_done_callback(self._calls.discard)
        return call

    def call(
        self,
        url: str,
        body: dict[str, Any] | None,
        seconds: float,
        on_event: OnEvent | None = None,
        give_way: Callable[[], bool] | None = None,
    ) -> dict[str, Any]:
        """`send_or_give_way`, within `seconds`."""

        async def in_time() -> dict[str, Any]:
            async with asyncio.timeout(seconds):
                return await self.send_or_give_way(url, body, on_event, give_way)

        try:
            return self.run(in_time())
        except TimeoutError:
            raise NoReplyError("timeout", f"timed out: no whole answer within {seconds:g} s") from None

    async def send_or_give_way(
        self,
        url: str,
        body: dict[str, Any] | None,
        on_event: OnEvent | None = None,
        give_way: Callable[[], bool] | None = None,
    ) -> dict[str, Any]:
        """As soon as `give_way()` is true, this hangs up and raises GaveWayError."""
        sending = self.start(self.send(url, body, on_event))
        try:
            while not (await asyncio.wait([sending], timeout=give_way and _GLANCE_SECONDS))[0]:
                if give_way and give_way():
                    raise GaveWayError
            return sending.result()
        finally:
            sending.cancel()

    async def send(
        self, url: str, body: dict[str, Any] | None, on_event: OnEvent | None = None
    ) -> dict[str, Any]:
        """POST `body`, or GET without one. Raises unless the answer is a JSON object with no error in it.

        If the answer is streamed, `on_event` is called with each event, and the last event is returned.
        """
        last = None
        try:
            async with self._client.stream("GET" if body is None else "POST", url, json=body) as response:
                received = Received(streams=bool(on_event) and response.status_code == 200)
                async with aclosing(received.events(response.aiter_bytes())) as events:
                    async for event in events:
                        last = self._checked(event, response, streamed=True)
                        if on_event:
                            on_event(last)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise self._routed(fault_of(error)) from None
        return self._checked(received.rest, response) if last is None else last

    def _checked(self, raw: bytes, response: httpx.Response, *, streamed: bool = False) -> dict[str, Any]:
        text = raw.decode(errors="replace")
        try:
            answer = json.loads(text)
            # A server's answer is saved with the game, so the key is removed from it.
            safe = out_of_answer(self.key, answer)
        except (ValueError, RecursionError):
            answer = safe = text
        if streamed and not isinstance(answer, dict):
            raise NoReplyError("cut off", "the streamed answer is garbled")
        retry_after = response.headers.get("retry-after")
        if fault := fault_in(response.status_code, retry_after, answer, partial(out_of_error, self.key)):
            raise self._routed(fault)
        return dict(safe)

    def _routed(self, fault: NoReplyError) -> NoReplyError:
        """Name the proxy in the message, if there is one, since the fault may be the proxy's."""
        return fault.reworded(f"{fault}{self._route}")

    def close(self) -> None:
        """Calls in flight end at once."""

        async def hang_up() -> None:
            # Cancel only our own tasks. Each then cleans up the tasks that httpx started for it.
            while unfinished := asyncio.all_tasks() - {asyncio.current_task()}:
                for call in self._calls:
                    call.cancel()
                await asyncio.wait(unfinished, timeout=1)
            await self._client.aclose()
            await self._loop.shutdown_asyncgens()

        with self._lock:
            if not self._loop.is_closed():
                asyncio.run_coroutine_threadsafe(hang_up(), self._loop).result()
                self._loop.call_soon_threadsafe(self._loop.stop)
                self._thread.join()
                self._loop.close()
