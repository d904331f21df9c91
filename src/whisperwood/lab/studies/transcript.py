"""Every prompt that a model was sent in one game, and what it replied."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from whisperwood.minds.mind import AnyAnswer
from whisperwood.saves.chats import exchanges
from whisperwood.serving.remote.dialect import CONCESSIONS


@dataclass(frozen=True, slots=True)
class Line:
    """`reward` is the day's change in that seat's worth. `counted` names the counts this reply raised.

    `kind` is "market", "parley", "quarrel" or "patron", or else the name of a step on the way to one of them.
    """

    day: int
    creature: str
    mind: str
    kind: str
    status: str
    prompt: str
    reply: str
    reasoning: str = ""
    reward: int = 0
    counted: tuple[str, ...] = ()
    conceded: tuple[str, ...] = ()


def lines_of(
    answer: AnyAnswer, day: int, who: str, mind: str, kind: str, reward: int, counted: Iterable[str] = ()
) -> list[Line]:
    """A line for each request. The one that decided is of this `kind`, and has the counts."""
    conceded = tuple(name for name in answer.repairs if name in CONCESSIONS)
    lines = []
    for it in exchanges(answer, kind):
        line = Line(day, who, mind, it.kind, it.status, it.prompt, it.reply, "", reward, (), conceded)
        decided = replace(line, reasoning=answer.reasoning, counted=tuple(counted))
        lines.append(decided if it.kind == kind else line)
    return lines
