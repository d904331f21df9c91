"""Day 10,000 costs no more than the first days did."""

import json
import re
from collections import defaultdict

import pytest
from whisperwood.minds.parley import prompt as parley_prompt
from wood import BY_SCRIPT, busy_patron, wood

from whisperwood.engine.driver import play_day
from whisperwood.engine.game import Game
from whisperwood.minds.market import prompt
from whisperwood.public.view import View

# Words in quotation marks have a limit of their own, and a number may gain a digit.
VARYING = re.compile(r'"[^"\n]*"$|\d+', re.MULTILINE)


class Measuring:
    def __init__(self):
        self.lengths = defaultdict(list)

    def note(self, kind, day, text):
        self.lengths[kind, day > 100].append(len(VARYING.sub("0", text)))

    def ask(self, questions):
        for view, _ in questions:
            if isinstance(view, View):
                self.note("terse", view.day, prompt.terse(view))
                self.note("instructed", view.day, prompt.instructed(view))
            else:
                self.note("parley", view.day, parley_prompt.terse(view))
        return BY_SCRIPT.ask(questions)


@pytest.mark.parametrize("days", [600, pytest.param(10_000, marks=pytest.mark.slow)])
def test_neither_the_prompts_nor_the_world_grow_with_the_days(days):
    # Feelings fade fast, or every creature would soon be too hostile to parley.
    world = wood(3, days=days, patron={"purse": 10**6}, magistrate={"inquiry": 10**6}, feelings={"fading": 3})
    game, player, minds, sizes = Game(world), busy_patron(3), Measuring(), []
    while not world.outcome:
        play_day(game, player(world), minds)
        if world.day % 20 == 0:
            sizes.append(len(json.dumps(world.to_json())))
    for kind in ("terse", "instructed", "parley"):
        early, late = minds.lengths[kind, False], minds.lengths[kind, True]
        assert len(late) > days / 4
        assert sum(late[-200:]) / len(late[-200:]) < 1.1 * sum(early) / len(early)
        assert max(late) < 1.25 * max(early)
    assert max(sizes) < 1.5 * max(sizes[:5])
