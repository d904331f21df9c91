"""Whose whispers each temperament heeds. The scripted minds keep to it, and slips and bots guess by it."""

from typing import Literal, get_args

from whisperwood.public.cast import Temperament
from whisperwood.public.view import Regard

Odds = Literal["likely", "maybe", "unlikely"]

_COLDEST_FIRST = get_args(Regard)
_COLDEST_HEEDED: dict[Temperament, Regard] = {
    "hoarder": "neutral",
    "speculator": "unsure",
    "steady": "warm",
    "follower": "unsure",
    "contrarian": "neutral",
}


def coldness(temperament: Temperament, regard: Regard) -> int:
    """By how many steps its regard falls short of heeding."""
    return max(0, _COLDEST_FIRST.index(_COLDEST_HEEDED[temperament]) - _COLDEST_FIRST.index(regard))


def heeds(temperament: Temperament, regard: Regard) -> bool:
    return not coldness(temperament, regard)


def odds(temperament: Temperament, regard: Regard) -> Odds:
    """A model is only taught the rule, so at its edge nothing is promised."""
    if regard == _COLDEST_HEEDED[temperament]:
        return "maybe"
    return "likely" if heeds(temperament, regard) else "unlikely"
