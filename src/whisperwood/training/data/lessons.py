"""The scripted teacher's lessons for one step: a few whole replies, and many drills that stop early.

The prompts for one market share their beginning, which is computed once, so a drill costs little.
"""

import random
import re
from collections.abc import Iterator
from dataclasses import replace

from whisperwood.minds.market.prompt import terse
from whisperwood.minds.market.reply import reply_text
from whisperwood.minds.voices import concern, speak, think
from whisperwood.public.cast import CAST
from whisperwood.public.market import GOODS, Claim, Decision, Good
from whisperwood.public.temperaments import defies
from whisperwood.public.view import THE_PATRON, Feeling, ProvedRight, View
from whisperwood.training.data.augment import (
    at_a_small_market,
    feel_anew,
    neighbours,
    widen,
    with_a_little_spare,
)
from whisperwood.training.data.hearing import Morning, convinced, hear_anew, told, whispered
from whisperwood.training.data.lesson import Lesson
from whisperwood.training.data.parleys import parleys
from whisperwood.training.data.pitches import draw_forecast
from whisperwood.training.data.quirks import Quirk, decide
from whisperwood.training.data.speech import VARIED
from whisperwood.training.data.whispers import as_whisper, draw_chatter, draw_whisper

_READINGS = 3
_SPEAKERS = 2
_CHATTER = 0.05
_FORECASTS = 0.15
# Matches a reply up to its first order if the thought plans a trade, and otherwise up to the orders.
_PLAN = re.compile(r'[^\[]*: (buy|sell) .*?\["[^"]*|.*?"orders')


def taught(morning: Morning, quirk: Quirk, luck: int) -> Decision:
    view, whisper, story = morning
    idle = whisper is not None and whisper.claim is None
    if idle:
        view = replace(view, rumour=None)
    belief, orders = decide(view, quirk)
    # The planned order comes first, straight after the plan: a small model loses it further down the list.
    orders = tuple(sorted(orders, key=lambda order: order.good != concern(view, belief)))
    thought = "I hear idle talk. " * idle + think(view, belief, whisper.sense if whisper else None)
    source = {"whisper": whisper, "talk": story}.get(belief.source) if belief else story
    say = speak(view, belief, orders, luck, *((source.gist, source.topic) if source else ()), book=VARIED)
    scoffs = view.hearsay[0].teller if defies(view, belief) else ""
    return Decision(orders, belief.claim if belief else None, say, thought, scoffs)


def lesson_on(morning: Morning, quirk: Quirk, dice: random.Random) -> Lesson:
    return Lesson(terse(morning.view), reply_text(taught(morning, quirk, dice.getrandbits(31))))


def _to_the_plan(lesson: Lesson) -> Lesson:
    found = _PLAN.match(lesson.reply)
    assert found, "the pattern ends with a choice that fits any reply"
    return Lesson(lesson.prompt, found[0], whole=False)


def _in_its_ear(morning: Morning, dice: random.Random, good: Good | None, parleyed: float) -> Morning:
    if dice.random() < parleyed:
        return convinced(morning, dice, good)
    if dice.random() < _FORECASTS:
        stall = dice.choice([it for it in morning.view.stalls if good in (None, it.good)])
        return whispered(morning, as_whisper(dice.choice(draw_forecast(dice, stall.good, stall.price))))
    source = THE_PATRON if dice.random() < 0.9 else dice.choice(neighbours(morning.view))
    return whispered(
        morning, draw_chatter(dice) if dice.random() < _CHATTER else draw_whisper(dice, good), source
    )


def trading(played: View, dice: random.Random, quirk: Quirk) -> Iterator[Lesson]:
    """One market, as it is traded under several whispers and stories."""
    market = widen(played, dice)
    # In games a creature seldom has spare goods but its own crop, so a model would confuse the two.
    for good in dice.sample(GOODS, dice.choice((0, 1, 2))):
        market = with_a_little_spare(market, good, dice)
    quiet = hear_anew(feel_anew(market, dice) if dice.random() < 0.6 else market, dice, talk=0)
    busy = told(quiet, dice) if dice.random() < 0.3 else quiet
    whole = [quiet, told(quiet, dice), _in_its_ear(busy, dice, None, 0.5)]
    dice.shuffle(whole)
    yield lesson_on(whole[0], quirk, dice)
    yield lesson_on(whole[1], quirk, dice).until('","say"')
    for morning in (whole[2], *(_in_its_ear(busy, dice, None, 0.15) for _ in range(_READINGS))):
        yield _to_the_plan(lesson_on(morning, quirk, dice))
    yield _to_the_plan(lesson_on(told(quiet, dice), quirk, dice))


def speaking(played: View, dice: random.Random, quirk: Quirk) -> Iterator[Lesson]:
    """Speech from several creatures, since with one a step a model copies whichever it saw last."""
    for who in dice.sample(sorted(CAST), _SPEAKERS):
        view = at_a_small_market(played, who, dice)
        goods = [stall.good for stall in view.stalls]
        teller = dice.choice(neighbours(view))
        if dice.random() < 0.3:
            feeling = Feeling(teller, dice.choice(("hostile", "wary", "wary", "unsure", "warm")))
            view = replace(view, feelings=(*view.feelings, feeling))
        quiet = Morning(view)
        # More wordings of one morning's speech are cheap, since its prompt is computed only once.
        for morning in (told(quiet, dice, dice.choice(goods), teller),) * 2 + (quiet,) * 3:
            yield lesson_on(morning, quirk, dice)
        yield _to_the_plan(lesson_on(told(quiet, dice, dice.choice(goods)), quirk, dice))
        if dice.random() < 0.6:
            yield lesson_on(_in_its_ear(quiet, dice, dice.choice(goods), 0.7), quirk, dice)
        elif dice.random() < 0.5:
            right = ProvedRight(teller, dice.choice(GOODS))
            yield lesson_on(Morning(replace(view, proved_right=right)), quirk, dice)
        else:
            news = Claim(dice.choice(goods), dice.choice(("up", "up", "down")))
            yield lesson_on(Morning(replace(view, news=news)), quirk, dice)


def sheet(played: View, dice: random.Random, quirk: Quirk) -> list[Lesson]:
    return sorted({*trading(played, dice, quirk), *speaking(played, dice, quirk), *parleys(played, dice)})
