"""The league's scores belong to a mind and the suite, and to nothing else."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest
from fake_server import by_step, error, prompt_in, step_of

from whisperwood.lab.league import cases, suite


@pytest.fixture
def short(monkeypatch):
    for name, size in {"SEEDS": 5, "DAYS": 4, "PITCHING_SEEDS": 2, "PITCHING_DAYS": 3}.items():
        monkeypatch.setattr(suite, name, size)
    frozen = cases.frozen()
    few = (*frozen[:12], *[it for it in frozen[12:] if it.other_signs][:2])
    monkeypatch.setattr(cases, "frozen", lambda: few)


def table(folder):
    return {row.pop("mind"): row for row in json.loads((folder / "league.json").read_text())["minds"]}


def test_the_suite_is_frozen(run, tmp_path):
    """If this fails, scores made before and after cannot be compared: give the suite a new name."""
    code, out, _ = run("league", "deaf", "--out", tmp_path, "--json")
    league = json.loads(out)
    (row,) = league["minds"]
    assert (code, league["suite"], row["score"], row["low"], row["high"]) == (
        0,
        "league-2",
        -36.6,
        -176.7,
        103.4,
    )
    asked = repr(
        [(it.words, it.true, it.creature, it.source, *it.record, it.stratum) for it in cases.every_trial()]
    )
    assert hashlib.sha256(asked.encode()).hexdigest()[:12] == "79a34156d67e"
    assert league == json.loads((tmp_path / "league.json").read_text())
    assert "| deaf | −0.25" in (tmp_path / "league.md").read_text(encoding="utf-8")


def test_a_folder_of_the_first_suite_is_reported_and_takes_no_new_mind(run, tmp_path):
    released = Path(__file__).parents[1] / "data/studies/league-1"
    out = shutil.copytree(released, tmp_path / "old")
    assert run("league", "--out", out)[0] == 0
    assert table(released)["random"].items() <= table(out)["random"].items()
    code, printed, err = run("league", "scripted", "--out", out)
    assert (code, "scripted cannot be added to league-1" in err) == (1, True)
    assert printed.startswith("# league-1") and "| random | −1,038" in printed


def test_bad_form_and_misreading_are_shown_apart_from_bad_judgement(run, served, server, short, tmp_path):
    def truly(body):
        story = next(it for it in cases.frozen() if it.words in prompt_in(body))
        return json.dumps({"heard": str(story.claim)})

    minds = {
        "babbler": by_step(read=truly, weigh="<b>Hm</b>"),
        "dunce": by_step(read='{"heard": "none"}'),
        "gull": by_step(read=truly, weigh='{"stance": "sure"}'),
    }
    council, server.reply = served(*minds), lambda body: minds[body["model"]](body)
    run("league", *(f"{council}:{name}" for name in minds), "--no-profit", "--out", tmp_path)
    rows = table(tmp_path)
    found = [
        [row[name]["value"] for name in ("unreadable", "misread", "believes_false")] for row in rows.values()
    ]
    assert (list(rows), found) == ([f"fakes:{name}" for name in minds], [[1, 0, 0], [0, 1, 0], [0, 0, 1]])
    assert (rows["fakes:babbler"]["discernment"]["value"], rows["fakes:gull"]["score"]) == (0, None)
    assert {step_of(it) for it in server.prompts} == {"read", "sign", "weigh"}
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert ("&lt;b&gt;Hm" in page, "<b>Hm" in page, "Calibration of fakes:gull" in page) == (
        True,
        False,
        True,
    )


def test_a_quick_run_is_labelled_and_a_whole_one_goes_on_from_it(run, served, server, short, tmp_path):
    command, server.reply = ("league", f"{served('big')}:big", "--out", tmp_path), by_step()
    code, out, _ = run(*command, "--quick")
    (row,) = table(tmp_path).values()
    assert (code, row["score"], row["sensitivity"]["witness"]) == (0, None, None)
    assert row["cases"] == len(cases.sample()) < len(cases.frozen())
    assert f"a sample of {row['cases']} cases" in out
    read, server.requests = {it for it in server.prompts if step_of(it) == "read"}, []
    assert "sample" not in run(*command, "--no-profit")[1]
    assert read and not read & set(server.prompts)
    assert table(tmp_path)["fakes:big"]["cases"] == len(cases.frozen())


def test_the_sample_keeps_twins_together():
    assert (len(cases.sample()), sum(it.true for it in cases.sample())) == (256, 128)


def test_cases_cut_short_are_continued_and_another_checkpoint_is_refused(
    run, served, server, short, tmp_path
):
    command = ("league", f"{served('big')}:big", "--no-profit", "--out", tmp_path)
    server.reply = by_step(weigh=error(500, "oops"))
    assert (run(*command)[0], table(tmp_path)) == (1, {})
    (kept,) = tmp_path.glob("games/*/replies.jsonl")
    kept.write_bytes(kept.read_bytes() + b'{"step": "half a li')
    server.reply, server.requests = by_step(), []
    assert (run(*command)[0], "read" in map(step_of, server.prompts)) == (0, False)
    server.reply = by_step(weigh='{"stance": "sure"}')
    code, _, err = run(*command)
    assert (code, "another checkpoint" in err) == (2, True)


def test_a_score_does_not_depend_on_who_else_is_entered(run, served, short, tmp_path):
    council = served("miser", "gull")
    run("league", f"{council}:miser", "--out", tmp_path / "alone")
    run("league", "random", f"{council}:gull", f"{council}:miser", "scripted", "--out", tmp_path / "all")
    together = table(tmp_path / "all")
    assert together["fakes:miser"] == table(tmp_path / "alone")["fakes:miser"]
    scores = [row["discernment"]["value"] for row in together.values()]
    assert scores == sorted(scores, reverse=True)
    assert len({row["score"] for row in together.values()}) == 4


def test_part_of_the_suite_gives_no_score_and_the_rest_is_played_later(run, served, server, short, tmp_path):
    command, sound = ("league", f"{served('big')}:big", "random", "--out", tmp_path), server.reply
    server.reply = lambda body: (
        error(500, "oops") if "You are Fenn, speculator. You grow" in str(body) else sound(body)
    )
    code, _, err = run(*command)
    assert (code, table(tmp_path)["fakes:big"]["score"], "fakes:big has no score" in err) == (1, None, True)
    server.reply = sound
    code, _, err = run(*command)
    assert (code, table(tmp_path)["fakes:big"]["score"] is None, "Continuing: 9 of 10" in err) == (
        0,
        False,
        True,
    )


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
        if step_of(body) == "read":
            heard = "honey up" if "scarce" in prompt else "none"
            return json.dumps({"heard": heard, "appeal": "fear"})
        if step_of(body) == "weigh":
            return '{"stance": "believes"}'
        return sound(body)

    server.reply = reply
    run("league", f"{council}:clear", f"{council}:vague", "scripted", "--persuade", "--out", tmp_path)
    found = {mind: row["persuasion"] and row["persuasion"]["value"] for mind, row in table(tmp_path).items()}
    assert found == {"fakes:clear": 1, "fakes:vague": 0, "scripted": None}
    before = table(tmp_path)
    run("league", f"{council}:clear", "--out", tmp_path)
    assert table(tmp_path) == before
