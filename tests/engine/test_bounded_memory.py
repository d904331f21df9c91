"""Day 10,000 costs no more than the first days did."""

import json
import re
from collections import defaultdict
from itertools import product
from statistics import fmean

import pytest
from fake_server import FakeModel, by_step, step_of
from wood import BY_SCRIPT, busy_patron, wood

from whisperwood.engine.driver import play_day
from whisperwood.engine.game import Game

# Words in quotation marks have a limit of their own, and a number may gain a digit.
VARYING = re.compile(r'"[^"\n]*"$|\d+', re.MULTILINE)
FORMS = ("terse", "instructed")


class Measuring:
    """The scripted mind decides. On the first and last days, a model is also taken through every step."""

    def __init__(self, days):
        self.days, self.lengths = days, defaultdict(list)

    def ask(self, questions):
        for question in questions:
            day = question.view.day
            if day <= 60 or day > self.days - 60:
                model, form = FakeModel(by_step(market='{"orders":["usual"]}')), FORMS[day % 2]
                model.mind(form).ask(question, grammar=False)
                for prompt in (request.message for request in model.requests):
                    self.lengths[form, step_of(prompt), day > 60].append(len(VARYING.sub("0", prompt)))
        return BY_SCRIPT.ask(questions)


@pytest.mark.parametrize("days", [600, pytest.param(10_000, marks=pytest.mark.slow)])
def test_neither_the_prompts_nor_the_world_grow_with_the_days(days):
    # Feelings fade fast, or every creature would soon be too hostile to parley.
    world = wood(3, days=days, patron={"purse": 10**6}, magistrate={"inquiry": 10**6}, feelings={"fading": 3})
    game, player, minds, sizes = Game(world), busy_patron(3), Measuring(days), []
    while not world.outcome:
        play_day(game, player(world), minds)
        if world.day % 20 == 0:
            sizes.append(len(json.dumps(world.to_json())))
    for form, step in product(FORMS, ("read", "sign", "weigh", "market", "say")):
        early, late = minds.lengths[form, step, False], minds.lengths[form, step, True]
        assert len(late) > 20
        assert fmean(late) < 1.2 * fmean(early), (form, step)
        assert max(late) < 1.4 * max(early), (form, step)
    assert max(sizes) < 1.5 * max(sizes[:5])
