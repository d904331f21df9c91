"""The request, completion and error types that embedded and remote models have in common."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, Protocol, Self

FaultKind = Literal[
    "unreachable",  # nothing listens
    "cut off",  # the connection broke in mid-answer
    "timeout",
    "key",
    "address",  # something answers, but not as an OpenAI-compatible API
    "model",
    "busy",
    "loading",
    "quota",
    "context",
    "reasoning",  # it thought until its tokens ran out
    "empty",
    "misfit",  # the server discarded a reply because it did not match the schema
    "refused",  # the server rejects the request as invalid
    "server",
    "closed",
]


class NoReplyError(Exception):
    """A failure is raised, so it cannot be mistaken for a reply. The message has no API key in it."""

    def __init__(self, cause: FaultKind, message: str, retry_after: float = 0.0) -> None:
        super().__init__(message)
        self.cause = cause
        self.retry_after = retry_after

    def reworded(self, message: str) -> Self:
        return type(self)(self.cause, message, self.retry_after)


class BlankReplyError(NoReplyError):
    """The server worked and sent a chat message, but the model wrote nothing in it."""


# What was asked, and what was answered, in each turn of a chat.
Turns = tuple[tuple[str, str], ...]


class Ending(NamedTuple):
    """Once a reply has `cue` in it, its grammar allows only `rest` to follow."""

    cue: str
    rest: str = ""


class Request(NamedTuple):
    """`gbnf` and `schema` describe the same reply; each server takes the one it understands.

    A `greedy` request asks for the likeliest reply, whatever the entry's temperature. The root of `gbnf`
    starts with the literal `opening`, and a reply's end is forced from the `cue` of any of its `endings`.
    A runtime that knows them need not write them. The `earlier` turns come before the `message`.
    """

    message: str
    seed: int
    max_tokens: int
    gbnf: str | None = None
    schema: dict[str, Any] | None = None
    greedy: bool = False
    opening: str = ""
    endings: tuple[Ending, ...] = ()
    earlier: Turns = ()

    @property
    def messages(self) -> list[dict[str, str]]:
        texts = [*(text for turn in self.earlier for text in turn), self.message]
        return [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(texts)]


class Completion(NamedTuple):
    """`queued` is the seconds spent waiting for a core, which say nothing about the model.

    `conceded` names what had to be left out of the request before the server would answer it.
    """

    text: str
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cut_short: bool = False
    reasoned: bool = False
    queued: float = 0.0
    reasoning: str = ""
    conceded: tuple[str, ...] = ()


# Called with all the text so far, each time that it grows.
OnText = Callable[[str], None]


class Model(Protocol):
    """Safe to call from several threads. A failure is a `NoReplyError`, and no wait is endless."""

    def complete(self, request: Request, watch: OnText | None = None) -> Completion:
        """A player is waiting on a request that has a `watch`, so it goes first where that is possible."""

    def close(self) -> None: ...


# The output limit for a model that thinks before it answers.
REASONING_TOKENS = 2048

WARM_UP = Request("Hello", seed=0, max_tokens=1)
