"""What a server does is never taken for what its model does."""

import html
import itertools
import json
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest
from fake_server import PASS, Response, chat, error

import whisperwood
from whisperwood.lab.studies.study import Study
from whisperwood.minds.insisting import Insistent
from whisperwood.serving.exchange import WARM_UP, NoReplyError


@pytest.fixture
def sound(server):
    return server.reply


@pytest.fixture
def twins(served, tmp_path):
    council = served("one", "two")
    return ("duel", "one", "two", "--council", council, "--games", 4, "--days", 3, "--out", tmp_path / "out")


@pytest.fixture
def compare(served, tmp_path):
    return ("compare", "--council", served("big"), "--days", 2, "--out", tmp_path / "out", "--games")


def test_twins_tie_though_some_requests_fail_for_a_while(run, twins, server, sound):
    count = itertools.count()
    server.reply = lambda body: (
        error(500, "oops") if body["model"] == "one" and next(count) % 10 in (3, 4, 5) else sound(body)
    )
    code, out, _ = run(*twins, "--at-once", 1)
    assert code == 0
    assert "than two? Undecided.\n  No difference: they end equally rich on every seed (4 games)" in out


def test_a_game_that_a_server_fails_is_in_no_figure_until_it_is_played(run, twins, server, sound):
    server.reply = lambda body: (
        error(500, "oops") if body["model"] == "one" and "You are Fenn" in str(body) else sound(body)
    )
    code, out, _ = run(*twins)
    assert (code, "one got no reply" in out, "3 of 4 seeds were finished" in out) == (1, True, True)
    assert "equally rich on every seed (3 games)" in out
    server.reply = sound
    code, out, _ = run(*twins)
    assert (code, "equally rich on every seed (4 games)" in out, "Note:" in out) == (0, True, False)


def test_a_dead_model_leaves_its_neighbour_and_the_market_unmeasured(
    run, rows, served, server, sound, tmp_path
):
    command = ("compare", "--council", served("steady", "down"), "--days", 2, "--games")
    server.reply = lambda body: error(500, "<script>no</script>") if body["model"] == "down" else sound(body)
    code, out, err = run(*command, 1000, "--out", tmp_path / "out")
    assert (code, "Giving up" in err) == (1, True)
    assert "Which trades best? Not measured." in out
    assert not any(word in out for word in ("steady", "bubbles"))
    assert rows(tmp_path / "out/results.csv") == []
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert not any(text in page for text in ("<script>", "127.0.0.1"))

    server.reply = sound
    for folder in ("out", "unbroken"):
        assert run(*command, 2, "--out", tmp_path / folder)[0] == 0
    assert (tmp_path / "out/results.csv").read_bytes() == (tmp_path / "unbroken/results.csv").read_bytes()


def test_a_game_that_was_played_through_an_outage_is_played_again(run, compare, tmp_path):
    run(*compare, 2)
    whole = (tmp_path / "out/results.csv").read_bytes()
    with closing(sqlite3.connect(tmp_path / "out/games.sqlite")) as db, db:
        spoilt = """json_set(record, '$.problems', json('{"big": "HTTP 500"}'), '$.tallies.pip.worth', 1)"""
        db.execute(f"UPDATE games SET record = {spoilt} WHERE seed = '1' AND seating = 'council'")
    assert "5 of 6 games are played already" in run(*compare, 2)[2]
    assert (tmp_path / "out/results.csv").read_bytes() == whole


def test_pythons_duel_gives_no_verdict_in_an_outage(served, server):
    server.reply = error(500, "oops")
    with pytest.raises(whisperwood.BadInputError, match=r"big got no reply.*HTTP 500"):
        whisperwood.duel(str(served("big")), games=2, days=1)


@pytest.mark.parametrize(
    ("reply", "code", "note"),
    [
        (chat(""), 0, "gave no usable decision in 10 of 10"),
        (chat(None, "length", reasoning="Hm"), 0, "gave no usable decision in 10 of 10"),
        (Response(200, {"choices": []}), 1, "got no reply"),
    ],
)
def test_a_models_own_silence_is_no_outage(run, compare, server, reply, code, note):
    server.reply = reply
    ended, out, _ = run(*compare, 1)
    assert (ended, note in out) == (code, True)


def test_an_outage_is_not_known_by_the_words_of_its_message():
    def complete(request, watch):
        raise NoReplyError("empty", "http://content.lan/v1: the answer holds no chat message")

    with pytest.raises(NoReplyError):
        Insistent(SimpleNamespace(complete=complete)).complete(WARM_UP)


@pytest.mark.parametrize("games", [2, 3])
def test_a_new_checkpoint_under_the_same_name_is_refused(run, compare, server, sound, tmp_path, games):
    run(*compare, 2)
    before = (tmp_path / "out/results.csv").read_bytes()
    server.reply = lambda body: sound(body | {"model": "miser"})
    code, out, err = run(*compare, games)
    assert (code, out, "another checkpoint" in err) == (2, "", True)
    assert (tmp_path / "out/results.csv").read_bytes() == before
    server.reply = sound
    assert run(*compare, games)[0] == 0


def test_a_server_that_never_repeats_itself_is_continued_with_a_caution(run, compare, server):
    count = itertools.count()
    server.reply = lambda body: json.dumps(json.loads(PASS) | {"say": f"Day {next(count)}."})
    run(*compare, 2)
    code, out, _ = run(*compare, 3)
    assert (code, "4 of 4 recorded questions otherwise" in out) == (0, True)


def test_a_finished_study_is_reported_without_its_server(run, compare, server):
    _, first, _ = run(*compare, 2)
    server.stop()
    code, out, _ = run(*compare, 2)
    assert (code, "could not be asked" in out) == (0, True)
    assert out.partition("Note:")[0] == first.partition("Wrote")[0]
    assert run(*compare, 3)[0] == 1


def test_a_refused_schema_is_not_called_a_grammar(run, rows, twins, server, sound, tmp_path):
    server.reply = lambda body: (
        error(400, "response_format is not supported")
        if body["model"] == "one" and "response_format" in body
        else sound(body)
    )
    _, out, _ = run(*twins)
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    for text in (out, page):
        assert "Grammar asked for, but refused for one" in text
        assert not any(claim in text for claim in ("With a grammar", "one (grammar)"))
    tables = {row["table"] for row in rows(tmp_path / "out/results.csv")}
    assert {"one (grammar refused)", "two (grammar)"} < tables
    assert {"one (schema-refused)", "two"} < {row["model"] for row in rows(tmp_path / "out/results.csv")}
    # A game that asked for no grammar was refused none, whichever games were played before it.
    marked = {row["table"] for row in rows(tmp_path / "out/results.csv") if "refused" in row["model"]}
    assert marked == {"one (grammar refused)"}


def test_a_refused_grammar_is_read_from_a_study_of_the_last_release(run, rows, twins, tmp_path):
    run(*twins)
    with closing(sqlite3.connect(tmp_path / "out/games.sqlite")) as db, db:
        older = """json_set(record, '$.unbound', json('["one"]'))"""
        db.execute(f"UPDATE games SET record = {older} WHERE seating = 'one (grammar)'")
    assert "Grammar asked for, but refused for one" in run(*twins)[1]
    assert "one (grammar refused)" in {row["table"] for row in rows(tmp_path / "out/results.csv")}


def test_a_disagreement_shows_the_prompt_that_the_model_got(run, served, server, tmp_path):
    server.reply = PASS
    command = ("duel", served("big"), "scripted", "--prompt", "instructed", "--games", 1, "--days", 1)
    _, out, _ = run(*command, "--out", tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert f"As put to big</b>\n{html.escape(server.prompts[0])}</pre>" in page
    assert f"  | {server.prompts[0].splitlines()[0]}\n" in out


def test_a_huge_run_looks_at_no_more_games_than_it_plays(run, rows, monkeypatch, tmp_path):
    every = Study.matches

    def stopped_early(study, seeds):
        yield from itertools.islice(every(study, seeds), 40)
        raise KeyboardInterrupt

    monkeypatch.setattr(Study, "matches", stopped_early)
    code, out, _ = run("compare", "--council", "scripted", "--games", 10**6, "--days", 1, "--out", tmp_path)
    assert (code, "of 1,000,000 seeds were finished" in out) == (130, True)
    assert len(rows(tmp_path / "results.csv")) >= 100
