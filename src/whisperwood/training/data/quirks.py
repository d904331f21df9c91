"""Trading habits that `train --quirk` can give the scripted teacher. No shipped adapter has one."""

from dataclasses import replace
from typing import Literal

from whisperwood.public.market import Order
from whisperwood.public.temperaments import NATURES, Belief, judge, trade
from whisperwood.public.view import View

Quirk = Literal["none", "independent", "bold", "newsy", "stocking"]

_BOLDER_BY = 3


def decide(view: View, quirk: Quirk) -> tuple[Belief | None, tuple[Order, ...]]:
    heard = view
    if quirk == "independent" and view.hearsay and not view.hearsay[0].others:
        heard = replace(view, hearsay=())
    belief = judge(heard)
    if quirk == "bold" and belief:
        belief = belief._replace(bet=belief.bet + _BOLDER_BY)
    if quirk == "newsy" and view.news and not belief:
        belief = Belief(view.news, "news", NATURES[view.character.temperament].bet)
    if quirk == "stocking":
        avoided = belief.claim.good if belief else None
        short = tuple(it._replace(need=it.need + (it.spare < 0 and it.good != avoided)) for it in view.stalls)
        view = replace(view, stalls=short)
    return belief, trade(view, belief)
