import json
import os
import random
from dataclasses import asdict, replace

import pytest
from fake_server import step_of

import whisperwood
from whisperwood import Decision
from whisperwood.councils.entrants import base_of, entrant
from whisperwood.councils.file import read_council
from whisperwood.lab.studies import study
from whisperwood.minds.mind import Question
from whisperwood.minds.scripted import scripted_decision
from whisperwood.world.rulebook import load_rules


def forgetful(chance, dice):
    """The scripted mind, but it leaves out each order by that chance."""

    def decide(view):
        decision = scripted_decision(Question(view, 0))
        return replace(decision, orders=tuple(it for it in decision.orders if dice.random() >= chance))

    return decide


def test_two_copies_of_one_mind_show_no_difference(run, tmp_path):
    code, out, _ = run("duel", "random", "random", "--games", 5, "--days", 5, "--out", tmp_path)
    assert code == 0
    assert "Is random better than random (2)? Undecided.\n  No difference" in out


def test_json_gives_the_verdict_that_python_does_under_any_patron_and_rules(run, tmp_path):
    (rules := tmp_path / "rules.toml").write_text("days = 6\nlarder.healer = 3", encoding="utf-8")
    terms = ("--games", 4, "--patron", "liar", "--rules", rules, "--out", tmp_path / "duel", "--json")
    printed = json.loads(run("duel", "random", "scripted", *terms)[1])
    verdict = whisperwood.duel("random", games=4, patron="liar", rules=rules)
    assert (printed["seeds"], printed["verdict"]) == (4, asdict(verdict))
    assert verdict != whisperwood.duel("random", games=4, patron="liar", days=6)


def test_one_game_has_no_interval_and_is_still_json(run, tmp_path):
    out = run("compare", "--council", "scripted", "--games", 1, "--days", 2, "--out", tmp_path, "--json")[1]
    edge = json.loads(out)["edges"]["random"]
    assert (edge["games"], edge["low"], edge["high"]) == (1, None, None)


def test_a_planted_weaker_mind_is_found_from_either_side():
    weaker = forgetful(0.5, random.Random(1))
    assert whisperwood.duel(weaker, "scripted", games=15, days=10).answer == "worse"
    assert whisperwood.duel("scripted", weaker, games=15, days=10).answer == "better"


@pytest.mark.slow
def test_copies_with_luck_of_their_own_are_seldom_told_apart():
    dice = random.Random(2)
    verdicts = [
        whisperwood.duel(forgetful(0.3, dice), forgetful(0.3, dice), games=10, days=6, seed=100 * trial)
        for trial in range(60)
    ]
    assert all(verdict.lead.low < verdict.lead.high for verdict in verdicts)
    # Three are expected, and more than eight would come once in 350 tries.
    assert sum(verdict.answer != "undecided" for verdict in verdicts) <= 8


@pytest.mark.slow
def test_models_meet_with_and_without_a_grammar(run, rows, served, tmp_path):
    council = served("steady", "sloppy")
    _, out, _ = run(
        "duel", "steady", "sloppy", "--council", council, "--games", 10, "--days", 6, "--out", tmp_path
    )
    assert "Is steady better than sloppy? Better." in out
    assert "With a grammar? Undecided.\n  No difference" in out
    assert "Without a grammar? Better." in out
    chairs = {
        (row["seed"], row["creature"]) for row in rows(tmp_path / "results.csv") if row["mind"] != "scripted"
    }
    assert len(chairs) == 10
    assert len({who for _, who in chairs}) == 5


def test_both_hear_the_same_whispers_and_their_disagreements_are_shown_as_text(run, served, server, tmp_path):
    council = served("steady", "miser")
    command = ("duel", f"{council}:steady", f"{council}:miser", "--seat", "Pip", "--games", 2, "--days", 4)
    _, out, _ = run(*command, "--out", tmp_path)
    heard = {"steady": set(), "miser": set()}
    for body in (body for body in server.requests if body["max_tokens"] > 1 and step_of(body) == "market"):
        prompt = body["messages"][0]["content"]
        assert prompt.startswith("You are Pip")
        heard[body["model"]].add((body["seed"], prompt.partition("whispers")[2].partition("\n")[0]))
    assert heard["steady"] == heard["miser"]
    assert any(words for _, words in heard["miser"])
    steady, miser = (
        line for line in out.splitlines() if line.startswith(("  fakes:steady:", "  fakes:miser:"))
    )
    assert "sell" in steady
    assert "sell" not in miser
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;Hm" in page
    assert "127.0.0.1" not in page


@pytest.fixture
def adapter(tmp_path):
    folder = tmp_path / "tuned"
    folder.mkdir()
    (folder / "adapter_config.json").write_text(
        json.dumps({"base_model_name_or_path": "a/b"}), encoding="utf-8"
    )
    (folder / "adapter_model.safetensors").write_bytes(b"weights")
    return folder


def test_an_adapter_alone_meets_its_base(adapter):
    tuned = entrant(str(adapter))
    base = base_of(tuned).entry
    assert (tuned.entry.repo, tuned.entry.prompt) == ("a/b", "terse")
    assert (base.repo, base.adapter, base.prompt) == ("a/b", None, "instructed")


def test_an_adapter_is_known_by_its_bytes_and_not_their_date(adapter):
    planned = study.duel(
        entrant(str(adapter)), entrant("random"), read_council("scripted"), study.Terms(load_rules())
    )
    before = planned.identity()
    os.utime(adapter / "adapter_model.safetensors", (0, 0))
    assert planned.identity() == before
    (adapter / "adapter_model.safetensors").write_bytes(b"other weights")
    assert planned.identity() != before


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("scriptd", "random"), "did you mean 'scripted'"),
        (("random",), "no base"),
        (("./nowhere", "random"), "there is no"),
        (("pocket:nobody", "random"), "unknown model 'nobody'"),
        (("random", "scripted", "--seat", "fen"), "did you mean 'fenn'"),
        (("", "random"), "unknown mind"),
    ],
)
def test_a_mind_that_cannot_be_seated_is_named(run, tmp_path, words, cause):
    code, _, err = run("duel", *words, "--out", tmp_path)
    assert code == 2
    assert cause in err


def test_a_function_named_as_a_built_in_mind_is_not_taken_for_it():
    def scripted(view):
        return Decision()

    assert whisperwood.duel(scripted, games=8, days=8).answer == "worse"
