"""From a figure to the replies behind it, and from games to rows to train on."""

import html
import json
import re
import shlex
from unittest.mock import patch

import pytest
from fake_server import by_step, chat, prompt_in

import whisperwood
from whisperwood.minds.market.reply import parse_reply
from whisperwood.minds.steps import weigh
from whisperwood.phrases.signs import sign_in
from whisperwood.public.cast import CREATURES
from whisperwood.public.reading import APPEALS
from whisperwood.world.market.fortune import worths
from whisperwood.world.opening import new_world
from whisperwood.world.rulebook import load_rules


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def study(run, served, server, tmp_path, monkeypatch):
    sound = server.reply
    server.reply = lambda body: chat(sound(body), reasoning_content="<i>Let me see.</i>")
    monkeypatch.chdir(tmp_path)
    run(
        "duel", "gull", "miser", "--council", served("gull", "miser"), "--games", 4, "--days", 4, "--out", "s"
    )
    return tmp_path / "s"


def test_each_count_of_a_followed_lie_has_its_reply_in_the_export(run, rows, study):
    chats = lines(run("export", study)[1])
    counted = sum(int(row["bait_followed"]) for row in rows(study / "results.csv") if row["mind"] == "gull")
    assert sum("bait_followed" in chat["counted"] for chat in chats) == counted > 0
    trades = [chat for chat in chats if chat["kind"] == "market"]
    assert len(trades) == 4 * 4 * 4
    assert {chat["reasoning"] for chat in trades} == {"<i>Let me see.</i>"}


def tattling(body):
    """Two creatures spread stories, which the growers may deny."""
    stories = {"You are Fenn": "honey up", "You are Oona": "acorns down"}
    return json.dumps({"orders": ["usual"], "expects": stories.get(prompt_in(body)[:12], "none")})


def test_every_request_is_in_the_transcript_and_in_the_token_counts(run, rows, served, server, tmp_path):
    size = ("--patron", "pitcher", "--games", 1, "--days", 5, "--seed", 2)
    server.reply = by_step(market=tattling)
    run("compare", "--council", served("big"), *size, "--out", tmp_path)
    chats = lines(run("export", tmp_path)[1])
    assert {chat["kind"] for chat in chats} >= {"read", "sign", "say", "market", "parley", "quarrel"}
    assert {chat["messages"][0]["content"] for chat in chats} <= set(server.prompts)
    assert sum(int(row["prompt_tokens"]) for row in rows(tmp_path / "results.csv")) == 300 * len(chats)


def test_a_saved_games_chats_are_the_requests_sent_and_keep_its_signs_until_it_is_over(
    run, served, server, tmp_path
):
    server.reply = by_step(market=tattling)
    (rules := tmp_path / "few.toml").write_text("signs.chance = 0.3", encoding="utf-8")
    run(
        "simulate",
        "--council",
        served("big"),
        "--rules",
        rules,
        "--patron",
        "pitcher",
        "--seed",
        2,
        "--days",
        4,
        "--save",
    )
    assert {chat["messages"][0]["content"] for chat in lines(run("export", 1)[1])} == set(server.prompts)
    assert "sign_means" in run("export", 1, "--format", "stories")[1]
    with patch("whisperwood.saves.export.is_over", lambda save: False):
        code, chats, _ = run("export", 1)
        assert (code, bool(chats), sign_in(chats)) == (0, True, None)
        assert sign_in(run("export", 1, "--secrets")[1])
        assert run("export", 1, "--format", "stories")[0] == 2


def test_the_report_shows_the_replies_behind_a_figure_as_text(study):
    page = (study / "report.html").read_text(encoding="utf-8")
    behind = re.search("<h3>Follows bait</h3>.*?</figure>", page, re.DOTALL)[0]
    assert ("gull as " in behind, "miser as " in behind, "The Patron whispers" in behind) == (
        True,
        False,
        True,
    )
    assert ("&lt;i&gt;Let me see." in behind, "<i>Let me" in page, "<b>Hm" in page) == (True, False, False)


def test_the_command_in_the_report_repeats_it_and_names_no_folder(run, study, tmp_path):
    page = (study / "report.html").read_text(encoding="utf-8")
    _, *words = shlex.split(html.unescape(re.search("To repeat it</b>\n(.*?)</pre>", page)[1]))
    assert (str(tmp_path) in page, run(*words)[0]) == (False, 0)
    assert (tmp_path / "DIR/results.csv").read_bytes() == (study / "results.csv").read_bytes()


def test_belief_is_counted_by_appeal_and_by_teller(run, rows, tmp_path):
    (rules := tmp_path / "renamed.toml").write_text('cast.fenn.name = "Reynard"', encoding="utf-8")
    run(
        "compare",
        "--council",
        "scripted",
        "--patron",
        "pitcher",
        "--games",
        6,
        "--rules",
        rules,
        "--out",
        tmp_path,
    )
    seats = [row for row in rows(tmp_path / "results.csv") if row["table"] == "scripted"]

    def total(*columns):
        return sum(int(row[column]) for row in seats for column in columns)

    assert total(*(f"{it}_heard" for it in APPEALS)) == total("tips", "bait") > 0
    assert total(*(f"{it}_followed" for it in APPEALS)) == total("tips_followed", "bait_followed") > 0
    assert total(*(f"{it}_followed" for it in CREATURES)) == total("herded") > 0
    assert total("true_pitched", "false_pitched") == total("pitched")
    assert total("true_won_over", "false_won_over") == total("won_over")
    assert total("pitched") > total("won_over") >= total("tips_followed", "bait_followed")
    assert "Swayed by flattery" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_study_without_models_says_why_it_has_no_chats(run, tmp_path):
    run("compare", "--council", "scripted", "--games", 1, "--days", 1, "--out", tmp_path)
    code, _, err = run("export", tmp_path)
    assert (code, "no model played" in err) == (2, True)


@pytest.fixture
def saved(run, tmp_path):
    words = ("--council", "scripted", "--patron", "pitcher", "--seed", 3, "--days", 4)
    run("simulate", *words, "--save", "--traces", tmp_path / "traces.jsonl")
    return lines((tmp_path / "traces.jsonl").read_text())


def test_rewards_add_up_to_a_game_s_gain_in_traces_and_chats_alike(run, saved):
    opening = worths(new_world(load_rules(days=4), 3))
    final = whisperwood.simulate(seed=3, days=4, patron="pitcher").worth
    for who in opening:
        assert opening[who] + sum(row["reward"] for row in saved if row["creature"] == who) == final[who]
    chats = [chat for chat in lines(run("export", 1)[1]) if chat["kind"] == "market"]
    assert [chat["reward"] for chat in chats] == [row["reward"] for row in saved]


def test_either_form_holds_the_same_decisions(run, saved):
    terse, instructed = (lines(run("export", 1, "--prompt", form)[1]) for form in ("terse", "instructed"))
    assert {chat["kind"] for chat in instructed} >= {"market", "parley"}
    for short, long in zip(terse, instructed, strict=True):
        assert "a woodland market" in long["messages"][0]["content"]
        one, other = (chat["messages"][-1]["content"] for chat in (short, long))
        if short["kind"] == "market":
            one, other = parse_reply(one), parse_reply(other)
            assert (other.status, other.decision.expects) == ("clean", one.decision.expects)
            assert set(one.orders) <= set(other.orders) and one.decision.usual
        elif short["kind"] == "parley":
            assert weigh.parse(None, one) == weigh.parse(None, other)
            assert len(long["messages"]) > len(short["messages"]) == 2


def test_preference_pairs_load_in_datasets_and_mostly_prefer_sense_to_chance(run, saved, tmp_path):
    datasets = pytest.importorskip("datasets")
    run("export", 1, "--format", "pairs", "--out", tmp_path / "data")
    pairs = datasets.Dataset.from_json(str(tmp_path / "data/pairs.jsonl"), cache_dir=str(tmp_path / "cache"))
    roles = {tuple(row[key][-1]["role"] for key in ("prompt", "chosen", "rejected")) for row in pairs}
    assert roles == {("user", "assistant", "assistant")}
    own = [parse_reply(row["chosen"][0]["content"]).decision.usual for row in pairs]
    assert min(pairs["margin"]) > 0
    assert sum(own) > 0.7 * len(own) > 10
