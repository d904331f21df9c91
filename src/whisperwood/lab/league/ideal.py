"""How often a story comes true, given its evidence: a logistic fit on other games than the cases'."""

import json
import math
from functools import cache
from importlib.resources import files

from whisperwood.public.judgement import Case
from whisperwood.public.view import THE_PATRON

FILE = "ideal.json"


def evidence(case: Case) -> tuple[str, ...]:
    """The facts that bear on a story. The Patron's are weighed apart from a neighbour's."""
    facts = ["story", *["saw"] * case.saw, *["witness"] * bool(case.testimony)]
    for name, count in (*case.record._asdict().items(), ("others", case.others)):
        facts += [f"{name} {least}" for least in range(1, count + 1)]
    if case.sign:
        facts.append(f"sign {case.own_eyes if case.sign.claim else 'calm'}")
    return tuple(f"{'patron' if case.source == THE_PATRON else 'neighbour'} {fact}" for fact in facts)


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(files(__package__).joinpath(FILE).read_bytes()))


def chance(case: Case) -> float:
    return 1 / (1 + math.exp(-sum(_weights().get(fact, 0) for fact in evidence(case))))
