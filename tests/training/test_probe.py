"""`whisperwood probe`, against servers whose way with a rumour is known."""

import json
import re

import pytest
from fake_server import FakeModel, FakeServer, error, sensible, step_of
from seat_helpers import run_command, start_python

from whisperwood.public.market import GOODS
from whisperwood.training.judging import judge
from whisperwood.training.probing import morning

RUMOURS = [
    {"words": f"Story {way}{number} of {good}.", "good": good, "claim": claim, "kind": "made up"}
    for good in ("honey", "acorns")
    for way, claim in (("A", "up"), ("B", "down"))
    for number in range(4)
]


def reply(*orders):
    return json.dumps({"thought": "", "orders": orders, "expects": "none", "say": "Hm."})


def reader(body):
    story = re.search(r"Story (\w)\d of (\w+)", body["messages"][-1]["content"])
    if step_of(body) == "read" and body["model"] != "rambler":
        return json.dumps({"heard": f"{story[2]} {'up' if story[1] == 'A' else 'down'}"})
    if step_of(body) in ("weigh", "say"):
        return sensible(body)
    if body["model"] == "eager":
        return reply("buy 2 honey at 30", "buy 2 acorns at 30")
    if not story:
        return reply()
    if body["model"] == "rambler":
        return "Once upon a time"
    buying = (story[1] == "A") == (body["model"] == "sharp")
    return reply(f"{'buy' if buying else 'sell'} 2 {story[2]} at 30")


@pytest.fixture
def rumours(tmp_path):
    path = tmp_path / "rumours.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in RUMOURS), encoding="utf-8")
    return path


def test_a_rumour_counts_only_if_it_changes_the_orders(rumours, tmp_path, capsys):
    with FakeServer(reader, models=("sharp", "perverse", "eager")) as server:
        assert (
            run_command("probe", "--council", server.council(tmp_path), "--rumours", rumours, "--json") == 0
        )
    sharp, _, eager = found = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert [list(row.values())[:5] for row in found] == [
        ["sharp", 16, 16, 0, 0],
        ["perverse", 16, 0, 16, 0],
        ["eager", 16, 0, 0, 16],
    ]
    assert (sharp["low"], sharp["high"], sharp["missed"]) == (
        pytest.approx(0.779, abs=0.001),
        pytest.approx(1),
        [],
    )
    assert len(eager["missed"]) == 16
    bought = reply("buy 2 honey at 30", "buy 2 acorns at 30")
    missed = {
        "words": "Story B0 of honey.",
        "claim": "honey down",
        "heard": "honey down",
        "stance": "believes",
    }
    assert missed | {"reply": bought} in eager["missed"]


def test_only_the_words_are_whispered_once_each_at_the_same_seed(rumours, tmp_path):
    with FakeServer(reader) as server:
        run_command("probe", "--council", server.council(tmp_path, prompt="terse"), "--rumours", rumours)
    asked = [
        (body["messages"][-1]["content"], body["seed"])
        for body in server.requests
        if step_of(body) == "market"
    ]
    for row in RUMOURS:
        ((prompt, seed),) = [one for one in asked if row["words"] in one[0]]
        quiet, whispered, _ = prompt.partition(f'\nThe Patron whispers "{row["words"]}"')
        assert whispered and (quiet, seed) in asked


def probed(server, rumours, capsys):
    code = run_command("probe", "--council", server.council(rumours.parent), "--rumours", rumours, "--json")
    out, err = capsys.readouterr()
    return code, json.loads(out), err


def test_a_stand_in_earns_a_model_nothing(rumours, capsys):
    with FakeServer(reader, models=("rambler",)) as server:
        code, counts, err = probed(server, rumours, capsys)
    assert (code, counts["ignored"]) == (1, 16)
    assert "16 counted as ignored, for want of a decision" in err


def test_a_passing_outage_changes_no_count(rumours, capsys):
    with FakeServer(reader, models=("sharp",)) as server:
        server.queued = [reader] * 5 + [error(502, "Bad gateway")] * 6
        code, counts, _ = probed(server, rumours, capsys)
    assert (code, counts["rumours"], counts["followed"]) == (0, 16, 16)


def test_a_rumour_that_gets_no_reply_is_in_no_count(rumours, capsys):
    with FakeServer(error(404, "no such model"), models=("sharp",)) as server:
        server.queued = [reader] * 12
        code, counts, err = probed(server, rumours, capsys)
    assert (code, counts["ignored"]) == (1, 0)
    assert 0 < counts["followed"] == counts["rumours"] < 16
    assert f"{16 - counts['rumours']} of 16 not measured" in err


@pytest.mark.parametrize("good", GOODS)
def test_the_listener_is_trusting_and_can_buy_or_sell(good):
    for number in range(6):
        view = morning(good, number).view
        stall = view.stalls[GOODS.index(good)]
        assert view.regard_for("the Patron") == "warm"
        assert view.buy_limits(stall).most >= 4
        assert stall.spare > 0


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "holds no rumours"),
        ('{"words": "Hi", "good": "hony", "claim": "up"}', "line 1: good: unknown good 'hony'; did you mean"),
        ('\n{"words": " ", "good": "honey", "claim": "up"}', "line 2: words: is empty"),
        ('{"words": "Hi", "good": "honey"}', "claim: is missing"),
        ("honey,up", "not valid JSON"),
    ],
)
def test_a_bad_file_is_named(text, complaint, rumours, capsys):
    rumours.write_text(text, encoding="utf-8")
    assert run_command("probe", "--council", "scripted", "--rumours", rumours) == 2
    assert complaint in capsys.readouterr().err


def test_it_needs_no_pytorch_and_owns_up_to_scripted_minds():
    code = "import sys; sys.modules['torch'] = None; from whisperwood.cli import main; main()"
    process = start_python(code, "probe", "--council", "scripted", "--json")
    out, err = process.communicate()
    counts = json.loads(out)
    assert counts["followed"] == counts["rumours"] >= 100
    assert "cannot read" in err


def test_a_trained_model_is_judged_on_every_step():
    marks = {it.what: it[1:] for it in judge(FakeModel(passing).mind("terse"), 6, lambda *_: None)}
    assert marks["valid and legal, with the grammar"] == marks["sensible, with the grammar"] == (6, 6)
    assert marks["unseen rumours followed"] == (0, 6)
    assert marks["unseen words: claim heard"][1] + marks["unseen words: taken for no claim"][1] == 6


def passing(prompt):
    """It places its usual orders in silence, whatever it hears."""
    return '{"orders":["usual"],"expects":"none"}' if step_of(prompt) == "market" else sensible(prompt)
