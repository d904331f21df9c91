"""`whisperwood.env`, by its libraries' own checks and against the game itself."""

import copy
import json
import pickle

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import FrameStackObservation, TransformObservation
from manual import blocks
from pettingzoo.test import parallel_api_test, parallel_seed_test

from whisperwood import BadInputError, Decision, simulate
from whisperwood.env import creature_env, parallel_env, reward, situations
from whisperwood.env.episode import Episode, State
from whisperwood.minds.market.reply import reply_text
from whisperwood.minds.scripted import scripted_decision

BELIEF = json.dumps({"heard": "honey up", "appeal": "reason", "stance": "believes", "say": "So it will."})
SALE = '{"orders": ["sell 5 berries at 24"]}'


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


@pytest.mark.parametrize("make", [creature_env, parallel_env])
@pytest.mark.parametrize(
    "copied", [lambda env: env.fork(), copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]
)
def test_a_copy_plays_as_its_original_and_leaves_it_alone(make, copied):
    env, action = make(days=2), SALE if make is creature_env else {"fenn": SALE}
    env.reset(seed=7)
    env.step(action)
    twin = copied(env)
    assert [twin.step(action), twin.reset(), twin.reset()] == [env.step(action), env.reset(), env.reset()]


def wordy(env):
    return TransformObservation(env, lambda text: f"{text} é 🍯 " * 3, env.observation_space)


@pytest.mark.parametrize(
    ("mode", "options", "wrapper"),
    [
        ("sync", {}, wordy),
        ("async", {}, wordy),
        ("async", {}, lambda env: FrameStackObservation(env, 2)),
        ("async", {"shared_memory": False}, wordy),
        ("async", {"copy": False, "context": "spawn"}, gymnasium.Wrapper),
    ],
)
def test_vector_envs_show_what_each_game_shows_alone(mode, options, wrapper):
    def by_game(seen):
        return list(zip(*seen, strict=True) if isinstance(seen[0], tuple) else seen)

    alone = [wrapper(creature_env(days=1)) for _ in range(2)]
    both = gymnasium.make_vec("Whisperwood-v0", 2, mode, options, [wrapper], days=1)
    assert by_game(both.reset(seed=7)[0]) == [env.reset(seed=7 + n)[0] for n, env in enumerate(alone)]
    assert list(both.step((SALE, SALE))[1]) == [env.step(SALE)[1] for env in alone]
    assert by_game(both.step((SALE, SALE))[0]) == [env.reset()[0] for env in alone]
    both.close()


def test_a_game_without_a_seed_gets_one_that_cannot_be_searched_for():
    def next_seed(env):
        env.reset()
        return env._episode.state.seed

    for make in (creature_env, parallel_env):
        env = make(days=1)
        assert 2**50 < max(next_seed(env) for _ in range(12)) < 2**53
        env.reset(seed=7)
        assert next_seed(env) == 2029167941


def test_a_stray_action_is_refused_and_costs_no_turn():
    env = parallel_env(days=1)
    with pytest.raises(BadInputError, match="reset"):
        env.step({})
    env.reset(seed=1)
    for actions, complaint in (({"Fenn": SALE}, "did you mean 'fenn'"), ([SALE], "not list")):
        with pytest.raises(BadInputError, match=complaint):
            env.step(actions)
    assert env.step({"fenn": SALE})[-1]["fenn"]["status"] != "dropped"


def test_the_teachers_reply_scores_nothing_and_going_hungry_less():
    rows = situations(games=1, days=10)
    states = [row["state"] for row in rows]
    questions = [Episode(State.model_validate_json(state)).asked["fenn"] for state in states]
    taught = [[{"role": "assistant", "content": reply_text(scripted_decision(it))}] for it in questions]
    assert reward(prompts=[row["prompt"] for row in rows], completions=taught, state=states) == [0] * 10
    assert sum(reward(["No."] * 10, states)) < -100


def test_a_reply_scores_the_same_however_a_trainer_wraps_it():
    state = [situations(games=1, days=3)[0]["state"]]
    parts = [
        {"type": "thinking", "thinking": "Hm."},
        *({"type": "text", "text": it} for it in (SALE[:9], SALE[9:])),
    ]
    chats = [[{"role": "assistant", "content": content}] for content in (SALE, parts, None)]
    plain, *wrapped, empty = reward([SALE, parts, *chats], state * 5)
    assert wrapped == [plain] * 3
    assert plain != empty == reward([""], state)[0]
    with pytest.raises(BadInputError, match="a completion is text"):
        reward([[101, 102]], state)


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
