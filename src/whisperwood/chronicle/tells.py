"""Measures of how a model plays, which help the player to guess which model played which creature."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from statistics import fmean, median

from pydantic import TypeAdapter

from whisperwood.minds.mind import Answer, Question
from whisperwood.minds.scripted import scripted_decision

# This file has the shipped models' usual figures, which benchmarks/tells.py measures.
USUAL = Path(str(files("whisperwood.minds")), "adapters", "tells.json")

Mornings = Sequence[tuple[Question, Answer]]


@dataclass(frozen=True, slots=True)
class Tells:
    """`pace` is a model's time to answer, divided by the mean of all seats so that it suits any machine.

    `strays` is the share of days on which its orders differed from the scripted mind's. `grain` is the mean
    number of characters in one of its tokens.
    """

    pace: float
    strays: float
    grain: float


def tells(seats: Mapping[str, Mornings]) -> dict[str, Tells]:
    """`seats` has, for each creature, the questions that one model answered for it, with the answers."""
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
    """The usual figures of each shipped model, by its name."""
    return TypeAdapter(dict[str, Tells]).validate_json(USUAL.read_bytes())
