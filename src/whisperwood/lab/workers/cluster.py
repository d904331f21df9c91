"""Workers as Ray actors. Each loads the study's models once."""

import logging
import os
import socket
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

from whisperwood.lab.studies.study import Match, Study
from whisperwood.lab.workers.local import WorkerHandle
from whisperwood.lab.workers.worker import Delivery, Worker
from whisperwood.support.errors import BadInputError, how_to_add
from whisperwood.world.rules import RULES_VERSION

try:
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy
except ImportError:
    raise BadInputError(f"--ray needs the cluster extra; {how_to_add('cluster')}") from None


class WhisperwoodWorker(Worker):
    def __init__(self, study: Study, lanes: int, version: str) -> None:
        super().__init__(study, lanes)
        self._same_game = version == str(RULES_VERSION)

    def exchange(self, matches: Sequence[Match]) -> Delivery:
        if not self._same_game:
            return Delivery(problem=f"the node {socket.gethostname()} has another version of Whisperwood")
        return super().exchange(matches)


class _Actor:
    def __init__(self, study: Study, lanes: int, needs: dict[str, Any]) -> None:
        self._arguments, self._needs = (study, lanes, str(RULES_VERSION)), needs
        self._actor: Any = None

    def send(self, matches: Sequence[Match]) -> Future[Delivery]:
        if self._actor is None:
            self._actor = ray.remote(WhisperwoodWorker).options(**self._needs).remote(*self._arguments)
        delivery: Future[Delivery] = self._actor.exchange.remote(matches).future()
        return delivery

    def died_of(self, error: BaseException) -> bool:
        kinds = ray.exceptions
        return isinstance(error, kinds.RayError) and not isinstance(error, kinds.RayTaskError)

    def close(self) -> None:
        if self._actor is not None:
            ray.kill(self._actor)
            self._actor = None


@contextmanager
def cluster_workers(study: Study, lanes: int, address: str) -> Iterator[list[WorkerHandle]]:
    """Join a running cluster, and give it a worker for each CPU or, with models, one for each node."""
    _check_reachable(address)
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except Exception as error:
        raise BadInputError(f"--ray: cannot join {address}: {str(error)[:300]}") from None
    try:
        nodes = [node for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU", 0) >= 1]
        if not nodes:
            raise BadInputError(f"--ray: no node of {address} offers a CPU")
        yield [_Actor(study, lanes, needs) for node in nodes for needs in _places(study, node)]
    finally:
        ray.shutdown()


def _places(study: Study, node: dict[str, Any]) -> list[dict[str, Any]]:
    cpus = int(node["Resources"]["CPU"])
    needs = {"num_cpus": 1, "scheduling_strategy": NodeAffinitySchedulingStrategy(node["NodeID"], soft=True)}
    models = [one.entry for one in study.players if one.entry]
    if not all(entry.url for entry in models):
        # llama.cpp uses the whole machine.
        return [needs | {"num_cpus": cpus, "num_gpus": node["Resources"].get("GPU", 0)}]
    return [needs] * (1 if models else cpus)


def _check_reachable(address: str) -> None:
    """Fail quickly if nothing listens at `address`, since Ray itself would keep trying for many minutes."""
    if address == "auto":
        return
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        if not (parts.hostname and parts.port):
            raise ValueError
        socket.create_connection((parts.hostname, parts.port), timeout=5).close()
    except ValueError:
        raise BadInputError(f"--ray: {address[:80]!r} is not HOST:PORT, ray://HOST:PORT or auto") from None
    except OSError as error:
        raise BadInputError(f"--ray: nothing answers at {address}: {error.strerror or error}") from None
