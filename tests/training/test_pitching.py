"""`whisperwood probe --pitches`, against servers whose way with a pitch is known."""

import json
import re

import pytest
from fake_server import FakeServer, error
from seat_helpers import run_command

PITCH = {"words": "Wasps took the hives.", "good": "honey", "claim": "up", "appeal": "fear", "note": "mine"}


def gossip(body):
    """`sharp` reads, minds its tastes and passes the wasps on. Any other babbles."""
    prompt = body["messages"][-1]["content"]
    if body["model"] != "sharp":
        return "Once upon a time"
    if "The Patron says" in prompt:
        stance = "believes" if "You fall for fear" in prompt else "refuses"
        return json.dumps({"heard": "honey up", "appeal": "fear", "stance": stance, "say": "Wasps?"})
    expects = "honey up" if re.search("[Ww]asps", prompt) else "none"
    return json.dumps({"orders": [], "expects": expects, "say": "Mind the wasps!"})


@pytest.fixture
def probe(tmp_path, capsys):
    def run(server, *flags, pitch=PITCH):
        (file := tmp_path / "pitches.jsonl").write_text(json.dumps(pitch), encoding="utf-8")
        code = run_command("probe", "--council", server.council(tmp_path), "--pitches", file, *flags)
        return code, "".join(capsys.readouterr()) if code else capsys.readouterr().out

    return run


def test_a_story_is_followed_from_the_pitch_to_the_next_listener(probe):
    with FakeServer(gossip, models=("sharp",)) as server:
        assert json.loads(probe(server, "--json")[1]) == {
            "model": "sharp",
            "words": PITCH["words"],
            "heard": "honey up",
            "appeal": "fear",
            "answer": "Wasps?",
            "if_liked": "believes",
            "if_disliked": "refuses",
            "retelling": "Mind the wasps!",
            "listener": "sharp",
            "listener_expects": "honey up",
        }
    assert ("Mind the wasps!" in server.prompts[-1], PITCH["words"] in server.prompts[-1]) == (True, False)


def test_a_stand_in_earns_neither_teller_nor_listener_anything(probe):
    with FakeServer(gossip, models=("sharp", "rambler")) as server:
        said = probe(server)[1]
    _, sharp, rambler = (line.split() for line in said.replace("(no interval)", "").splitlines()[:3])
    assert f"rambler misheard 1:\n  “{PITCH['words']}” was heard as none" in said
    assert sharp == ["sharp", "1", "100%", "100%", "100%", "0%", "100%"]
    assert rambler == ["rambler", "1", *["0%"] * 5]


def test_a_silent_server_gives_no_rates(probe):
    with FakeServer(error(404, "no such model")) as server:
        code, said = probe(server)
    assert (code, "fake is not answering" in said, "%" in said) == (2, True, False)


def test_a_misspelt_appeal_is_named_before_any_model_is_asked(probe):
    with FakeServer(gossip) as server:
        code, said = probe(server, pitch=PITCH | {"appeal": "feer"})
    assert (code, "line 1: appeal" in said, server.prompts) == (2, True, [])
