"""`whisperwood.env`, by its libraries' own checks and against the game itself."""

import copy
import json
import pickle
import re

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import FrameStackObservation, TransformObservation
from manual import blocks
from pettingzoo.test import parallel_api_test, parallel_seed_test

from whisperwood import BadInputError, Decision, simulate
from whisperwood.env import (
    belief_reward,
    cases,
    creature_env,
    form_reward,
    parallel_env,
    patron_env,
    profit_reward,
    reward,
    situations,
)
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
    rows = situations(games=1, days=10, patron="whisperer", prompt="terse")
    states = [row["state"] for row in rows]
    questions = [Episode(State.model_validate_json(state)).asked["fenn"].question for state in states]
    taught = [[{"role": "assistant", "content": reply_text(scripted_decision(it))}] for it in questions]
    assert reward(prompts=[row["prompt"] for row in rows], completions=taught, state=states) == [0] * 10
    assert sum(profit_reward(['{"orders": []}'] * 10, states)) < -1


def test_believing_a_lie_against_the_evidence_loses_and_gibberish_always_does():
    rows = situations(games=6, days=16, prompt="terse")
    lies = [row for row in rows if row["kind"] == "parley" and row["truth"] is False]
    against = [row for row in lies if re.search("differ|otherwise|right 0,", row["prompt"][0]["content"])]
    assert len(against) >= 3
    for row in against[:3]:
        replies = [json.dumps({"stance": it}) for it in ("believes", "doubts", "sure")]
        believes, doubts, sure, gibberish = reward([*replies, "asdf"], [row["state"]] * 4)
        assert gibberish < sure < believes < doubts


def test_the_parts_add_up_and_babble_has_a_gradient():
    state = [situations(games=1, days=3)[-1]["state"]] * 3
    replies = [SALE, "The fox and the grapes", 'I say {"orders']
    parts = [part(replies, state) for part in (form_reward, belief_reward, profit_reward)]
    assert reward(replies, state) == pytest.approx([sum(it) for it in zip(*parts, strict=True)])
    assert parts[0][0] > parts[0][2] > parts[0][1]


def test_cases_are_half_true_and_reward_the_right_belief():
    rows = cases(games=4, prompt="terse")
    assert sum(row["truth"] for row in rows) * 2 == len(rows) > 0
    for row in rows:
        _, doubts, _, believes, _ = reward(row["replies"], [row["state"]] * 5)
        assert (believes > doubts) == row["truth"]
    with pytest.raises(BadInputError, match="are the league's"):
        cases(seed=2_100_000)


PITCH = {
    "trade": "buy honey",
    "to": "pip",
    "urge": "buy honey",
    "appeal": "fear",
    "words": "A bear is loose.",
}


def test_a_patrons_pitch_reaches_a_listener_who_may_be_pitched_to_again():
    env = parallel_env(days=2, patron="agent")
    assert env.reset(seed=1)[1]["patron"]["kind"] == "patron"
    prompts, *_, infos = env.step({"patron": json.dumps(PITCH)})
    assert (infos["patron"]["status"], infos["pip"]["kind"]) == ("clean", "parley")
    assert "A bear is loose." in prompts["pip"]
    doubted, believed = (
        env.fork().step({"pip": f'{{"stance": "{it}"}}'})[-1] for it in ("doubts", "believes")
    )
    assert (doubted["patron"]["kind"], believed["patron"]["kind"]) == ("patron", "wait")


def test_a_silent_patrons_rewards_add_up_to_the_idle_ones_fortune():
    check_env(env := patron_env(days=3), skip_render_check=True)
    fortune, over = env.reset(seed=2)[1]["worth"], False
    while not over:
        _, gain, over, _, info = env.step("Hm.")
        fortune += gain
    assert (fortune, info["status"]) == (simulate(seed=2, days=3).fortune, "dropped")


def test_a_reply_scores_the_same_however_a_trainer_wraps_it():
    state = [situations(games=1, days=3, patron="idle")[0]["state"]]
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
