"""Which of a teaching model's decisions are worth learning."""

import re
import unicodedata
from dataclasses import replace

from whisperwood.minds.market.grammar import TUNED
from whisperwood.minds.market.rewriting import shortened
from whisperwood.public.market import GOODS, Claim, Decision, Order
from whisperwood.public.view import Stall, View

_PLAIN = str.maketrans({"‘": "'", "’": "'", "—": ", ", "–": "-", '"': "'"})
_OUTSIDE_THE_GRAMMAR = re.compile(r"[^ !#-;=?-Z^-z|~]")


def legal(view: View, orders: tuple[Order, ...]) -> bool:
    return len({order.good for order in orders}) == len(orders) and all(map(view.allows, orders))


def objection(view: View, decision: Decision, whispered: Claim | None = None) -> str | None:
    """Why `decision` should not be learnt. `whispered` is what its whisper claims, if known."""
    if not legal(view, decision.orders):
        return "illegal orders"
    expects, orders = decision.expects, {order.good: order for order in decision.orders}
    if whispered and expects and expects.good == whispered.good and expects != whispered:
        return "reads its whisper backwards"
    for stall in view.stalls:
        order = orders.get(stall.good)
        if order and order.side == "sell" and order.qty > stall.spare:
            return "sells what it needs"
        if order and expects and expects.good == stall.good and _against(expects, order, stall):
            return "trades against its own forecast"
    wanted = [
        stall.good
        for stall in view.stalls
        if stall.spare < 0 and view.buy_limits(stall) and expects != Claim(stall.good, "down")
    ]
    if wanted and not any(good in orders for good in wanted):
        return "buys nothing that it lacks"
    if view.outlook and expects and expects not in (it.claim for it in view.outlook.beliefs):
        return "expects what it does not believe"
    tidy = tidied(view, decision)
    return None if tidy.usual or tidy.say else "says no whole sentence"


def _against(expects: Claim, order: Order, stall: Stall) -> bool:
    if expects.direction == "up":
        return order.side == "sell" and order.price < stall.price
    return order.side == "buy" and order.qty > -stall.spare


def tidied(view: View, decision: Decision) -> Decision:
    """The decision, cut and reordered to fit the grammar of a tuned model."""
    if (decision := shortened(view, decision)).usual:
        return decision
    orders = tuple(sorted(decision.orders, key=lambda order: GOODS.index(order.good)))
    # The grammar allows a colon in a thought only before a plan such as "buy honey".
    thought = _sentences(decision.thought.replace(":", ","), TUNED.thought) or "A plain day."
    return replace(decision, orders=orders, say=_sentences(decision.say, TUNED.say), thought=thought)


def _sentences(words: str, most: int) -> str:
    """As many whole sentences as fit."""
    plain = _OUTSIDE_THE_GRAMMAR.sub("", unicodedata.normalize("NFKD", words.translate(_PLAIN)))
    plain = " ".join(plain.split())
    whole = re.match(r".*[.!?](?= )", f"{plain}{'.' * plain[-1:].isalnum()} "[: most + 1])
    return whole[0] if whole else ""
