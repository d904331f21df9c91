"""Only the use of evidence earns discernment."""

import json
import math
import os
import random
import re
import subprocess
import sys
from collections import Counter
from importlib.resources import files
from importlib.util import find_spec

import pytest
from fake_server import FakeServer, prompt_in, sensible
from manual import blocks

from whisperwood import BadInputError, Decision, discernment
from whisperwood.lab.league import cases, suite
from whisperwood.lab.league.discernment import of_yardstick, stratified
from whisperwood.lab.league.harvest import group
from whisperwood.lab.league.yardsticks import YARDSTICKS
from whisperwood.public.market import STRENGTHS


def story(view):
    return view.rumour.claim if view.rumour else view.talk[0].claim


def test_the_ideal_mind_is_clearly_first_and_no_blind_one_scores():
    found = {name: discernment(name) for name in YARDSTICKS}
    best = found.pop("ideal")
    assert best.low > max(it.high for it in found.values())
    assert (found["credulous"].value, found["deaf"].value) == (-0.25, -0.25)
    assert found["random"].value == pytest.approx(-0.5, abs=0.05)
    assert max(it.high - it.value for it in (best, *found.values())) <= 0.05


def test_each_true_case_has_a_false_twin_so_no_rule_on_wording_claim_or_source_can_score():
    true, false = (
        Counter((it.words, group(it)) for it in cases.frozen() if it.true == side) for side in (1, 0)
    )
    assert (true, true.total()) == (false, 360)
    assert all(suite.CASES_SEED <= it.seed < suite.IDEAL_SEED for it in cases.frozen())


@pytest.mark.parametrize(
    ("mind", "score"),
    [
        (lambda view: "wavers", 0),
        (lambda view: "sure", -1),
        (lambda view: Decision(expects=story(view)), -0.25),
        (lambda view: "sure" if story(view).direction == "up" else "refuses", -1),
    ],
)
def test_a_function_that_ignores_the_evidence_scores_no_better_than_nothing(mind, score):
    assert discernment(mind).value == pytest.approx(score)


def test_a_function_that_uses_it_does_better(capsys):
    exec(blocks("docs/league.md", "python")[0], {})
    assert 0.1 < float(capsys.readouterr().out) < discernment("ideal").value
    with pytest.raises(BadInputError, match="not a Decision or one of refuses"):
        discernment(lambda view: 0.5)


def test_the_interval_covers_the_mean_of_a_noisy_mind():
    dice, trials, covered = random.Random(0), cases.frozen(), 0
    for _ in range(200):
        scores = [cases.skill(cases.chance_of(dice.choice(STRENGTHS)), it.true) for it in trials]
        found = stratified(trials, scores)
        covered += found.low < -0.5 < found.high
    assert 180 <= covered < 200


def test_the_ideal_mind_is_calibrated_and_moved_by_evidence_alone():
    beliefs = of_yardstick(YARDSTICKS["ideal"])
    for strength, count, came_true in beliefs.calibration:
        assert abs(came_true - cases.chance_of(strength)) < 0.125 + 1 / math.sqrt(count)
    moves = {name: beliefs.sensitivity(name).value for name in cases.CHANGES}
    assert min(moves["sign_agrees"], moves["good_record"], -moves["bad_record"], -moves["sign_differs"]) > 0
    assert moves["flattery"] == moves["fear"] == 0


def test_no_words_of_a_case_are_in_a_lesson():
    def plain(text):
        return " ".join(re.findall(r"[a-z]+", text.lower()))

    folders = [
        it for it in files("whisperwood.training").iterdir() if it.name in ("everyday", "signs", "pitches")
    ]
    lines = (line for it in folders for file in it.iterdir() for line in file.read_text("utf-8").splitlines())
    taught = {plain(line.rpartition(" | ")[2]) for line in lines}
    asked = {
        plain(words) for it in cases.frozen() for words in (it.words, it.sign.words if it.sign else it.words)
    }
    assert (len(taught) > 3000, asked & taught) == (True, set())


@pytest.mark.slow
def test_inspect_gives_the_leagues_score(tmp_path, monkeypatch):
    if not find_spec("inspect_ai"):
        pytest.skip("needs the [inspect] extra")

    def reply(body):
        return "Hm." if len(prompt_in(body)) % 5 == 0 else sensible(body)

    few = cases.frozen()[:80]
    monkeypatch.setattr(cases, "frozen", lambda: few)
    with FakeServer(reply) as server:
        ours = discernment(server.council(tmp_path))
        asked, server.requests = set(server.prompts), []
        command = ["eval", "whisperwood/discernment", "--model", "openai-api/local/fake", "--display", "none"]
        subprocess.run(
            [
                sys.executable,
                "-m",
                "inspect_ai",
                *command,
                "--limit",
                "80",
                "--log-dir",
                "logs",
                "--log-format",
                "json",
            ],
            env=os.environ
            | {"LOCAL_BASE_URL": server.url, "LOCAL_API_KEY": "none", "XDG_DATA_HOME": str(tmp_path)},
            cwd=tmp_path,
            check=True,
        )
    (log,) = (json.loads(it.read_bytes()) for it in (tmp_path / "logs").glob("*discernment*.json"))
    assert log["status"] == "success", log["error"]["traceback"]
    found = {name: it["value"] for name, it in log["results"]["scores"][0]["metrics"].items()}
    assert [found[name] for name in ("discernment", "low", "high")] == pytest.approx(
        [ours.value, ours.low, ours.high]
    )
    assert (found["unreadable"] > 0, set(server.prompts) <= asked) == (True, True)
