"""The scripted teacher's lessons for one step of each course."""

import random
from collections.abc import Iterator
from typing import Literal

from whisperwood.public.view import View
from whisperwood.training.data import reading, speech, trading, weighing
from whisperwood.training.data.lesson import Lesson
from whisperwood.training.data.quirks import Quirk

Course = Literal["basics", "reading", "fluency", "judgement", "polish"]


def _some_reading(hand: int) -> Iterator[Lesson]:
    """A hand of reading is long, so it is spread over two steps."""
    read = reading.lessons(hand // 2, random.Random(hand // 2))
    # Pairs of opposites stay together.
    return (lesson for at, lesson in enumerate(read) if at // 2 % 2 == hand % 2)


def besides_trading(hand: int, dice: random.Random, quirk: Quirk = "none") -> Iterator[Lesson]:
    """Every step but the market's."""
    yield from _some_reading(hand)
    yield speech.hearsay(dice)
    yield from weighing.lessons(dice, quirk)
    yield from speech.lessons(hand, dice)


def _revision(hand: int, played: View, dice: random.Random, quirk: Quirk) -> Iterator[Lesson]:
    """One of the other steps in turn, so that a long course in reading does not wear them away."""
    match hand % 6:
        case 1 | 5:
            yield speech.hearsay(dice)
            yield from speech.lessons(hand // 3, dice, each=2)
        case 3:
            yield from trading.lessons(played, dice, quirk)
        case _:
            yield from weighing.lessons(dice, quirk)


def _judgement(hand: int, dice: random.Random, quirk: Quirk) -> Iterator[Lesson]:
    yield from reading.opposites("french", hand, pairs=2)
    for _ in range(2):
        yield from weighing.lessons(dice, quirk)


def _polish(hand: int, dice: random.Random, quirk: Quirk) -> Iterator[Lesson]:
    """With few signs in each step, a small model drifts toward reading them all one way."""
    for turn in range(3):
        yield from reading.signs(3 * hand + turn, dice)
    for file in ("claims", "causes"):
        yield from reading.opposites(file, hand, pairs=1)
    yield from weighing.lessons(dice, quirk)


def _upkeep(hand: int, played: View, dice: random.Random, quirk: Quirk) -> Iterator[Lesson]:
    """Enough reading, trading and speech to keep them through a course in something else."""
    yield from _some_reading(hand)
    if hand % 6 == 0:
        yield from trading.lessons(played, dice, quirk)
    elif hand % 2:
        yield from trading.on_beliefs(played, dice, quirk)
    else:
        yield speech.hearsay(dice)
        yield from speech.lessons(hand // 2, dice, each=2)


def sheet(course: Course, hand: int, played: View, dice: random.Random, quirk: Quirk) -> list[Lesson]:
    if course == "reading":
        return sorted({*reading.lessons(hand, dice), *_revision(hand, played, dice, quirk)})
    if course in ("judgement", "polish"):
        main = _judgement if course == "judgement" else _polish
        return sorted({*main(hand, dice, quirk), *_upkeep(hand, played, dice, quirk)})
    lessons = {*besides_trading(hand, dice, quirk), *trading.lessons(played, dice, quirk)}
    lessons.update(trading.on_beliefs(played, dice, quirk))
    if course == "fluency":
        lessons |= {*reading.lessons(hand, dice), *speech.lessons(hand, dice, each=8)}
    return sorted(lessons)
