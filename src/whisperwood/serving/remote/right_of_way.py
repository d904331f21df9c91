"""Letting a waiting player go first on a server of this machine, which may answer one request at a time."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

# A server with a free slot begins to answer sooner than this, and is then left alone.
GRACE_SECONDS = 1.0


class Urgent:
    """A request on which a player is waiting."""

    def __init__(self, url: str) -> None:
        self.url, self.asked, self.begun = url, time.monotonic(), False


# Every entry that names an address shares its queue, and each entry has a thread of its own.
_urgent: list[Urgent] = []


@contextmanager
def urgently(url: str) -> Iterator[Urgent]:
    _urgent.append(request := Urgent(url))
    try:
        yield request
    finally:
        _urgent.remove(request)


def player_waits(url: str) -> bool:
    return any(it.url == url for it in _urgent.copy())


def player_is_held_up(url: str) -> bool:
    overdue = time.monotonic() - GRACE_SECONDS
    return any(it.url == url and not it.begun and it.asked < overdue for it in _urgent.copy())
