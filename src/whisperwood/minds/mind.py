"""What a mind is asked, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeAlias

from typing_extensions import TypeVar

from whisperwood.public.market import Decision
from whisperwood.public.view import View

Status = Literal["clean", "repaired", "dropped", "failed"]
StepName = Literal["read", "sign", "weigh", "market", "say"]
Message = dict[str, str]
# Called with all that the creature has said so far, each time that a model writes more of it.
OnSpeech = Callable[[str], None]

# Without a type argument, `Question` and `Answer` are those of the market.
V = TypeVar("V", default=View)
D = TypeVar("D", default=Decision)


class Question(NamedTuple, Generic[V]):
    """The type of `view` says which kind of question this is; `kinds.py` lists them.

    `luck` is the sampling seed: a one-way hash below 2**31, never the game's seed.
    """

    view: V
    luck: int


@dataclass(frozen=True, slots=True)
class Step:
    """One request that a model answered on its way to a decision. `earlier` messages came before it."""

    kind: StepName
    prompt: str
    raw: str
    status: Status
    prompt_tokens: int
    completion_tokens: int
    earlier: tuple[Message, ...] = ()


@dataclass(frozen=True, slots=True)
class Answer(Generic[D]):
    """A decision and how it came about.

    When `status` is "dropped" or "failed", `decision` is a stand-in's and `problem` says why. `repairs` names
    each thing that was mended or left out. `cause` is the kind of failure. `reasoning` is the chain of
    thought, if the server returns it separately from the reply.

    `messages`, `raw` and the tokens are those of the request that decided. `steps` has every request of a
    parley, and the others of a morning. `seconds` is for them all.
    """

    decision: D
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
    steps: tuple[Step, ...] = ()

    @property
    def stand_in(self) -> bool:
        return self.status in ("dropped", "failed")

    @property
    def failure(self) -> str:
        """The kind of thing that went wrong if a stand-in decided, and otherwise empty."""
        return (self.cause or self.status) if self.stand_in else ""

    @property
    def worth_retrying(self) -> bool:
        """Whether the failure may be temporary. The causes listed here would only happen again."""
        return self.status == "failed" and self.cause not in ("empty", "reasoning", "context", "refused")


AnyQuestion: TypeAlias = Question[Any]
AnyAnswer: TypeAlias = Answer[Any]


class Mind(Protocol):
    """`decide` never raises. A `slow` mind is called from several threads, so it must be thread-safe."""

    @property
    def name(self) -> str: ...

    @property
    def slow(self) -> bool: ...

    def decide(self, question: AnyQuestion, on_speech: OnSpeech | None = None) -> AnyAnswer: ...
