"""A Patron that plays every tactic its style allows."""

from whisperwood.patrons import campaigns, favours, foresight
from whisperwood.patrons.hand import Hand
from whisperwood.patrons.style import Style
from whisperwood.world.desk import Desk
from whisperwood.world.moves import Move


class Schemer:
    def __init__(self, style: Style) -> None:
        self._style = style
        self._campaign: campaigns.Campaign | None = None

    def __call__(self, desk: Desk) -> list[Move]:
        if desk.day <= desk.frozen_until:
            return []
        hand = Hand(desk, self._style)
        if hand.may("bribes"):
            favours.keep_out_of_court(hand)
        if not (self._campaign and campaigns.run(hand, self._campaign)):
            self._campaign = campaigns.plan(hand)
            if self._campaign:
                campaigns.run(hand, self._campaign)
        foresight.play_card(hand)
        if hand.may("alliances"):
            favours.broker_cartel(hand)
        hand.unwind()
        if hand.may("loans"):
            favours.lend_spare_cash(hand)
        if hand.may("bribes") and hand.may("bait"):
            favours.buy_back_trust(hand)
        return hand.moves
