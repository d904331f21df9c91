"""The game's commands, run as a user runs them."""

import json
import os
import subprocess
import sys

import pytest
from fake_server import FakeServer

from whisperwood.public.market import GOODS


def whisperwood(*words, **environment):
    command = [sys.executable, "-m", "whisperwood", *map(str, words)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | environment)


def scripted(*words, **environment):
    return whisperwood("simulate", "--council", "scripted", *words, **environment)


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_simulate_prints_a_line_a_game_and_the_same_in_any_process():
    words = ("--seed", 4, "--games", 2, "--patron", "schemer", "--deck", "Jam_Fever, mast_year", "--json")
    first, second = (scripted(*words, PYTHONHASHSEED=hashing) for hashing in "12")
    assert (first.stdout, first.stderr) == (second.stdout, "")
    games = lines(first.stdout)
    assert [game["seed"] for game in games] == [4, 5]
    days = games[0]["days"]
    assert set(days[0]) == {"day", "prices", "volumes", "between_creatures", "legend", "heat", "gini"}
    assert list(days[0]["prices"]) == list(GOODS)
    assert [day["legend"] for day in days if day["legend"]][:2] == ["jam_fever", "mast_year"]


def test_moves_reach_the_model_and_the_traces_and_a_refusal_is_told(tmp_path):
    moves, traces = tmp_path / "moves.jsonl", tmp_path / "traces.jsonl"
    moves.write_text(
        '{"Day": 1, "move": "WHISPER", "to": "Fenn", "good": "honey", "claim": "up", '
        '"words": "Du miel 🍯"}\r\n\r\n'
        '{"day": 2, "move": "sell", "good": "firewood", "qty": 99, "price": 35}\r\n',
        encoding="utf-16",
        newline="",
    )
    with FakeServer(
        lambda body: "Hoo?" if "Oona the" in body["messages"][0]["content"] else '{"orders": []}'
    ) as server:
        run = whisperwood(
            "simulate",
            "--council",
            server.council(tmp_path),
            "--seed=1",
            "--days",
            2,
            "--moves",
            moves,
            "--traces",
            traces,
        )
    assert run.returncode == 0
    assert "Day 2: sell refused. You have only" in run.stderr
    assert run.stderr.count("stands in") == 1
    assert "the scripted stand-in made 2 of the decisions" in run.stdout
    rows = lines(traces.read_text(encoding="utf-8"))
    assert [row["creature"] for row in rows if "Du miel 🍯" in row["messages"][0]["content"]] == ["fenn"] * 2
    assert (rows[0]["model"], rows[0]["status"], rows[0]["raw"], rows[0]["orders"]) == (
        "fake",
        "dropped",
        "Hoo?",
        [],
    )


@pytest.mark.parametrize(
    ("words", "line", "message"),
    [
        (["--days", 10_001], None, "--days"),
        (["--games", 0], None, "--games"),
        (["--patron", "schemr"], None, "did you mean 'schemer'"),
        (["--deck", "tulip"], None, "did you mean 'tulip_comb'"),
        (["--traces", "no/such/folder/t.jsonl"], None, "cannot write"),
        (["--moves", "nowhere.jsonl"], None, "nowhere.jsonl"),
        ([], '{"move": "ally", "to": "pip"}', "line 1: day: is missing"),
        ([], '{"day": 0, "move": "ally", "to": "pip"}', "day: expected a whole number from 1"),
        ([], '{"day": 1, "move": "buy", "good": "honey", "qty": 1, "prise": 3}', "did you mean 'price'"),
        ([], '{"day": 1, "move": "buy", "good": "honey", "qty": 10001, "price": 3}', "qty"),
        ([], '{"day": 1, "move": "\\u001b[2J"}', "unknown move"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(words, line, message, tmp_path):
    if line:
        (tmp_path / "moves.jsonl").write_text(line)
        words = ["--moves", tmp_path / "moves.jsonl"]
    run = scripted(*words)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert message in run.stderr
    assert "\x1b" not in run.stderr


def test_lines_for_one_creature_are_the_turns_of_one_parley_in_its_trace(tmp_path):
    moves, traces = tmp_path / "moves.jsonl", tmp_path / "traces.jsonl"
    pitch = {"day": 1, "move": "parley", "to": "fenn", "words": "Hello."}
    bear = pitch | {"words": "A bear!", "good": "honey", "claim": "up", "appeal": "greed"}
    # Small talk is no pitch, so it does not use up the parley's three.
    moves.write_text("\n".join(map(json.dumps, (pitch, bear, pitch, pitch))), encoding="utf-8")
    assert "refused" not in scripted("--days", 2, "--moves", moves, "--traces", traces).stderr
    (fenn,) = [row for row in lines(traces.read_text(encoding="utf-8")) if row["parley"]]
    assert (fenn["day"], fenn["creature"], fenn["expects"]) == (1, "fenn", "honey up")
    assert [(turn["heard"], turn["stance"]) for turn in fenn["parley"]] == [
        ("none", "doubts"),
        ("honey up", "believes"),
        ("none", "doubts"),
        ("none", "doubts"),
    ]


def test_traces_never_overwrite_the_moves(tmp_path):
    moves = tmp_path / "moves.jsonl"
    moves.write_text('{"day": 1, "move": "ally", "to": "pip"}')
    assert scripted("--moves", moves, "--traces", moves).returncode == 2
    assert "ally" in moves.read_text()


def test_a_saved_game_is_listed_and_replayed_even_on_an_ascii_console():
    played = scripted("--patron", "schemer", "--deck", "bees_embargo", "--save", PYTHONIOENCODING="ascii")
    assert "The Bees? Embargo" in played.stdout
    assert "20 of 20" in whisperwood("games").stdout
    replayed = whisperwood("replay", 1, PYTHONIOENCODING="ascii")
    assert replayed.stdout.splitlines()[:-1] == played.stdout.splitlines()[:-1]
    assert "replays exactly" in replayed.stdout
    assert whisperwood("replay", 2).returncode == 2


def test_legends_are_listed():
    cards = json.loads(whisperwood("legends", "--json").stdout)
    assert len(cards) >= 12
    assert {(card["good"], card["direction"]) for card in cards} == {
        (g, d) for g in GOODS for d in ("up", "down")
    }


@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_help_and_version_load_no_machinery(flag):
    run = whisperwood(flag, PYTHONPROFILEIMPORTTIME="1")
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "whisperwood" in run.stdout
    assert "typer" in loaded
    assert not loaded & {"fastapi", "httpx", "numpy", "torch", "xllamacpp", "whisperwood.world.state"}
