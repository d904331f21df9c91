"""The moves that a bot has planned so far this morning, and the cash and schemes that it has left."""

import math
from statistics import median

from whisperwood.bots.style import Style, Tactic
from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.market import Claim, Good
from whisperwood.world.moves import Ally, Bribe, Lend, Move, Parley, Trade, TradeKind, Whisper
from whisperwood.world.patron.desk import Desk, Neighbour

_OVER_BID = 1.05


class Plan:
    def __init__(self, desk: Desk, style: Style) -> None:
        self.desk = desk
        self.style = style
        self.cash = desk.free_cash
        self.schemes = desk.schemes_left
        self.moves: list[Move] = []
        self.spoken_for: set[Good] = set()

    def may(self, tactic: Tactic) -> bool:
        return tactic in self.style.tactics

    @property
    def days_left(self) -> int:
        return self.desk.last_day - self.desk.day

    @property
    def neighbours(self) -> dict[CreatureId, Neighbour]:
        return {who: them for who, them in self.desk.creatures.items() if them.returns is None}

    def allied(self, member: str) -> bool:
        return any(member in alliance.members for alliance in self.desk.alliances)

    def spoke_to(self, who: CreatureId) -> bool:
        return any(isinstance(move, Whisper | Parley) and move.to == who for move in self.moves)

    def cartel_on(self, good: Good) -> bool:
        return any(good in alliance.floors for alliance in self.desk.alliances)

    def confidants(self, claim: Claim) -> set[str]:
        return {confidant.who for confidant in self.desk.confidants if confidant.claim == claim}

    def trust(self, who: CreatureId) -> int:
        return self.desk.creatures[who].feelings[PATRON]

    def position(self, good: Good) -> int:
        return self.desk.goods[good].have - self.desk.goods[good].short

    def worth(self, good: Good) -> float:
        """Estimate the caravan's valuation from its best bid, since a cartel can distort the asks."""
        counter = self.desk.goods[good]
        return counter.bids[0][0] * _OVER_BID if counter.bids else counter.price

    def dearness(self, good: Good) -> float:
        """The good's worth, against the middle one of the five."""
        return self.worth(good) / median(map(self.worth, self.desk.goods))

    def is_told(self, claim: Claim) -> bool:
        return any(them.expects == claim for them in self.neighbours.values())

    def talk_left(self, claim: Claim) -> int:
        """For how many days after today the caravan would heed this story."""
        fresh = [it.days_left for it in self.desk.stories if Claim(it.good, it.direction) == claim]
        return fresh[0] if fresh else 0 if self.is_told(claim) else self.desk.customs.fresh_days

    def scheme(self, move: Whisper | Parley | Lend | Bribe | Ally, cost: int = 0) -> bool:
        if not self.schemes or cost > self.cash:
            return False
        self.schemes -= 1
        self.cash -= cost
        self.moves.append(move)
        return True

    def trade(self, good: Good, units: int, limit: float | None = None) -> None:
        """Buy, or sell if `units` is negative. An opposite position is closed before a new one is opened."""
        self.spoken_for.add(good)
        counter = self.desk.goods[good]
        price = max(1, round(limit or self.worth(good) * (1 + math.copysign(self.style.reach, units))))
        if units > 0:
            covered = self._order("cover", good, min(units, counter.short), price)
            self.cash -= price * self._order("buy", good, min(units - covered, self.cash // price), price)
        else:
            sold = self._order("sell", good, min(-units, counter.have), price)
            if self.may("shorts") and not counter.legend:
                customs = self.desk.customs
                margin = math.ceil(counter.price * customs.margin)
                room = min(-units - sold, self.cash // max(1, margin), customs.short_limit - counter.short)
                self.cash -= margin * self._order("short", good, room, price)

    def _order(self, kind: TradeKind, good: Good, qty: int, price: int) -> int:
        if qty > 0:
            self.moves.append(Trade(move=kind, good=good, qty=qty, price=price))
        return max(0, qty)

    def unwind(self) -> None:
        """Close every position that no tactic has traded today, by at most `style.lot` units a day."""
        for good in self.desk.goods:
            if good not in self.spoken_for and (held := self.position(good)):
                self.trade(good, -max(-self.style.lot, min(self.style.lot, held)))
