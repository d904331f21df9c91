"""Every prompt that a model was sent in one game, and what it replied."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from whisperwood.minds.mind import AnyAnswer
from whisperwood.serving.remote.dialect import CONCESSIONS

Kind = Literal["market", "parley", "patron"]


@dataclass(frozen=True, slots=True)
class Line:
    """`reward` is the day's change in that seat's worth. `counted` names the counts this reply raised."""

    day: int
    creature: str
    mind: str
    kind: Kind
    status: str
    prompt: str
    reply: str
    reasoning: str = ""
    reward: int = 0
    counted: tuple[str, ...] = ()
    conceded: tuple[str, ...] = ()


def line_of(
    answer: AnyAnswer, day: int, who: str, mind: str, kind: Kind, reward: int, counted: Iterable[str]
) -> list[Line]:
    """A list of one line, or an empty list for a mind that was sent no prompt."""
    return [
        Line(
            day,
            who,
            mind,
            kind,
            answer.status,
            asked["content"],
            answer.raw,
            answer.reasoning,
            reward,
            tuple(counted),
            tuple(name for name in answer.repairs if name in CONCESSIONS),
        )
        for asked in answer.messages[-1:]
    ]
