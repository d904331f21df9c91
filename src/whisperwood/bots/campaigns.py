"""A campaign is a pump and dump: take a position, tell a story that moves the price, and get out.

A true tip keeps the creatures' trust. A lie ("bait") can pay twice, since the price then swings back.
"""

from dataclasses import dataclass

from whisperwood.bots.ears import listeners
from whisperwood.bots.foresight import safe_stake
from whisperwood.bots.parleying import tell
from whisperwood.bots.plan import Plan
from whisperwood.public.market import Claim, Direction, Good
from whisperwood.world.moves import Bribe


@dataclass(frozen=True, slots=True)
class Campaign:
    claim: Claim
    told: int  # the day of the first whisper
    top: int  # the day to get out


def choose(plan: Plan) -> Campaign | None:
    return _true_tip(plan) or _bait(plan)


def _true_tip(plan: Plan) -> Campaign | None:
    """Tip the foreseen legend, and get out before it lands: only what is held at that moment draws heat."""
    card, day = plan.desk.foresight, plan.desk.day
    if card is None or not plan.may("tips") or not listeners(plan) or plan.desk.goods[card.good].legend:
        return None
    if card.earliest - day <= plan.style.tip_room or (card.direction == "down" and not plan.may("shorts")):
        return None
    return Campaign(card.claim, day, min(day + plan.style.run, card.earliest - 1))


def _bait(plan: Plan) -> Campaign | None:
    """Pick a good to lie about, among those with no legend, story, cartel or open position."""
    desk, style = plan.desk, plan.style
    told = desk.day + style.load_days
    if told + style.run > desk.last_day or not (_whispers_bait(plan) or _paid_rumour(plan)):
        return None
    direction: Direction = "down" if style.raids and plan.may("shorts") else "up"
    taken = {story.good for story in desk.stories} | ({desk.foresight.good} if desk.foresight else set())
    quiet = [
        good
        for good, counter in desk.goods.items()
        if good not in taken and not counter.legend and not plan.position(good) and not plan.cartel_on(good)
    ]
    if not quiet:
        return None

    def drag(good: Good) -> float:
        return plan.worth(good) * ((1 + style.run * desk.goods[good].rot) if direction == "up" else -1)

    return Campaign(Claim(min(quiet, key=drag), direction), told, told + style.run)


def run(plan: Plan, campaign: Campaign) -> bool:
    """Add today's moves of the campaign to the plan. Returns False once the campaign is over."""
    claim, day, style = campaign.claim, plan.desk.day, plan.style
    good, sign, card = claim.good, claim.sign, plan.desk.foresight
    if day > campaign.top or plan.desk.goods[good].legend or _fell_flat(plan, campaign):
        return False
    true = card is not None and card.claim == claim
    held = max(0, plan.position(good) * sign)
    if campaign.told <= day <= min(campaign.told + style.waves - 1, campaign.top - 1):
        _tell(plan, claim, true, first=day == campaign.told)
    if day <= campaign.told:
        plan.trade(good, style.load * sign)
    elif day == campaign.top:
        keep = min(held, max(0, safe_stake(plan, card))) if true and card else -style.flip
        plan.trade(good, (keep - held) * sign)
    else:
        plan.trade(good, -round(held * style.early_sale) * sign if day > campaign.told + 1 else 0)
    return True


def _fell_flat(plan: Plan, campaign: Campaign) -> bool:
    """Whether the story was heard but nobody passes it on. A model can miss a story, or get it backwards."""
    if plan.desk.day != campaign.told + 1:
        return False
    heard = any(plan.neighbours[who].heard == campaign.claim for who in listeners(plan))
    voiced = any(them.expects == campaign.claim for them in plan.neighbours.values())
    return heard and not voiced


def _whispers_bait(plan: Plan) -> bool:
    return plan.may("bait") and len(listeners(plan)) >= plan.style.least_ears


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
    desperate = plan.days_left < 2 * plan.style.run or not _whispers_bait(plan)
    if first and not true and desperate and (bribe := _paid_rumour(plan)) and bribe.to != "magistrate":
        price = plan.neighbours[bribe.to].rumour_price
        if plan.scheme(Bribe(to=bribe.to, good=claim.good, claim=claim.direction), price):
            return
    if plan.may("tips" if true else "bait"):
        for who in listeners(plan):
            if plan.neighbours[who].heard != claim:
                tell(plan, who, claim)
