"""Handing games out to workers, and handing them out again when a worker dies."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from dataclasses import dataclass, field
from itertools import islice

from whisperwood.lab.studies.study import Match
from whisperwood.lab.workers.local import WorkerHandle
from whisperwood.lab.workers.worker import Delivery
from whisperwood.support.errors import BadInputError

# A worker that dies this often without finishing a game is not started again.
_LIVES = 3


@dataclass(slots=True)
class _Slot:
    worker: WorkerHandle
    held: set[Match] = field(default_factory=set)
    lives: int = _LIVES


def deliveries(
    workers: Sequence[WorkerHandle], matches: Iterator[Match], depth: int, say: Callable[[str], None]
) -> Iterator[Delivery | None]:
    """Play each game once, with up to `depth` handed to each worker. Yields None when a wait times out."""
    queue: deque[Match] = deque(islice(matches, 1))
    # Each worker is first sent an empty list, so that no game is stuck with a worker that never starts.
    asked = {worker.send([]): _Slot(worker) for worker in workers}
    idle: list[_Slot] = []
    while queue or any(slot.held for slot in asked.values()):
        answered = wait(asked, 0.25, FIRST_COMPLETED).done
        if not answered:
            yield None
        for answer in answered:
            slot = asked.pop(answer)
            if (error := answer.exception()) and slot.worker.died_of(error):
                queue.extendleft(sorted(slot.held, reverse=True))
                say(f"A worker was lost. Games handed out again: {len(slot.held)}.")
                slot.worker.close()
                if slot.lives > 1:
                    asked[slot.worker.send([])] = _Slot(slot.worker, lives=slot.lives - 1)
                elif not (asked or idle):
                    cause = (str(error).strip().splitlines() or [type(error).__name__])[-1]
                    raise BadInputError(f"every worker keeps dying, perhaps for want of memory: {cause}")
                continue
            delivery = answer.result()
            if delivery.problem:
                raise BadInputError(delivery.problem)
            slot.held -= {*delivery.games, *delivery.unanswered}
            slot.lives = _LIVES if delivery.games else slot.lives
            idle.append(slot)
            yield delivery
        for slot in list(idle):
            room = depth - len(slot.held)
            # Queue one more game than is needed, so that an empty queue means that no game is left.
            queue.extend(islice(matches, max(0, room + 1 - len(queue))))
            more = [queue.popleft() for _ in range(min(room, len(queue)))]
            slot.held.update(more)
            if slot.held:
                idle.remove(slot)
                asked[slot.worker.send(more)] = slot
