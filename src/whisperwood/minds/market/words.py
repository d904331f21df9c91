"""The other words that models use for an order's keys, sides and goods."""

from whisperwood.minds.repair.spelling import by_spelling
from whisperwood.public.market import Direction, Good, Side

# "cost", "value" and "total" are left out: they may mean the whole order, not one unit.
_ORDER_KEYS = by_spelling(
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

SIDES: dict[str, Side] = by_spelling(
    {
        "buy": "buy buys buying bid bids purchase buyorder buyorders 买 买入 购买",
        "sell": "sell sells selling ask asks sale sellorder sellorders 卖 卖出 出售",
    }
)

GOOD_NAMES: dict[str, Good] = by_spelling(
    {
        "honey": "honey honeys 蜂蜜",
        "berries": "berries berry berrys berrie 浆果",
        "firewood": "firewood firewoods wood log logs 柴火 木柴",
        "acorns": "acorns acorn 橡果 橡子",
        "mushrooms": "mushrooms mushroom shrooms 蘑菇",
    }
)

DIRECTION_NAMES: dict[str, Direction] = by_spelling(
    {
        "up": "up rise rises rising higher increase increases increasing climb climbs soar dearer bullish",
        "down": "down fall falls falling lower decrease decreases drop drops dropping crash cheaper bearish",
    }
)

# What a story may say of a good, and where that sends its price.
SENSES: dict[str, Direction] = {
    **dict.fromkeys(("dear", "scarce", "wanted", "popular"), "up"),
    **dict.fromkeys(("cheap", "plentiful", "unwanted"), "down"),
}

# Among orders, this word stands for the routine order in every good that has no other.
USUAL = "usual"

NOTHING = frozenset({"", "none", "null", "nothing", "noorders", "no orders", "hold", "pass", "wait", "n/a"})
