"""The grammar holds a tuned model to its own plan, and leaves the choice of plan to it."""

import json
import random
from dataclasses import replace
from typing import get_args

import pytest
from gbnf import accepts

from whisperwood.minds.market.grammar import TUNED, gbnf, longest_reply
from whisperwood.minds.market.reply import reply_text
from whisperwood.minds.sample import sample_view
from whisperwood.public.judgement import consider
from whisperwood.public.market import GOODS, Claim, Decision
from whisperwood.public.view import Belief, Outlook, Stall
from whisperwood.training.data.augment import varied
from whisperwood.training.data.filters import tidied
from whisperwood.training.data.quirks import Quirk, traded
from whisperwood.training.data.situations import mornings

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
    decision = tidied(OONA, Decision((), None, "Fine day.", "My plan: wait and see."))
    assert admits(OONA, reply_text(decision))


@pytest.mark.parametrize("quirk", get_args(Quirk))
def test_all_that_the_teacher_writes_is_admitted(quirk):
    dice, bets = random.Random(quirk), 0
    for played in dice.sample(mornings(range(1)), 40):
        view, _ = varied(played, dice)
        view = replace(view, outlook=consider(view).outlook)
        decision = traded(view, quirk)
        assert admits(view, text := reply_text(decision, view)), text
        assert len(text) < longest_reply(view, TUNED)
        bets += bool(decision.orders)
    assert bets >= 5


def test_the_short_form_ends_with_the_routine_and_has_one_order_for_a_good():
    def brief(*orders):
        return json.dumps({"orders": orders, "expects": "none"}, separators=(",", ":"))

    bet = "buy 1 acorns at 30"
    assert admits(OONA, brief("usual"))
    assert admits(OONA, brief(bet, "usual"))
    assert not any(admits(OONA, brief(*it)) for it in ([bet], ["usual", bet], [bet, bet, "usual"]))
    believing = replace(OONA, outlook=Outlook((Belief(Claim("berries", "up"), "believes", "Pip"),)))
    assert admits(believing, brief("usual", bet))
    assert not admits(believing, brief(bet, "usual"))
    assert not admits(believing, brief("usual").replace("none", "acorns up"))
