"""Pitches to learn from, drawn from the lines in `pitches/`, each with what it means.

A line is `CLAIM | APPEAL | WORDS`. In the words, <...> is the gist that a believer retells, and [...] the
topic that an answer takes up.
"""

import random
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple, cast

from whisperwood.phrases.pitches import PITCHES
from whisperwood.public.market import CLAIMS, GOODS, WHISPER_LIMIT, Claim, Direction, Good
from whisperwood.public.parley import APPEALS, Appeal, Heard, Slur
from whisperwood.support.patterns import choose

_FOLDER = Path(str(files("whisperwood").joinpath("training/pitches")))
# Never trained on, and kept for published figures. Tune against dev.jsonl beside it.
TEST_PITCHES = _FOLDER / "test.jsonl"

_LONGEST_GIST = 55
_CLAIMS = {str(claim): claim for claim in CLAIMS}
_GIST, _TOPIC, _MARKS = re.compile(r"<(.*)>"), re.compile(r"\[(.*)\]"), re.compile(r"[<>\[\]]")
_WHEN = "(tomorrow|by Friday|next week|soon|by tonight|in two days|by Monday|before long|this winter)"
_PATTERNED = ("french-patterns", "french-stories")
_FRENCH = {
    "honey": ("le miel", "du miel", "de miel"),
    "berries": ("les baies", "des baies", "de baies"),
    "firewood": ("le bois", "du bois", "de bois"),
    "acorns": ("les glands", "des glands", "de glands"),
    "mushrooms": ("les champignons", "des champignons", "de champignons"),
}


class DrawnPitch(NamedTuple):
    """`kind` is the line's first field, which for small talk names the sort of answer that it gets."""

    words: str
    claim: Heard | None
    appeal: Appeal
    kind: str
    gist: str = ""
    topic: str = ""


def _marked(pattern: re.Pattern[str], words: str) -> str:
    found = pattern.search(words)
    return _MARKS.sub("", found[1]) if found else ""


@cache
def _rows(file: str) -> list[str]:
    rows = (_FOLDER / f"{file}.txt").read_text(encoding="utf-8").splitlines()
    return [row for row in rows if row and not row.startswith("#")]


@cache
def lines(file: str) -> list[DrawnPitch]:
    fields = (row.split(" | ", 2) for row in _rows(file))
    return [
        DrawnPitch(
            _MARKS.sub("", words),
            _CLAIMS.get(kind),
            cast(Appeal, appeal),
            kind,
            _marked(_GIST, words),
            _marked(_TOPIC, words),
        )
        for kind, appeal, words in fields
    ]


def draw_follow_up(dice: random.Random, claim: Heard | None, appeal: Appeal | None = None) -> DrawnPitch:
    """Words with an appeal and no story, which urge `claim` again."""
    appeal = appeal or dice.choice(APPEALS)
    own = [line.words for line in lines("follow-ups") if line.appeal == appeal]
    words = dice.choice(PITCHES["appeals"][appeal] if dice.random() < 0.25 else own)
    good = claim.good if isinstance(claim, Claim) else dice.choice(GOODS)
    return DrawnPitch(words.replace("{good}", good), claim, appeal if claim else "reason", "chat")


def _pressed(dice: random.Random, pitch: DrawnPitch, often: float) -> DrawnPitch:
    """Sometimes adds an appeal to a plain pitch, so that a model cannot tie a story to one appeal."""
    if pitch.appeal == "reason" and dice.random() < often:
        more = draw_follow_up(dice, pitch.claim)
        parts = [it if it[-1] in ".!?" else f"{it}." for it in (pitch.words, more.words)]
        if len(words := " ".join(parts if dice.random() < 0.75 else parts[::-1])) <= WHISPER_LIMIT:
            return pitch._replace(words=words, appeal=more.appeal)
    return pitch


def _spelt(dice: random.Random, pattern: str, good: Good, price: int = 0) -> str:
    le, du, de = _FRENCH[good]
    words = choose(dice, pattern).format(good=good, le=le, du=du, de=de, n=price, when=choose(dice, _WHEN))
    return words.lower() if dice.random() < 0.2 else words[0].upper() + words[1:].replace("' ", "'")


def draw_forecast(dice: random.Random, good: Good, price: int) -> tuple[DrawnPitch, DrawnPitch]:
    """The same words twice, but for the price that they name: above today's `price`, then below it."""
    pattern, luck = dice.choice(_rows("priced")) + dice.choice((".", ".", "!", "")), dice.random()

    def naming(direction: Direction, ratio: float) -> DrawnPitch:
        named = max(1, round(price * ratio))
        named = 5 * round(named / 5) if named > 20 and dice.random() < 0.7 else named
        marked = _spelt(random.Random(luck), pattern, good, named)
        words, claim = _MARKS.sub("", marked), Claim(good, direction)
        topic = _marked(_TOPIC, marked) or f"{named} pebbles" * (f"{named} pebbles" in words)
        gist = words.rstrip(".!") if topic and len(words) < _LONGEST_GIST else ""
        return DrawnPitch(words, claim, "reason", str(claim), gist, topic)

    return naming("up", 1.5 * 2.7 ** dice.random()), naming("down", 0.65 / 5 ** dice.random())


def draw_story(dice: random.Random, good: Good | None = None, claim: Claim | None = None) -> DrawnPitch:
    good = claim.good if claim else good or dice.choice(GOODS)
    claim = claim or Claim(good, dice.choice(("up", "down")))
    file = dice.choices((good, "stock", "french", "french-patterns"), weights=(76, 8, 6, 10))[0]
    return _drawn_from(file, dice, claim)


def draw_french(dice: random.Random, claim: Claim) -> DrawnPitch:
    return _drawn_from(dice.choice(("french", *_PATTERNED)), dice, claim)


def _drawn_from(file: str, dice: random.Random, claim: Claim) -> DrawnPitch:
    if file in _PATTERNED:
        pitch = dice.choice([line for line in lines(file) if line.kind == claim.direction])
        return pitch._replace(words=_spelt(dice, pitch.words, claim.good), claim=claim)
    pitch = dice.choice([line for line in lines(file) if line.kind == str(claim)])
    return _pressed(dice, pitch, {"stock": 0.9, "french": 0}.get(file, 0.3))


def draw_slur(dice: random.Random, neighbours: Mapping[str, str]) -> DrawnPitch:
    who, pitch = dice.choice(sorted(neighbours)), dice.choice(lines("slurs"))
    stock = dice.random() < 0.15
    if stock:
        pitch = DrawnPitch(dice.choice(PITCHES["slurs"]["against"]), None, "reason", "against")
    facts = {"who": neighbours[who], "good": dice.choice(GOODS)}
    pitch = pitch._replace(
        words=pitch.words.format(**facts), topic=pitch.topic.format(**facts), claim=Slur(who)
    )
    return _pressed(dice, pitch, 0.9 if stock else 0.2)


def draw_idle(dice: random.Random) -> DrawnPitch:
    return dice.choice(lines("idle")) if dice.random() < 0.85 else draw_follow_up(dice, None)
