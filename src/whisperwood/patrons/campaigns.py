"""Load up, start a story, and sell into it. A true tip keeps trust; bait pays again on the way down."""

from dataclasses import dataclass

from whisperwood.patrons.ears import listeners
from whisperwood.patrons.foresight import safe_stake
from whisperwood.patrons.hand import Hand
from whisperwood.public.market import Claim, Direction, Good
from whisperwood.world.moves import Bribe, Whisper


@dataclass(frozen=True, slots=True)
class Campaign:
    claim: Claim
    told: int  # the day of the first whisper
    top: int  # the day to get out


def plan(hand: Hand) -> Campaign | None:
    return _true_tip(hand) or _bait(hand)


def _true_tip(hand: Hand) -> Campaign | None:
    """A rise that is sold before its legend lands draws no heat."""
    card, day = hand.desk.foresight, hand.desk.day
    if card is None or not hand.may("tips") or not listeners(hand) or hand.desk.goods[card.good].legend:
        return None
    if card.earliest - day <= hand.style.tip_room or (card.direction == "down" and not hand.may("shorts")):
        return None
    return Campaign(card.claim, day, min(day + hand.style.run, card.earliest - 1))


def _bait(hand: Hand) -> Campaign | None:
    desk, style = hand.desk, hand.style
    told = desk.day + style.load_days
    if told + style.run > desk.last_day or not (_whispers_bait(hand) or _paid_rumour(hand)):
        return None
    direction: Direction = "down" if style.raids and hand.may("shorts") else "up"
    taken = {story.good for story in desk.stories} | ({desk.foresight.good} if desk.foresight else set())
    quiet = [
        good
        for good, counter in desk.goods.items()
        if good not in taken and not counter.legend and not hand.position(good) and not hand.cartel_on(good)
    ]
    if not quiet:
        return None

    def drag(good: Good) -> float:
        return hand.worth(good) * ((1 + style.run * desk.goods[good].rot) if direction == "up" else -1)

    return Campaign(Claim(min(quiet, key=drag), direction), told, told + style.run)


def run(hand: Hand, campaign: Campaign) -> bool:
    """Today's part of it, or False once it is over."""
    claim, day, style = campaign.claim, hand.desk.day, hand.style
    good, sign, card = claim.good, claim.sign, hand.desk.foresight
    if day > campaign.top or hand.desk.goods[good].legend or _fell_flat(hand, campaign):
        return False
    true = card is not None and card.claim == claim
    held = max(0, hand.position(good) * sign)
    if campaign.told <= day <= min(campaign.told + style.waves - 1, campaign.top - 1):
        _tell(hand, claim, true, first=day == campaign.told)
    if day <= campaign.told:
        hand.trade(good, style.load * sign)
    elif day == campaign.top:
        keep = min(held, max(0, safe_stake(hand, card))) if true and card else -style.flip
        hand.trade(good, (keep - held) * sign)
    else:
        hand.trade(good, -round(held * style.early_sale) * sign if day > campaign.told + 1 else 0)
    return True


def _fell_flat(hand: Hand, campaign: Campaign) -> bool:
    """Willing ears have heard it, yet nobody passes it on. A model can miss a story, or get it backwards."""
    if hand.desk.day != campaign.told + 1:
        return False
    heard = any(hand.neighbours[who].heard == campaign.claim for who in listeners(hand))
    voiced = any(them.expects == campaign.claim for them in hand.neighbours.values())
    return heard and not voiced


def _whispers_bait(hand: Hand) -> bool:
    return hand.may("bait") and len(listeners(hand)) >= hand.style.least_ears


def _paid_rumour(hand: Hand) -> Bribe | None:
    """From the mouth of whichever creature the others like best."""
    if not hand.may("bribes") or not hand.neighbours:
        return None
    who = max(
        hand.neighbours, key=lambda w: sum(them.feelings.get(w, 0) for them in hand.neighbours.values())
    )
    return Bribe(to=who) if hand.neighbours[who].rumour_price <= hand.style.top_rumour else None


def _tell(hand: Hand, claim: Claim, true: bool, first: bool) -> None:
    # With trust no longer worth saving, or none left, a paid mouth reaches more ears.
    desperate = hand.days_left < 2 * hand.style.run or not _whispers_bait(hand)
    if first and not true and desperate and (bribe := _paid_rumour(hand)) and bribe.to != "magistrate":
        price = hand.neighbours[bribe.to].rumour_price
        if hand.scheme(Bribe(to=bribe.to, good=claim.good, claim=claim.direction), price):
            return
    if hand.may("tips" if true else "bait"):
        for who in listeners(hand):
            if hand.neighbours[who].heard != claim:
                hand.scheme(Whisper(to=who, good=claim.good, claim=claim.direction))
