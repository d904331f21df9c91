"""`whisperwood.env`, by its libraries' own checks and against the game itself."""

import json

import pytest
from gymnasium.utils.env_checker import check_env
from manual import blocks
from pettingzoo.test import parallel_api_test, parallel_seed_test

from whisperwood import BadInputError, Decision, simulate
from whisperwood.env import creature_env, parallel_env, reward, situations
from whisperwood.env.episode import Episode, State
from whisperwood.minds.market.reply import reply_text
from whisperwood.minds.scripted import scripted_decision

BELIEF = json.dumps({"heard": "honey up", "appeal": "reason", "stance": "believes", "say": "So it will."})


@pytest.mark.parametrize("patron", ["whisperer", "schemer"])
def test_both_pass_their_libraries_checks(patron):
    check_env(creature_env(days=4, patron=patron), skip_render_check=True)
    parallel_api_test(parallel_env(days=4, patron=patron), num_cycles=50)
    parallel_seed_test(lambda: parallel_env(days=2, patron=patron))


def test_it_is_the_game_that_simulate_plays_and_nobody_trades_for_nonsense():
    env = creature_env("oona", days=6, patron="liar")
    (_, info), gains, over = env.reset(seed=3), 0, False
    start = info["worth"]
    while not over:
        _, gain, over, _, info = env.step("Hoo? \ud83e 🍯")
        gains += gain
    idle = simulate(seed=3, minds={"oona": lambda view: Decision()}, patron="liar", days=6)
    assert (start + gains, info["status"]) == (idle.worth["oona"], "dropped")
    assert len(State.read(json.loads(info["state"]), "state").replies) == 6
    with pytest.raises(BadInputError, match="reset"):
        env.step("")


def first_parley(env):
    prompts, infos = env.reset(seed=1)
    while not (spoken_to := [who for who, info in infos.items() if info["kind"] == "parley"]):
        prompts, *_, infos = env.step({})
    return spoken_to[0], prompts


def test_a_parley_is_a_step_of_one_creature_and_a_fork_goes_its_own_way():
    who, prompts = first_parley(env := parallel_env(patron="schemer"))
    assert [name for name, prompt in prompts.items() if prompt] == [who]
    assert "The Patron says" in prompts[who]
    same, other = env.fork(), env.fork()
    after = env.step({who: BELIEF})
    assert same.step({who: BELIEF}) == after != other.step({who: "Eh?"})


def test_the_teachers_reply_scores_nothing_and_going_hungry_less():
    rows = situations(games=1, days=10)
    states = [row["state"] for row in rows]
    questions = [Episode(State.model_validate_json(state)).asked["fenn"] for state in states]
    taught = [[{"role": "assistant", "content": reply_text(scripted_decision(it))}] for it in questions]
    assert reward(prompts=[row["prompt"] for row in rows], completions=taught, state=states) == [0] * 10
    assert sum(reward(["No."] * 10, states)) < -100


@pytest.mark.parametrize(
    ("terms", "complaint"),
    [({"seat": "fen"}, "did you mean"), ({"patron": "schemr"}, "schemer"), ({"days": 0}, "days")],
)
def test_a_mistake_is_named_at_once(terms, complaint):
    with pytest.raises(BadInputError, match=complaint):
        creature_env(**terms)


@pytest.mark.parametrize("example", blocks("docs/env.md", "python"))
def test_the_manuals_examples_run(example, capsys):
    exec(example, {})
    assert len(set(capsys.readouterr().out.strip("[]\n").split())) == 2
