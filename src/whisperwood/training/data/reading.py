"""Lessons in reading: signs, claims, questions and small talk."""

import random
from collections.abc import Iterator

from whisperwood.minds.steps import read, read_sign
from whisperwood.public.market import CLAIMS, GOODS, Good
from whisperwood.public.reading import Reading, Words
from whisperwood.public.view import Sign
from whisperwood.training.data.lesson import Lesson
from whisperwood.training.data.pitches import DrawnPitch, draw_follow_up, draw_forecast, draw_story
from whisperwood.training.data.sentences import NEIGHBOURS, Sentence, dealt, filled, roughened
from whisperwood.training.data.suggestions import suggested_pitch, suggested_question

# How many lines of each file are in one hand. The claims are written as pairs of opposites, and dealt so.
_PAIRS = {"claims": 4, "causes": 2, "french": 1}
_SINGLES = {"two-goods": 1, "questions": 6, "small-talk": 4, "french-talk": 1}
_ROUGHENED = 0.5


def lesson_on(sentence: Sentence, prices: tuple[tuple[Good, int], ...] = ()) -> Lesson:
    prompt = read.prompt(Words(sentence.words, prices=prices), tuned=True)
    return Lesson(prompt, read.reply_text(sentence.reading, NEIGHBOURS))


def _from_pitch(pitch: DrawnPitch) -> Sentence:
    return Sentence(pitch.words, Reading("claim", (pitch.claim,), appeal=pitch.appeal))


def _pairs(file: str, hand: int, count: int) -> Iterator[Sentence]:
    for at, row in enumerate(dealt(f"everyday/{file}", 2 * count * hand, 2 * count, run=2)):
        # Both lines of a pair get the same good, so that they differ only where it matters.
        yield filled(row, random.Random(f"{hand}/{file}/{at // 2}"))


def opposites(file: str, hand: int, pairs: int) -> Iterator[Lesson]:
    """Pairs of tips, taught only as far as the direction."""
    return (lesson_on(it).through(str(it.reading.claims[0])) for it in _pairs(file, hand, pairs))


def signs(hand: int, dice: random.Random) -> Iterator[Lesson]:
    for good in GOODS:
        ((cause, words),) = dealt(f"signs/{good}", hand, 1)
        prompt = read_sign.prompt(Sign(good, words, None))
        lesson = Lesson(prompt, read_sign.reply_text(good, cause))
        yield lesson if dice.random() < 0.1 else lesson.until('"}')


def _sentences(hand: int, dice: random.Random) -> Iterator[Sentence]:
    for file, count in _PAIRS.items():
        yield from _pairs(file, hand, count)
    for file, count in _SINGLES.items():
        yield from (filled(row, dice) for row in dealt(f"everyday/{file}", count * hand, count))
    yield suggested_question(hand, dice)
    match hand % 4:
        case 0:
            yield _from_pitch(draw_story(dice))
        case 1:
            urging = draw_follow_up(dice, dice.choice(CLAIMS))
            yield Sentence(urging.words, Reading("urges", appeal=urging.appeal))
        case _:
            yield suggested_pitch(dice)


def lessons(hand: int, dice: random.Random) -> Iterator[Lesson]:
    """Successive hands go through every line. Most replies stop early, since their end is soon learnt."""
    yield from signs(hand, dice)
    for sentence in _sentences(hand, dice):
        lesson = lesson_on(roughened(sentence, dice) if dice.random() < _ROUGHENED else sentence)
        plain = sentence.reading.claims and sentence.reading.appeal == "reason"
        if dice.random() < 0.1:
            yield lesson
        elif plain and dice.random() < 0.7:
            yield lesson.through('","')
        else:
            yield lesson.until('"}') if sentence.reading.claims else lesson.through('"}')
    if hand % 4 == 0:
        prices = tuple((good, dice.randint(15, 60)) for good in GOODS)
        for pitch in draw_forecast(dice, *dice.choice(prices)):
            yield lesson_on(_from_pitch(pitch), prices).through('","')
