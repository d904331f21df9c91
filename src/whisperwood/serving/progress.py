"""Progress reports, for loading models and for other long work."""

from collections.abc import Callable
from typing import Literal, NamedTuple

Stage = Literal["download", "convert", "load", "ready", "notice"]


class Progress(NamedTuple):
    """`done` and `total` are bytes, or 0 where unknown. Only a notice has `text`."""

    model: str
    stage: Stage
    done: int = 0
    total: int = 0
    text: str = ""


# Called from several threads.
OnProgress = Callable[[Progress], None]
# What is being done, how much of it is done, and how much there is.
Tell = Callable[[str, int, int], None]


def silent(progress: Progress) -> None:
    """An `OnProgress` that shows nothing."""


def notice(model: str, text: str) -> Progress:
    return Progress(model, "notice", text=text)
