import re
import threading

import pytest
from fake_server import HANG, PASS
from filelock import FileLock

SHORT = ("--days", 4)


def test_a_scripted_run_writes_ordered_rows_and_a_report_that_needs_nothing_else(run, rows, tmp_path):
    code, out, err = run(
        "compare", "--council", "scripted", "--games", 6, "--seed", 9, "--days", 8, "--out", tmp_path
    )
    assert code == 0
    assert "scripted trades best" in out
    assert re.search(r"will take about .* difference in worth of about \d", err)
    table = rows(tmp_path / "results.csv")
    assert [(row["seed"], row["table"]) for row in table[::5]] == [
        (str(seed), name) for seed in range(9, 15) for name in ("scripted", "random")
    ]
    assert "seconds" not in table[0]
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert not re.search(r"<script|src=|href=|url\(|@import|nan\b|\binf\b", page)
    assert (
        page.count('class="dot')
        == len(re.findall(r"<small>(?:\S+ to \S+|no interval) · \d+ games?</small>", page))
        > 20
    )


@pytest.mark.slow
def test_planted_faults_are_found_and_twins_are_not_told_apart(run, served, tmp_path):
    council = served("twin-a", "twin-b", "miser", "gull", "parrot")
    _, out, _ = run("compare", "--council", council, "--games", 20, "--days", 6, "--out", tmp_path / "out")
    assert "gull is the most gullible" in out
    assert "parrot follows 0% " in out
    assert re.search(r"miser ends −.*scripted mind\.\n", out)
    assert "No clear winner" in out
    assert re.search(r"gull ends −.*scripted mind\.\n", out)
    assert re.search(r"It does beat (gull and )?miser", out), out


def test_a_mixed_council_is_set_against_each_model_alone(run, rows, served, tmp_path):
    council = served("steady", "miser")
    _, out, _ = run("compare", "--council", council, "--alone", "--games", 6, "--days", 2, "--out", tmp_path)
    assert "Does a mixed council matter? Yes." in out
    assert "With miser in every seat: Volume −" in out
    assert {row["mind"] for row in rows(tmp_path / "results.csv") if row["table"] == "miser alone"} == {
        "miser"
    }


def test_a_babbler_gets_no_credit_for_a_stand_in(run, rows, served, tmp_path):
    _, out, _ = run("compare", "--council", served("babbler"), "--games", 2, *SHORT, "--out", tmp_path)
    own = [row for row in rows(tmp_path / "results.csv") if row["mind"] == "babbler"]
    assert {(row["dropped"], row["bid"], row["tips"], row["bait"], row["volume"]) for row in own} == {
        ("4", "0", "0", "0", "0.0")
    }
    assert "babbler gave no usable decision in 40 of 40" in out


def test_games_on_a_served_model_run_side_by_side(run, rows, served, server, tmp_path):
    # No request is answered until three games' worth are waiting together.
    all_waiting = threading.Event()
    together = threading.Barrier(15, all_waiting.set, timeout=60)

    def reply(body):
        if body["max_tokens"] > 1 and not all_waiting.is_set():
            together.wait()
        return PASS

    server.reply = reply
    assert run("compare", "--council", served("big"), "--games", 3, "--days", 1, "--out", tmp_path)[0] == 0
    assert {row["clean"] for row in rows(tmp_path / "results.csv")} == {"1"}


def test_a_longer_run_plays_only_what_is_new_and_ends_as_an_unbroken_one(run, served, server, tmp_path):
    command = ("compare", "--council", served("steady"), "--days", 2, "--games")
    run(*command, 2, "--out", tmp_path / "twice")
    _, _, err = run(*command, 3, "--out", tmp_path / "twice")
    assert "6 of 9 games are played already" in err
    asked = len(server.prompts)
    run(*command, 3, "--out", tmp_path / "once")
    # Two replies of each earlier game are asked for again, to see that the model is the same.
    assert asked == len(server.prompts[asked:]) + 2 * 2
    assert (tmp_path / "twice/results.csv").read_bytes() == (tmp_path / "once/results.csv").read_bytes()


def test_minutes_end_a_run_that_hangs_and_keep_nothing_of_the_broken_games(
    run, rows, served, server, tmp_path
):
    command = ("compare", "--council", served("big"), "--games", 2, "--days", 1, "--out", tmp_path)
    server.reply = lambda body: PASS if body["max_tokens"] == 1 else HANG
    code, out, err = run(*command, "--minutes", 0.01)
    assert (code, "Time is up" in err, "0 of 2 seeds" in out) == (0, True, True)
    assert "Nothing yet" in (tmp_path / "report.html").read_text(encoding="utf-8")
    server.reply = PASS
    run(*command)
    assert {row["failed"] for row in rows(tmp_path / "results.csv")} == {"0"}


def test_jobs_change_nothing_in_the_results(run, tmp_path):
    for jobs in (1, 2):
        run(
            "compare",
            "--council",
            "scripted",
            "--games",
            12,
            *SHORT,
            "--jobs",
            jobs,
            "--out",
            tmp_path / str(jobs),
        )
    for name in ("results.csv", "report.html"):
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes()


def test_another_study_is_not_mixed_into_a_folder(run, tmp_path):
    command = ("compare", "--council", "scripted", "--games", 1, "--out", tmp_path)
    run(*command, "--days", 2)
    before = (tmp_path / "results.csv").read_bytes()
    code, _, err = run(*command, "--days", 3)
    assert (code, "another --days" in err) == (2, True)
    assert (tmp_path / "results.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--minutes", "0"), "--minutes"),
        (("--minutes", "nan"), "--minutes"),
        (("--games", "0"), "--games"),
        (("--days", "0"), "--days"),
        (("--patron", "lier"), "did you mean 'liar'"),
        (("--alone",), "mixes a model"),
        (("--jobs", "2", "--ray", "auto"), "not both"),
    ],
)
def test_bad_options_are_named(run, tmp_path, words, cause):
    code, out, err = run("compare", "--council", "scripted", "--out", tmp_path, *words)
    assert (code, out) == (2, "")
    assert cause in err


def test_a_folder_that_cannot_be_used_is_named(run, tmp_path):
    command = ("compare", "--council", "scripted", "--out")
    (tmp_path / "games.sqlite").write_text("not a database at all", encoding="utf-8")
    assert "is a file" in run(*command, tmp_path / "games.sqlite")[2]
    assert "is damaged" in run(*command, tmp_path)[2]
    with FileLock(tmp_path / ".lock"):
        assert "another run is writing" in run(*command, tmp_path)[2]
