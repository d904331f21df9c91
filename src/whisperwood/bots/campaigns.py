"""A campaign is a pump and dump: take a position, tell a story that moves the price, and get out.

A true tip keeps the creatures' trust. A lie ("bait") can pay twice, since the price then swings back.
"""

from dataclasses import dataclass

from whisperwood.bots.ears import denial, listeners, voice
from whisperwood.bots.foresight import safe_stake
from whisperwood.bots.parleying import tell
from whisperwood.bots.plan import Plan
from whisperwood.bots.witnesses import buy_silence, is_foretold, witnesses
from whisperwood.public.market import CLAIMS, Claim
from whisperwood.world.moves import Bribe

# The repute of voices that would, with their orders, about double a price.
_REPUTE_A_PRICE = 1000
# A price that has moved by less than this share is not worth trading back.
_SWING = 0.15


@dataclass(frozen=True, slots=True)
class Campaign:
    claim: Claim
    told: int  # the day of the first whisper
    top: int  # the day to get out


def choose(plan: Plan) -> Campaign | None:
    """The most promising story, if any is worth telling."""
    drafts = (_true_tip(plan, claim) or _bait(plan, claim) for claim in CLAIMS if _is_open(plan, claim))
    promises = {it: _promise(plan, it) for it in drafts if it}
    best = max(promises, key=promises.__getitem__, default=None)
    return best if best and promises[best] >= plan.style.least_promise else None


def _is_open(plan: Plan, claim: Claim) -> bool:
    """Whether the good is free of legends, and the caravan is not yet tiring of talk about it."""
    if plan.desk.goods[claim.good].legend or (claim.direction == "down" and not plan.may("shorts")):
        return False
    return not plan.is_told(claim.opposite) and plan.talk_left(claim) >= plan.style.run - 1


def _true_tip(plan: Plan, claim: Claim) -> Campaign | None:
    """Tip the foreseen legend, and get out before it lands: only what is held at that moment draws heat."""
    card, day = plan.desk.foresight, plan.desk.day
    if not (card and card.claim == claim and plan.may("tips")) or card.earliest - day <= plan.style.tip_room:
        return None
    return Campaign(claim, day, min(day + plan.style.run, card.earliest - 1))


def _bait(plan: Plan, claim: Claim) -> Campaign | None:
    """A story that no card bears out, about a good with no cartel or open position."""
    desk, style, good = plan.desk, plan.style, claim.good
    told = desk.day + style.load_days
    if told + style.run > desk.last_day or not (_whispers_bait(plan, claim) or _paid_rumour(plan)):
        return None
    if (desk.foresight and desk.foresight.good == good) or plan.position(good) or plan.cartel_on(good):
        return None
    return Campaign(claim, told, told + style.run)


def _promise(plan: Plan, campaign: Campaign) -> float:
    """A rough worth for a campaign, in the repute of the voices that would tell its story."""
    claim, style, folk = campaign.claim, plan.style, plan.neighbours
    days, card = campaign.top - campaign.told, plan.desk.foresight
    ears = listeners(plan, claim) if plan.may("bait") or plan.may("tips") else [*folk]
    voices = sum(voice(plan, folk[who]) for who in ears[: 2 * min(style.waves, days)])
    if plan.may("craft"):
        risks = witnesses(plan, claim)
        voices -= sum(denial(plan, who, risks) for who in risks if who not in ears[: plan.schemes])
    if card and card.claim == claim:
        voices *= style.tip_worth
    elif claim.direction == "up" and is_foretold(plan, claim):
        voices *= style.omen_worth
    voices *= style.fall_worth if claim.direction == "down" else 1
    # A price that has moved already is likely to drift about half of the way back.
    drift = (plan.dearness(claim.good) - 1) * claim.sign / 2
    rot = days * plan.desk.goods[claim.good].rot if claim.direction == "up" else 0
    return voices - _REPUTE_A_PRICE * (drift + rot)


def run(plan: Plan, campaign: Campaign) -> bool:
    """Add today's moves of the campaign to the plan. Returns False once the campaign is over."""
    claim, day, style = campaign.claim, plan.desk.day, plan.style
    good, sign, card = claim.good, claim.sign, plan.desk.foresight
    if day > campaign.top or plan.desk.goods[good].legend or _fell_flat(plan, campaign):
        return False
    held = max(0, plan.position(good) * sign)
    if plan.may("craft") and plan.may("bribes") and campaign.told <= day < campaign.top:
        buy_silence(plan, claim)
    if campaign.told <= day <= min(campaign.told + style.waves - 1, campaign.top - 1):
        _tell(plan, claim, card is not None and card.claim == claim, first=day == campaign.told)
    if day <= campaign.told:
        plan.trade(good, style.load * sign)
    elif day == campaign.top:
        plan.trade(good, (_to_keep(plan, campaign, held) - held) * sign)
    else:
        plan.trade(good, -round(held * style.early_sale) * sign if day > campaign.told + 1 else 0)
    return True


def _to_keep(plan: Plan, campaign: Campaign, held: int) -> int:
    """The units to hold on getting out. They are negative to trade on the swing back."""
    claim, card = campaign.claim, plan.desk.foresight
    if card and card.claim == claim:
        return min(held, max(0, safe_stake(plan, card)))
    swung = (plan.dearness(claim.good) - 1) * claim.sign > _SWING
    return -plan.style.flip if swung else 0


def _fell_flat(plan: Plan, campaign: Campaign) -> bool:
    """Whether the story was heard but nobody passes it on. A model can miss a story, or get it backwards."""
    if plan.desk.day != campaign.told + 1:
        return False
    heard = any(them.heard == campaign.claim for them in plan.neighbours.values())
    voiced = any(them.expects == campaign.claim for them in plan.neighbours.values())
    return heard and not voiced


def _whispers_bait(plan: Plan, claim: Claim) -> bool:
    return plan.may("bait") and len(listeners(plan, claim)) >= plan.style.least_ears


def _paid_rumour(plan: Plan) -> Bribe | None:
    """A bribe for the best-liked creature to spread a rumour, if the style allows one at that price."""
    if not plan.may("bribes") or not plan.neighbours:
        return None
    who = max(
        plan.neighbours, key=lambda w: sum(them.feelings.get(w, 0) for them in plan.neighbours.values())
    )
    return Bribe(to=who) if plan.neighbours[who].rumour_price <= plan.style.top_rumour else None


def _tell(plan: Plan, claim: Claim, true: bool, first: bool) -> None:
    # Late in the game, or once too few trust the Patron, a paid rumour reaches more creatures than whispers.
    desperate = plan.days_left < 2 * plan.style.run or not _whispers_bait(plan, claim)
    if first and not true and desperate and (bribe := _paid_rumour(plan)) and bribe.to != "magistrate":
        price = plan.neighbours[bribe.to].rumour_price
        if plan.scheme(Bribe(to=bribe.to, good=claim.good, claim=claim.direction), price):
            return
    if plan.may("tips" if true else "bait"):
        for who in listeners(plan, claim):
            if plan.neighbours[who].heard != claim:
                tell(plan, who, claim)
