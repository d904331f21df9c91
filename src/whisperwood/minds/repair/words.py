"""The other words that models use for the wood's keys, sides and goods."""

import re
import unicodedata
from typing import TypeVar

from whisperwood.public.market import Direction, Good, Side

_T = TypeVar("_T")

_LONGEST = 120
_DECORATION = re.compile(r"[^\w|<>/?{}]|_")
_TOKEN_SPACES = str.maketrans({"Ġ": " ", "▁": " ", "Ċ": "\n", "ĉ": "\t", "č": "\r"})
_INVISIBLE = re.compile(r"[\u200b\u200c\u200e\u200f\u2060\ufeff\xad\x00]|\x1b\[[0-9;]{0,20}m")
_BYTE_TOKEN = re.compile(r"<0x([0-7][0-9A-F])>")
_DEBRIS = re.compile(r"(?<=[,{\[])(?:\ufffd|<br ?/?>)++")


def detokenized(text: str) -> str:
    """`text` without the marks that a tokenizer or a terminal left in it."""
    text = _BYTE_TOKEN.sub(lambda token: chr(int(token[1], 16)), text.translate(_TOKEN_SPACES))
    return _DEBRIS.sub(" ", _INVISIBLE.sub("", text))


def plain(text: str) -> str:
    """A short value in lower case, with ordinary digits and single spaces. A long one is no word at all."""
    if len(text) > _LONGEST:
        return ""
    return " ".join(unicodedata.normalize("NFKC", detokenized(text)).lower().split())


def fold(text: str) -> str:
    """One spelling for "Unit Price" and "unit_price". The signs of a template or a doubt stay."""
    return _DECORATION.sub("", plain(text))


def _table(spellings: dict[_T, str]) -> dict[str, _T]:
    return {word: meaning for meaning, words in spellings.items() for word in words.split()}


REPLY_KEYS = _table(
    {
        "thought": "thought thoughts thinking think reasoning reason rationale analysis 想法 思考",
        "orders": "orders order orderlist myorders neworders limitorders trades trade actions transactions "
        "moves offers 订单 交易",
        "expects": "expects expect expected expectation expectations belief prediction forecast 预期",
        "say": "say says said saying speech speak message dialogue remark utterance comment 说 发言",
    }
)

# "cost", "value" and "total" are left out: they may mean the whole order, not one unit.
_ORDER_KEYS = _table(
    {
        "side": "side action actiontype type direction operation op verb kind buysell buyorsell order trade "
        "transaction 方向 操作",
        "good": "good goods goodname goodtype item itemname itemtype product commodity resource asset name "
        "symbol 商品 物品",
        "qty": "qty quantity quant amount amt count howmany units number num size volume n 数量",
        "price": "price unitprice priceperunit price/unit priceeach priceper priceperitem priceperpiece "
        "priceperjar priceperlog perunit unitcost costperunit costperitem limit limitprice maxprice "
        "minprice bidprice askprice askingprice offerprice buyprice sellprice bid ask at pricepebbles "
        "priceinpebbles pebblesperunit pebbleseach 价格 单价",
    }
)
ORDER_KEYS = {
    prefix + key: part
    for prefix in ("", "order", "trade", "transaction")
    for key, part in _ORDER_KEYS.items()
}

SIDES: dict[str, Side] = _table(
    {
        "buy": "buy buys buying bid bids purchase buyorder buyorders 买 买入 购买",
        "sell": "sell sells selling ask asks sale sellorder sellorders 卖 卖出 出售",
    }
)

GOOD_NAMES: dict[str, Good] = _table(
    {
        "honey": "honey honeys 蜂蜜",
        "berries": "berries berry berrys berrie 浆果",
        "firewood": "firewood firewoods wood log logs 柴火 木柴",
        "acorns": "acorns acorn 橡果 橡子",
        "mushrooms": "mushrooms mushroom shrooms 蘑菇",
    }
)

DIRECTION_NAMES: dict[str, Direction] = _table(
    {
        "up": "up rise rises rising higher increase increases increasing climb climbs soar dearer bullish",
        "down": "down fall falls falling lower decrease decreases drop drops dropping crash cheaper bearish",
    }
)

NOTHING = frozenset({"", "none", "null", "nothing", "noorders", "no orders", "hold", "pass", "wait", "n/a"})


def is_key(name: str) -> bool:
    folded = fold(name)
    return folded in REPLY_KEYS or folded in ORDER_KEYS


def is_order_key(name: str) -> bool:
    folded = fold(name)
    return folded in ORDER_KEYS and folded not in REPLY_KEYS
