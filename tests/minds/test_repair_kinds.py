"""More samples of each kind of broken reply. $A and $B are orders to save, $X is one that must never appear."""

import json
from string import Template

import pytest

from whisperwood import parse_reply

PHRASES = {"A": "buy 2 honey at 31", "B": "sell 4 acorns at 3"}
A = '{"side": "buy", "good": "honey", "qty": 2, "price": 31}'
B = '{"side": "sell", "good": "acorns", "qty": 4, "price": 3}'
X = '{"side": "buy", "good": "berries", "qty": 9, "price": 9}'
PARTS = {
    "A": A,
    "B": B,
    "X": X,
    "REPLY": f'{{"thought": "Hm.", "orders": [{A}, {B}], "expects": "none", "say": "Hello."}}',
    "DRAFT": f'{{"thought": "Or?", "orders": [{X}], "say": "No."}}',
    "PASS": '{"thought": "Wait.", "orders": [], "say": "Not today."}',
}
REPLY = PARTS["REPLY"]


def order(**changes):
    """A reply holding $B and an order $A with some values written otherwise."""
    parts = {"side": '"buy"', "good": '"honey"', "qty": "2", "price": "31"} | changes
    return '{"orders": [{' + ", ".join(f'"{key}": {value}' for key, value in parts.items()) + "}, $B]}"


KINDS = {
    "fences": [
        ("AB", "~~~json\n$REPLY\n~~~"),
        ("AB", "`$REPLY`"),
        ("AB", "```json$REPLY```"),
        ("AB", "json\r\n$REPLY\r\n```"),
        ("AB", "```\npurse = 40\n```\nSo:\n```json\n$REPLY\n```"),
        ("AB", '```json\n{"orders": [$A, $B]\n```\nI might add $X later.'),
        ("AB", '```json\n{"thought": "Use ``` fences", "orders": [$A, $B]}\n```'),
    ],
    "prose": [
        ("AB", "Here's what I'd do [as Oona]: $REPLY Isn't that \"wise\"?"),
        ("AB", "Here is my reply in the required format:\n$REPLY\nGood luck!"),
        ("AB", "I do not trust the fox, so here goes: $REPLY\nThanks."),
        ("AB", "Analysis: honey is cheap.\n\n$REPLY"),
        ("AB", "Thought: I need honey.\nAnswer:\n$REPLY"),
        ("", "Reasoning: honey is cheap, so $DRAFT"),
        ("AB", "As it may freeze tomorrow:\n```json\n$REPLY\n```\nThis keeps me warm."),
        ("AB", "Here is what I could do: $REPLY"),
        ("AB", "The format is $DRAFT so I write $REPLY"),
        ("AB", "**Orders:**\n- buy honey\n- sell acorns\n\n$REPLY"),
        ("AB", 'Prices are {"honey": 30, "acorns": 3} and I hold ["acorns"]. $REPLY'),
        ("AB", "My mood {today: gloomy and\n$REPLY"),
        ("AB", "$REPLY\nAlternatively, you could try $DRAFT"),
        ("AB", "$REPLY\nIf honey drops I will add $X."),
        ("AB", "$REPLY\nI will wait until tomorrow, and then: $DRAFT"),
        ("AB", "Yesterday I sent $DRAFT. Today: $REPLY"),
        ("AB", "For example: $DRAFT\nMine:\n$REPLY"),
        ("AB", "$DRAFT\nWait, that is too dear. Corrected:\n$REPLY"),
        ("AB", '{"thought": "...", "orders": [$X], "say": "..."}\n$REPLY'),
        ("AB", "An order looks like $X. Here is mine: $REPLY"),
        ("", "An order looks like $X. I have none today."),
        ("", "I will not place $X today."),
        ("", "I will buy 2 honey at 31."),
    ],
    "harmony": [
        ("AB", "<|channel|>analysis<|message|>$DRAFT<|channel|>final<|message|>$REPLY"),
        ("AB", "$DRAFT<|end|><|start|>assistant<|channel|>final<|message|>$REPLY<|return|>"),
        ("AB", "<|channel|>final<|message|>$REPLY<|end|><|start|>assistant<|channel|>analysis<|message|>$X"),
        (
            "AB",
            "<|channel|>analysis<|message|>$X<|end|><|channel|>commentary to=functions.go<|message|>$REPLY",
        ),
        ("AB", "<|channel|>commentary<|message|>$DRAFT<|end|><|channel|>final<|message|>$REPLY"),
        ("AB", "<|channel|>final<|message|>$REPLY<|end|><|start|>user<|message|>More<|channel|>final$DRAFT"),
        ("", "<|channel|>analysis<|message|>$DRAFT<|end|><|start|>assistant<|channel|>final<|message|>"),
        ("", "<|channel|>analysis<|message|>$X<|end|><|start|>assistant<|channel|>analysis<|message|>$DRAFT"),
        (
            "",
            "<|channel|>analysis<|message|>$X<|end|><|channel|>commentary<|message|>I plan $DRAFT next.<|end|>",
        ),
        ("AB", "analysis$DRAFT.assistantfinal json$REPLY"),
        ("AB", "analysis We try $DRAFT assistantcommentary to=functions.trade json$REPLY"),
        ("AB", 'We need {"thought": "half a draft assistantfinal$REPLY'),
        ("AB", "analysisHm.assistantfinal${REPLY}userDay 2assistantfinal$DRAFT"),
        ("AB", "final$REPLY"),
        ("", "analysis$DRAFT"),
        ("", "analysisThe final $DRAFT"),
        ("", "analysis$DRAFT.assistantfinalI pass."),
    ],
    "think": [
        ("AB", "<THINKING>$DRAFT</THINKING><answer>$REPLY</answer>"),
        ("AB", "[THINK]$DRAFT[/THINK]$REPLY"),
        ("AB", "◁think▷$DRAFT◁/think▷$REPLY"),
        ("AB", "<think>$X</think><think>$DRAFT</think>$REPLY"),
        ("AB", "<think>I end with </think>, so $DRAFT</think>$REPLY"),
        ("AB", "$REPLY<think>Or $DRAFT"),
        ("AB", 'Try {"orders": [$X, {"side": "se\n</think>\n$REPLY'),
        ("AB", "The prompt:\nUser: trade!\nSo $DRAFT\n</think>$REPLY"),
        ("AB", '<think>ok</think>{"thought": "a </think> b", "orders": [$A, $B]}'),
        ("AB", "Thinking...\n$DRAFT\n...done thinking.\n\n$REPLY"),
        ("", "<think><reflection>no</reflection>$DRAFT"),
        ("", "<think>$DRAFT</think>"),
        ("", "$DRAFT\n</think>\nI pass."),
        ("", "Okay, so I could send $DRAFT and then see whether"),
        ("", "Okay, let me write $DRAFT. Wait, my purse is only"),
    ],
    "python": [
        ("AB", repr(json.loads(REPLY))),
        ("AB", "{'orders': ($A, $B), 'sure': False}"),
        ("AB", "print(json.dumps($REPLY))"),
        ("AB", "dict(thought='x (y)', orders=[dict(side='buy', good='honey', qty=2, price=31), $B])"),
        ("AB", "[Order(side='buy', good='honey', qty=2, price=31), $B]"),
        ("AB", "thought='Hm.' orders=[Order(side=Side.BUY, good='honey', qty=2, price=31), $B] say='Hi'"),
        ("AB", "orders = [\n  $A,  # sweet\n  $B,\n]"),
        ("AB", "{'thought': '''It's\n'cold' ''', 'orders': ['buy 2 honey at 31', 'sell 4 acorns at 3']}"),
    ],
    "quotes": [
        ("AB", '{"thought": "He said "buy", "sell", and "hold".", "orders": [$A, $B]}'),
        ("AB", '{"thought": "He said "buy"", "orders": [$A, $B]}'),
        ("AB", '{"thought": ""Buy!" he said", "orders": [$A, $B]}'),
        ("AB", '{"thought": "I thought of [$X, $X] first", "orders": [$A, $B]}'),
        ("AB", '{"thought": "Not $DRAFT again", "orders": [$A, $B]}'),
        ("AB", '{"thought": "Prices ["high"] today", "orders": [$A, $B]}'),
        ("AB", '{"thought": "Never closed, "orders": [$A, $B], "say": "Nor this}'),
        ("AB", '{"thought": Never opened", "orders": [$A, $B]}'),
        ("AB", '{"thought": "Wrong closer\', "orders": [$A, $B]}'),
        ("AB", '{"thought": "A backslash\\", "orders": [$A, $B]}'),
        ("AB", "{thought: I am cold, and it's late, orders: [$A, $B], say: hi}"),
        ("AB", "{'thought': 'The bees', the owls' loss', 'orders': [$A, $B]}"),
        ("AB", '{"orders": [{"side: "buy", good": "honey", "qty:" 2, "price" 31}, $B]}'),
        ("AB", '{"orders": [{"side": "buy", "qty": 2", "price": 31, "good": "honey}, $B]}'),
        ("AB", REPLY.replace('"', "&quot;")),
        ("AB", REPLY.replace('"', '""')),
    ],
    "commas": [
        ("AB", '{"thought": "x" "orders": [$A $B] "say": "y"}'),
        ("AB", '{"thought": "x";, "orders": [, $A,, $B];}'),
        ("AB", '{"orders": [{"side": "buy" "good": "honey" "qty": 2 "price": 31}, $B]}'),
        ("AB", '{"orders": [$A, $B, "say": "y"}'),
        ("AB", '{"orders": [$A}, $B]}'),
        ("AB", '{"orders": [$A], $B], "say": "y"}'),
        ("AB", '{"orders": [$A], [$B], "say": "y"}'),
        ("AB", '{"orders": $A, $B, "say": "y"}'),
        ("AB", '{"orders": {$A, $B}, "say": "y"}'),
        ("AB", '{"thought": "x"}, "orders": [$A, $B], "say": "y"}'),
        ("AB", '"thought": "x", "orders": [$A, $B]}'),
        ("AB", f'{{"orders": [{A[:-1]}, {B[1:]}]}}'),
        ("AB", f'{{"orders": [$A, {B[1:]}]}}'),
        ("AB", f'{{"orders": [$A, {B[:-1]}], "say": "y"}}'),
        ("A", f'{{"orders": [{A[1:-1]}], "say": "y"}}'),
        ("AB", '{"orders": ["buy 2 honey at 31" "sell 4 acorns at 3",]}'),
        ("", '{"orders": [{"side": "buy", "good": "honey", "qty": 2, "side": "sell", "price": 3}]}'),
    ],
    "comments": [
        ("AB", '{"orders": [$A, /* $X, */ $B]}'),
        ("AB", '{ // it\'s "mine" }\n"orders": [$A,\n# $X,\n$B]}'),
        ("AB", "// $DRAFT\n$REPLY"),
        ("AB", "/* $DRAFT */ $REPLY"),
        ("AB", "<!-- $DRAFT -->\n$REPLY"),
        ("AB", '{"thought": "see http://wood", "orders": [$A, <!-- $X --> $B]}'),
        ("AB", order(qty="/* 9 */ 2", price="31 /* not 40 */")),
        ("AB", order(price="31# not 40\n")),
        ("A", '{"orders": [$A /* , $X'),
    ],
    "truncation": [
        ("A", '{"orders": ["buy 2 honey at 31", "sell 4 acorns at 3'),
        ("A", '{"orders": [$A, {"side": "sell", "good": "acorns", "qty": 4, "price": "3'),
        ("A", '{"orders": [$A, {"side": "sell", "good": "acorns", "qty": 4, "price": 3\n'),
        ("A", '{"orders": [$A, {"side": "sell", "good": "acorns", "qty": 4, "price": 3<|im_end|>'),
        ("A", '{"orders": [$A, {"side": "sell", "good": "acorns", "qty": 4, "price": 3\n```'),
        ("A", '{"orders": [$A, {"side": "sell", "good": "acorns", "qty": 4, "price": 3...'),
        ("A", '{"orders": [$A,\n\nSorry, I ran out of room for $X'),
        ("AB", '{"orders": [$A, {"side": "sell", "qty": 4, "price": 3, "good": "acorns"'),
        ("", "{\"thought\": \"He wrote </think> {'orders': ['buy 9 berries at 9']} and"),
    ],
    "repeated": [
        ("AB", "$REPLY\n\n```json\n$REPLY\n```"),
        ("AB", "$REPLY\n$DRAFT"),
        ("AB", "[$REPLY, $REPLY]"),
        ("AB", REPLY[:-1] + "\n$REPLY"),
        ("AB", '{"thought": "Hm.", "orders": [{"side": "bu\n$REPLY'),
        ("AB", '{"orders": [$A, $B], "say": "y", "orders": [$A, $B]}'),
        ("AB", '{"orders": [$A, $B, $A, $B, $A, {"si'),
        ("AB", '[{"thought": "x"}, {"orders": [$A, $B]}, {"say": "y"}]'),
        ("AA", '{"orders": [$A, $A]}'),
        ("", "$PASS$DRAFT"),
    ],
    "run-on": [
        ("AB", "$REPLY<|eot_id|><|start_header_id|>user<|end_header_id|>Final answer: $DRAFT"),
        ("AB", "$REPLY</s>[INST] again [/INST] $DRAFT"),
        ("AB", "$REPLY<｜end▁of▁sentence｜><｜User｜>more<｜Assistant｜>hm</think>$DRAFT"),
        ("AB", "$REPLY\nUser: more\nAssistant: hm</think>$DRAFT"),
        ("AB", "$REPLY\n\nDay 6. Honey is 40.\n$DRAFT"),
        ("AB", "<|im_start|>assistant\n$REPLY<|im_end|>"),
        ("AB", "Assistant: $REPLY"),
        ("A", '{"orders": [$A\n### Human:\n$X'),
        ("", "I pass.<|im_end|>\n<|im_start|>user\nTrade!<|im_end|>\n<|im_start|>assistant\n$DRAFT"),
        ("", "I pass.\nUser: Trade!\nAssistant: $DRAFT"),
        ("", "I pass. User: Trade! Assistant: $DRAFT"),
        ("", '{"thought": "Hm."}<end_of_turn>$DRAFT'),
    ],
    "wrappers": [
        ("AB", '[TOOL_CALLS][{"name": "trade", "arguments": $REPLY}]'),
        ("AB", '<|python_tag|>{"type": "function", "name": "trade", "parameters": $REPLY}<|eom_id|>'),
        ("AB", "<function=trade>$REPLY</function>"),
        ("AB", '{"action": "trade", "action_input": $REPLY}'),
        ("AB", '{"reasoning": "x", "draft": $DRAFT, "response": {"Oona": $REPLY}}'),
        ("AB", '{"message": {"role": "assistant", "content": $REPLY}}'),
        ("AB", '{"orders": {"type": "array", "items": [$A, $B]}}'),
        ("AB", '<tool_call>{"name": "order", "arguments": $A}</tool_call><tool_call>{"arguments": $B}'),
        ("AB", "<thought>Hm.</thought><orders>[$A, $B]</orders>"),
        ("AB", "{{$REPLY}}"),
        ("", '{"thought": "x", "rejected": [$X], "say": "y"}'),
        ("", '{"orders": [], "plan": {"orders": [$X]}}'),
    ],
    "double-encoded": [
        ("AB", json.dumps(json.dumps(REPLY))),
        ("AB", json.dumps(REPLY)[1:-1]),
        ("AB", f"Here:\n```json\n{json.dumps(json.dumps(json.loads(REPLY), indent=2))}\n```"),
        ("AB", json.dumps({"orders": [A, B]})),
        ("AB", json.dumps({"content": f"<think>{X}</think>```json\n{REPLY}\n```"})),
        ("AB", '{"orders": "[$A, $B]", "say": "y"}'),
        ("AB", '{"name": "trade", "arguments": "$REPLY"}'),
        ("AB", '"$REPLY"'),
        ("A", json.dumps(f'{{"orders": [{A}, {B}')[:-2]),
        ("A", json.dumps({"orders": f"[{A}, {B}"})[:-3]),
        ("", json.dumps({"thought": PARTS["DRAFT"], "say": PARTS["DRAFT"]})),
        ("", json.dumps({"thought": "x", "message": PARTS["DRAFT"]})),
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
    ],
    "full-width": [
        ("AB", REPLY.translate(str.maketrans('{}[]:,"0123456789', "｛｝［］：，＂０１２３４５６７８９"))),
        ("AB", "{‘orders’：【$A、$B】}"),
        ("AB", "{「thought」：「冷」，「orders」：[$A，　$B]}。"),
        ("AB", "{“thought”: “他说“涨”，我不信”, “orders”: [$A, $B]}"),
        ("AB", '{"订单": [{"方向": "买入", "商品": "蜂蜜", "数量": "2罐", "价格": "31个石子"}, $B]}'),
    ],
    "yaml": [
        ("AB", "---\nthought: a: b\norders:\n- buy 2 honey at 31\n- 'sell 4 acorns at 3'\n"),
        ("AB", "thought: |\n  orders: [$X]\n  - side: buy\nmood: calm\norders: [$A, $B]\nsay: hi"),
        ("AB", "**Thought:** Hm.\n\n**Orders:**\n1. Buy 2 honey at 31\n2. Sell 4 acorns at 3\n\n**Say:** Hi"),
        ("AB", "Orders:\r\n- Side: buy, Good: honey, Qty: 2, Price: 31 # each\r\n# - $X\r\n- $B\r\nSay: hi"),
        ("AB", "thought: Hm.\nIt is cold.\norders:\n```json\n[$A, $B]\n```"),
        (
            "AB",
            "reply:\n  orders:\n    -\n      qty: 2\n      price: 31\n      good: honey\n      side: buy\n    - $B",
        ),
        ("AB", "orders:\n  - $A\n  - $B\nrejected:\n  - $X\nsay: hi"),
        ("AB", "thought: x, orders: [$A, $B], say: y"),
        ("A", "- good: honey\n  side: buy\n  qty: 2\n  price: 31\n"),
        ("A", "orders:\n- $A\n- side: sell\n  good: acorns\n  qty: 4\n  price: 3"),
        ("A", "```yaml\norders:\n- side: buy\n  good: honey\n  qty: 2\n  price: 31\n```"),
        ("", "thought: I like $X\norders: none\nsay: hi"),
        ("", "orders:\n  side: buy\n  good: honey\n  qty: 2\n  side: sell\n  good: acorns\n  price: 3\n"),
    ],
    "detokenizer": [
        ("AB", REPLY.replace(" ", "▁")),
        ("AB", REPLY.replace(", ", ",<0x0A>")),
        ("AB", REPLY.replace(", ", ",\\n  ")),
        ("AB", REPLY.replace('"', ' " ')),
        ("AB", "\ufeff" + REPLY.replace(" ", "\u200b") + "\x00<pad><pad>"),
        ("AB", REPLY.replace("[", "\\[").replace("]", "\\]")),
        ("AB", "\x1b[32m$REPLY\x1b[0m [end of text]"),
        ("AB", '{"thought": "\\ud83d \\x \\u12 \t", "orders": ["buyĠ2ĠhoneyĠatĠ31", $B]}'),
    ],
}


@pytest.mark.parametrize(
    ("saved", "text"),
    [
        pytest.param(*sample, id=f"{kind}-{number}")
        for kind, samples in KINDS.items()
        for number, sample in enumerate(samples)
    ],
)
def test_the_orders_meant_are_saved_and_no_others(saved, text):
    reply = parse_reply(Template(text).substitute(PARTS))
    assert [str(order) for order in reply.orders] == [PHRASES[letter] for letter in saved]
