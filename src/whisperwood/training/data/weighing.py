"""Lessons in judgement: one story, weighed under evidence that changes one thing at a time."""

import random
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from whisperwood.minds.steps import weigh
from whisperwood.public.cast import CAST
from whisperwood.public.judgement import Case
from whisperwood.public.market import CLAIMS
from whisperwood.public.reading import APPEALS
from whisperwood.public.view import THE_PATRON, Record, Sign, Testimony
from whisperwood.training.data.lesson import Lesson
from whisperwood.training.data.quirks import Quirk, weighed

_STORIES = 3
_CHANGES = 4
# How often a source has been right, or wrong, from none to three times.
_TIPS_ON_RECORD = (8, 6, 2, 1)


def _evidence(case: Case, names: list[str], dice: random.Random) -> list[dict[str, Any]]:
    """One random value for each thing that may bear on the case."""
    regard = dice.choice(("neutral", "neutral", "warm", "warm", "unsure", "wary", "devoted", "hostile"))
    record = Record(*dice.choices(range(4), _TIPS_ON_RECORD, k=2))
    things: list[dict[str, Any]] = [{"regard": regard}, {"record": record}]
    if claim := case.claim:
        signs = (None, Sign(claim.good, "", claim), Sign(claim.good, "", None))
        testimony = dice.choice((None, Testimony(dice.choice(names), claim, "")))
        things += [{"sign": dice.choice(signs)}, {"testimony": testimony}]
    if case.source != THE_PATRON:
        return [*things, {"saw": dice.random() < 0.6}, {"others": dice.choice((0, 1, 1, 2, 3))}]
    taste = {"appeal": dice.choice(APPEALS), "taste": dice.choice(("love", "hate", "plain"))}
    return [
        *things,
        taste,
        dice.choice(({"again": dice.random() < 0.5}, {"contradicts": dice.random() < 0.3})),
    ]


def lessons(dice: random.Random, quirk: Quirk) -> Iterator[Lesson]:
    for who in dice.sample(sorted(CAST), _STORIES):
        names = [it.name for other, it in CAST.items() if other != who]
        case = Case(
            CAST[who],
            THE_PATRON if dice.random() < 0.6 else names.pop(dice.randrange(4)),
            "",
            dice.choice(CLAIMS),
        )
        if case.source == THE_PATRON and dice.random() < 0.1:
            case = replace(case, claim=None, against=dice.choice(names))
        for change in _evidence(case, names, dice):
            case = replace(case, **change) if dice.random() < 0.3 else case
        changed = [replace(case, **it) for it in dice.sample(_evidence(case, names, dice), _CHANGES)]
        for it in (case, *changed):
            lesson = Lesson(weigh.prompt(it, tuned=True), weigh.reply_text(weighed(it, quirk)))
            yield lesson if dice.random() < 0.1 else lesson.until('"}')
