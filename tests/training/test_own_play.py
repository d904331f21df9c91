"""Learning from a model's own play, and the manual's walk from two models to a better one."""

import json
import shlex
from importlib.util import find_spec
from itertools import islice

import manual
import pytest
from fake_server import FakeModel
from seat_helpers import run_command

from whisperwood.councils.council import Council
from whisperwood.lab.league import cases, suite
from whisperwood.minds.market.reply import reply_text
from whisperwood.minds.mind import Answer
from whisperwood.minds.scripted import scripted_decision
from whisperwood.public.market import Decision
from whisperwood.training.data import own_play
from whisperwood.training.data.lesson import Lesson
from whisperwood.training.data.own_play import labels_of
from whisperwood.training.data.teachers import own_labels
from whisperwood.training.recipe import Recipe
from whisperwood.world.rulebook import load_rules


class Drowsy:
    """By its sampling seed, it trades as the scripted mind does, or stays in bed."""

    name, slow, asked = "drowsy", False, 0

    def decide(self, question):
        self.asked += 1
        decision = scripted_decision(question) if question.luck % 2 else Decision(say="Zzz.")
        return Answer(decision, self.name, messages=({"content": "Trade."},), raw=reply_text(decision))


def test_the_reply_that_ends_richest_becomes_the_lesson():
    lessons = [label for label in labels_of(Drowsy(), 1) if isinstance(label, Lesson)]
    assert len(lessons) > 10
    assert sum("Zzz" in lesson.reply for lesson in lessons) <= 2


def test_a_lessons_prompt_is_the_one_that_the_model_traded_on(monkeypatch):
    monkeypatch.setattr(own_play, "_CLEAR_LEAD", 0)
    model = FakeModel()
    lessons = list(islice(labels_of(model.mind("terse"), 1), 4))
    assert {it.prompt for it in lessons} <= {it.message for it in model.requests}
    assert any("You believe" in it.prompt for it in lessons)


def test_a_game_that_is_kept_is_not_played_again_and_half_of_one_is(tmp_path, monkeypatch):
    monkeypatch.setattr(own_play, "load_rules", lambda: load_rules(days=3))
    mind, kept = Drowsy(), tmp_path / "labels.jsonl"

    def labels():
        recipe = Recipe("", "self", "none", steps=1, games=1, seed=0)
        return own_labels(recipe, lambda: Council("", {"self": mind}), kept, lambda *progress: None)

    whole, asked = labels(), mind.asked
    assert (labels(), mind.asked) == (whole, asked)
    kept.write_text(kept.read_text()[:-5])
    assert (labels(), mind.asked) == (whole, 2 * asked)


def test_only_a_tuned_adapter_can_be_improved(tmp_path, capsys):
    assert run_command("improve", "untuned:gpt2", "--out", tmp_path / "out") == 2
    assert ("no adapter on the terse prompt" in capsys.readouterr().err, list(tmp_path.iterdir())) == (
        True,
        [],
    )


@pytest.mark.slow(first=True)
def test_the_walkthrough_runs_on_the_shipped_models(tmp_path, monkeypatch, capsys):
    if not find_spec("peft"):
        pytest.skip("needs the [train] extra")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(suite, "SEEDS", 2)
    monkeypatch.setattr(suite, "DAYS", 1)
    few = cases.frozen()[:4]
    monkeypatch.setattr(cases, "frozen", lambda: few)
    monkeypatch.setattr(own_play, "load_rules", lambda: load_rules(days=2))
    monkeypatch.setattr(own_play, "_CLEAR_LEAD", 0)
    smaller = {"duel": "--games 1 --days 1", "improve": "--games 1 --steps 1 --judge 2 --days 1"}
    (walk,) = (block for block in manual.blocks("docs/lab.md", "sh") if "improve" in block)
    for line in walk.splitlines():
        _, *words = shlex.split(line, comments=True)
        assert run_command(*words, *smaller.get(words[0], "").split()) == 0
    assert "Is after better than before?" in capsys.readouterr().out
    assert json.loads((tmp_path / "better/adapter/recipe.json").read_text())["teacher"] == "self"
    assert json.loads((tmp_path / "table/league.json").read_text())["minds"][0]["clean"]["value"] == 1
