"""Replies whose keys and values are not the ones asked for."""

import json

from minds.repair_samples import PARTS, PRETTY, A, each_sample, order, saved

KINDS = {
    "clean": [
        ("AB", '{"say": "<think>", "orders": [$A, $B], "thought": "assistantfinal <|im_end|>"}'),
        ("AB", '\n{"thought":"maybe...","orders":["buy 2 honey at 31","sell 4 acorns at 3"],"say":""}\n'),
        ("A", '{"thought": "...", "orders": [$A], "say": "..."}'),
        ("", json.dumps({"thought": "x", "orders": [], "say": PARTS["DRAFT"]})),
        ("AB", PRETTY),
        ("A", '{"thought": "Wait, no. Draft: none", "orders": [$A], "say": "\\"User:\\" ### Human:"}'),
        ("", '{"thought": "", "orders": [], "say": ""}'),
    ],
    "keys": [
        (
            "AB",
            '{"TRADES": [{"Order Type": "buy", "goodName": "honey", "Amount": 2, "limit-price": 31}, $B]}',
        ),
        ("AB", order(type='"limit"', amount="62", total="62")),
        ("AB", '{"orders": [{"buy": "honey", "qty": 2, "price": 31}, $B]}'),
        ("AB", '{"market_orders": [$A, $B], "say": "y"}'),
        ("AB", '{"orders ": [{" side": "buy", "good:": "honey", "qty": 2, "price (pebbles)": 31}, $B]}'),
        ("B", '{"orders": [{"side": "buy", "good": "honey", "qty": 2, "total_price": 62}, $B]}'),
        ("B", '{"orders": [{"side": "buy", "good": "honey", "qty": 2, "bid": 30, "ask": 32}, $B]}'),
        ("AB", '{"ORDERS": [{"SIDE": "buy", "GOOD": "honey", "QTY": 2, "PRICE": 31}, $B]}'),
        (
            "AB",
            '{"orders": [{"transaction": "buy", "item_type": "honey", "how_many": 2, '
            '"price_per_item": 31}, $B]}',
        ),
        (
            "AB",
            '{"orders": [{"order_side": "buy", "order_good": "honey", "order_qty": 2, '
            '"order_price": 31}, $B]}',
        ),
        ("AB", '{"orders": [{"side": "buy", "type": "honey", "qty": 2, "buy_price": 31}, $B]}'),
        (
            "AB",
            '{"orders": [{"side": "buy", "good": "honey", "qty": 2, "price_per_jar": 31, '
            '"reason": "x"}, $B]}',
        ),
        ("AB", '{"thought": "x", "trade": [$A, $B]}'),
        ("AB", '{"thought": "x", "action": [$A, $B]}'),
        ("B", '{"orders": [{"side": "buy", "good": "honey", "qty": 2, "last_price": 31}, $B]}'),
        (
            "AB",
            '{"thoughts": "x", "Order_List": [{"Direction": "buy", "Product": "honey", '
            '"Units": 2, "Limit Price": 31}, $B]}',
        ),
        ("AB", '{"orders": [{"orderType": "buy", "resource": "honey", "count": 2, "pricePerUnit": 31}, $B]}'),
        ("AB", '{"orders": [{"action": "buy", "item": "honey", "amount": 2, "cost_per_item": 31}, $B]}'),
        ("AB", '{"orders": [{"side": "buy", "good": "honey", "qty": 2, "price_each": 31, "total": 62}, $B]}'),
    ],
    "goods": [
        *(
            ("AB", order(good=f'"{good}"'))
            for good in (" Honey ", "jars of honey", "honey_jar", "🍯 honey", "蜂蜜")
        ),
        *(
            ("B", order(good=f'"{good}"'))
            for good in ("money", "honey|acorns", "<honey>", "no honey", "nuts")
        ),
        *(("B", order(side=f'"{side}"')) for side in ("hold", "buy/sell", "don't buy", "buy?", "trade")),
        *(
            ("AB", order(good=f'"{good}"'))
            for good in ("Honey.", "honey pots", "wild honey", "**honey**", "honey (jars)")
        ),
        *(
            ("B", order(good=f'"{good}"'))
            for good in ("honey and berries", "honeydew", "", "acorn bread", "toadstools")
        ),
        *(("AB", order(good=f'"{good}"')) for good in ("HONEYS", "Honey Jar", "a jar of honey")),
        ("B", order(good='"honeycomb"')),
        ("B", order(good='"blueberries"')),
        ("AB", order(side='"Buying"')),
    ],
    "numbers": [
        *(("AB", order(qty=qty)) for qty in ('"two"', '"x2"', "2 jars", "+2", "02", "2.", '"２"', "2e0")),
        *(("AB", order(price=price)) for price in ('"$$31"', "31 pebbles", '"31 pebbles/jar"', "31 (each)")),
        *(
            ("B", order(qty=qty))
            for qty in ("2.5", "true", '"all"', '"2 dozen"', "1-2", "[2]", "2*3", "10001")
        ),
        *(
            ("B", order(price=price))
            for price in ("31,5", "3, 5", "3 1", "30 + 1", '"62 total"', '"5%"', "1e999")
        ),
        *(
            ("B", order(price=price))
            for price in ('"about 31"', "31k", "0x1F", "9" * 5000, "", "null", '"~31"')
        ),
        *(
            ("AB", order(price=price))
            for price in (
                '" 31 "',
                '"31.00"',
                "3.1e1",
                '"31p"',
                '"thirty-one"',
                '"31 pebbles per jar"',
                '"31 each"',
            )
        ),
        *(("AB", order(qty=qty)) for qty in ('"2 units"', '"2x"', '"2 honey jars"')),
        *(
            ("B", order(price=price))
            for price in ("30.5", '"30-32"', '"market"', '"3 1/2"', '"-31"', "0.31", '"1.000"')
        ),
        ("B", order(qty='"2 acorns"')),
        ("B", order(price='"31 acorns"')),
        *(
            ("AB", order(price=price))
            for price in ('"31.0 pebbles"', '"31 Pebbles Each"', '"31 pebbles per unit"', '"31pebbles"')
        ),
        ("AB", order(qty='"Two jars"')),
        ("B", order(price='"31.5 pebbles"')),
        ("B", order(qty='"2 or 3"')),
    ],
    "bare": [
        ("AB", "$A\n$B"),
        ("AB", "1. $A\n2. $B"),
        ("AB", "First: $A and then $B"),
        ("AB", '["buy 2 honey at 31", "sell 4 acorns at 3"]'),
        ("AB", '{"orders": "Buy 2 jars of honey @ 31 pebbles each; sell 4 acorns for 3 each."}'),
        ("AB", '{"orders": [[$A], {"order": $B}]}'),
        ("AB", '{"orders": {"1": $A, "2": $B}}'),
        ("AB", '{"buy": [{"good": "honey", "qty": 2, "price": 31}], "sell": [$B]}'),
        ("A", '{"orders": {"honey": {"side": "buy", "qty": 2, "price": 31}}}'),
        ("A", f'{{"thought": "x", {A[1:-1]}, "say": "y"}}'),
        ("", '{"orders": ["buy 2 honey for 62", "do not buy 2 honey at 31", "buy 2 honey at 31 tomorrow"]}'),
        ("", '{"orders": [["buy", "honey", 2, 31]]}'),
        ("", '{"orders": [$A or $B]}'),
        ("AB", "```json\n[$A, $B]\n```"),
        ("AB", "$A, $B"),
        ("AB", "My orders:\n- $A\n- $B"),
        ("AB", '"orders": [$A, $B]'),
        ("A", '{"order": $A}'),
        ("A", "Here is my order: $A. Thank you!"),
        ("A", '{"orders": "buy 2 honey at 31"}'),
        ("", "buy 2 honey at 31"),
        ("", "buy 2 honey at 31\nsell 4 acorns at 3\n"),
        ("A", '{"thought": "x", "sell": null, "buy": {"good": "honey", "qty": 2, "price": 31}}'),
        ("AB", "Here are my orders: [$A, $B] and that is all."),
        ("A", "I'll place $A today."),
        ("A", "```json\n$A\n```"),
        ("AB", "[\n$A,\n$B,\n]"),
        ("A", '{"thought": "x", "order": $A, "say": "y"}'),
        ("AB", "I will buy $A and sell $B."),
    ],
    "invalid-orders": [
        ("AB", '{"orders": [null, $A, 7, {}, [], "later", true, $B]}'),
        *(("B", order(qty=qty)) for qty in ("-2", "0", "-Infinity", '""', "{}", "false", "undefined", '"N"')),
        *(
            ("B", order(side=side))
            for side in ('"short"', '"lend"', "null", '["buy", "sell"]', '"buy or sell"')
        ),
        ("B", order(side='"hold"', action='"buy"')),
        ("", '{"orders": 3}'),
        ("B", order(price="-31")),
        ("B", order(qty="1e9")),
        ("B", order(price='"TBD"')),
        ("B", order(good="3")),
        ("B", order(side='""')),
    ],
    "unsalvageable": [
        ("", "null"),
        ("", "{}"),
        ("", "{{{{{{"),
        ("", "42"),
        ("", "```json\n```"),
        ("", '{"error": {"message": "cannot parse buy 9 berries at 9", "code": 500}}'),
        ("", '{"prices": {"honey": 31}, "holdings": [{"good": "honey", "qty": 2, "price": 31}]}'),
        ("", "<html><body>502 Bad Gateway</body></html>"),
        ("", "Should I buy 9 berries at 9?"),
        ("", '{"thought": "string", "orders": [{"side": "buy", "good": "string", "qty": 0, "price": 0}]}'),
        ("", '{"thought": "<your thought>", "orders": [$X], "say": "<what you say>"}'),
        ("", "..."),
        ("", "[[[[[[[[" * 20),
        ("", "As an AI I cannot trade {sorry}."),
        ("", '{"side": "buy"}'),
        ("", "honey honey honey 2 31 buy"),
        ("", '{"thought": "I will buy 2 honey at 31"}'),
    ],
}


@each_sample(KINDS)
def test_only_orders_stated_in_full_are_saved(meant, text):
    assert saved(text) == meant
