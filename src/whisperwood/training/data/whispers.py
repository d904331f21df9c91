"""Whispers to learn from, drawn from the patterns in `rumours/`, each with what it means."""

import math
import random
import re
from functools import cache
from importlib.resources import files
from pathlib import Path

from whisperwood.minds.market.words import SENSES
from whisperwood.public.market import GOODS, WHISPER_LIMIT, Claim, Direction, Good
from whisperwood.support.files import packaged_toml
from whisperwood.support.patterns import choose
from whisperwood.training.data.pitches import DrawnPitch, draw_story
from whisperwood.training.data.sentences import agreeing

_BANK = packaged_toml("training/rumours/words.toml")
_RUMOURS = Path(str(files("whisperwood").joinpath("training/rumours")))

_HOLE = re.compile(r"\{(\w+)\}")
_HOW_OFTEN = {"dear": 7, "cheap": 7, "scarce": 4, "plentiful": 4, "popular": 4, "unwanted": 4}
_TEXTING = {"you": "u", "your": "ur", "are": "r", "to": "2", "for": "4", "the": "da", "before": "b4"}


def draw_whisper(
    dice: random.Random, good: Good | None = None, stories: float = 0.4, direction: Direction | None = None
) -> DrawnPitch:
    """`stories` is the chance of drawing from the pitches instead of the patterns."""
    good = good or dice.choice(GOODS)
    if dice.random() < stories:
        return draw_story(dice, good, direction)
    senses = {sense: often for sense, often in _HOW_OFTEN.items() if direction in (None, SENSES[sense])}
    sense = dice.choices(list(senses), list(senses.values()))[0]
    return DrawnPitch(_phrase(dice, sense, good), Claim(good, SENSES[sense]), "reason")


@cache
def _patterns(sense: str, good: Good) -> tuple[list[str], list[float]]:
    """The patterns that fit `good`, and their weights. One with more alternatives is drawn more often."""
    lines = (_RUMOURS / "patterns" / f"{sense}.txt").read_text(encoding="utf-8").splitlines()
    fitting = [line.removeprefix(f"{good}: ") for line in lines]
    fitting = [pattern for pattern in fitting if pattern.split(": ")[0] not in GOODS]
    spelt_out = (_HOLE.sub(lambda found: _BANK["words"].get(found[1], ""), pattern) for pattern in fitting)
    return fitting, [math.sqrt(1 + pattern.count("|")) for pattern in spelt_out]


def _phrase(dice: random.Random, sense: str, good: Good) -> str:
    words = _fill(dice, dice.choices(*_patterns(sense, good))[0], good)
    if dice.random() < 0.1:
        words = f"{_fill(dice, '{opener}', good)} {words}"
    words = words[0].upper() + words[1:]
    if words[-1].isalpha():
        words += dice.choices([".", "!", "", "!!", "..."], weights=(12, 3, 4, 1, 1))[0]
    if dice.random() < 0.05:
        words += f" {_fill(dice, '{closer}', good)}"
    return _roughen(dice, words)[:WHISPER_LIMIT]


def _fill(dice: random.Random, pattern: str, good: Good) -> str:
    names = _BANK["goods"][good]
    lists = _BANK["words"] | names
    lists["g"] = good if dice.random() < 0.88 else names["name"]
    lists["other"] = "|".join(other for other in GOODS if other != good)
    text = choose(dice, pattern)
    text = _HOLE.sub(lambda found: dice.choice(lists[found[1]].split("|")), text)
    text = " ".join(text.split()).replace(" ,", ",").replace(" ?", "?")
    return agreeing(text)


def _roughen(dice: random.Random, words: str) -> str:
    """Sometimes mimics hasty typing: a typo, no capitals, all capitals, or text-message spelling."""
    roll = dice.random()
    if roll < 0.08:
        at = dice.randrange(len(words))
        head, letter, following, tail = words[:at], words[at], words[at + 1 : at + 2], words[at + 2 :]
        return head + dice.choice([following, following + letter, letter * 2 + following]) + tail or words
    if roll < 0.2:
        return words.lower()
    if roll < 0.207:
        return words.upper()
    if roll < 0.235:
        return " ".join(_TEXTING.get(word, word) for word in words.lower().replace("'", "").split())
    return words
