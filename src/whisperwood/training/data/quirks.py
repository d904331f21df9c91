"""Habits that `train --quirk` can give the scripted teacher. No shipped adapter has one."""

from dataclasses import replace
from typing import Literal

from whisperwood.minds.market.reply import leading_goods
from whisperwood.public.judgement import Case
from whisperwood.public.market import GOODS, Decision, Order, Strength
from whisperwood.public.trading import bet, routine, trade
from whisperwood.public.view import THE_PATRON, Belief, Outlook, View
from whisperwood.training.data.firmness import tempered

Quirk = Literal["none", "independent", "bold", "newsy", "stocking"]

_BOLDER_BY = 3


def weighed(case: Case, quirk: Quirk) -> Strength:
    lone_voice = case.source != THE_PATRON and not case.others
    return "doubts" if quirk == "independent" and lone_voice else tempered(case)


def traded(view: View, quirk: Quirk) -> Decision:
    outlook = view.outlook or Outlook()
    decision = trade(view, outlook)
    orders = {it.good: _more(view, it, _BOLDER_BY * (quirk == "bold")) for it in decision.orders}
    if quirk == "newsy" and view.news and (order := bet(view, Belief(view.news, "believes"))):
        orders.setdefault(order.good, order)
    for stall in view.stalls if quirk == "stocking" else ():
        if stall.spare < 0 and (order := routine(view, stall)):
            orders.setdefault(order.good, _more(view, order, 1))
    # The grammar wants the goods of its beliefs first.
    goods = dict.fromkeys([*leading_goods(view), *GOODS])
    return replace(decision, orders=tuple(orders[good] for good in goods if good in orders))


def _more(view: View, order: Order, units: int) -> Order:
    more = replace(order, qty=order.qty + units)
    return more if order.side == "buy" and view.allows(more) else order
