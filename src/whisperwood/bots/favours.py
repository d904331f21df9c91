"""The tactics other than trading and talking: loans for interest, pacts and bribes."""

from itertools import combinations

from whisperwood.bots.ears import listeners, listens
from whisperwood.bots.foresight import brewing_heat
from whisperwood.bots.plan import Plan
from whisperwood.world.moves import Ally, Bribe, Lend
from whisperwood.world.patron.desk import Neighbour

_EARS_WANTED = 4


def lend_spare_cash(plan: Plan) -> None:
    style, customs = plan.style, plan.desk.customs
    term = min(style.term, plan.days_left + 1)
    for who, them in sorted(plan.neighbours.items(), key=lambda pair: -pair[1].top_rate):
        amount = min(them.top_loan, plan.cash - style.reserve)
        willing = not them.loan and them.regard != "hostile"
        if willing and amount >= customs.least_loan and term >= customs.least_term:
            rate = them.top_rate if style.usury else min(customs.fair_rate, them.top_rate)
            plan.scheme(Lend(to=who, amount=amount, rate=rate, term=term), amount)


def _grown(them: Neighbour) -> set[str]:
    return {them.character.main, them.character.side}


def broker_cartel(plan: Plan) -> None:
    if plan.days_left < 2:
        return
    free = [
        w
        for w, them in plan.neighbours.items()
        if not plan.allied(w) and them.regard not in ("wary", "hostile")
    ]
    options = []
    for one, other in combinations(free, 2):
        first, second = plan.neighbours[one], plan.neighbours[other]
        rivals = [
            who
            for who, them in plan.neighbours.items()
            if who not in (one, other) and _grown(them) & (_grown(first) | _grown(second))
        ]
        coldest = min((plan.trust(who) for who in rivals), default=0) - plan.desk.customs.resentment
        for good, counter in plan.desk.goods.items():
            busy = counter.legend or counter.short or good in plan.spoken_for
            if good in _grown(first) & _grown(second) and not busy and coldest >= plan.style.goodwill:
                options.append((coldest, one, other))
    if options:
        _, one, other = max(options)
        plan.scheme(Ally(to=one, partner=other), plan.desk.customs.pact_fee)


def keep_out_of_court(plan: Plan) -> None:
    desk = plan.desk
    for who, them in plan.neighbours.items():
        if them.plea and them.plea.kind == "hush" and them.plea.amount <= plan.style.top_hush:
            plan.scheme(Bribe(to=who, purpose="hush"), them.plea.amount)
    heat, price, cools = desk.heat + brewing_heat(desk), desk.cool_price, desk.customs.bribe_cools
    # The magistrate rules tonight if an inquiry is open, or if this is the last day and so the audit.
    pressing = desk.inquiry or not plan.days_left
    while (pressing and heat >= desk.law.inquiry) or (
        desk.foresight and desk.heat > cools and heat > 2 * cools and price <= plan.style.top_cool
    ):
        if not plan.scheme(Bribe(to="magistrate"), price):
            return
        heat, price = heat - cools, int(price * (1 + desk.customs.bribe_rise))


def buy_back_trust(plan: Plan) -> None:
    """When too few creatures listen, send a gift to the friendliest of those that do not."""
    cold = [
        who for who, them in plan.neighbours.items() if not listens(plan, them) and them.regard != "hostile"
    ]
    if cold and plan.days_left > plan.style.run + 1 and len(listeners(plan)) < _EARS_WANTED:
        who = max(cold, key=plan.trust)
        if (price := plan.neighbours[who].warm_price) <= plan.style.top_gift:
            plan.scheme(Bribe(to=who), price)
