import json
import re
import sys

import pytest
from seat_helpers import council_of, program, run_command
from tiny_models import CHATML, reciting_model

from whisperwood.bench import timing


@pytest.fixture
def council(tmp_path, cache, monkeypatch):
    monkeypatch.setattr(timing, "TURN_SECONDS", timing.LAST_MOMENT)
    model = reciting_model(tmp_path / "model", [f"word{number}" for number in range(30)], CHATML)
    return council_of(tmp_path, m={"path": model, "prompt": "terse", "grammar": False, "max_tokens": 20})


@pytest.mark.slow
def test_the_same_days_are_timed_on_every_runtime(council, capsys):
    program("llama-server")
    pytest.importorskip("peft")
    assert run_command("bench", "--council", council, "--days", 2, "--json") == 0
    timings = json.loads(capsys.readouterr().out)
    assert timings["missing"] == {}
    assert [len(days) for days in (*timings["days"].values(), timings["waits"])] == [2] * 5
    assert timings["reply_tokens"] == 20
    assert [
        0 < first <= whole for first, whole in zip(timings["first_words"], timings["answers"], strict=True)
    ] == [True] * 2


def test_a_rival_that_is_not_installed_is_named(council, capsys, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setitem(sys.modules, "peft", None)
    assert run_command("bench", "--council", council, "--days", 1) == 0
    said = capsys.readouterr().out
    assert all(part in said for part in ("not on PATH", "[train] extra", "Wait on End day", "Reading the"))
    # Each of the five trades, and one of them also reads the day's whisper.
    assert float(re.search(r"a day has ([\d.]+) requests", said)[1]) >= 6


def test_a_council_with_no_embedded_model_is_refused(capsys):
    assert run_command("bench", "--council", "scripted") == 2
    assert "embedded models only" in capsys.readouterr().err
