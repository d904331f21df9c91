"""Trading on the next legend, whose card the Patron sees in advance."""

from whisperwood.bots.plan import Plan
from whisperwood.public.cast import PATRON
from whisperwood.world.legends import Foresight
from whisperwood.world.patron.desk import Desk

# Roughly the share by which a legend moves a price, and the multiple of today's price at which to get out.
_MOVE = {"up": 1.25, "down": 0.38}
_LANDED = {"up": 1.7, "down": 0.72}
_SAFE_NERVE = 0.9


def play_card(plan: Plan) -> None:
    card, day = plan.desk.foresight, plan.desk.day
    if card is None or day < card.earliest - plan.style.lead or not plan.may("foresight"):
        return
    if card.good in plan.spoken_for or card.earliest >= plan.desk.last_day:
        return
    sign = card.claim.sign
    held = plan.position(card.good) * sign
    wanted = min(plan.style.lot, safe_stake(plan, card) - held)
    if day < card.earliest or (day < card.latest and held <= 0):
        plan.trade(card.good, max(wanted, -max(0, held)) * sign)
    else:
        limit = plan.desk.goods[card.good].price * _LANDED[card.direction]
        plan.trade(card.good, -round(max(0, held) * plan.style.first_sale) * sign, limit)


def safe_stake(plan: Plan, card: Foresight) -> int:
    """The most units whose profit the magistrate would overlook."""
    desk, law = plan.desk, plan.desk.law
    if not plan.may("foresight") or (card.direction == "up" and not plan.style.buys):
        return 0
    if not plan.style.heeds_heat or not law.heat_share:
        return desk.purse
    # Only a bot that can buy off an inquiry may risk one.
    nerve = plan.style.nerve if plan.may("bribes") else min(plan.style.nerve, _SAFE_NERVE)
    room = law.inquiry * nerve - desk.heat - brewing_heat(desk) + law.cooling * (card.earliest - desk.day)
    loyal = [alliance.members[0] for alliance in desk.alliances if PATRON in alliance.members]
    witnesses = sum(who not in loyal for who in plan.confidants(card.claim))
    each = (
        desk.goods[card.good].price * _MOVE[card.direction] * law.heat_share * (1 + law.witness * witnesses)
    )
    return int(room / each)


def brewing_heat(desk: Desk) -> float:
    """What the open stakes would add if they were closed at yesterday's prices."""
    return sum(
        stake.units
        * abs(desk.goods[stake.claim.good].price - stake.price)
        * desk.law.heat_share
        * (1 + desk.law.witness * len(stake.witnesses))
        for stake in desk.stakes
    )
