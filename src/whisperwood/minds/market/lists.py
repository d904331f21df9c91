"""Reading the `orders` field of a reply, which may be a list, an object, a phrase or JSON inside a string."""

import re
from collections.abc import Iterator

from whisperwood.minds.market.orders import order_from_pairs, order_from_phrase, parts_named
from whisperwood.minds.market.words import GOOD_NAMES, NOTHING, ORDER_KEYS, SIDES, USUAL
from whisperwood.minds.repair.loose import Reader
from whisperwood.minds.repair.shape import Shape
from whisperwood.minds.repair.spelling import fold
from whisperwood.minds.repair.tree import MAX_DEPTH, Items, Node, Notes, Record, TooDeepError, Torn
from whisperwood.public.market import Order

Pairs = list[tuple[str, Node]]

_BETWEEN_PHRASES = re.compile(r"(?:[;,\n]| and) ?(?=(?:buy|sell) )", re.IGNORECASE)
_ENCODED = re.compile(r"\s*+(?:```\w*+\s*+)?(?=[\[{])")
_WITHOUT_GOOD = re.compile(r"^(\w+ \w+)(?= (?:at|@|for)\b| @)", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:order|trade|item|value)?s?\d*")


def read_orders(node: Node, shape: Shape, notes: Notes) -> tuple[Order, ...]:
    if (by_good := _by_good(node)) is not None:
        node = by_good
    elif not isinstance(node, Items):
        notes.append("not-a-list")
    orders = [order for order in _orders(node, [], 0, shape, notes) if order]
    if isinstance(node, Items) and node.cut and len(set(orders)) < len(orders):
        # A list that was cut off with repeats in it is a model stuck in a loop. In a finished list, a
        # repeated order is taken as meant.
        notes.append("repeated")
        return tuple(dict.fromkeys(orders))
    return tuple(orders)


def without_usual(node: Node) -> tuple[Node, bool]:
    """The `orders` field without the word for the routine, and whether it was there."""

    def is_usual(item: Node) -> bool:
        return type(item) is str and item.strip().lower() == USUAL

    if is_usual(node):
        return Items(), True
    if not (isinstance(node, Items) and any(map(is_usual, node))):
        return node, False
    rest = Items(item for item in node if not is_usual(item))
    rest.cut = node.cut
    return rest, True


def _by_good(node: Node) -> Items | None:
    """The phrases in {"honey (lack 2)": "buy 2 at 40", "acorns": "wait"}, or None for any other shape."""
    if not (isinstance(node, Record) and node.pairs):
        return None
    phrases = Items()
    for key, value in node.pairs:
        good = GOOD_NAMES.get(fold(key.partition("(")[0]))
        if not (good and isinstance(value, str)):
            return None
        if isinstance(value, Torn):
            phrases.append(value)
        elif not declines(value):
            phrases.append(_WITHOUT_GOOD.sub(rf"\1 {good}", value))
    return phrases


def declines(node: Node) -> bool:
    """Whether this value of the `orders` field says outright that there are no orders."""
    if _by_good(node) is not None:
        return not _by_good(node)
    if isinstance(node, Items):
        return not node.cut and all(map(declines, node))
    return node is None or (type(node) is str and node.strip().lower() in NOTHING)


def _orders(node: Node, known: Pairs, depth: int, shape: Shape, notes: Notes) -> Iterator[Order | None]:
    """`known` holds what enclosing keys have stated, as in {"buy": [...]} or {"honey": {...}}."""
    if depth > MAX_DEPTH:
        raise TooDeepError
    if isinstance(node, Record):
        yield from _from_record(node, known, depth, shape, notes)
    elif isinstance(node, Items):
        if any(isinstance(item, str) and item == "or" for item in node):
            notes.append("dropped-order:alternatives")
            return
        if depth:
            notes.append("nested-orders")
        for item in node:
            if isinstance(item, str) and item in shape.fields and item != shape.listed:
                notes.append("brackets")
                break  # This is a later key that lost its colon, so the rest are not orders.
            yield from _orders(item, known, depth + 1, shape, notes)
    elif node is None or (fold(node) in NOTHING and len(node) < 20):
        notes.append("filler")
    elif encoded := _ENCODED.match(node):
        notes.append("double-encoded")
        inner = Reader(node, encoded.end(), shape, notes).value()
        for item in inner if isinstance(inner, Items) else [inner]:
            # Every layer of encoding means parsing the text again, so each counts as several levels.
            yield from _orders(item, known, depth + 8, shape, notes)
    else:
        *phrases, last = _BETWEEN_PHRASES.split(node)
        if phrases:
            notes.append("phrasing")
        for phrase in (*phrases, Torn(last) if isinstance(node, Torn) else last):
            yield order_from_phrase(phrase, notes)


def _from_record(
    record: Record, known: Pairs, depth: int, shape: Shape, notes: Notes
) -> Iterator[Order | None]:
    own = list(known)
    nested: list[tuple[Pairs, Node]] = []
    flat = len(parts_named(record)) > 2
    for key, value in record.pairs:
        name, branch = fold(key), isinstance(value, Record | Items)
        if branch and not flat and (name in SIDES or name in GOOD_NAMES):
            nested.append(([("side" if name in SIDES else "good", key)], value))
        elif (branch or shape.names.get(name) == shape.listed) and not flat and _NUMBERED.fullmatch(name):
            nested.append(([], value))
        elif name in SIDES and isinstance(value, str) and (not value or fold(value) in GOOD_NAMES):
            notes.append("key-names")
            own += [("side", key), ("good", value)] if value else [("side", key)]
        else:
            own.append((key, value))
    for stated, value in nested:
        notes.append("nested-orders")
        yield from _orders(value, [*known, *stated], depth + 1, shape, notes)
    if not nested:
        for pairs in _run_together(own, notes):
            yield order_from_pairs(pairs, notes)


def _run_together(pairs: Pairs, notes: Notes) -> list[Pairs]:
    """Split an object that holds several orders, but only if all are complete: otherwise parts get mixed."""
    parts = [pair for pair in pairs if fold(pair[0]) in ORDER_KEYS]
    groups = [parts[start : start + 4] for start in range(0, len(parts), 4)]
    keys = {tuple(key for key, _ in group) for group in groups}
    if len(groups) > 1 and len(keys) == 1 and len(parts_named(Record(groups[0]))) == 4:
        notes.append("brackets")
        return groups
    return [pairs]
