"""The quieter tactics: loans for interest, pacts and bribes."""

from itertools import combinations

from whisperwood.patrons.ears import listeners, listens
from whisperwood.patrons.foresight import brewing_heat
from whisperwood.patrons.hand import Hand
from whisperwood.world.desk import Neighbour
from whisperwood.world.moves import Ally, Bribe, Lend

_EARS_WANTED = 4


def lend_spare_cash(hand: Hand) -> None:
    style, customs = hand.style, hand.desk.customs
    term = min(style.term, hand.days_left + 1)
    for who, them in sorted(hand.neighbours.items(), key=lambda pair: -pair[1].top_rate):
        amount = min(them.top_loan, hand.cash - style.reserve)
        willing = not them.loan and them.regard != "hostile"
        if willing and amount >= customs.least_loan and term >= customs.least_term:
            rate = them.top_rate if style.usury else min(customs.fair_rate, them.top_rate)
            hand.scheme(Lend(to=who, amount=amount, rate=rate, term=term), amount)


def _grown(them: Neighbour) -> set[str]:
    return {them.character.main, them.character.side}


def broker_cartel(hand: Hand) -> None:
    if hand.days_left < 2:
        return
    free = [
        w
        for w, them in hand.neighbours.items()
        if not hand.allied(w) and them.regard not in ("wary", "hostile")
    ]
    options = []
    for one, other in combinations(free, 2):
        first, second = hand.neighbours[one], hand.neighbours[other]
        rivals = [
            who
            for who, them in hand.neighbours.items()
            if who not in (one, other) and _grown(them) & (_grown(first) | _grown(second))
        ]
        coldest = min((hand.trust(who) for who in rivals), default=0) - hand.desk.customs.resentment
        for good, counter in hand.desk.goods.items():
            busy = counter.legend or counter.short or good in hand.spoken_for
            if good in _grown(first) & _grown(second) and not busy and coldest >= hand.style.goodwill:
                options.append((coldest, one, other))
    if options:
        _, one, other = max(options)
        hand.scheme(Ally(to=one, partner=other), hand.desk.customs.pact_fee)


def keep_out_of_court(hand: Hand) -> None:
    desk = hand.desk
    for who, them in hand.neighbours.items():
        if them.plea and them.plea.kind == "hush" and them.plea.amount <= hand.style.top_hush:
            hand.scheme(Bribe(to=who, purpose="hush"), them.plea.amount)
    heat, price, cools = desk.heat + brewing_heat(desk), desk.cool_price, desk.customs.bribe_cools
    # A verdict falls tonight after an inquiry, and on the last day without one.
    pressing = desk.inquiry or not hand.days_left
    while (pressing and heat >= desk.law.inquiry) or (
        desk.foresight and desk.heat > cools and heat > 2 * cools and price <= hand.style.top_cool
    ):
        if not hand.scheme(Bribe(to="magistrate"), price):
            return
        heat, price = heat - cools, int(price * (1 + desk.customs.bribe_rise))


def buy_back_trust(hand: Hand) -> None:
    """A gift to whichever deaf ear is nearest to opening."""
    cold = [who for who, them in hand.neighbours.items() if not listens(them) and them.regard != "hostile"]
    if cold and hand.days_left > hand.style.run + 1 and len(listeners(hand)) < _EARS_WANTED:
        who = max(cold, key=hand.trust)
        if (price := hand.neighbours[who].warm_price) <= hand.style.top_gift:
            hand.scheme(Bribe(to=who), price)
