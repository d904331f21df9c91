"""A second course, for an adapter that already trades: speech that agrees with its belief, and French.

After the first course alone, a model may start a sentence about a rise and end it with a fall.
"""

import random
from collections.abc import Iterator
from dataclasses import replace

from whisperwood.public.cast import CAST
from whisperwood.public.market import GOODS, Claim
from whisperwood.public.view import View
from whisperwood.training.data.augment import at_a_small_market
from whisperwood.training.data.hearing import Morning, hear_anew, told, whispered
from whisperwood.training.data.lesson import Lesson
from whisperwood.training.data.lessons import lesson_on, speaking, trading
from whisperwood.training.data.parleys import parleys
from whisperwood.training.data.pitches import draw_french
from whisperwood.training.data.quirks import Quirk
from whisperwood.training.data.whispers import as_whisper, draw_whisper

_SPEAKERS = 2
# Wordings of each morning's speech. They are cheap, since the prompt is computed only once.
_WAYS = 7
_FRENCH_PAIRS = 3


def _swayed(quiet: Morning, dice: random.Random) -> Iterator[Morning]:
    """Two mornings with a story about one good. It often hears a second story, which it must not retell."""
    good = dice.choice(quiet.view.stalls).good
    if dice.random() < 0.35:
        yield from (told(quiet, dice, good, crowded=0.6) for _ in range(2))
        return
    busy = told(quiet, dice) if dice.random() < 0.6 else quiet
    busy = busy._replace(view=replace(busy.view, conviction=dice.choice(("believes", "sure"))))
    for claim in (Claim(good, "up"), Claim(good, "down")):
        while (whisper := draw_whisper(dice, good, stories=0.8)).claim != claim:
            pass
        yield whispered(busy, whisper._replace(sense=None))


def _french(played: View, dice: random.Random, quirk: Quirk) -> Iterator[Lesson]:
    """Each reply stops after its first sentence, which says what the whisper claims."""
    quiet = hear_anew(played, dice, talk=0)
    for good in dice.sample(GOODS, _FRENCH_PAIRS):
        for claim in (Claim(good, "up"), Claim(good, "down")):
            yield lesson_on(whispered(quiet, as_whisper(draw_french(dice, claim))), quirk, dice).until(".")


def sheet(played: View, dice: random.Random, quirk: Quirk) -> list[Lesson]:
    lessons = {*(trading if dice.random() < 0.8 else speaking)(played, dice, quirk)}
    for who in dice.sample(sorted(CAST), _SPEAKERS):
        quiet = Morning(at_a_small_market(played, who, dice))
        mornings = (quiet, *_swayed(quiet, dice))
        lessons.update(lesson_on(morning, quirk, dice) for morning in mornings for _ in range(_WAYS))
    return sorted({*lessons, *_french(played, dice, quirk), *parleys(played, dice, listeners=2)})
