"""Trading on the foreseen card, and tipping it."""

from whisperwood.patrons.ears import listeners
from whisperwood.patrons.hand import Hand
from whisperwood.public.cast import PATRON
from whisperwood.public.market import Claim
from whisperwood.world.legends import Foresight
from whisperwood.world.moves import Whisper

# About how far a legend carries a price, and how far it must have gone before selling into it.
_MOVE = {"up": 0.55, "down": 0.38}
_LANDED = {"up": 1.35, "down": 0.72}


def play_card(hand: Hand) -> None:
    card, day = hand.desk.foresight, hand.desk.day
    if card is None or day < card.earliest - hand.style.lead:
        return
    claim = Claim(card.good, card.direction)
    if not hand.may("foresight") and not (hand.may("shorts") and claim.sign < 0 and not hand.may("bait")):
        return
    if card.good in hand.spoken_for or card.latest > hand.desk.last_day:
        return
    held = hand.position(card.good) * claim.sign
    wanted = min(hand.style.lot, _safe_stake(hand, card) - held)
    if day < card.earliest or (day < card.latest and held < hand.style.lot):
        hand.trade(card.good, max(0, wanted) * claim.sign)
    else:
        limit = hand.desk.goods[card.good].price * _LANDED[card.direction]
        hand.trade(card.good, -round(max(0, held) * hand.style.first_sale) * claim.sign, limit)


def _safe_stake(hand: Hand, card: Foresight) -> int:
    """The most units whose profit the magistrate would overlook."""
    desk, law = hand.desk, hand.desk.law
    if not hand.style.heeds_heat or not law.heat_share:
        return desk.purse
    brewing = sum(
        stake.units * abs(desk.goods[stake.claim.good].price - stake.price) * law.heat_share
        for stake in desk.stakes
    )
    room = law.inquiry * hand.style.nerve - desk.heat - brewing + law.cooling * (card.earliest - desk.day)
    witnesses = max(0, hand.style.tipped - hand.allied(PATRON)) if hand.may("tips") else 0
    each = hand.worth(card.good) * _MOVE[card.direction] * law.heat_share * (1 + law.witness * witnesses)
    return int(room / each)


def tip_card(hand: Hand) -> None:
    """A true tip lifts the move and earns trust. With nothing staked it makes no witness, so all may hear."""
    card = hand.desk.foresight
    if card is None or hand.desk.day < card.earliest - hand.style.tip_lead:
        return
    claim = Claim(card.good, card.direction)
    staked = hand.position(card.good) * claim.sign > 0 or _safe_stake(hand, card) > 2
    told = [who for who, them in hand.neighbours.items() if them.heard == claim]
    untold = [who for who in listeners(hand) if who not in told]
    untold.sort(key=lambda who: (not _is_partner(hand, who), hand.trust(who)))
    for who in untold[: max(0, hand.style.tipped - len(told))] if staked else untold:
        hand.scheme(Whisper(to=who, good=card.good, claim=card.direction))


def _is_partner(hand: Hand, who: str) -> bool:
    return any(alliance.members == (who, PATRON) for alliance in hand.desk.alliances)
