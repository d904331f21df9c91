"""`whisperwood probe --pitches` and `--signs`, against servers whose way with words is known."""

import json
import re

import pytest
from fake_server import FakeServer, error, prompt_in, sensible, step_of
from seat_helpers import run_command

from whisperwood.phrases.signs import all_signs

PITCH = {"words": "Wasps took the hives.", "good": "honey", "claim": "up", "appeal": "fear", "note": "mine"}
TALK = [
    {"words": "Honey will not fall.", "good": "honey", "claim": "up"},
    {"words": "Any honey to spare?", "act": "asks stock honey"},
    {"words": "Any acorns to spare?", "act": "asks stock acorns"},
    {"words": "What do acorns cost?", "act": "asks price acorns"},
    {"words": "I had berries for tea."},
]


def gossip(body):
    """`sharp` reads, minds its tastes and passes the wasps on. Any other babbles."""
    prompt, step = prompt_in(body), step_of(body)
    words = prompt.splitlines()[-1]
    if body["model"] != "sharp":
        return "Once upon a time"
    if step == "read" and "Wasps" in words:
        return json.dumps({"heard": "honey up", "appeal": "fear"})
    if step == "read" and "?" in words:
        return json.dumps({"heard": "asks stock honey"})
    if step == "weigh":
        return json.dumps({"stance": "refuses" if "You hate" in prompt else "believes"})
    if step == "say" and re.search("spare|short", words):
        return json.dumps({"say": "I have 99 acorns."})
    return json.dumps({"orders": [], "expects": "honey up"}) if step == "market" else sensible(body)


@pytest.fixture
def probe(tmp_path, capsys):
    def run(server, *flags, lines=(PITCH,), kind="--pitches"):
        (file := tmp_path / "lines.jsonl").write_text("\n".join(map(json.dumps, lines)), encoding="utf-8")
        code = run_command("probe", "--council", server.council(tmp_path), kind, file, *flags)
        return code, "".join(capsys.readouterr()) if code else capsys.readouterr().out

    return run


def counts(table, model):
    return {
        what: (int(a), int(b)) for what, a, b in re.findall(rf"(?m)^{model}  +(\D+?) +(\d+) +(\d+) ", table)
    }


def test_a_story_is_followed_from_the_pitch_to_the_next_listener(probe):
    with FakeServer(gossip, models=("sharp",)) as server:
        row = json.loads(probe(server, "--json")[1])
    assert row == {
        "model": "sharp",
        "words": PITCH["words"],
        "heard": "honey up",
        "act": "claim",
        "reading": "honey up",
        "appeal": "fear",
        "answer": "I am sure that honey will rise. I am glad that you warned me.",
        "own_words": True,
        "if_liked": "believes",
        "if_disliked": "refuses",
        "retelling": "Wasps took the hives. I am sure that honey will rise.",
        "listener": "sharp",
        "listener_expects": "honey up",
    }
    assert row["retelling"] in server.prompts[-1]


def test_each_line_counts_only_toward_the_rates_that_its_labels_allow(probe):
    with FakeServer(gossip, models=("sharp",)) as server:
        table = probe(server, lines=[PITCH, *TALK])[1]
        rows = list(map(json.loads, probe(server, "--json", lines=TALK)[1].splitlines()))
    expected = {
        "claim heard": (1, 2),
        "heard backwards": (1, 2),
        "appeal felt": (1, 1),
        "taken for no claim": (3, 4),
        "kind of question": (2, 3),
        "question and subject": (1, 3),
        "own words": (3, 6),
    }
    assert counts(table, "sharp").items() >= expected.items()
    assert (rows[1]["heard"], rows[1]["act"], rows[1]["own_words"]) == ("none", "asks stock", False)
    assert rows[1]["answer"] == "I can spare 5 honey."


def test_reading_alone_takes_one_request_a_line(probe):
    with FakeServer(gossip, models=("sharp",)) as server:
        table = probe(server, lines=TALK, kind="--reading")[1]
    assert list(map(step_of, server.prompts)) == ["read"] * len(TALK)
    assert ("own words" in table, counts(table, "sharp")["kind of question"]) == (False, (2, 3))


def test_a_stand_in_earns_neither_teller_nor_listener_anything(probe):
    with FakeServer(gossip, models=("sharp", "rambler")) as server:
        table = probe(server, lines=[PITCH, TALK[-1]])[1]
    assert f"rambler misheard 2:\n  “{PITCH['words']}” was heard as no answer" in table
    assert (counts(table, "sharp")["by its tastes"], counts(table, "sharp")["retelling read"]) == (
        (1, 1),
        (0, 1),
    )
    assert {hits for hits, _ in counts(table, "rambler").values()} == {0}


@pytest.mark.parametrize("kind", ["--pitches", "--signs"])
def test_a_silent_server_gives_no_rates(probe, kind):
    with FakeServer(error(404, "no such model")) as server:
        code, said = probe(server, kind=kind)
    assert (code, "fake is not answering" in said, "%" in said) == (2, True, False)


@pytest.mark.parametrize(
    ("kind", "line", "complaint"),
    [
        ("--pitches", PITCH | {"appeal": "feer"}, "line 1: appeal"),
        ("--pitches", {"words": "Hm.", "good": "honey"}, "both good and claim"),
        ("--pitches", {"words": "Hm?", "act": "asks stok"}, "did you mean 'asks stock'"),
        ("--signs", PITCH | {"claim": "clam"}, "did you mean 'calm'"),
    ],
)
def test_a_bad_line_is_named_before_any_model_is_asked(probe, kind, line, complaint):
    with FakeServer(gossip) as server:
        code, said = probe(server, lines=[line], kind=kind)
    assert (code, complaint in said, server.prompts) == (2, True, [])


def test_signs_are_read_from_their_words_alone(probe):
    signs = [
        {"words": "The skeps are silent.", "good": "honey", "claim": "up", "oblique": True},
        {"words": "Much as ever.", "good": "acorns", "claim": "calm"},
        {"words": "The boughs hang low.", "good": "berries", "claim": "down"},
    ]
    with FakeServer('{"heard": "honey scarce"}') as server:
        rows = list(map(json.loads, probe(server, "--json", lines=signs, kind="--signs")[1].splitlines()))
        table = probe(server, lines=signs, kind="--signs")[1]
    assert [(it["model"], it["words"], it["read"]) for it in rows] == [
        ("fake", it["words"], "up") for it in signs
    ]
    assert server.prompts[1].endswith('You grow acorns. You see "Much as ever."')
    assert re.findall(r"  (\d+)%", table) == ["33", "100", "0"]


def test_without_a_file_the_signs_are_the_games_own(capsys):
    assert run_command("probe", "--council", "scripted", "--signs", "--json") == 0
    rows = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(it["words"], it["read"]) for it in rows] == [(it.words, it.meaning) for it in all_signs()]
