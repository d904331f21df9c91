"""Lessons in trading: one market under several outlooks, so that the prompts' start is computed once."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace

from whisperwood.minds.market.prompt import of_beliefs, terse
from whisperwood.minds.market.reply import reply_text
from whisperwood.public.judgement import Case, consider
from whisperwood.public.market import CLAIMS, MEANINGS, STRENGTHS, Meaning, Strength
from whisperwood.public.reading import Reading, Words
from whisperwood.public.view import Sign, View
from whisperwood.training.data.augment import varied
from whisperwood.training.data.lesson import Lesson
from whisperwood.training.data.quirks import Quirk, traded

_OUTLOOKS = 4


class _AnyJudge:
    """It concludes at random, so a model learns to trade on its conclusions and not to read anew."""

    def __init__(self, dice: random.Random) -> None:
        self._dice = dice

    def read(self, words: Words) -> Reading:
        return Reading("claim", (self._dice.choice(CLAIMS),))

    def read_sign(self, sign: Sign) -> Meaning:
        return self._dice.choice((*MEANINGS, "up"))

    def weigh(self, case: Case) -> Strength:
        return self._dice.choices(STRENGTHS, (4, 3, 2, 4, 2))[0]


def lessons(
    played: View, dice: random.Random, quirk: Quirk, prompt: Callable[[View], str] = terse
) -> Iterator[Lesson]:
    market, _ = varied(played, dice)
    for _ in range(_OUTLOOKS):
        heard = dice.randint(0, len(market.hearsay))
        outlook = consider(replace(market, hearsay=market.hearsay[:heard]), _AnyJudge(dice)).outlook
        view = replace(market, outlook=outlook)
        yield Lesson(prompt(view), reply_text(traded(view, quirk), view))


def on_beliefs(played: View, dice: random.Random, quirk: Quirk) -> Iterator[Lesson]:
    """A quirk that looks at the stalls or the news is not taught here, where the prompt has neither."""
    return lessons(played, dice, "none" if quirk in ("newsy", "stocking") else quirk, of_beliefs)
