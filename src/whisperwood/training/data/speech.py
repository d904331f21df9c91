"""How the teacher talks: in the scripted voices, but seldom twice in the same words."""

import re

from whisperwood.minds.voices import Phrasebook
from whisperwood.public.market import GOODS
from whisperwood.support.files import packaged_toml

VARIED = Phrasebook(
    packaged_toml("training/speech/market.toml"), packaged_toml("training/speech/answers.toml")
)


PATTERNS = [line for book in VARIED for voice in book.values() for lines in voice.values() for line in lines]


def _long_words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{4,}", text.lower()))


_USUAL_WORDS = _long_words(" ".join([*PATTERNS, *GOODS]))


def takes_up_a_detail(speech: str, story: str) -> bool:
    """Whether `speech` repeats a word of `story` that is not a good or in the teacher's phrases."""
    return bool(_long_words(speech) & _long_words(story) - _USUAL_WORDS)
