"""What the prompts of every kind of question share."""

from collections.abc import Iterable
from typing import Literal

from whisperwood.public.cast import Temperament
from whisperwood.public.market import WHISPER_BYTES
from whisperwood.public.view import NO_RECORD, Feeling, Record, Regard
from whisperwood.support.text import for_prompt

Form = Literal["terse", "instructed"]
# The form that `train` teaches.
TUNED_FORM: Form = "terse"

# Prompt and answer together stay below this, so they fit GPT-2's context.
MOST_TOKENS = 1000
# A story that was told over several turns of a parley is remembered up to this many characters.
_STORY_LIMIT = 200

NATURES: dict[Temperament, str] = {
    "hoarder": "You hoard, and sell late and dear.",
    "speculator": "You bet boldly on rumours, and borrow gladly.",
    "steady": "You are steady, and slow to believe.",
    "follower": "You are anxious, and follow the crowd.",
    "contrarian": "You bet against the crowd, and hold grudges.",
}

REGARDS: dict[Regard, str] = {
    "hostile": "hostile to",
    "wary": "wary of",
    "unsure": "unsure of",
    "neutral": "nothing for",
    "warm": "warm toward",
    "devoted": "devoted to",
}


def quoted(words: str, most_bytes: int = WHISPER_BYTES) -> str:
    """Someone else's words, fit to stand inside a prompt. By default a whisper or a pitch is kept whole."""
    return f'"{for_prompt(words, most_bytes)[:_STORY_LIMIT]}"'


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def tally(record: Record) -> str:
    return f"right {record.right}, wrong {record.wrong}"


def memory_line(feelings: Iterable[Feeling], patron: Record = NO_RECORD) -> str:
    """All of a creature's past that a market prompt holds. A neighbour's record goes beside its story."""
    felt = ", ".join(f"{REGARDS[feeling.regard]} {feeling.toward}" for feeling in feelings)
    record = f" The Patron was {tally(patron)}." if any(patron) else ""
    return f"You feel {felt or 'nothing much for anyone'}.{record}"
