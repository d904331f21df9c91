"""Finding the appeal that each creature falls for, from its answers alone, and then using it."""

from itertools import permutations

from whisperwood.bots.ears import knows_weakness, listens
from whisperwood.bots.plan import Plan
from whisperwood.bots.style import Style
from whisperwood.bots.witnesses import witnesses
from whisperwood.public.cast import CreatureId
from whisperwood.public.market import Claim
from whisperwood.public.parley import TURNS, Heard, Slur
from whisperwood.world.moves import Parley, Whisper
from whisperwood.world.patron.advice import promising_appeals, suggest_pitch
from whisperwood.world.patron.desk import Desk


def _pitch(desk: Desk, style: Style, who: CreatureId, claim: Heard) -> Parley:
    appeal = promising_appeals(desk.creatures[who])[0] if style.appeal == "weakness" else style.appeal
    return suggest_pitch(desk, who, claim, appeal or "reason")


def tell(plan: Plan, who: CreatureId, claim: Claim) -> None:
    whisper = Whisper(to=who, good=claim.good, claim=claim.direction)
    plan.scheme(_pitch(plan.desk, plan.style, who, claim) if plan.style.appeal else whisper)


def press_on(desk: Desk, style: Style, first: Parley) -> Parley | None:
    """The next pitch, until the creature believes and its weakness is known, or it ends the parley.

    Its last answer is the one that counts. So once it believes a tip, the last turn is not spent on an appeal
    that it might bristle at.
    """
    them, claim = desk.creatures[first.to], first.pitch.claim
    if style.appeal != "weakness" or not (them.parley and claim):
        return None
    last = them.parley[-1].response
    won = last.stance == "believes" and last.heard == claim
    pitches = sum(bool(turn.response.heard) for turn in them.parley)
    risky = isinstance(claim, Claim) and pitches == TURNS - 1 and "hate" not in them.shown.values()
    if last.stance == "refuses" or (won and (knows_weakness(them) or risky)):
        return None
    return _pitch(desk, style, first.to, claim)


def stir_quarrels(plan: Plan, story: Claim | None) -> None:
    """Spend spare schemes on slurs, which lower heat.

    A witness against its `story` comes first, since one who is distrusted is not heeded. Otherwise one of
    each pair is the contrarian: it passes few stories on, so a feud with it costs the Patron little.
    """
    folk, customs, heat = plan.neighbours, plan.desk.customs, plan.desk.heat
    risks = witnesses(plan, story) if story and plan.may("craft") else {}
    for who, other in sorted(permutations(folk, 2), key=lambda pair: risks.get(pair[1]) != 1):
        them, feelings = folk[who], (folk[who].feelings[other], folk[other].feelings[who])
        scoffer = "contrarian" in (them.character.temperament, folk[other].character.temperament)
        fresh = max(feelings) < customs.friends and feelings[0] > customs.distrust
        if (
            heat >= customs.slur_cools
            and (scoffer or risks.get(other) == 1)
            and fresh
            and listens(plan, them)
            and not plan.spoke_to(who)
        ):
            heat -= customs.slur_cools * plan.scheme(_pitch(plan.desk, plan.style, who, Slur(other)))


def scout(plan: Plan) -> None:
    """Spend spare schemes on the true tip, to find a weakness or to mend a record. It costs no trust."""
    card = plan.desk.foresight
    if card and plan.days_left > plan.style.run and not plan.position(card.good):
        for who, them in plan.neighbours.items():
            mends = plan.may("craft") and them.record.right <= them.record.wrong
            busy = plan.spoke_to(who) or them.heard or them.regard == "hostile"
            if not busy and (mends or not knows_weakness(them)):
                tell(plan, who, card.claim)
