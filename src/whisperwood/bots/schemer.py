"""A Patron that plays every tactic its style allows."""

from whisperwood.bots import asking, campaigns, favours, foresight, parleying
from whisperwood.bots.plan import Plan
from whisperwood.bots.style import Style
from whisperwood.world.moves import Move, Parley
from whisperwood.world.patron.desk import Desk


class Schemer:
    def __init__(self, style: Style) -> None:
        self._style = style
        self._campaign: campaigns.Campaign | None = None

    def questions(self, desk: Desk) -> list[Parley]:
        asks = "asking" in self._style.tactics and desk.day > desk.frozen_until
        return asking.questions(desk) if asks else []

    def __call__(self, desk: Desk) -> list[Move]:
        if desk.day <= desk.frozen_until:
            return []
        plan = Plan(desk, self._style)
        if plan.may("bribes"):
            favours.keep_out_of_court(plan)
        if not (self._campaign and campaigns.run(plan, self._campaign)):
            self._campaign = campaigns.choose(plan)
            if self._campaign:
                campaigns.run(plan, self._campaign)
        foresight.play_card(plan)
        if plan.may("alliances"):
            favours.broker_cartel(plan)
        plan.unwind()
        if plan.may("loans"):
            favours.lend_spare_cash(plan)
        if plan.may("bribes") and plan.may("bait"):
            favours.buy_back_trust(plan)
        if plan.may("slurs"):
            parleying.stir_quarrels(plan, self._campaign.claim if self._campaign else None)
        if plan.may("scouting"):
            parleying.scout(plan)
        return plan.moves

    def follow_up(self, desk: Desk, first: Parley) -> Parley | None:
        return parleying.press_on(desk, self._style, first)
