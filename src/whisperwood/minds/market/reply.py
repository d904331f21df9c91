"""Reading a market reply from a model's text, and writing one as training data."""

import json
from collections.abc import Sequence

from whisperwood.minds.market.fields import FIELDS, SHAPE
from whisperwood.minds.market.lists import declines, without_usual
from whisperwood.minds.market.words import USUAL
from whisperwood.minds.reading import Reply, read_text
from whisperwood.minds.repair.answers import Candidate
from whisperwood.minds.repair.tree import Items
from whisperwood.public.market import GOODS, Decision, Good
from whisperwood.public.view import View


def parse_reply(text: object) -> Reply:
    """Read a model's reply. Never raises, and never returns an order that the model did not place."""
    return read_text(text, SHAPE, _read, Decision())


def _read(answer: Candidate) -> Decision | None:
    fields, notes = answer.fields, answer.notes
    if answer.echoed:
        notes.append("template-echo")
        return None
    if "orders" not in fields:
        notes.append("no-orders")
    orders, usual = without_usual(fields.get("orders", Items()))
    trees = fields | {"orders": orders}
    read = {name: field.read(trees.get(name), notes) for name, field in FIELDS.items()}
    decision = Decision(**read, usual=usual)
    passes = usual or ("orders" in fields and declines(orders))
    # A reply with only a thought would do nothing in the game, so it is dropped and the stand-in plays.
    if not (decision.orders or passes) and (answer.template or not (decision.say or decision.expects)):
        notes.append("template-echo" if answer.template else "no-answer")
        return None
    return decision


def leading_goods(view: View | None) -> Sequence[Good]:
    """The goods whose orders come before the word for the routine: those of its beliefs, in their order.

    Offered every good at that point, a small model often bets on the wrong one.
    """
    return [it.claim.good for it in view.outlook.beliefs] if view and view.outlook else GOODS


def reply_text(decision: Decision, view: View | None = None) -> str:
    """Write a decision in the shortest form that `parse_reply` reads without any repair."""
    reply = {name: field.write(getattr(decision, name)) for name, field in FIELDS.items()}
    if decision.usual:
        reply["orders"].insert(sum(it.good in leading_goods(view) for it in decision.orders), USUAL)
    reply = {name: value for name, value in reply.items() if value != ""}
    return json.dumps(reply, ensure_ascii=False, separators=(",", ":"))
