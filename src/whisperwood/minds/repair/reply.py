"""The way of one reply through the repair layer."""

import json
import re
from dataclasses import dataclass
from typing import Any, Literal

from whisperwood.public.market import CLAIMS, GOODS, MAX_PRICE, MAX_QTY, Decision, Order
from whisperwood.public.text import SAY_LIMIT, THOUGHT_LIMIT, one_line


@dataclass(frozen=True, slots=True)
class Reply:
    decision: Decision
    status: Literal["clean", "repaired", "dropped"]
    repairs: tuple[str, ...] = ()

    @property
    def orders(self) -> tuple[Order, ...]:
        return self.decision.orders


def _order(item: Any) -> Order | None:
    if isinstance(item, dict):
        item = "{} {} {} at {}".format(*(item.get(key) for key in ("side", "qty", "good", "price")))
    found = re.fullmatch(r"(buy|sell) ([1-9]\d{0,8}) (\w+) at ([1-9]\d{0,8})", str(item))
    if not found:
        return None
    side, qty, good, price = found.groups()
    if good not in GOODS or int(qty) > MAX_QTY or int(price) > MAX_PRICE:
        return None
    return Order("buy" if side == "buy" else "sell", good, int(qty), int(price))


def parse_reply(text: object) -> Reply:
    try:
        fields = json.loads(str(text))
        read = [_order(item) for item in fields["orders"]]
    except (ValueError, TypeError, KeyError, RecursionError):
        return Reply(Decision(), "dropped", ("no-answer",))
    decision = Decision(
        tuple(order for order in read if order),
        next((claim for claim in CLAIMS if str(claim) == fields.get("expects")), None),
        one_line(str(fields.get("say", "")), SAY_LIMIT),
        one_line(str(fields.get("thought", "")), THOUGHT_LIMIT),
    )
    return Reply(decision, "clean") if all(read) else Reply(decision, "repaired", ("dropped-order",))
