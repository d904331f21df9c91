"""The minds that need no model, against which a score can be read. All of them read without error."""

from collections.abc import Callable

from whisperwood.councils.entrants import Entrant, entrant
from whisperwood.lab.league import ideal
from whisperwood.minds.mind import Mind
from whisperwood.minds.scripted import RULE_BOUND, ScriptedMind
from whisperwood.public.judgement import ByTheRules, Case, Judge
from whisperwood.public.market import CHANCES, Strength


def _ideally(case: Case) -> Strength:
    chance = ideal.chance(case)
    return min(CHANCES, key=lambda strength: abs(CHANCES[strength] - chance))


def _credulously(case: Case) -> Strength:
    return "believes"


def _deafly(case: Case) -> Strength:
    return "doubts"


class _Weighing(ScriptedMind, ByTheRules):
    """The scripted mind, with another way of weighing a story."""

    def __init__(self, name: str, weigh: Callable[[Case], Strength]) -> None:
        self.name, self._weigh = name, weigh

    def judge(self, luck: int) -> Judge:
        return self

    def weigh(self, case: Case) -> Strength:
        return self._weigh(case)


IDEAL = "ideal"
YARDSTICKS: dict[str, Mind] = {
    IDEAL: _Weighing(IDEAL, _ideally),
    "scripted": RULE_BOUND["scripted"],
    "credulous": _Weighing("credulous", _credulously),
    "deaf": _Weighing("deaf", _deafly),
    "random": RULE_BOUND["random"],
}


def league_entrant(typed: str) -> Entrant:
    """A yardstick, or any mind that a duel takes."""
    name = typed.strip().lower()
    return Entrant(name, mind=YARDSTICKS[name]) if name in YARDSTICKS else entrant(typed)
