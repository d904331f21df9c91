import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from manual import blocks

import whisperwood
from whisperwood import BadInputError, Decision, Order, Trade, simulate


def test_the_example_mind_plays_and_beats_the_random_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(blocks("docs/api.md", "python")[0], names)
    assert names["game"] != simulate(seed=1, patron="liar")
    assert names["verdict"].answer == "better"
    assert "Is sceptic better than random?" in Path("sceptic/report.html").read_text(encoding="utf-8")


def test_the_example_patron_makes_money():
    names = {}
    exec(blocks("docs/api.md", "python")[1], names)
    gains = [
        simulate(seed=n, patron=names["tipster"]).fortune - simulate(seed=n).fortune for n in range(1, 6)
    ]
    assert sum(gains) > 0


def test_the_example_persuader_moves_the_price():
    names = {}
    exec(blocks("docs/api.md", "python")[2], names)
    persuaded = simulate(seed=1, patron=names["Persuader"](), days=3)
    assert persuaded.prices["honey"][-1] > simulate(seed=1, days=3).prices["honey"][-1]


@pytest.mark.slow
def test_the_examples_pass_a_strict_type_check(tmp_path):
    for number, example in enumerate(blocks("docs/api.md", "python")):
        (tmp_path / f"example{number}.py").write_text(example, encoding="utf-8")
    (tmp_path / "wrong.py").write_text("import whisperwood\nwhisperwood.simulate(seed='1')", encoding="utf-8")
    # The API exposes none of their types, and reading them takes mypy over a minute.
    large = "torch.*,transformers.*,peft.*,ray.*,inspect_ai.*,xllamacpp.*,huggingface_hub.*"
    skipped = f"[mypy]\n[mypy-{large}]\nfollow_imports = skip\n"
    (tmp_path / "mypy.ini").write_text(skipped, encoding="utf-8")
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "."]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert re.findall(r"^(\w+)\.py:\d+: error", done.stdout, re.MULTILINE) == ["wrong"], done.stdout


@pytest.mark.slow
def test_the_manuals_commands_run(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = (blocks("docs/whatif.md", "sh")[0] + blocks("docs/export.md", "sh")[0]).splitlines()
    for line in [*lines, blocks("docs/lab.md", "sh")[0].splitlines()[0]]:
        code, out, err = run(*shlex.split(line, comments=True)[1:])
        assert (code, bool(out)) == (0, True), (line, err)


def test_every_public_name_is_there():
    assert all(getattr(whisperwood, name) for name in whisperwood.__all__)


def test_a_game_is_the_one_that_the_command_plays(run):
    _, out, _ = run("simulate", "--council", "scripted", "--seed", 4, "--patron", "schemer", "--json")
    assert f'"fortune": {simulate(seed=4, patron="schemer").fortune},' in out


def test_worth_and_wealth_are_those_of_the_results(run, rows, tmp_path):
    run("compare", "--council", "scripted", "--patron", "liar", "--games", 1, "--days", 8, "--out", tmp_path)
    game = simulate(patron="liar", days=8)
    seats = [row for row in rows(tmp_path / "results.csv") if row["table"] == "scripted"]
    assert game.worth == {row["creature"]: int(row["worth"]) for row in seats}
    assert game.wealth == {row["creature"]: int(row["wealth"]) for row in seats}
    assert any(int(row["unfed"]) for row in seats)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert re.search("<h3>Worth against the scripted mind</h3><p>Its purse, and what its larder would", page)


def test_a_refused_move_is_told():
    (refusal,) = simulate(
        days=1, patron=lambda desk: [Trade(move="sell", good="honey", qty=999, price=1)]
    ).refusals
    assert refusal.startswith("day 1, sell: ")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"minds": {"fen": "random"}}, "did you mean 'fenn'"),
        ({"minds": {"fenn": lambda view: None}}, "not a Decision"),
        ({"minds": {"fenn": lambda view: Decision((Order("buy", "gold", 1, 1),))}}, "orders.0.good"),
        ({"minds": {"fenn": lambda view: Decision((Order("buy", "honey", 1, 30.5),))}}, "orders.0.price"),
        ({"minds": {"fenn": lambda view: Decision(expects="honey up")}}, "expects"),
        ({"patron": lambda desk: None}, "list of moves"),
        ({"patron": lambda desk: ["buy honey"]}, "not a move"),
    ],
)
def test_a_mistake_is_named(arguments, cause):
    with pytest.raises(BadInputError, match=cause):
        simulate(days=1, **arguments)


def test_an_error_in_a_mind_reaches_its_author():
    with pytest.raises(ZeroDivisionError):
        whisperwood.duel(lambda view: 1 / 0, games=2)
