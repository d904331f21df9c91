"""A prompt, and the reply to learn."""

from collections.abc import Callable
from typing import NamedTuple


class Lesson(NamedTuple):
    """A drill teaches only the start of a reply, so it is not `whole` and gets no end token."""

    prompt: str
    reply: str
    whole: bool = True

    def until(self, stop: str) -> "Lesson":
        return Lesson(self.prompt, self.reply[: self.reply.index(stop)], whole=False)

    def through(self, stop: str) -> "Lesson":
        return Lesson(self.prompt, self.until(stop).reply + stop, whole=False)


# A lesson, or the reason why a decision makes none.
Label = Lesson | str

# A sheet is the batch of lessons for one training step. The same step always gets the same sheet.
Sheets = Callable[[int], list[Lesson]]
