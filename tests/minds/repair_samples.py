"""Parts for model-written samples. $A and $B are orders to save; $X, also in $DRAFT, must never appear."""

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
PRETTY = json.dumps(json.loads(REPLY), indent=2)


def order(**changes):
    """A reply holding $B and an order $A with some values written otherwise."""
    parts = {"side": '"buy"', "good": '"honey"', "qty": "2", "price": "31"} | changes
    return '{"orders": [{' + ", ".join(f'"{key}": {value}' for key, value in parts.items()) + "}, $B]}"


def each_sample(kinds):
    """Runs a test on every (letters of the orders to save, text) pair."""
    return pytest.mark.parametrize(
        ("meant", "text"),
        [
            pytest.param([PHRASES[letter] for letter in letters], text, id=f"{kind}-{number}")
            for kind, samples in kinds.items()
            for number, (letters, text) in enumerate(samples)
        ],
    )


def saved(text):
    reply = parse_reply(Template(text).substitute(PARTS))
    assert not any(name.startswith("parser-fault") for name in reply.repairs)
    return [str(order) for order in reply.orders]
