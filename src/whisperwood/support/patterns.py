"""Picking at random among the alternatives in a line, which are written (one|another)."""

import random
import re

_CHOICE = re.compile(r"\(([^()]*)\)")


def choose(dice: random.Random, pattern: str) -> str:
    return _CHOICE.sub(lambda found: dice.choice(found[1].split("|")), pattern)
