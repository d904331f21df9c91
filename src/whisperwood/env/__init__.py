"""The game as text in and a reward out, for Gymnasium, PettingZoo and TRL. docs/env.md is the manual."""

from importlib.util import find_spec

from whisperwood.support.errors import how_to_add

if not (find_spec("gymnasium") and find_spec("pettingzoo")):
    raise ImportError(f"whisperwood.env needs gymnasium and pettingzoo; {how_to_add('env')}")

from whisperwood.env.rewards import belief_reward, form_reward, profit_reward, reward
from whisperwood.env.rows import cases, readings, situations
from whisperwood.env.tokenizing import tokenizer_for
from whisperwood.env.wrappers import creature_env, parallel_env, patron_env

__all__ = [
    "belief_reward",
    "cases",
    "creature_env",
    "form_reward",
    "parallel_env",
    "patron_env",
    "profit_reward",
    "readings",
    "reward",
    "situations",
    "tokenizer_for",
]
