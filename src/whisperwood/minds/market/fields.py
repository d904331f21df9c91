"""The fields of a market reply, in order. Each has the name of an attribute of `Decision`."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from whisperwood.minds.market.claims import read_claim
from whisperwood.minds.market.lists import read_orders
from whisperwood.minds.market.orders import parts_named
from whisperwood.minds.market.words import NOTHING, ORDER_KEYS, SIDES
from whisperwood.minds.reading import read_line
from whisperwood.minds.repair.shape import Shape
from whisperwood.minds.repair.tree import Node, Notes, Record
from whisperwood.public.market import CLAIMS, SAY_LIMIT, THOUGHT_LIMIT

EXPECTATIONS = ["none", *map(str, CLAIMS)]
_NAME_LIMIT = 20


class Field(NamedTuple):
    """`briefing` describes the field to an untuned model. `write` gives its JSON, and `read` parses it."""

    spellings: str
    briefing: str
    write: Callable[[Any], Any]
    read: Callable[[Node, Notes], Any]


def _scoffs(node: Node, notes: Notes) -> str:
    name = read_line("scoffs", _NAME_LIMIT, node, notes)
    return "" if name.lower() in (*NOTHING, "nobody") else name


FIELDS = {
    "thought": Field(
        "thoughts thinking think reasoning reason rationale analysis 想法 思考",
        "in one short sentence, what you have heard and whether you believe it.",
        str,
        partial(read_line, "thought", THOUGHT_LIMIT),
    ),
    "orders": Field(
        "order orderlist myorders neworders limitorders trades trade actions transactions moves offers "
        "订单 交易",
        'your choice for each good: "buy N at PRICE", "sell N at PRICE" or "wait".',
        lambda orders: [str(order) for order in orders],
        lambda node, notes: read_orders(node, SHAPE, notes),
    ),
    "expects": Field(
        "expect expected expectation expectations belief prediction forecast 预期",
        'a good followed by up or down, or "none".',
        lambda claim: str(claim or "none"),
        read_claim,
    ),
    "scoffs": Field("scoff scoffsat", "the name of one whose story you mock, if any.", str, _scoffs),
    "say": Field(
        "says said saying speech speak message dialogue remark utterance comment 说 发言",
        "one short sentence that the whole wood hears. If you believe a story, retell it.",
        str,
        partial(read_line, "say", SAY_LIMIT),
    ),
}


def _is_order(record: Record) -> bool:
    named = parts_named(record)
    return len(named) > 2 or named == {"qty", "price"}


SHAPE: Shape = Shape(
    {name: field.spellings for name, field in FIELDS.items()},
    spoken="say",
    private="thought",
    headings="thoughts|reasoning|order|trades",
    item_lines=r"""(?:- )?(?i:side|action) ?[:：] ?["']?(?i:buy|sell)|- (?:good|item):""",
    listed="orders",
    item_keys=ORDER_KEYS,
    verbs=SIDES,
    is_item=_is_order,
)
