"""Learning from served models and from traces."""

import json
import random
from dataclasses import replace

import pytest
from fake_server import FakeServer, error
from seat_helpers import run_command

from whisperwood.councils.seating import open_council
from whisperwood.minds.market.prompt import messages, terse
from whisperwood.minds.market.reply import reply_text
from whisperwood.public.market import Claim, Decision, Order
from whisperwood.support.errors import BadInputError
from whisperwood.training.data.filters import objection, tidied
from whisperwood.training.data.hearing import Morning
from whisperwood.training.data.lesson import Lesson
from whisperwood.training.data.lessons import taught
from whisperwood.training.data.prompt_parser import view_in
from whisperwood.training.data.situations import mornings, varied
from whisperwood.training.data.teachers import labelled_sheets, served_labels, traced_labels
from whisperwood.training.probing import morning
from whisperwood.training.recipe import Recipe

RECIPE = Recipe("any/base", "teacher", "none", steps=4, games=1, seed=0)
UP, DOWN = Claim("honey", "up"), Claim("honey", "down")


def sage(body):
    view = view_in(body["messages"][-1]["content"])
    return (
        reply_text(taught(Morning(replace(view, rumour=None, hearsay=())), "none", 0)) if view else "Hello."
    )


@pytest.mark.parametrize("form", ["terse", "instructed"])
def test_a_prompt_gives_back_its_view(form):
    dice = random.Random(form)
    for played in mornings([3]):
        for view in (played, varied(played, dice)[0]):
            prompt = messages(view, form)[0]["content"]
            shown = replace(view_in(prompt), days_left=view.days_left)
            assert messages(shown, form)[0]["content"] == prompt
    assert view_in(f"{terse(played)}\nTalk: honey up (Pip).") is None
    assert view_in("You are Fenn. Trade well.") is None


@pytest.mark.parametrize(
    ("have", "orders", "expects", "whispered", "reason"),
    [
        (0, [("buy", 2, 30)], None, None, None),
        (0, [], DOWN, DOWN, None),
        (0, [], None, None, "buys nothing that it lacks"),
        (0, [("buy", 2, 300)], None, None, "illegal orders"),
        (0, [("buy", 2, 30), ("buy", 1, 30)], None, None, "illegal orders"),
        (5, [("sell", 5, 30)], None, None, "sells what it needs"),
        (5, [("sell", 3, 26)], UP, None, "trades against its own forecast"),
        (5, [("buy", 3, 30)], DOWN, None, "trades against its own forecast"),
        (5, [("buy", 3, 30)], UP, DOWN, "reads its whisper backwards"),
    ],
)
def test_only_legal_and_sensible_decisions_are_kept(have, orders, expects, whispered, reason):
    view = morning("honey", 0).view
    honey, *others = view.stalls
    stalls = (honey._replace(price=30, have=have), *(stall._replace(have=stall.need) for stall in others))
    orders = tuple(Order(side, "honey", qty, price) for side, qty, price in orders)
    assert objection(replace(view, stalls=stalls), Decision(orders, expects, "Hm."), whispered) == reason


def test_words_are_cut_to_what_the_grammar_allows():
    tidy = tidied(Decision(say="It’s a “café” <day> 🍯", thought="Short one. " + "Long " * 40))
    assert (tidy.say, tidy.thought) == ("It's a cafe day.", "Short one.")


def test_a_served_teacher_is_asked_once_even_across_a_failure(tmp_path):
    views, kept = mornings([0]), tmp_path / "labels.jsonl"
    with FakeServer(error(404, "no such model")) as server:

        def labels():
            return served_labels(RECIPE, views, lambda: open_council(server.council(tmp_path)), kept, print)

        server.queued += [sage] * 5  # the first is the warm-up
        with pytest.raises(BadInputError, match=r"not answering.*4 labels are kept"):
            labels()
        kept.write_bytes(kept.read_bytes() + b'["half a li')
        server.reply, server.requests = sage, []
        first = labels()
        assert (len(first), len(server.prompts)) == (12, 8)
        assert labels() == first
        assert len(server.prompts) == 8
    lessons = [label for label in first if isinstance(label, Lesson)]
    assert len(lessons) > 6
    assert all(terse(view_in(lesson.prompt)) == lesson.prompt for lesson in lessons)


def test_traces_of_an_instructed_model_become_terse_lessons(tmp_path):
    traces, notes = tmp_path / "traces.jsonl", []
    with FakeServer(sage) as server:
        server.queued += [sage, "No comment."]
        run_command("simulate", "--council", server.council(tmp_path), "--days", "3", "--traces", traces)
    sheets = labelled_sheets(RECIPE, traced_labels(traces), notes.append)
    assert notes == ["Kept 14 of 15 decisions. Left out: no decision (1)."]
    for prompt, reply, _ in sheets(0):
        assert terse(view_in(prompt)) == prompt
        assert json.loads(reply)["say"]


def test_scripted_traces_teach_nothing(tmp_path):
    traces = tmp_path / "traces.jsonl"
    run_command("simulate", "--council", "scripted", "--days", "2", "--traces", traces)
    with pytest.raises(BadInputError, match=r"not played by a model \(10\)"):
        labelled_sheets(RECIPE, traced_labels(traces), print)
