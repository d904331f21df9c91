"""How firmly a model is taught to hold a verdict.

It believes what the scripted mind believes, since the game is balanced against that mind. But that mind
never misreads a sign, and is surer of one than a model can afford to be.
"""

from whisperwood.public.judgement import BY_THE_RULES, Case, points_for
from whisperwood.public.market import Strength
from whisperwood.public.view import THE_PATRON

# These were fitted to scripted games from seed 5,000 up, with one sign in six misread.
_FOR_PATRONS_RECORD, _FOR_DOUBTFUL_SIGN = 2, 3
_SURE, _WAVERS, _DOUBTS = 5, -1, -5


def tempered(case: Case) -> Strength:
    by_rule = BY_THE_RULES.weigh(case)
    if not case.claim:
        return by_rule
    points = points_for(case) + _FOR_DOUBTFUL_SIGN * (case.own_eyes == "differ")
    points += _FOR_PATRONS_RECORD * case.standing * (case.source == THE_PATRON)
    if by_rule in ("believes", "sure"):
        return "sure" if points >= _SURE else "believes"
    return "wavers" if points >= _WAVERS else "doubts" if points >= _DOUBTS else "refuses"
