"""What the growers have said that they saw, and how to keep one from giving a story the lie."""

from whisperwood.bots.plan import Plan
from whisperwood.phrases.signs import sign_in
from whisperwood.public.cast import CreatureId
from whisperwood.public.market import Claim, Good
from whisperwood.public.view import Sign
from whisperwood.world.moves import Bribe
from whisperwood.world.patron.desk import Neighbour

# After this many days a grower has most likely seen something newer.
_SIGHTING_DAYS = 2


def told_sign(plan: Plan, them: Neighbour) -> Sign | None:
    seen = them.sighting
    written = seen and plan.desk.day - seen.day <= _SIGHTING_DAYS and sign_in(seen.words)
    return Sign(written.good, written.words, None).read_as(written.meaning) if written else None


def _grown(them: Neighbour) -> set[Good]:
    return {them.character.main, them.character.side}


def supposed_sign(plan: Plan, them: Neighbour, claim: Claim) -> Sign | None:
    """Its sign of the claim's good. One who has not said is supposed to see the card, or nothing unusual."""
    if claim.good not in _grown(them):
        return None
    sign, card = told_sign(plan, them), plan.desk.foresight
    if not sign and card and card.good in _grown(them):
        sign = Sign(card.good, "", card.claim)
    sign = sign or Sign(claim.good, "", None)
    return sign if sign.good == claim.good else None


def _risk(plan: Plan, them: Neighbour, claim: Claim) -> float:
    """Roughly the chance that it denies the claim, tonight or after its next sign."""
    if claim.good not in _grown(them) or them.hushed or (them.conviction and them.heard == claim):
        return 0
    told, card = told_sign(plan, them), plan.desk.foresight
    if told and told.good == claim.good:
        return 0.2 if told.claim == claim else 1
    # A grower keeps its eyes on the good to which something is about to happen.
    if (told and told.claim) or (card and card.good in _grown(them)):
        return 0.2
    return 0.5 if told else 0.7


def witnesses(plan: Plan, claim: Claim) -> dict[CreatureId, float]:
    """Those who may deny the claim aloud, each with the chance."""
    return {who: risk for who, them in plan.neighbours.items() if (risk := _risk(plan, them, claim))}


def is_foretold(plan: Plan, claim: Claim) -> bool:
    """Whether a grower has told of a sign of it, and none of a sign against it."""
    signs = (told_sign(plan, them) for them in plan.neighbours.values())
    return {sign.claim for sign in signs if sign and sign.good == claim.good} == {claim}


def buy_silence(plan: Plan, claim: Claim) -> None:
    """Send a gift to a grower who has said that it saw otherwise, unless it has already spoken out."""
    for who, risk in witnesses(plan, claim).items():
        them = plan.neighbours[who]
        if risk == 1 and them.scoffs != claim and them.warm_price <= plan.style.top_silence:
            plan.scheme(Bribe(to=who), them.warm_price)
            return
