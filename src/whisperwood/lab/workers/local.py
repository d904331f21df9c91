"""Workers on this machine: in the command's own process, or in a child process."""

import multiprocessing
import os
import random
import signal
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Protocol

from whisperwood.lab.studies.study import Match, Study
from whisperwood.lab.workers.worker import Delivery, Worker
from whisperwood.serving.progress import OnProgress
from whisperwood.support.container import cpu_quota


class WorkerHandle(Protocol):
    """A handle on one worker. After `close`, the next `send` starts a new worker."""

    def send(self, matches: Sequence[Match]) -> Future[Delivery]: ...

    def died_of(self, error: BaseException) -> bool: ...

    def close(self) -> None: ...


class InProcess:
    """A worker in this process."""

    def __init__(self, study: Study, lanes: int, report: OnProgress) -> None:
        self._worker = Worker(study, lanes)
        self._worker.open(report)
        self._thread = ThreadPoolExecutor(1, "worker")

    def send(self, matches: Sequence[Match]) -> Future[Delivery]:
        return self._thread.submit(self._worker.exchange, matches)

    def died_of(self, error: BaseException) -> bool:
        return False

    def close(self) -> None:
        self._worker.close()
        self._thread.shutdown(wait=False)


_child_worker: Worker


def _start_child(study: Study, lanes: int, cores: list[int], parent_pipe: Connection) -> None:
    global _child_worker

    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            parent_pipe.recv()
        os._exit(0)

    # The parent ignored SIGINT while it started this child, but Windows does not pass that on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    if cores:
        import psutil

        psutil.Process().cpu_affinity(cores)
    _child_worker = Worker(study, lanes)


def _exchange_in_child(matches: Sequence[Match]) -> Delivery:
    return _child_worker.exchange(matches)


class InChild:
    """A worker in a child process, which exits when its pipe closes, and so even if the parent is killed."""

    def __init__(self, study: Study, lanes: int, cores: list[int]) -> None:
        self._orders = (study, lanes, cores)
        self._child: ProcessPoolExecutor | None = None

    def send(self, matches: Sequence[Match]) -> Future[Delivery]:
        if self._child is None:
            context = multiprocessing.get_context("spawn")
            self._child_end, self._parent_end = context.Pipe(duplex=False)
            self._child = ProcessPoolExecutor(1, context, _start_child, (*self._orders, self._child_end))
            # The child inherits this, and so leaves Ctrl-C, which reaches both, for the parent to act on.
            hearing = signal.signal(signal.SIGINT, signal.SIG_IGN)
            try:
                return self._child.submit(_exchange_in_child, matches)
            finally:
                signal.signal(signal.SIGINT, hearing)
        try:
            return self._child.submit(_exchange_in_child, matches)
        except BrokenProcessPool as error:
            failed: Future[Delivery] = Future()
            failed.set_exception(error)
            return failed

    def died_of(self, error: BaseException) -> bool:
        return isinstance(error, BrokenProcessPool)

    def close(self) -> None:
        if child := self._child:
            self._child = None
            self._parent_end.close()
            self._child_end.close()
            child.shutdown(cancel_futures=True)


def child_workers(study: Study, lanes: int, jobs: int, report: OnProgress) -> list[WorkerHandle]:
    embedded = [entry for entry in study.models.values() if not entry.url]
    cores: list[int] = []
    if embedded:
        import psutil

        from whisperwood.serving.embedded.capacity import check_capacity
        from whisperwood.serving.weights.store import prepare

        # The models are fetched here, where progress can be shown, so the children find the files ready.
        check_capacity(embedded, report)
        for entry in embedded:
            prepare(entry, report)
        # llama.cpp takes every core it may use, so each child gets its own.
        process = psutil.Process()
        cores = process.cpu_affinity() if hasattr(process, "cpu_affinity") else []
        if quota := cpu_quota():
            # They are picked at random, so that the containers on one machine do not all pick the same.
            cores = random.sample(cores, min(len(cores), max(quota, jobs)))
    return [InChild(study, lanes, cores[job::jobs]) for job in range(jobs)]
