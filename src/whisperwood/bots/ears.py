"""Whom to whisper to, as a player would guess from temperament and regard."""

from whisperwood.bots.plan import Plan
from whisperwood.public.cast import CreatureId
from whisperwood.public.credence import coldness
from whisperwood.world.patron.desk import Neighbour

_GULLIBLE = ("speculator", "follower")


def knows_weakness(them: Neighbour) -> bool:
    return "love" in them.shown.values()


def listens(plan: Plan, them: Neighbour) -> bool:
    """Whether they should believe a tip. Using the appeal they fall for makes up for one step of regard."""
    leeway = plan.style.appeal == "weakness" and knows_weakness(them) and them.regard != "hostile"
    return coldness(them.character.temperament, them.regard) <= leeway


def listeners(plan: Plan) -> list[CreatureId]:
    """Those likely to believe a tip. The gullible come last, since they pick it up from the others anyway."""
    willing = [who for who, them in plan.neighbours.items() if listens(plan, them)]
    return sorted(
        willing, key=lambda who: (plan.neighbours[who].character.temperament in _GULLIBLE, -plan.trust(who))
    )
