"""What creatures say: whether it is whole, fresh, and its own."""

import re

from whisperwood.minds.voices import ANSWERS, VOICES
from whisperwood.public.market import Decision
from whisperwood.public.view import View

_LINES = [
    line for voice in (*VOICES.values(), *ANSWERS.values()) for lines in voice.values() for line in lines
]
_LESSON = re.compile("|".join(re.sub(r"\\{\w+\\}", r"\\w+", re.escape(line)) for line in _LINES))

# One seat's mornings in one game.
Spoken = list[tuple[View, Decision]]


def share(hits) -> list[int]:
    hits = list(hits)
    return [sum(map(bool, hits)), len(hits)]


def speech(games: list[Spoken]) -> dict[str, list[int]]:
    said = [decision.say for game in games for _, decision in game]
    lines = [[decision.say for _, decision in game] for game in games]
    return {
        "whole sentences": share(re.fullmatch(r"[A-Z]\S* .*[.!?]", say) for say in said),
        "word for word a lesson's line": share(map(_LESSON.fullmatch, said)),
        "repeats": share(say in game[:day] for game in lines for day, say in enumerate(game)),
    }
