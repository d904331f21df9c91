"""The record of what is said. The world writes each utterance once, and all else only reads it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from whisperwood.public.parley import Heard, Stance
from whisperwood.public.reading import Appeal

# The Patron's are a "whisper", a paid "rumour", and a "pitch" in a parley, which gets an "answer".
# At market each creature says a "line". If that derides another's story, a "scoff" is recorded beside it.
# In a quarrel, a witness meets a line with a "denial", and the teller gives a "rejoinder".
Kind = Literal["whisper", "rumour", "pitch", "answer", "line", "scoff", "denial", "rejoinder"]


@dataclass(frozen=True, slots=True)
class Utterance:
    """One thing said. It can hold a label, so no mind is ever given one."""

    id: str
    day: int
    kind: Kind
    speaker: str
    hearers: tuple[str, ...]
    words: str
    # What it was taken to claim. A whisper or a rumour is not read until the market, so here it keeps its
    # label, and each line that comes from it has its hearer's reading. A scoff or a turn of a quarrel has
    # the story at issue.
    meaning: Heard | None
    # The id of the utterance that it answers, repeats, passes on or derides. Empty if it began here.
    source: str = ""
    # For the Patron's: the move's place among that day's moves, and the claim that it was labelled with.
    move: int | None = None
    label: Heard | None = None
    # For an answer: what the creature made of the pitch.
    stance: Stance | None = None
    appeal: Appeal | None = None
    # An ear holds one story. These are the ids of the utterances that this one drove out.
    ousts: tuple[str, ...] = ()


def utterance_id(day: int, kind: Kind, by: str | int) -> str:
    """`by` is the creature that spoke at market, or else the place of the move that led to it."""
    return f"{day}/{kind}/{by}"


def quarrel_in(said: Sequence[Utterance]) -> list[Utterance]:
    """A day's quarrel, from the line that provoked it. On most days it is empty."""
    turns = [it for it in said if it.kind in ("denial", "rejoinder")]
    return [it for it in said if turns and it.id == turns[0].source] + turns


def same_story(first: Utterance, said: Iterable[Utterance]) -> list[Utterance]:
    """Those of a day's utterances that tell the story of `first`. In a parley, that can take many turns."""
    if first.kind != "pitch" or not first.meaning:
        return [first]
    return [it for it in said if (it.kind, it.hearers, it.meaning) == ("pitch", first.hearers, first.meaning)]
