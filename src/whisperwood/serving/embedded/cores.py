"""Sharing the processor's cores among a council's embedded models.

Models run side by side on one thread each. Taking turns on all threads is quicker on an idle machine, but far
slower once the browser wants a core, since each thread waits for the others. A day waits for its slowest
model, so the largest go first and get the spare threads.
"""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from typing import NamedTuple

import psutil

from whisperwood.support.container import cpu_quota

# A model gains from one more thread for about this many bytes of weights.
_BYTES_A_THREAD = 50 * 10**6


def usable_cores() -> int:
    cores = psutil.cpu_count(logical=False) or 1
    process = psutil.Process()
    allowed = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count() or 1
    # On a single core with hyper-threading, two threads are still faster than one.
    return min(allowed, max(cores, 2), cpu_quota() or allowed)


class CoreShare(NamedTuple):
    """`turn` waits for free cores, and `seize` takes them at once."""

    threads: int
    turn: Callable[[], AbstractContextManager[None]]
    seize: Callable[[], AbstractContextManager[None]]


class Cores:
    def __init__(self, sizes: Mapping[str, int], cores: int | None = None) -> None:
        cores = cores or usable_cores()
        self._sizes = sizes
        self._threads = threads = dict.fromkeys(sizes, 1)
        for _ in range(cores - len(sizes)):
            keen = [name for name in sizes if threads[name] < sizes[name] / _BYTES_A_THREAD]
            if keen:
                threads[max(keen, key=lambda name: sizes[name] / threads[name])] += 1
        self._free = cores
        self._waiting: list[int] = []
        self._changed = threading.Condition()

    def share(self, name: str) -> CoreShare:
        threads = self._threads[name]
        return CoreShare(
            threads, partial(self._turn, self._sizes[name], threads), partial(self._hold, threads)
        )

    @contextmanager
    def _turn(self, size: int, threads: int) -> Iterator[None]:
        with ExitStack() as held:
            with self._changed:
                self._waiting.append(size)
                try:
                    self._changed.wait_for(lambda: self._free >= threads and size == max(self._waiting))
                    held.enter_context(self._hold(threads))
                finally:
                    self._waiting.remove(size)
                    self._changed.notify_all()
            yield

    @contextmanager
    def _hold(self, threads: int) -> Iterator[None]:
        with self._changed:
            self._free -= threads
        try:
            yield
        finally:
            with self._changed:
                self._free += threads
                self._changed.notify_all()
