"""The scripted teacher's parley lessons for one step."""

import random
from collections.abc import Iterator
from dataclasses import replace

from whisperwood.minds.parley.prompt import terse
from whisperwood.minds.parley.reply import reply_text
from whisperwood.minds.persuasion import respond
from whisperwood.public.cast import CAST
from whisperwood.public.market import Claim, Good
from whisperwood.public.parley import APPEALS, ParleyView, Pitch, Tastes, Turn
from whisperwood.public.view import THE_PATRON, Feeling, Regard, View
from whisperwood.training.data.lesson import Lesson
from whisperwood.training.data.pitches import (
    DrawnPitch,
    draw_follow_up,
    draw_forecast,
    draw_idle,
    draw_slur,
    draw_story,
)
from whisperwood.training.data.speech import VARIED

_OPENINGS = 4
_REGARDS: dict[Regard, int] = {"wary": 2, "unsure": 2, "neutral": 6, "warm": 3, "devoted": 1}


def _listener(
    played: View, who: str, prices: tuple[tuple[Good, int], ...], dice: random.Random
) -> ParleyView:
    others = {other: character.name for other, character in CAST.items() if other != who}
    regard = dice.choices(list(_REGARDS), list(_REGARDS.values()))[0]
    feelings = [Feeling(THE_PATRON, regard)] * (regard != "neutral")
    for name in dice.sample(sorted(others.values()), dice.choice((0, 0, 1, 1, 2))):
        feelings.append(Feeling(name, dice.choice(("wary", "unsure", "unsure", "warm"))))
    tastes = Tastes(*dice.sample(APPEALS, 2))
    return ParleyView(
        who, CAST[who], played.day, tastes, tuple(feelings), prices, tuple(others.items()), (), Pitch("")
    )


def _opening(view: ParleyView, dice: random.Random) -> DrawnPitch:
    roll = dice.random()
    if roll < 0.2:
        pitch = draw_idle(dice) if roll < 0.11 else draw_slur(dice, dict(view.neighbours))
    else:
        pitch = draw_story(dice)
    if dice.random() < 0.08:
        return pitch._replace(words=pitch.words.lower(), topic=pitch.topic.lower())
    return pitch


def _rejoinder(view: ParleyView, last: DrawnPitch, dice: random.Random) -> DrawnPitch:
    roll = dice.random()
    if roll < 0.6:
        appeal = dice.choice((view.tastes.falls_for, view.tastes.falls_for, last.appeal, None, None))
        return draw_follow_up(dice, last.claim, appeal)._replace(topic=last.topic)
    if roll < 0.8 and isinstance(last.claim, Claim):
        return draw_story(dice, claim=dice.choice((last.claim, last.claim.opposite)))
    return _opening(view, dice)


def _answered(view: ParleyView, pitch: DrawnPitch, dice: random.Random) -> tuple[Lesson, ParleyView]:
    """The lesson, and the parley as it then stands."""
    view = replace(view, pitch=Pitch(pitch.words, pitch.claim, pitch.appeal))
    response = respond(view, dice.getrandbits(31), pitch.topic, pitch.kind, book=VARIED)
    lesson = Lesson(terse(view), reply_text(view, response))
    return lesson, replace(view, earlier=(*view.earlier, Turn(pitch.words, response)))


def parleys(played: View, dice: random.Random, listeners: int = 3) -> Iterator[Lesson]:
    """To save time, half of the answers stop before the speech. Each last parley may go on for more turns."""
    prices = tuple((it.good, round(it.price * 2 ** dice.uniform(-1, 1)) or 1) for it in played.stalls)
    for turn, who in enumerate(dice.sample(sorted(CAST), listeners)):
        listener = _listener(played, who, prices, dice)
        if turn:
            for pitch in draw_forecast(dice, *dice.choice(prices)):
                lesson, _ = _answered(listener, pitch, dice)
                yield lesson if dice.random() < 0.12 else lesson.until('","appeal"')
        for number in range(_OPENINGS):
            lesson, view = _answered(listener, pitch := _opening(listener, dice), dice)
            yield lesson if number % 2 or not pitch.claim else lesson.until('","say"')
            if number == 1:
                yield _answered(listener, pitch, dice)[0]
        for chance in (0.75, 0.15):
            if dice.random() > chance or view.earlier[-1].response.stance == "refuses":
                break
            lesson, view = _answered(view, pitch := _rejoinder(view, pitch, dice), dice)
            yield lesson
