"""The pump and dump: load up, start a story, sell into it, and go the other way at the top."""

from dataclasses import dataclass

from whisperwood.patrons.ears import listeners
from whisperwood.patrons.hand import Hand
from whisperwood.public.market import Claim, Direction, Good
from whisperwood.world.moves import Bribe, Lend, Whisper

# Days from the first whisper to the last on which the story is fresh.
_TOP = 3


@dataclass(slots=True)
class Campaign:
    claim: Claim
    told: int  # the day of the first whisper


def plan(hand: Hand) -> Campaign | None:
    desk, style = hand.desk, hand.style
    if hand.days_left < style.load_days + _TOP or not (_whispers(hand) or _rumour(hand)):
        return None
    direction: Direction = "down" if style.raids and hand.may("shorts") else "up"
    taken = {story.good for story in desk.stories} | ({desk.foresight.good} if desk.foresight else set())
    quiet = [
        g
        for g, counter in desk.goods.items()
        if g not in taken and not counter.legend and not hand.position(g)
    ]
    if not quiet:
        return None

    def drag(good: Good) -> float:
        return (
            hand.worth(good) * (1 + _TOP * desk.goods[good].rot) if direction == "up" else -hand.worth(good)
        )

    return Campaign(Claim(min(quiet, key=drag), direction), desk.day + style.load_days)


def run(hand: Hand, campaign: Campaign) -> bool:
    """Today's part of it, or False once it is over."""
    good, sign, style = campaign.claim.good, campaign.claim.sign, hand.style
    day, card = hand.desk.day - campaign.told, hand.desk.foresight
    if day > _TOP or hand.desk.goods[good].legend:
        return False
    held = max(0, hand.position(good) * sign)
    if day == 0:
        _tell(hand, campaign.claim)
    if day <= 0:
        hand.trade(good, style.lot * sign)
    elif day == 1:
        hand.spoken_for.add(good)
        _lend_to_a_believer(hand, campaign.claim)
    elif day < _TOP:
        hand.trade(good, -round(held * style.early_sale) * sign)
    else:
        threatened = card is not None and Claim(card.good, card.direction) == campaign.claim
        hand.trade(good, -(held + (0 if threatened else style.flip)) * sign)
    return True


def _whispers(hand: Hand) -> bool:
    return hand.may("bait") and bool(listeners(hand))


def _rumour(hand: Hand) -> tuple[int, Bribe] | None:
    if not hand.may("bribes") or not hand.neighbours:
        return None
    who = max(
        hand.neighbours, key=lambda w: sum(them.feelings.get(w, 0) for them in hand.neighbours.values())
    )
    price = hand.neighbours[who].rumour_price
    return (price, Bribe(to=who)) if price <= hand.style.top_rumour else None


def _tell(hand: Hand, claim: Claim) -> None:
    if _whispers(hand):
        for who in listeners(hand)[: hand.style.baited]:
            hand.scheme(Whisper(to=who, good=claim.good, claim=claim.direction))
    elif offer := _rumour(hand):
        price, bribe = offer
        hand.scheme(Bribe(to=bribe.to, good=claim.good, claim=claim.direction), price)


def _lend_to_a_believer(hand: Hand, claim: Claim) -> None:
    """A borrower bets twice as much, and its margin call deepens the fall."""
    if not hand.may("loans") or claim.sign < 0:
        return
    for who, them in hand.neighbours.items():
        keen = them.character.temperament == "speculator" or them.expects == claim
        amount = min(them.top_loan, hand.cash)
        if (
            keen
            and amount >= 50
            and not them.loan
            and claim.good not in (them.character.main, them.character.side)
        ):
            hand.scheme(Lend(to=who, amount=amount, rate=min(1.0, them.top_rate), term=_TOP + 2), amount)
