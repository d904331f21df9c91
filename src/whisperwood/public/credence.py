"""Whose whispers each temperament believes. Scripted minds obey this; the page and the bots predict by it."""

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
    """How many steps warmer the regard would have to be for this temperament to believe a whisper."""
    return max(0, _COLDEST_FIRST.index(_COLDEST_HEEDED[temperament]) - _COLDEST_FIRST.index(regard))


def heeds(temperament: Temperament, regard: Regard) -> bool:
    return not coldness(temperament, regard)


def odds(temperament: Temperament, regard: Regard) -> Odds:
    """The chance of being believed. A model learns the rule imperfectly, so the borderline is "maybe"."""
    if regard == _COLDEST_HEEDED[temperament]:
        return "maybe"
    return "likely" if heeds(temperament, regard) else "unlikely"
