"""What a mind is asked, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from whisperwood.public.market import Decision
from whisperwood.public.parley import ParleyView, Retort
from whisperwood.public.view import View

Status = Literal["clean", "repaired", "dropped", "failed"]
Message = dict[str, str]
# Told all that the creature has said so far, each time that it grows.
OnSpeech = Callable[[str], None]


class Question(NamedTuple):
    """`luck` is the sampling seed: a one-way hash below 2**31, never the game's seed."""

    view: View
    luck: int


class ParleyQuestion(NamedTuple):
    view: ParleyView
    luck: int


@dataclass(frozen=True, slots=True)
class AnyAnswer:
    """A decision and how it came about.

    When `status` is "dropped" or "failed", `decision` is a stand-in's and `problem` says why.
    `repairs` names each thing that was mended or left out. `cause` is the kind of failure.
    `reasoning` is what a server gives apart from the reply.
    """

    decision: Decision | Retort
    model: str
    status: Status = "clean"
    messages: tuple[Message, ...] = ()
    raw: str = ""
    repairs: tuple[str, ...] = ()
    problem: str = ""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0.0
    cause: str = ""
    reasoning: str = ""

    @property
    def stand_in(self) -> bool:
        return self.status in ("dropped", "failed")

    @property
    def worth_retrying(self) -> bool:
        """Whether it failed for a reason that may pass. After the others, a retry only costs tokens."""
        return self.status == "failed" and self.cause not in ("empty", "reasoning", "context", "refused")


@dataclass(frozen=True, slots=True)
class Answer(AnyAnswer):
    decision: Decision


@dataclass(frozen=True, slots=True)
class ParleyAnswer(AnyAnswer):
    decision: Retort


class Mind(Protocol):
    """It never raises. A `slow` mind is asked on a thread, so it must bear several askers at once."""

    @property
    def name(self) -> str: ...

    @property
    def slow(self) -> bool: ...

    def decide(self, question: Question) -> Answer: ...

    def parley(self, question: ParleyQuestion, on_speech: OnSpeech | None = None) -> ParleyAnswer: ...
