"""How well a model reads signs, which helps the player to guess which model played which creature."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Literal, get_args

from pydantic import TypeAdapter

from whisperwood.public.market import Meaning

# This file has the shipped models' usual figures, which benchmarks/tells.py measures.
USUAL = Path(str(files("whisperwood.minds")), "adapters", "tells.json")

# A sign of a rise or a fall is "plain" or "oblique". One of nothing unusual is "calm", however it is worded.
SignKind = Literal["plain", "oblique", "calm"]


@dataclass(frozen=True, slots=True)
class Score:
    right: int
    of: int


Tells = dict[SignKind, Score]


def tells(readings: Iterable[tuple[Meaning, bool, Meaning | None]]) -> Tells:
    """Each reading is what a sign meant, whether it is oblique, and what the model made of it."""
    marks: dict[SignKind, list[bool]] = {kind: [] for kind in get_args(SignKind)}
    for meaning, oblique, read in readings:
        marks["calm" if meaning == "calm" else "oblique" if oblique else "plain"].append(read == meaning)
    return {kind: Score(sum(its), len(its)) for kind, its in marks.items() if its}


def usual_tells() -> dict[str, Tells]:
    """The usual figures of each shipped model, by its name."""
    return TypeAdapter(dict[str, Tells]).validate_json(USUAL.read_bytes())
