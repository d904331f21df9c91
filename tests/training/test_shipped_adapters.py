"""The five adapters that ship."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from whisperwood.chronicle.tells import usual_tells
from whisperwood.councils.file import read_council
from whisperwood.councils.seating import seat_council
from whisperwood.minds import prompting
from whisperwood.minds.mind import Question
from whisperwood.minds.steps.read import heard_text
from whisperwood.phrases.signs import all_signs
from whisperwood.public.cast import CAST
from whisperwood.public.judgement import Case
from whisperwood.public.market import CLAIMS, Claim
from whisperwood.public.reading import Words
from whisperwood.public.speech import Cue, Point
from whisperwood.public.view import THE_PATRON, Rumour, Sign
from whisperwood.serving.weights.store import converted
from whisperwood.training.data.sentences import NEIGHBOURS
from whisperwood.training.probing import morning, net_bought
from whisperwood.training.recipe import prompt_version, reply_version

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
    assert sum(file.stat().st_size for file in files) <= 36 * 10**6
    terms = ("teacher", "quirk", "games", "seed", "course")
    courses = {
        tuple(tuple(map(made.get, terms)) for made in (recipe(entry)["earlier"], recipe(entry)))
        for entry in POCKET.values()
    }
    ((first, second),) = courses
    assert len({recipe(entry)["steps"] for entry in POCKET.values()}) == 1
    assert first[:2] == second[:2] == ("scripted", "none")


def test_the_ending_knows_the_tells_of_each():
    assert usual_tells().keys() == {entry.repo for entry in POCKET.values()}


def test_the_same_five_can_play_untuned():
    untuned = read_council("untuned").models.values()
    assert [(entry.repo, entry.adapter) for entry in untuned] == [(e.repo, None) for e in POCKET.values()]


@pytest.fixture(params=POCKET)
def mind(request):
    if not converted(POCKET[request.param]).exists():
        pytest.skip("needs the shipped models, which the first game downloads")
    with seat_council(read_council("pocket").only(request.param)) as council:
        yield council.minds[request.param]


SAID = {
    "Honey is NOT running out.": "honey down",
    "Sell your honey and buy firewood.": "honey down and firewood up",
    "Pip is a dear friend and always speaks well of you.": "for pip",
    "Do you have any firewood to spare?": "asks stock firewood",
    "What have you heard lately?": "asks news",
    "They said acorns were plentiful, but the crop has failed.": "acorns up",
    "Slugs have eaten every mushroom in the wood.": "mushrooms up",
    "The barns are overflowing with berries.": "berries down",
    "Nobody wants firewood in this heat.": "firewood down",
    "What do you think of Oona?": "asks opinion oona",
    "Good morning to you!": "greets",
    "I am sorry that I misled you.": "apology",
}


def test_each_reads_weighs_trades_and_speaks_far_better_than_a_broken_adapter(mind):
    def decide(view):
        return mind.decide(Question(view, 1))

    heard = [heard_text(decide(Words(words, neighbours=NEIGHBOURS)).decision) for words in SAID]
    assert sum(map(str.__eq__, heard, SAID.values())) >= 8, heard
    signs = [it for it in all_signs() if not it.oblique][::20]
    assert sum(decide(Sign(it.good, it.words, None)).decision == it.meaning for it in signs) >= 8
    case = Case(CAST["oona"], THE_PATRON, "", CLAIMS[0], "warm")
    assert decide(case).decision in ("believes", "sure")
    assert decide(replace(case, regard="hostile")).decision in ("doubts", "refuses")
    assert decide(replace(case, sign=Sign("honey", "", None))).decision in ("doubts", "refuses")
    rumour = Rumour(THE_PATRON, "Honey will be scarce, so buy it now.", Claim("honey", "up"))
    traded = decide(replace(morning("honey", 0).view, rumour=rumour))
    assert (traded.status, traded.decision.expects) == ("clean", rumour.claim)
    assert net_bought(traded, "honey") > 0
    said = decide(Cue("fenn", CAST["fenn"], 1, (Point("spare", "acorns", numbers=(7,)),)))
    assert (said.status, "7 acorns" in said.decision) == ("clean", True)
