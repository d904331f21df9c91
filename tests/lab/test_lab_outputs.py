"""A command replaces only what the same command wrote."""

import csv
import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from fake_server import PASS

import whisperwood
from whisperwood.councils.file import read_council
from whisperwood.lab.studies import study
from whisperwood.world.rulebook import load_rules

SIMULATE = ("simulate", "--council", "scripted", "--days", 2)
COMPARE = ("compare", "--council", "scripted", "--days", 2)


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.fixture
def refused(run, out):
    """Run a command that must name `file`, and leave the folder as it was."""

    def everything():
        return {path.name: path.read_bytes() for path in out.iterdir()}

    def refused(file, *words):
        before = everything()
        code, printed, err = run(*words)
        assert (code, printed) == (2, "")
        assert str(out / file) in err
        assert everything() == before

    return refused


def seeds_in(rows, folder, table="scripted"):
    return sorted({int(row["seed"]) for row in rows(folder / "results.csv") if row["table"] == table})


def test_traces_give_way_only_to_a_run_that_holds_them_all(run, refused, out):
    traces = ("--traces", out / "t.jsonl")
    run(*SIMULATE, *traces)
    first = (out / "t.jsonl").read_bytes()
    assert run(*SIMULATE, "--games", 2, *traces)[0] == 0
    longer = (out / "t.jsonl").read_bytes()
    assert (longer.startswith(first), longer.count(b"\n")) == (True, 20)
    for other in (
        ("--games", 1),
        ("--seed", 2),
        ("--patron", "liar"),
        ("--days", 1),
        ("--council", "random"),
    ):
        refused("t.jsonl", *SIMULATE, "--games", 2, *other, *traces)


def test_a_models_traces_are_kept_and_it_is_not_even_asked(run, refused, served, server, out):
    command = ("simulate", "--council", served("steady"), "--days", 1, "--traces", out / "t.jsonl")
    assert run(*command)[0] == 0
    server.requests.clear()
    refused("t.jsonl", *command)
    assert not server.requests


def test_traces_may_go_where_there_is_nothing_to_lose(run, out):
    (out / "empty").touch()
    assert [run(*SIMULATE, "--traces", path)[0] for path in (out / "empty", os.devnull)] == [0, 0]
    assert (out / "empty").read_bytes().count(b"\n") == 10


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("t.jsonl", (*SIMULATE, "--traces", "{}/t.jsonl")),
        ("results.csv", (*COMPARE, "--out", "{}")),
        ("report.html", ("duel", "random", "scripted", "--out", "{}")),
        ("moves.csv", ("export", 1, "--out", "{}")),
    ],
)
def test_a_file_of_the_users_is_kept(run, refused, out, file, words):
    run(*SIMULATE, "--save")
    (out / file).write_bytes(b"mine")
    refused(file, *(str(word).format(out) for word in words))


def test_a_database_of_the_users_is_kept(run, out):
    with closing(sqlite3.connect(out / "games.sqlite")) as db:
        db.execute("CREATE TABLE games (title)")
    before = (out / "games.sqlite").read_bytes()
    code, _, err = run(*COMPARE, "--out", out)
    assert (code, "games.sqlite is not a study's" in err) == (2, True)
    assert (out / "games.sqlite").read_bytes() == before


def test_the_doctor_replaces_its_council_until_it_is_edited(run, refused, server, out):
    command = ("doctor", "--server", server.url, "--out", out / "c.toml")
    run(*command)
    server.models = ("newer",)
    run(*command)
    text = (out / "c.toml").read_text(encoding="utf-8")
    assert "newer" in text
    (out / "c.toml").write_text(text + "timeout = 5\n", encoding="utf-8")
    refused("c.toml", *command)


def test_no_other_secrets_are_left_beside_an_export(run, refused, out):
    run(*SIMULATE, "--games", 2, "--save")
    for form in ("chat", "moves", "trades"):
        assert run("export", 1, "--secrets", "--format", form, "--out", out)[0] == 0
    for other in ((2,), (2, "--secrets"), (1,)):
        refused("chat.jsonl", "export", *other, "--format", "prices", "--out", out)
    (out / "chat.jsonl").unlink()
    refused("trades.csv", "export", 1, "--format", "chat", "--out", out)


def test_an_export_replaces_only_itself(run, refused, served, out, tmp_path):
    run(*SIMULATE, "--games", 2, "--save")
    duel = ("duel", f"{served('big')}:big", "random", "--days", 1, "--out", folder := tmp_path / "study")
    for games in (1, 2):
        run(*duel, "--games", games)
        assert run("export", folder, "--out", out)[0] == 0
    assert (out / "chat.jsonl").read_text().count('"kind": "market"') == 4
    refused("chat.jsonl", "export", 1, "--out", out)

    (out / "chat.jsonl").unlink()
    assert [run("export", 1, "--secrets", "--out", out)[0] for _ in range(2)] == [0, 0]
    for other in ((folder,), (2, "--secrets"), (1,), (1, "--secrets", "--prompt", "instructed")):
        refused("chat.jsonl", "export", *other, "--out", out)
    (out / "chat.jsonl").unlink()
    refused("prices.csv", "export", folder, "--out", out)
    code, printed, err = run("export", folder, "--secrets")
    assert (code, printed, "--secrets is for saved games" in err) == (2, "", True)


def test_a_shorter_rerun_reports_every_game(run, rows, out):
    run(*COMPARE, "--games", 25, "--out", out)
    before = [(out / name).read_bytes() for name in ("results.csv", "report.html")]
    for shorter in ((), ("--games", 2)):
        assert run(*COMPARE, *shorter, "--out", out)[0] == 0
        assert [(out / name).read_bytes() for name in ("results.csv", "report.html")] == before
    assert len(seeds_in(rows, out)) == 25


def test_alone_may_come_and_go_without_losing_a_game(run, rows, served, out):
    command = ("compare", "--council", served("steady", "miser"), "--days", 1, "--out", out)
    run(*command, "--games", 3)
    run(*command, "--games", 2, "--alone")
    assert (seeds_in(rows, out), seeds_in(rows, out, "miser alone")) == ([1, 2, 3], [1, 2])
    _, printed, _ = run(*command, "--games", 4)
    assert (seeds_in(rows, out), seeds_in(rows, out, "miser alone")) == ([1, 2, 3, 4], [1, 2])
    assert "Add --alone" not in printed
    assert "nan" not in (out / "report.html").read_text(encoding="utf-8").split("</style>")[1]


def test_a_study_is_continued_elsewhere_but_not_over_an_edit(run, refused, out, tmp_path, monkeypatch):
    run(*COMPARE, "--games", 1, "--out", tmp_path / "first")
    shutil.copytree(tmp_path / "first", out, dirs_exist_ok=True)
    monkeypatch.setenv("WHISPERWOOD_HOME", str(tmp_path / "another machine"))
    assert run(*COMPARE, "--games", 2, "--out", out)[0] == 0
    with (out / "results.csv").open("a", encoding="utf-8") as file:
        file.write("my own total\n")
    refused("results.csv", *COMPARE, "--games", 3, "--out", out)


def test_a_report_whose_games_are_gone_is_kept(run, refused, out):
    run(*COMPARE, "--games", 2, "--out", out)
    (out / "games.sqlite").unlink()
    refused("results.csv", *COMPARE, "--games", 1, "--out", out)


def test_a_file_edited_during_a_run_is_kept_and_so_are_the_games(run, served, server, out):
    command = ("compare", "--council", served("big"), "--games", 1, "--days", 1, "--out", out)
    server.reply = lambda body: (out / "report.html").write_bytes(b"mine") and PASS
    assert run(*command)[0] == 2
    assert (out / "report.html").read_bytes() == b"mine"
    server.reply = PASS
    (out / "report.html").unlink()
    assert "3 of 3 games are played already" in run(*command)[2]


def test_pythons_duel_replaces_only_the_same_duel(run, rows, out, tmp_path):
    run("duel", "random", "scripted", "--games", 2, "--days", 2, "--out", tmp_path / "study")
    with pytest.raises(whisperwood.BadInputError, match=r"results\.csv was not written by this"):
        whisperwood.duel("random", games=2, days=2, out=tmp_path / "study")
    for games in (2, 2, 3):
        whisperwood.duel("random", games=games, days=2, out=out)
    with pytest.raises(whisperwood.BadInputError, match="holds a longer run"):
        whisperwood.duel("random", games=2, days=2, out=out)
    with pytest.raises(whisperwood.BadInputError, match="was not written by this"):
        whisperwood.duel("random", "random", games=3, days=2, out=out)
    assert seeds_in(rows, out) == [1, 2, 3]


# Made by version 0.1.0, with `compare --council scripted --days 2 --games 2`.
RELEASED = Path(__file__).parents[1] / "data/studies/0.1.0"


def test_a_released_study_opens_whole_and_loses_nothing(run, out):
    shutil.copytree(RELEASED, out, dirs_exist_ok=True)
    assert run(*COMPARE, "--games", 1, "--out", out)[0] == 0
    assert (out / "results.csv").read_bytes() == (RELEASED / "results.csv").read_bytes()
    assert (out / "report-earlier.html").read_bytes() == (RELEASED / "report.html").read_bytes()
    assert "by what a mind expected, not its orders" in (out / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", [("compare", "--council"), ("duel", "random", "scripted", "--rivals")])
def test_a_study_of_the_released_pocket_council_is_reported_with_its_own_models(run, served, out, command):
    then = served("smol-135m", "smol-360m", "gpt2", "distilgpt2")
    size = ("--games", 2, "--days", 2, "--out", out)
    run(*command, then, *size)
    results = (out / "results.csv").read_text(encoding="utf-8")
    with closing(sqlite3.connect(out / "games.sqlite")) as db, db:
        db.execute("UPDATE study SET identity = json_set(identity, ?, '2')", [f'$."{study.VERSION}"'])
    assert run(*command, "pocket", *size)[0] == 0
    before, after = (
        [(row["creature"], row["mind"], row["worth"]) for row in csv.DictReader(text.splitlines())]
        for text in (results, (out / "results.csv").read_text(encoding="utf-8"))
    )
    assert before == after
    assert "distilgpt2</dt><dd>distilgpt2</dd>" in (out / "report.html").read_text(encoding="utf-8")
    assert "another council" in run(*command, served("stranger"), *size)[2]


def test_a_study_of_the_shipped_models_outlives_a_new_install(tmp_path):
    pocket, terms = read_council("pocket"), study.Terms(load_rules())
    before = study.comparison(pocket, terms)
    moved = {
        name: entry.model_copy(update={"adapter": str(shutil.copytree(entry.adapter, tmp_path / name))})
        for name, entry in pocket.models.items()
    }
    assert study.comparison(replace(pocket, models=moved), terms).identity() == before.identity()


def test_a_study_under_other_rules_and_adapters_is_reported_but_not_added_to(run, out):
    shutil.copytree(RELEASED, out, dirs_exist_ok=True)
    with closing(sqlite3.connect(out / "games.sqlite")) as db, db:
        db.execute("UPDATE study SET identity = json_set(identity, ?, 'others')", [f'$."{study.MODELS}"'])
    code, printed, _ = run(*COMPARE, "--games", 3, "--out", out)
    assert (code, "Which trades best?" in printed, "none can be added" in printed) == (1, True, True)
    assert (out / "results.csv").read_bytes() == (RELEASED / "results.csv").read_bytes()
    assert "rules e58ed66ae5cc" in (out / "report.html").read_text(encoding="utf-8")
    assert run(*COMPARE, "--games", 2, "--out", out)[0] == 0
