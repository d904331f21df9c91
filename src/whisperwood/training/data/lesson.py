"""A prompt, and the reply to learn."""

from collections.abc import Callable
from typing import NamedTuple


class Lesson(NamedTuple):
    """A drill's reply stops part way, so it is not `whole` and gets no end token."""

    prompt: str
    reply: str
    whole: bool = True

    def until(self, stop: str) -> "Lesson":
        return Lesson(self.prompt, self.reply[: self.reply.index(stop)], whole=False)


# A lesson, or the reason why a decision makes none.
Label = Lesson | str

# The lessons for a step. The same step always gets the same ones.
Sheets = Callable[[int], list[Lesson]]
