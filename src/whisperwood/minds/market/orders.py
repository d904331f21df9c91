"""Reading one order from an object or a phrase. None of its four parts is ever guessed or rounded."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from whisperwood.minds.market.words import GOOD_NAMES, ORDER_KEYS, SIDES
from whisperwood.minds.repair.spelling import fold, plain
from whisperwood.minds.repair.tree import Node, Notes, Number, Record, Torn
from whisperwood.public.market import MAX_PRICE, MAX_QTY, Good, Order, Side

_SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLED = {
    **{word: n for n, word in enumerate(_SMALL.split(), 1)},
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
    **{word: n for n, word in enumerate("一二三四五六七八九十", 1)},
    "两": 2,
}
_WORDS = rf"(?:{_TENS.replace(' ', '|')})[- ](?:{'|'.join(_SMALL.split()[:9])})|{'|'.join(_SPELLED)}"
# "1.000" is left out: it is a thousand in much of the world.
_DIGITS = r"[0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,9}(?:\.(?!000\b)[0-9]*)?(?:e\+?0?[0-6])?"
_COUNT = rf"(?:(?P<digits>{_DIGITS})|(?P<words>{_WORDS}))"
# Only words that leave a number's meaning alone are allowed: "2 dozen" is not 2, nor "30 in all" 30 each.
_CONTAINER = (
    r"(?:(?:unit|jar|pot|log|bundle|basket|piece|pc|item|cap|bag|sack|handful|stack|stick|nut)s?"
    r"|bunch(?:es)?|[个罐份捆颗根篮朵只])"
)
_GOODS = "|".join(GOOD_NAMES)
_MEASURE = rf"{_CONTAINER}(?: of)?|{_GOODS}"
_EACH = rf"each|ea|apiece|a piece|(?:per|a|/) ?(?:{_MEASURE})|每个"
_MONEY = r"pebbles?|pebble\(s\)|p|coins?|[个颗枚块]?(?:石子|鹅卵石|卵石)"
_QTY = re.compile(rf"[+x×]? ?{_COUNT} ?[x×]?(?: ?\(?(?:{_MEASURE})\)?){{0,2}}")
_PRICE = re.compile(
    rf"[+$@]? ?{_COUNT} ?\(?(?:{_MONEY})?,? ?\(?(?:{_EACH})?\)?(?: or (?:less|more|better))?\.?"
)
_GOOD = re.compile(
    rf"(?:good|wild|fresh|ripe|dry|dried|sweet|a?{_CONTAINER}of)?(?P<good>{_GOODS})(?:{_CONTAINER})?"
)
_PHRASES = [
    re.compile(rf"(?P<side>\w+):? {middle},? ?(?P<link>at price|at|@|for) ?(?P<price>.+)")
    for middle in (
        r"(?P<qty>\S+(?: x)?) (?:\w+ of )?(?P<good>[^\W\d]+(?: wood)?)",
        r"(?P<good>[^\W\d]+) (?P<qty>x ?\d+)",
    )
]


class _Stated(BaseModel):
    side: Side
    good: Good
    qty: Annotated[int, Field(ge=1, le=MAX_QTY)]
    price: Annotated[int, Field(ge=1, le=MAX_PRICE)]


def _count(pattern: re.Pattern[str], words: str) -> int | None:
    found = pattern.fullmatch(plain(words))
    if not found:
        return None
    if found["words"]:
        return sum(_SPELLED[word] for word in re.split("[- ]", found["words"]))
    count = Decimal(found["digits"].replace(",", ""))
    return int(count) if count == int(count) else None


def _good(words: str) -> Good | None:
    found = _GOOD.fullmatch(fold(words))
    return GOOD_NAMES[found["good"]] if found else None


_READERS: dict[str, Callable[[str], str | int | None]] = {
    "side": lambda words: SIDES.get(fold(words).removeprefix("side")),
    "good": _good,
    "qty": lambda words: _count(_QTY, words),
    "price": lambda words: _count(_PRICE, words),
}


def parts_named(record: Record) -> set[str]:
    """Which of an order's four parts the keys of `record` name."""
    return {ORDER_KEYS[name] for key, _ in record.pairs if (name := fold(key)) in ORDER_KEYS}


def _part(part: str, pairs: list[tuple[str, Node]], notes: Notes) -> str | int | None:
    """The value given for `part`, or None if there is no single one. Its own key outranks a synonym."""
    own = [(key, value) for key, value in pairs if fold(key) == part]
    # A "type" or a "name" may hold a side, a good or neither: its value tells which.
    kin = ("side", "good") if part in ("side", "good") else (part,)
    stated = own or [(key, value) for key, value in pairs if ORDER_KEYS.get(fold(key)) in kin]
    read = [(key, text, _READERS[part](text) if isinstance(text, str) else None) for key, text in stated]
    if not own and len(kin) > 1:
        read = [(key, text, value) for key, text, value in read if value]
    if len({value for _, _, value in read}) != 1 or any(isinstance(text, Torn) for _, text, _ in read):
        return None
    key, written, value = read[0]
    if key != part:
        notes.append("key-names")
    if written != str(value) or isinstance(value, int) != isinstance(written, Number):
        notes.append("numbers" if isinstance(value, int) else f"{part}-names")
    return value


def order_from_pairs(pairs: list[tuple[str, Node]], notes: Notes) -> Order | None:
    mended: Notes = []
    try:
        shape = _Stated.model_validate({part: _part(part, pairs, mended) for part in _READERS})
    except ValidationError as error:
        torn = any(isinstance(value, Torn) for _, value in pairs)
        notes.append(f"dropped-order:{'cut-off' if torn else error.errors()[0]['loc'][0]}")
        return None
    counted = (text for key, text in pairs if ORDER_KEYS.get(fold(key)) == "qty" and isinstance(text, str))
    if any(
        GOOD_NAMES.get(word, shape.good) != shape.good for text in counted for word in plain(text).split()
    ):
        notes.append("dropped-order:qty")
        return None
    if any(fold(key) not in ORDER_KEYS for key, _ in pairs):
        notes.append("extra-keys")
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
