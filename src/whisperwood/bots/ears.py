"""Whom to tell a story to, as a player would guess from the creatures' cards."""

from collections.abc import Mapping

from whisperwood.bots.plan import Plan
from whisperwood.bots.witnesses import supposed_sign, witnesses
from whisperwood.public.cast import CreatureId
from whisperwood.public.credence import coldness
from whisperwood.public.judgement import BY_THE_RULES, Case
from whisperwood.public.market import CHANCES, Claim
from whisperwood.public.parley import Taste
from whisperwood.public.view import THE_PATRON
from whisperwood.world.patron.desk import Neighbour


def knows_weakness(them: Neighbour) -> bool:
    return "love" in them.shown.values()


def _charms(plan: Plan, them: Neighbour) -> bool:
    return plan.style.appeal == "weakness" and knows_weakness(them)


def listens(plan: Plan, them: Neighbour, claim: Claim | None = None) -> bool:
    """Whether they should believe a tip, or with no `claim` a slur.

    A bot without craft goes by regard alone, for which a weakness makes up one step.
    """
    if them.regard == "hostile":
        return False
    if not plan.may("craft"):
        return coldness(them.character.temperament, them.regard) <= _charms(plan, them)
    sign = supposed_sign(plan, them, claim) if claim else None
    # In a parley there is time to try for a weakness that is not yet known.
    taste: Taste = "love" if plan.style.appeal == "weakness" else "plain"
    case = Case(them.character, THE_PATRON, "", claim, them.regard, them.record, sign=sign, taste=taste)
    return CHANCES[BY_THE_RULES.weigh(case)] > 0.5


def voice(plan: Plan, them: Neighbour) -> float:
    """Roughly how much the caravan will heed it, once it believes."""
    return them.repute * (2 if _charms(plan, them) else 1)


def denial(plan: Plan, who: CreatureId, risks: Mapping[CreatureId, float]) -> float:
    """The voices that it may be expected to cancel."""
    return plan.style.witness_cost * plan.neighbours[who].repute * risks.get(who, 0)


def listeners(plan: Plan, claim: Claim | None = None) -> list[CreatureId]:
    """Those likely to believe a tip, best first. A grower who has been won over denies nothing."""
    folk = plan.neighbours
    willing = [who for who, them in folk.items() if listens(plan, them, claim)]
    risks = witnesses(plan, claim) if claim and plan.may("craft") else {}
    return sorted(willing, key=lambda who: -voice(plan, folk[who]) - denial(plan, who, risks))
