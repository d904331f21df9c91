"""The scripted teacher's lessons for one step of each course."""

import random
from collections.abc import Iterator
from typing import Literal

from whisperwood.public.view import View
from whisperwood.training.data import reading, speech, trading, weighing
from whisperwood.training.data.lesson import Lesson
from whisperwood.training.data.quirks import Quirk

# "reading" teaches nothing else, so it comes before one of the others.
Course = Literal["basics", "reading", "fluency"]


def besides_trading(hand: int, dice: random.Random, quirk: Quirk = "none") -> Iterator[Lesson]:
    """Every step but the market's. A hand of reading is long, so it is spread over two steps."""
    read = list(reading.lessons(hand // 2, random.Random(hand // 2), rough=True))
    # Pairs of opposites stay together.
    yield from (lesson for at, lesson in enumerate(read) if at // 2 % 2 == hand % 2)
    yield speech.hearsay(dice)
    yield from weighing.lessons(dice, quirk)
    yield from speech.lessons(hand, dice)


def sheet(course: Course, hand: int, played: View, dice: random.Random, quirk: Quirk) -> list[Lesson]:
    if course == "reading":
        return sorted({*reading.lessons(hand, dice)})
    lessons = {*besides_trading(hand, dice, quirk), *trading.lessons(played, dice, quirk)}
    if course == "fluency":
        lessons |= {*reading.lessons(hand, dice), *speech.lessons(hand, dice, each=8)}
    return sorted(lessons)
