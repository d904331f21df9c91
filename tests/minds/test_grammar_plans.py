"""The grammar holds a tuned model to its own plan, and leaves the choice of plan to it."""

import json
import random
import re
from dataclasses import replace
from typing import get_args

import pytest
from gbnf import accepts

from whisperwood.minds.market.grammar import TUNED, gbnf, longest_reply
from whisperwood.minds.market.reply import reply_text
from whisperwood.minds.sample import sample_view
from whisperwood.public.market import GOODS, Decision
from whisperwood.public.view import Stall
from whisperwood.training.data.augment import feel_anew, widen
from whisperwood.training.data.filters import tidied
from whisperwood.training.data.hearing import hear_anew, whispered
from whisperwood.training.data.lessons import taught
from whisperwood.training.data.quirks import Quirk
from whisperwood.training.data.situations import mornings
from whisperwood.training.data.whispers import draw_chatter, draw_whisper

OONA = replace(
    sample_view("oona"),
    purse=500,
    stalls=tuple(Stall(good, 30, have=6, need=2, grows=good == "honey") for good in GOODS),
)


def admits(view, reply):
    return accepts(gbnf(view, TUNED), reply)


def reply(thought, *orders):
    fields = {"thought": thought, "orders": orders, "expects": "none", "say": "Hm: well."}
    return json.dumps(fields, separators=(",", ":"))


@pytest.mark.parametrize(
    ("plan", "kept", "broken"),
    [
        ("buy acorns", ["buy 1 acorns at 30", "sell 2 honey at 30"], ["buy 1 berries at 30"]),
        ("buy acorns", ["buy 9 acorns at 33"], []),
        ("sell acorns", ["sell 1 acorns at 30"], ["buy 1 acorns at 30"]),
        ("hold acorns", ["sell 2 honey at 30"], ["sell 2 honey at 30", "sell 1 acorns at 30"]),
        ("hold acorns", ["sell 2 acorns at 35"], ["sell 2 acorns at 34"]),
        ("avoid acorns", [], ["buy 1 acorns at 30"]),
    ],
)
def test_any_plan_may_follow_a_reading_but_the_orders_must_keep_to_it(plan, kept, broken):
    thought = f"I hear acorns will be dear. I believe it: {plan}."
    assert admits(OONA, reply(thought, *kept))
    assert not admits(OONA, reply(thought, *broken))
    assert admits(OONA, reply("A plain day.", *broken))


def test_a_plan_must_be_possible_and_about_the_good_just_named():
    assert admits(OONA, reply("The talk is honey up: hold honey."))
    assert not admits(OONA, reply("The talk is honey up: buy honey.", "buy 1 acorns at 30"))
    assert not admits(OONA, reply("The talk is honey up: buy acorns.", "buy 1 acorns at 30"))


def test_another_teachers_thought_fits_the_grammar():
    decision = tidied(Decision((), None, "Fine day.", "My plan: wait and see."))
    assert admits(OONA, reply_text(decision))


@pytest.mark.parametrize("quirk", get_args(Quirk))
def test_all_that_the_teacher_writes_is_admitted(quirk):
    dice, plans = random.Random(quirk), set()
    for played in dice.sample(mornings(range(1)), 60):
        morning = hear_anew(feel_anew(widen(played, dice), dice), dice, talk=0.7)
        whisper = dice.choice((None, draw_whisper(dice), draw_whisper(dice), draw_chatter(dice)))
        view, *_ = morning = whispered(morning, whisper) if whisper else morning
        decision = taught(morning, quirk, dice.getrandbits(31))
        assert admits(view, text := reply_text(decision)), text
        assert len(text) < longest_reply(view, TUNED)
        plans.update(re.findall(r": (\w+)", decision.thought))
    assert len(plans) >= 3
