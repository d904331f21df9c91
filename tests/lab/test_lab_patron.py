"""A model as the Patron."""

import json

import pytest
from fake_server import error

import whisperwood
from whisperwood.bots import patron_prompt
from whisperwood.world.opening import new_world
from whisperwood.world.patron.desk import desk
from whisperwood.world.rulebook import load_rules

PITCH = {"trade": "buy honey", "to": "oona", "urge": "buy honey", "appeal": "greed", "words": "Bears ate it."}


@pytest.fixture
def patron(served, server):
    server.reply = json.dumps(PITCH)
    return f"{served('big')}:big"


def test_it_trades_and_parleys_in_its_own_words(run, patron):
    code, _, _ = run(
        "simulate", "--council", "scripted", "--patron", patron, "--seed=1", "--days", 1, "--save"
    )
    _, moves, _ = run("export", 1, "--format", "moves")
    assert (code, "1,1,buy,,honey," in moves, "parley,oona,honey,,,up,Bears ate it." in moves) == (
        0,
        True,
        True,
    )


def test_it_is_shown_a_doubt_and_may_try_again(run, patron, server):
    server.reply = json.dumps(PITCH | {"to": "moss"})
    run("simulate", "--council", "scripted", "--patron", patron, "--seed=1", "--games", 6, "--days", 1)
    again = [prompt for prompt in server.prompts if "Try another appeal" in prompt]
    assert again
    assert all('You said "Bears ate it."\nmoss said "' in prompt for prompt in again)


@pytest.mark.parametrize(
    "reply", ["Once upon a time.", "[]", '{"trade": "buy gold", "to": "wolf", "urge": 3, "words": ["a", 1]}']
)
def test_nonsense_makes_no_move(patron, server, reply):
    server.reply = reply
    assert whisperwood.simulate(seed=1, patron=patron, days=3) == whisperwood.simulate(seed=1, days=3)


def test_its_prompt_is_the_same_whatever_the_player_cannot_see():
    world = new_world(load_rules(), 1)
    other = world.copy()
    # The seed decides every creature's tastes, and all the luck to come.
    other.seed = 2
    assert patron_prompt.morning(desk(world), 0) == patron_prompt.morning(desk(other), 0)


def test_a_study_keeps_its_replies_and_counts_no_game_that_its_server_failed(run, patron, server, tmp_path):
    command = (
        "duel",
        "scripted",
        "random",
        "--patron",
        patron,
        "--games",
        2,
        "--days",
        2,
        "--out",
        tmp_path / "s",
    )
    sound, server.reply = server.reply, error(500, "oops")
    code, out, _ = run(*command)
    assert (code, "fakes:big as Patron got no reply" in out) == (1, True)
    server.reply = sound
    assert run(*command)[0] == 0
    rows = [json.loads(line) for line in run("export", tmp_path / "s")[1].splitlines()]
    assert {(row["kind"], row["messages"][1]["content"]) for row in rows} == {("patron", sound)}


def test_a_mistyped_patron_is_refused_with_the_choices(run):
    code, _, err = run("simulate", "--council", "scripted", "--patron", "schemr")
    assert (code, "schemer" in err, "COUNCIL:ENTRY" in err) == (2, True, True)
