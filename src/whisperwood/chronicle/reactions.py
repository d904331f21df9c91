"""What the creatures made of a day's whispers and parleys, and which stories they let go."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from whisperwood.chronicle.tellings import Telling
from whisperwood.chronicle.tips import Story
from whisperwood.public.cast import PATRON
from whisperwood.public.parley import Heard
from whisperwood.world.said import Utterance, utterance_id


@dataclass(frozen=True, slots=True)
class Reaction:
    """A creature "reads" a whisper when it believes it, but takes it for another claim than its label.

    It has "dropped" a story that it passed on yesterday, and not today. `tips.Fate` explains the rest.
    """

    who: str
    kind: Literal["believes", "reads", "agrees", "forgets", "doubts", "dropped"]
    claim: Heard


def reactions(
    said: Sequence[Utterance],
    stories: Sequence[Story],
    told: Sequence[Telling],
    record: Mapping[str, Utterance],
) -> Iterator[Reaction]:
    """`stories` and `told` are that day's. A whisper may first be believed a day or two after it is told."""
    for telling in told:
        if telling.heard and telling.source == PATRON:
            # A pitch may make two claims, and the player has already been shown how it was read.
            as_meant = telling.heard.kind == "pitch" or telling.claim == telling.heard.meaning
            yield Reaction(telling.who, "believes" if as_meant else "reads", telling.claim)
    for story in stories:
        # A story that was passed on already has its reactions, from the loop above.
        if story.first.speaker == PATRON and not story.trail:
            yield Reaction(story.first.hearers[0], story.fate, story.claim)
    for line in (it for it in said if it.kind == "line" and not it.meaning):
        before = record.get(utterance_id(line.day - 1, "line", line.speaker))
        if before and before.meaning and before.source:
            yield Reaction(line.speaker, "dropped", before.meaning)
