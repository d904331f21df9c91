"""A Patron that moves at random. Many of its moves are illegal, which also tests the refusals."""

import random

from whisperwood.public.cast import CREATURES
from whisperwood.public.market import DIRECTIONS, GOODS
from whisperwood.world.moves import Ally, Bribe, Lend, Move, Trade, TradeKind, Whisper
from whisperwood.world.patron.desk import Desk

_TRADES: tuple[TradeKind, ...] = ("buy", "sell", "short", "cover")


class Gambler:
    def __init__(self, seed: int) -> None:
        self._dice = random.Random(seed)

    def __call__(self, desk: Desk) -> list[Move]:
        return [self._any_move(desk) for _ in range(self._dice.randint(1, 4))]

    def _any_move(self, desk: Desk) -> Move:
        dice = self._dice
        who, good, claim = dice.choice(CREATURES), dice.choice(GOODS), dice.choice(DIRECTIONS)
        if dice.random() < 0.6:
            price = max(1, round(desk.goods[good].price * dice.uniform(0.8, 1.2)))
            return Trade(move=dice.choice(_TRADES), good=good, qty=dice.randint(1, 10), price=price)
        schemes: list[Move] = [
            Whisper(to=who, good=good, claim=claim),
            Lend(
                to=who,
                amount=dice.randint(50, 250),
                rate=dice.choice([0.5, 0.8, 1.5]),
                term=dice.randint(3, 8),
            ),
            dice.choice([Bribe(to=who), Bribe(to=who, good=good, claim=claim), Bribe(to="magistrate")]),
            Ally(to=who, partner=dice.choice([*CREATURES, "patron"])),
        ]
        return dice.choice(schemes)
