"""Whom to whisper to, as a player would guess from temperament and regard."""

from whisperwood.bots.plan import Plan
from whisperwood.public.cast import CreatureId
from whisperwood.public.credence import coldness
from whisperwood.world.patron.desk import Neighbour

_GULLIBLE = ("speculator", "follower")


def knows_weakness(them: Neighbour) -> bool:
    return "love" in them.shown.values()


def listens(plan: Plan, them: Neighbour) -> bool:
    """The appeal that a creature falls for makes up for one step of coldness."""
    leeway = plan.style.appeal == "weakness" and knows_weakness(them) and them.regard != "hostile"
    return coldness(them.character.temperament, them.regard) <= leeway


def listeners(plan: Plan) -> list[CreatureId]:
    """The gullible come last, since they catch a story from the others for nothing."""
    willing = [who for who, them in plan.neighbours.items() if listens(plan, them)]
    return sorted(
        willing, key=lambda who: (plan.neighbours[who].character.temperament in _GULLIBLE, -plan.trust(who))
    )
