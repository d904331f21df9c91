"""The game as text in and a reward out, for Gymnasium, PettingZoo and TRL. docs/env.md is the manual."""

from importlib.util import find_spec

from whisperwood.support.errors import how_to_add

if not (find_spec("gymnasium") and find_spec("pettingzoo")):
    raise ImportError(f"whisperwood.env needs gymnasium and pettingzoo; {how_to_add('env')}")

from whisperwood.env.scoring import reward, situations
from whisperwood.env.tokenizing import tokenizer_for
from whisperwood.env.wrappers import creature_env, parallel_env

__all__ = ["creature_env", "parallel_env", "reward", "situations", "tokenizer_for"]
