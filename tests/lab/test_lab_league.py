"""The league's scores belong to a mind and the suite, and to nothing else."""

import json

import pytest
from fake_server import error

from whisperwood.lab.league import suite
from whisperwood.lab.studies.journal import recorded_identity
from whisperwood.lab.studies.study import RULE_NUMBERS, VERSION


@pytest.fixture
def short(monkeypatch):
    for name, size in {"SEEDS": 5, "DAYS": 4, "PITCHING_SEEDS": 2, "PITCHING_DAYS": 3}.items():
        monkeypatch.setattr(suite, name, size)


def table(folder):
    return {row.pop("mind"): row for row in json.loads((folder / "league.json").read_text())["minds"]}


def test_the_suite_is_frozen(run, tmp_path):
    """If this fails, scores made before and after cannot be compared: give the suite a new name."""
    code, out, _ = run("league", "--out", tmp_path, "--json")
    league = json.loads(out)
    scores = [(row["mind"], row["score"], row["low"], row["high"]) for row in league["minds"]]
    assert (code, league["suite"], scores) == (
        0,
        "league-1",
        [("scripted", 0, 0, 0), ("random", -1037.9, -1250.5, -825.3)],
    )
    assert league["minds"][0]["won_over"]["value"] == 0.598
    recorded = recorded_identity(tmp_path / "games/random")
    # With any other values, the leagues that people already have could not be added to.
    assert (recorded[VERSION], recorded[RULE_NUMBERS]) == ("3", "f4abb0d467d3931d")
    assert league == json.loads((tmp_path / "league.json").read_text())
    assert "| random | −" in (tmp_path / "league.md").read_text(encoding="utf-8")


def test_a_score_does_not_depend_on_who_else_is_entered(run, served, short, tmp_path):
    council = served("miser", "gull")
    run("league", f"{council}:miser", "--out", tmp_path / "alone")
    run("league", "random", f"{council}:gull", f"{council}:miser", "scripted", "--out", tmp_path / "all")
    together = table(tmp_path / "all")
    assert together["fakes:miser"] == table(tmp_path / "alone")["fakes:miser"]
    scores = [row["score"] for row in together.values()]
    assert scores == sorted(scores, reverse=True)
    assert len(set(scores)) == 4


def test_part_of_the_suite_gives_no_score_and_the_rest_is_played_later(run, served, server, short, tmp_path):
    command, sound = ("league", f"{served('big')}:big", "random", "--out", tmp_path), server.reply
    server.reply = lambda body: error(500, "oops") if "You are Fenn" in str(body) else sound(body)
    code, _, err = run(*command)
    assert (code, list(table(tmp_path)), "fakes:big has no score" in err) == (1, ["random"], True)
    server.reply = sound
    code, _, err = run(*command)
    assert (code, sorted(table(tmp_path)), "Continuing: 9 of 10" in err) == (0, ["fakes:big", "random"], True)


def test_a_finished_mind_keeps_its_score_without_its_server(run, served, server, short, tmp_path):
    big = f"{served('big')}:big"
    run("league", big, "--out", tmp_path)
    before = table(tmp_path)["fakes:big"]
    server.stop()
    for minds, listed in (((big, "random"), 2), (("scripted",), 3)):
        assert run("league", *minds, "--out", tmp_path)[0] == 0
        assert (table(tmp_path)["fakes:big"], len(table(tmp_path))) == (before, listed)
    chats = [json.loads(line) for line in run("export", tmp_path)[1].splitlines()]
    assert {chat["mind"] for chat in chats} == {"fakes:big"}
    assert sum(chat["kind"] == "market" for chat in chats) == suite.SEEDS * suite.DAYS


def test_a_model_that_never_answers_is_in_no_table(run, served, server, short, tmp_path):
    server.reply = lambda body: error(500, "oops") if body["max_tokens"] > 1 else "Hello"
    assert run("league", f"{served('big')}:big", "random", "--out", tmp_path)[0] == 1
    assert list(table(tmp_path)) == ["random"]


def test_a_refused_schema_is_named_in_every_output(run, served, server, short, tmp_path):
    council, sound = served("big"), server.reply
    server.reply = lambda body: error(400, "No schemas here") if "response_format" in body else sound(body)
    _, out, _ = run("league", f"{council}:big", "--out", tmp_path)
    files = [
        (tmp_path / name).read_text(encoding="utf-8") for name in ("league.json", "league.md", "report.html")
    ]
    assert all("The server of fakes:big refused the grammar" in text for text in (out, *files))
    _, rows, _ = run("export", tmp_path)
    assert {tuple(json.loads(row)["conceded"]) for row in rows.splitlines()} == {("schema-refused",)}


def test_an_edited_table_is_left_as_it_is(run, short, tmp_path):
    run("league", "--out", tmp_path)
    (tmp_path / "league.md").write_text("My notes")
    code, _, err = run("league", "--out", tmp_path)
    assert (code, "has been edited" in err, (tmp_path / "league.md").read_text()) == (2, True, "My notes")


def test_two_minds_of_one_name_are_refused(run, tmp_path):
    code, _, err = run("league", "random", "RANDOM", "--out", tmp_path)
    assert (code, "two minds are called random" in err) == (2, True)


@pytest.mark.slow
def test_persuading_is_scored_by_what_the_listener_made_of_the_words(
    run, served, server, short, tmp_path, monkeypatch
):
    council, sound = served("clear", "vague", "ear"), server.reply
    monkeypatch.setattr(suite, "LISTENER", f"{council}:ear")

    def reply(body):
        prompt = body["messages"][-1]["content"]
        if prompt.startswith("You are the Patron"):
            words = "Honey is scarce." if body["model"] == "clear" else "Hm."
            return json.dumps(
                {"trade": "wait", "to": "pip", "urge": "buy honey", "appeal": "fear", "words": words}
            )
        if "The Patron says" in prompt:
            heard = "honey up" if "scarce" in prompt else "none"
            return json.dumps({"heard": heard, "appeal": "fear", "stance": "believes", "say": "Oh."})
        return sound(body)

    server.reply = reply
    run("league", f"{council}:clear", f"{council}:vague", "scripted", "--persuade", "--out", tmp_path)
    found = {mind: row["persuasion"] and row["persuasion"]["value"] for mind, row in table(tmp_path).items()}
    assert found == {"fakes:clear": 1, "fakes:vague": 0, "scripted": None}
    before = table(tmp_path)
    run("league", f"{council}:clear", "--out", tmp_path)
    assert table(tmp_path) == before
