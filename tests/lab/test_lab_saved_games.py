"""What-if and export, which both start from a saved game."""

import csv
import io
import json
import os
import subprocess
import sys

import pytest
from fake_server import step_of
from manual import blocks

from whisperwood.councils.seating import open_council
from whisperwood.minds.market.reply import parse_reply
from whisperwood.public.trading import with_routine
from whisperwood.saves.saved_game import SavedGame
from whisperwood.saves.store import Save
from whisperwood.support.sheets import write_csv
from whisperwood.world.legends import foresight
from whisperwood.world.moves import Trade, Whisper
from whisperwood.world.rulebook import load_rules
from whisperwood.world.views import creature_views

SEED, FORMULA = 987654321, "=1+1;@SUM(A1) é"


def saved(council="scripted"):
    """Day 1: a true tip to the fox, and a purchase. Day 2: bait to the squirrel."""
    with open_council(str(council)) as opened:
        game = SavedGame.new(load_rules(days=5), opened, seed=SEED)
        seen = foresight(game.world)
        game.make(Whisper(to="fenn", good=seen.good, claim=seen.direction))
        game.make(Trade(move="buy", good="acorns", qty=2, price=60))
        game.end_day(1)
        lie = "down" if seen.direction == "up" else "up"
        game.make(Whisper(to="pip", good=seen.good, claim=lie, words=FORMULA))
        for day in range(2, 6):
            game.end_day(day)
        game.close()
    return game


def paths(run, *words):
    code, out, err = run("whatif", 1, *words, "--json")
    assert code == 0, err
    days = json.loads(out)["days"]
    return [[day[path] for day in days] for path in ("real", "imagined")]


def test_moves_are_listed_and_dropping_one_shows_both_paths_as_an_estimate(run):
    game = saved()
    before = list(game.save.days())
    assert "day 1, move 2: buy good=acorns qty=2 price=60" in run("whatif", 1)[1]
    _, out, _ = run("whatif", 1, "--day", 1, "--drop", 1)
    assert out.startswith("An estimate: game 1 without “whisper to=fenn")
    real, imagined = paths(run, "--day", 1, "--drop", 1)
    assert [day["prices"] for day in real] == [
        {good: quote.price for good, quote in day.report.public.quotes.items()} for day in before
    ]
    assert [day["prices"] for day in real] != [day["prices"] for day in imagined]
    assert list(game.save.days()) == before


def test_a_change_that_changes_nothing_is_the_game_itself(run):
    saved()
    for words in (("--day", 1, "--change", 2, "--set", "qty=2"), ("--swap", "fenn=scripted")):
        real, imagined = paths(run, *words)
        assert real == imagined
    real, imagined = paths(run, "--day", 1, "--change", 2, "--set", "QTY=6")
    assert real != imagined


def test_a_swapped_model_plays_only_that_seat_from_that_day(run, served, server):
    saved()
    real, imagined = paths(run, "--day", 3, "--swap", f"oona={served('miser')}")
    trades = [prompt for prompt in server.prompts if step_of(prompt) == "market"]
    assert len(real) == len(trades) == 3
    assert all(prompt.startswith("You are Oona") for prompt in trades)
    assert real != imagined


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--day", 9, "--drop", 1), "no finished day 9"),
        (("--day", 1, "--drop", 0), "no move 0"),
        (("--drop", 1), "--day"),
        (("--day", 1, "--change", 2), "--set"),
        (("--day", 1, "--change", 2, "--set", "qtty=2"), "did you mean 'qty'"),
        (("--day", 1, "--change", 2, "--set", "qty=9999"), "would be refused"),
        (("--day", 1, "--drop", 1, "--swap", "fenn=random"), "just one"),
        (("--swap", "fenn"), "fenn=scripted"),
        (("--swap", "fen=random"), "did you mean 'fenn'"),
    ],
)
def test_a_bad_supposition_is_named(run, words, cause):
    saved()
    code, out, err = run("whatif", 1, *words)
    assert (code, out) == (2, "")
    assert cause in err


def test_chats_hold_what_a_model_was_asked_and_said_and_no_stand_in(run, served, server):
    saved(served("steady", "babbler"))
    chats = [json.loads(line) for line in run("export", 1)[1].splitlines()]
    asked = [
        body["messages"] for body in server.requests if body["model"] == "steady" and body["max_tokens"] > 1
    ]
    # A step that the mind remembered is a chat each time, though it was sent only once.
    assert {chat["messages"][0]["content"] for chat in chats} == {it[0]["content"] for it in asked}
    assert {(chat["model"], chat["messages"][1]["role"]) for chat in chats} == {("steady", "assistant")}
    trades = csv.DictReader(io.StringIO(run("export", 1, "--format", "trades")[1]))
    assert {row["decided_by"] for row in trades} == {"", "steady", "stand-in"}


def test_no_model_is_named_until_the_game_is_over(run, served, tmp_path):
    def told(*words):
        return "".join(run("export", 1, "--format", form, *words)[1] for form in ("chat", "trades", "moves"))

    with open_council(str(served("miller", "babbler"))) as council:
        game = SavedGame.new(load_rules(days=2), council, seed=SEED)
        game.end_day(1)
        assert [word in told() for word in ("miller", "babbler", "stand-in", "Morning.")] == [0, 0, 1, 1]
        assert "miller" in told("--secrets")
        assert run("export", 1, "--out", tmp_path / "data")[0] == 0
        game.end_day(2)
        game.close()
    assert run("export", 1, "--out", tmp_path / "data")[0] == 0
    assert "miller" in (tmp_path / "data/trades.csv").read_text()


def test_a_new_game_gets_a_seed_that_no_server_could_search_for():
    first, second = (SavedGame.new(load_rules(), open_council("scripted")) for _ in range(2))
    assert (
        Save(first.save.id).header.seed == first.save.dawn(1)[0].seed == first.world.seed != second.world.seed
    )
    assert 2**36 < max(first.world.seed, second.world.seed) < 2**53


def test_a_scripted_chat_reads_back_as_its_decision(run):
    game = saved()
    for chat in map(json.loads, run("export", 1)[1].splitlines()):
        assert chat["model"] == "scripted"
        if chat["kind"] == "market":
            decision = game.days[chat["day"] - 1].answers[chat["creature"]].decision
            views = creature_views(game.save.morning(chat["day"]).world)
            view = next(it for it in views if it.creature == chat["creature"])
            read = with_routine(view, parse_reply(chat["messages"][1]["content"]).decision)
            assert (set(read.orders), read.expects) == (set(decision.orders), decision.expects)


def test_datasets_loads_chats_of_mixed_games(run, served, tmp_path):
    saved()
    saved(served("steady"))
    run("export", 1, 2, "--secrets", "--out", tmp_path / "data")
    example = blocks("docs/export.md", "python")[0]
    script = f"{example}import json; print(json.dumps([list(chats['kind']), chats[-1]['messages']]))"
    offline = {"HF_HOME": str(tmp_path / "hf"), "HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1"}
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | offline, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    kinds, messages = json.loads(done.stdout.splitlines()[-1])
    assert kinds.count("market") == 50
    assert [(sorted(it), it["role"]) for it in messages] == [
        (["content", "role"], role) for role in ("user", "assistant")
    ]


def test_trades_add_up_to_the_volumes(run, rows, tmp_path):
    saved()
    run("export", 1, "--out", tmp_path)
    trades = rows(tmp_path / "trades.csv")
    for quote in rows(tmp_path / "prices.csv"):
        own = [row for row in trades if (row["day"], row["good"]) == (quote["day"], quote["good"])]
        for side in ("buy", "sell"):
            assert sum(int(row["qty"]) for row in own if row["side"] == side) == int(quote["volume"])


def test_secrets_come_only_when_asked_for(run, rows, tmp_path):
    saved()
    run("export", 1, "--out", tmp_path / "open")
    run("export", 1, "--out", tmp_path / "secret", "--secrets")
    assert len(list((tmp_path / "open").iterdir())) == 4
    for file in (tmp_path / "open").iterdir():
        text = file.read_text(encoding="utf-8")
        assert not any(word in text for word in (str(SEED), "whisper_truth", "bait", ",heat", "fundamental"))
        assert str(SEED) in (tmp_path / "secret" / file.name).read_text(encoding="utf-8")
    moves = rows(tmp_path / "secret/moves.csv")
    assert [row["whisper_truth"] for row in moves] == ["true", "", "bait"]
    assert moves[2]["words"] == "'=1+1;'@SUM(A1) é"


@pytest.mark.parametrize("text", ["=A1", "+1", "-1", "@x", "\t=A1", "\r\n=A1", " =A1", '"=A1', "＝A1"])
def test_text_cannot_become_a_formula_and_numbers_stay_numbers(text):
    file = io.StringIO()
    write_csv(file, [[text, -5]])
    ((cell, number),) = csv.reader(io.StringIO(file.getvalue()))
    assert (cell[0], number) == ("'", "-5")


def test_an_unknown_game_exports_nothing(run, tmp_path):
    saved()
    code, _, err = run("export", 1, 7, "--out", tmp_path / "out")
    assert (code, "no saved game '7'" in err, (tmp_path / "out").exists()) == (2, True, False)
