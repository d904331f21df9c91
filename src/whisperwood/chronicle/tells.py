"""What gives a model away in a game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from statistics import fmean, median

from pydantic import TypeAdapter

from whisperwood.minds.mind import Answer, Question
from whisperwood.minds.scripted import scripted_decision

# benchmarks/tells.py measures it on the shipped models.
USUAL = Path(str(files("whisperwood.minds")), "adapters", "tells.json")

Mornings = Sequence[tuple[Question, Answer]]


@dataclass(frozen=True, slots=True)
class Tells:
    """`pace` is its thinking time over the table's mean, so that it holds on any machine.

    `strays` is its share of mornings with other orders than the scripted mind's. `grain` is letters a token.
    """

    pace: float
    strays: float
    grain: float


def tells(seats: Mapping[str, Mornings]) -> dict[str, Tells]:
    """Each seat has the mornings on which one model decided for it."""
    seconds = {who: median(answer.seconds for _, answer in own) for who, own in seats.items()}
    return {
        who: Tells(
            seconds[who] / (fmean(seconds.values()) or 1),
            fmean({*answer.decision.orders} != {*scripted_decision(asked).orders} for asked, answer in own),
            sum(len(it.raw) for _, it in own) / max(1, sum(it.completion_tokens for _, it in own)),
        )
        for who, own in seats.items()
    }


def usual_tells() -> dict[str, Tells]:
    """By the model's name."""
    return TypeAdapter(dict[str, Tells]).validate_json(USUAL.read_bytes())
