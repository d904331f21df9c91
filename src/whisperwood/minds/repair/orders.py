"""One order from an object or a phrase. All four parts must be stated: none is ever supplied or rounded."""

import re
from collections.abc import Callable
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from whisperwood.minds.repair.tree import Node, Notes, Number, Record, Torn
from whisperwood.minds.repair.words import GOOD_NAMES, ORDER_KEYS, SIDES, fold, plain
from whisperwood.public.market import MAX_PRICE, MAX_QTY, Good, Order, Side

_SPELLED = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
).split(" ", 20)
_COUNT = rf"(?P<count>[0-9]{{1,3}}(?:,[0-9]{{3}})+|[0-9]{{1,9}}|{'|'.join(_SPELLED)})(?:\.0*)?(?:e\+?0?(?P<tens>[0-6]))?"
# Only words that cannot change a number: "2 dozen" and "30 in all" are not 2 and 30.
_MEASURE = (
    r"(?:(?:unit|jar|pot|log|bundle|basket|piece|pc|item|cap|bag|sack|handful|stack|stick|nut)s?"
    rf"|bunch(?:es)?|[个罐份捆颗根篮朵只])(?: of)?|{'|'.join(GOOD_NAMES)}"
)
_EACH = rf"each|ea|apiece|a piece|(?:per|a|/) ?(?:{_MEASURE})|每个"
_MONEY = r"pebbles?|pebble\(s\)|p|coins?|[个颗枚块]?(?:石子|鹅卵石|卵石)"
_QTY = re.compile(rf"[+x×]? ?{_COUNT} ?[x×]?(?: ?\(?(?:{_MEASURE})\)?){{0,2}}")
_PRICE = re.compile(
    rf"[+$@]? ?{_COUNT} ?\(?(?:{_MONEY})?,? ?\(?(?:{_EACH})?\)?(?: or (?:less|more|better))?\.?"
)
_MEASURED_GOOD = re.compile(r"^good|^(?:jar|pot|bundle|basket|bag|sack|unit)s?of|(?:jars?|bundles?)$")
_PHRASES = [
    re.compile(rf"(?P<side>\w+):? {middle},? ?(?P<link>at price|at|@|for) ?(?P<price>.+)")
    for middle in (
        r"(?P<qty>\S+(?: x)?) (?:\w+ of )?(?P<good>[^\W\d]+(?: wood)?)",
        r"(?P<good>[^\W\d]+) (?P<qty>x ?\d+)",
    )
]


class _Shape(BaseModel):
    side: Side
    good: Good
    qty: Annotated[int, Field(ge=1, le=MAX_QTY)]
    price: Annotated[int, Field(ge=1, le=MAX_PRICE)]


def _count(pattern: re.Pattern[str], words: str) -> int | None:
    found = pattern.fullmatch(plain(words))
    if not found:
        return None
    count = found["count"]
    if count in _SPELLED:
        return _SPELLED.index(count)
    return int(count.replace(",", "") + "0" * int(found["tens"] or 0))


_READERS: dict[str, Callable[[str], str | int | None]] = {
    "side": lambda words: SIDES.get(fold(words).removeprefix("side")),
    "good": lambda words: GOOD_NAMES.get(_MEASURED_GOOD.sub("", fold(words))),
    "qty": lambda words: _count(_QTY, words),
    "price": lambda words: _count(_PRICE, words),
}


def parts_named(record: Record) -> set[str]:
    """Which of an order's four parts the keys of `record` name."""
    return {ORDER_KEYS[name] for key, _ in record.pairs if (name := fold(key)) in ORDER_KEYS}


def _part(part: str, pairs: list[tuple[str, Node]], notes: Notes) -> str | int | None:
    """The one value stated for `part`. Its own key outranks a synonym, as in "side" beside "type": "limit"."""
    own = [(key, value) for key, value in pairs if fold(key) == part]
    stated = own or [(key, value) for key, value in pairs if ORDER_KEYS.get(fold(key)) == part]
    values = {_READERS[part](value) if isinstance(value, str) else None for _, value in stated}
    if not own and part in ("side", "good"):
        values.discard(None)
    if len(values) != 1 or any(isinstance(value, Torn) for _, value in stated):
        return None
    (value,), (key, written) = values, stated[0]
    if key != part:
        notes.append("key-names")
    if written != str(value) or isinstance(value, int) != isinstance(written, Number):
        notes.append("numbers" if isinstance(value, int) else f"{part}-names")
    return value


def order_from_pairs(pairs: list[tuple[str, Node]], notes: Notes) -> Order | None:
    mended: Notes = []
    try:
        shape = _Shape.model_validate({part: _part(part, pairs, mended) for part in _READERS})
    except ValidationError as error:
        torn = any(isinstance(value, Torn) for _, value in pairs)
        notes.append(f"dropped-order:{'cut-off' if torn else error.errors()[0]['loc'][0]}")
        return None
    notes += mended
    return Order(shape.side, shape.good, shape.qty, shape.price)


def order_from_phrase(phrase: str, notes: Notes) -> Order | None:
    words = "" if isinstance(phrase, Torn) else plain(phrase)
    found = next(filter(None, (pattern.fullmatch(words) for pattern in _PHRASES)), None)
    # "buy 2 honey for 30" may mean 15 each.
    if not found or (found["link"] == "for" and found["qty"] != "1" and not re.search(_EACH, found["price"])):
        notes.append("dropped-order:cut-off" if isinstance(phrase, Torn) else "dropped-order:phrase")
        return None
    mended: Notes = []
    order = order_from_pairs([(part, found[part]) for part in _READERS], mended)
    if order is None:
        notes += mended
    elif str(order) != phrase:
        notes.append("phrasing")
    return order
