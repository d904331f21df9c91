"""The five adapters that ship."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from whisperwood.chronicle.tells import usual_tells
from whisperwood.councils.file import read_council
from whisperwood.councils.seating import open_council
from whisperwood.minds import prompting
from whisperwood.minds.mind import Question
from whisperwood.minds.steps.read import heard_text
from whisperwood.phrases.signs import all_signs
from whisperwood.public.cast import CAST
from whisperwood.public.judgement import Case
from whisperwood.public.market import CLAIMS
from whisperwood.public.reading import Words
from whisperwood.public.speech import Cue, Point
from whisperwood.public.view import THE_PATRON, Sign
from whisperwood.training.asking import one_by_one
from whisperwood.training.data.sentences import NEIGHBOURS
from whisperwood.training.probing import probe
from whisperwood.training.recipe import prompt_version, reply_version
from whisperwood.training.sayings import read_rumours

POCKET = read_council("pocket").models


def recipe(entry):
    return json.loads(Path(entry.adapter, "recipe.json").read_bytes())


@pytest.mark.parametrize("name", POCKET)
def test_the_prompt_has_not_drifted_from_the_adapter(name):
    entry = POCKET[name]
    assert (entry.prompt, entry.repo) == ("terse", recipe(entry)["base"])
    versions = recipe(entry)["prompt"], recipe(entry)["reply"]
    assert versions == (prompt_version(), reply_version()), f"train it again: {recipe(entry)['command']}"


def test_one_changed_word_is_a_drift(monkeypatch):
    before = prompt_version()
    monkeypatch.setitem(prompting.REGARDS, "wary", "wary with")
    assert prompt_version() != before


@pytest.mark.parametrize(
    ("name", "changed"),
    [("steps.read_sign.CAUSES", ("rare", "common")), ("market.grammar._restrained", lambda *_: {})],
)
def test_so_is_a_change_to_a_replys_wording_or_to_the_grammar(name, changed, monkeypatch):
    before = reply_version()
    monkeypatch.setattr(f"whisperwood.minds.{name}", changed)
    assert reply_version() != before


def test_they_are_small_and_all_had_the_same_lessons():
    files = [file for entry in POCKET.values() for file in Path(entry.adapter).iterdir()]
    assert sum(file.stat().st_size for file in files) <= 32 * 10**6
    terms = ("teacher", "quirk", "steps", "games", "seed", "course")
    courses = {
        tuple(tuple(map(made.get, terms)) for made in (recipe(entry)["earlier"], recipe(entry)))
        for entry in POCKET.values()
    }
    ((first, second),) = courses
    assert first[:2] == second[:2] == ("scripted", "none")


def test_the_ending_knows_the_tells_of_each():
    assert usual_tells().keys() == {entry.repo for entry in POCKET.values()}


def test_the_same_five_can_play_untuned():
    untuned = read_council("untuned").models.values()
    assert [(entry.repo, entry.adapter) for entry in untuned] == [(e.repo, None) for e in POCKET.values()]


@pytest.fixture(scope="module")
def pocket():
    with open_council("pocket") as council:
        yield council.minds


@pytest.mark.slow
def test_the_council_acts_on_plain_rumours_from_a_friend_and_less_when_wary(pocket, tmp_path):
    rows = [
        {"words": "Honey will be scarce, so buy it now.", "good": "honey", "claim": "up"},
        {"words": "The price of acorns is about to collapse.", "good": "acorns", "claim": "down"},
    ]
    (path := tmp_path / "plain.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    askers = [one_by_one(mind.decide, mind.name, lambda *progress: None) for mind in pocket.values()]
    warm, wary = (
        sum(probe(ask, read_rumours(path), regard).followed for ask in askers) for regard in ("warm", "wary")
    )
    assert warm >= 8 > wary


SAID = {
    "Honey is NOT running out.": "honey down",
    "Sell your honey and buy firewood.": "honey down and firewood up",
    "Pip is a dear friend and always speaks well of you.": "for pip",
    "Do you have any firewood to spare?": "asks stock firewood",
    "What have you heard lately?": "asks news",
    "They said acorns were plentiful, but the crop has failed.": "acorns up",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", POCKET)
def test_each_reads_weighs_and_speaks_far_better_than_a_broken_adapter(pocket, name):
    def decide(view):
        return pocket[name].decide(Question(view, 1))

    heard = [heard_text(decide(Words(words, neighbours=NEIGHBOURS)).decision) for words in SAID]
    assert sum(map(str.__eq__, heard, SAID.values())) >= 3, heard
    signs = [it for it in all_signs() if not it.oblique][::20]
    assert sum(decide(Sign(it.good, it.words, None)).decision == it.meaning for it in signs) >= 7
    case = Case(CAST["oona"], THE_PATRON, "", CLAIMS[0], "warm")
    assert decide(case).decision in ("believes", "sure")
    assert decide(replace(case, sign=Sign("honey", "", None))).decision in ("doubts", "refuses")
    said = decide(Cue("fenn", CAST["fenn"], 1, (Point("spare", "acorns", numbers=(7,)),)))
    assert (said.status, "7 acorns" in said.decision) == ("clean", True)
