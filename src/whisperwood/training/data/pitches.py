"""Pitches to learn from, drawn from the lines in `pitches/`, each with what it means.

A line is `CLAIM | APPEAL | WORDS`.
"""

import random
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple, cast

from whisperwood.phrases.pitches import PITCHES
from whisperwood.public.market import DIRECTIONS, GOODS, WHISPER_LIMIT, Claim, Direction, Good
from whisperwood.public.reading import APPEALS, Appeal
from whisperwood.support.patterns import choose
from whisperwood.training.data.sentences import rows

_FOLDER = Path(str(files("whisperwood").joinpath("training/pitches")))

_WHEN = "(tomorrow|by Friday|next week|soon|by tonight|in two days|by Monday|before long|this winter)"
_FRENCH = {
    "honey": ("le miel", "du miel", "de miel"),
    "berries": ("les baies", "des baies", "de baies"),
    "firewood": ("le bois", "du bois", "de bois"),
    "acorns": ("les glands", "des glands", "de glands"),
    "mushrooms": ("les champignons", "des champignons", "de champignons"),
}


class DrawnPitch(NamedTuple):
    words: str
    claim: Claim
    appeal: Appeal


def draw_follow_up(dice: random.Random, claim: Claim) -> DrawnPitch:
    """Words with an appeal and no story, which urge `claim` again."""
    appeal = dice.choice(APPEALS)
    own = [words for _, its, words in rows("pitches/follow-ups") if its == appeal]
    words = dice.choice(PITCHES["appeals"][appeal] if dice.random() < 0.25 else own)
    return DrawnPitch(words.replace("{good}", claim.good), claim, appeal)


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
    pattern, luck = dice.choice(rows("pitches/priced"))[0] + dice.choice((".", ".", "!", "")), dice.random()

    def naming(direction: Direction, ratio: float) -> DrawnPitch:
        named = max(1, round(price * ratio))
        named = 5 * round(named / 5) if named > 20 and dice.random() < 0.7 else named
        return DrawnPitch(_spelt(random.Random(luck), pattern, good, named), Claim(good, direction), "reason")

    return naming("up", 1.5 * 2.7 ** dice.random()), naming("down", 0.65 / 5 ** dice.random())


def draw_story(
    dice: random.Random, good: Good | None = None, direction: Direction | None = None
) -> DrawnPitch:
    good = good or dice.choice(GOODS)
    claim = Claim(good, direction or dice.choice(DIRECTIONS))
    file = dice.choices((good, "stock", "french", "french-patterns"), weights=(76, 8, 6, 10))[0]
    kind = claim.direction if file == "french-patterns" else str(claim)
    _, appeal, words = dice.choice([row for row in rows(f"pitches/{file}") if row[0] == kind])
    if file == "french-patterns":
        return DrawnPitch(_spelt(dice, words, good), claim, cast(Appeal, appeal))
    return _pressed(
        dice, DrawnPitch(words, claim, cast(Appeal, appeal)), {"stock": 0.9, "french": 0}.get(file, 0.3)
    )
