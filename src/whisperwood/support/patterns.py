"""Lines with choices in them, written (one|another)."""

import random
import re

_CHOICE = re.compile(r"\(([^()]*)\)")


def choose(dice: random.Random, pattern: str) -> str:
    return _CHOICE.sub(lambda found: dice.choice(found[1].split("|")), pattern)
