"""Learning from served models and from traces."""

import json
import random
import re
from dataclasses import replace

import pytest
from fake_server import FakeServer, by_step, error, sage, step_of
from seat_helpers import crowded_view, run_command

from whisperwood.councils.seating import open_council
from whisperwood.engine.traces import read_view, view_text
from whisperwood.minds.market.prompt import messages, terse
from whisperwood.public.market import Claim, Decision, Order
from whisperwood.support.errors import BadInputError
from whisperwood.support.files import read_json_lines
from whisperwood.training.data.augment import varied
from whisperwood.training.data.filters import objection, tidied
from whisperwood.training.data.lesson import Lesson
from whisperwood.training.data.situations import mornings
from whisperwood.training.data.teachers import labelled_sheets, served_labels, traced_labels
from whisperwood.training.probing import morning
from whisperwood.training.recipe import Recipe

RECIPE = Recipe("any/base", "teacher", "none", steps=4, games=1, seed=0)
WHISPER = {"day": 1, "move": "whisper", "to": "fenn", "good": "honey", "claim": "down"}
UP, DOWN = Claim("honey", "up"), Claim("honey", "down")


@pytest.mark.parametrize("form", ["terse", "instructed"])
def test_a_traced_view_gives_the_same_prompt(form):
    dice = random.Random(form)
    for played in mornings([3]):
        for view in (played, varied(played, dice)[0], crowded_view("\ud800")):
            assert messages(read_view(view_text(view)), form) == messages(view, form)


def test_a_traced_view_holds_no_label_that_the_prompt_hides():
    view = replace(crowded_view("a"), conviction=None)
    twin = replace(view, rumour=view.rumour._replace(claim=view.rumour.claim.opposite), talk=())
    assert view_text(twin) == view_text(view)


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
    tidy = tidied(
        crowded_view("a"), Decision(say="It’s a “café” <day> 🍯", thought="Short one. " + "Long " * 40)
    )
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
        asked = len(server.prompts)
        assert (len(first), [*map(step_of, server.prompts)].count("market")) == (12, 8)
        assert labels() == first
        assert len(server.prompts) == asked
    lessons = [label for label in first if isinstance(label, Lesson)]
    assert len(lessons) > 6
    assert all(re.match(r"You are \w+, \w+\. You grow", lesson.prompt) for lesson in lessons)


def traced(folder, usual='{"orders": ["usual"], "expects": "none"}', **entry):
    """The rows of three days, which begin with a whisper."""
    folder.mkdir()
    (moves := folder / "moves.jsonl").write_text(json.dumps(WHISPER), encoding="utf-8")
    replies = iter(["No comment."])
    with FakeServer(
        by_step(market=lambda body: next(replies, usual) if body["max_tokens"] > 1 else "Hi")
    ) as server:
        files = (
            "--council",
            server.council(folder, **entry),
            "--moves",
            moves,
            "--traces",
            folder / "t.jsonl",
        )
        assert run_command("simulate", *files, "--seed", 1, "--days", 3) == 0
    return [row for _, row in read_json_lines(folder / "t.jsonl")]


def test_traces_of_an_instructed_model_become_terse_lessons(tmp_path):
    rows, notes = traced(tmp_path / "run"), []
    views = [read_view(row["view"]) for row in rows]
    assert {view.creature for view in views if view.rumour} == {"fenn"}
    sheets = labelled_sheets(RECIPE, traced_labels(tmp_path / "run/t.jsonl"), notes.append)
    assert notes == ["Kept 14 of 15 decisions. Left out: no decision (1)."]
    assert {step_of(lesson.prompt) for lesson in sheets(0)} == {"market", "read", "sign", "weigh", "say"}


def test_a_traced_lessons_prompt_is_the_one_met_in_play(tmp_path):
    rows = traced(tmp_path / "run", prompt="terse")
    labels = traced_labels(tmp_path / "run/t.jsonl")
    prompts = [
        (it.prompt, row["messages"][0]["content"])
        for it, row in zip(labels, rows, strict=True)
        if isinstance(it, Lesson)
    ]
    assert all(taught == met for taught, met in prompts)
    assert any("You believe" in taught for taught, _ in prompts)


def test_a_trace_keeps_the_view_behind_an_entrys_own_template(tmp_path):
    rows = traced(tmp_path / "run", template="Trade, $name. $market")
    assert rows[0]["messages"][0]["content"].startswith("Trade, Oona.")
    assert terse(read_view(rows[0]["view"])).startswith("You are Oona, hoarder.")


@pytest.mark.parametrize("view", [{}, {"view": "{"}, {"view": "[]"}, {"view": '{"day": 1}'}])
def test_a_trace_without_a_whole_view_is_named(view, tmp_path):
    row = {"messages": [{"role": "user", "content": "You are Fenn."}], "raw": "{}"} | view
    (traces := tmp_path / "t.jsonl").write_text(json.dumps(row), encoding="utf-8")
    with pytest.raises(BadInputError, match=r"line 1.*make them again"):
        traced_labels(traces)


def test_scripted_traces_teach_nothing(tmp_path):
    traces = tmp_path / "traces.jsonl"
    run_command("simulate", "--council", "scripted", "--days", "2", "--traces", traces)
    with pytest.raises(BadInputError, match=r"not played by a model \(10\)"):
        labelled_sheets(RECIPE, traced_labels(traces), print)
