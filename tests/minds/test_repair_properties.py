"""What holds for every reply."""

import json
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whisperwood import parse_reply
from whisperwood.minds import reading
from whisperwood.minds.repair.tree import MAX_CHARS, MAX_DEPTH
from whisperwood.public.market import (
    CLAIMS,
    GOODS,
    MAX_PRICE,
    MAX_QTY,
    SAY_LIMIT,
    THOUGHT_LIMIT,
    Decision,
    Order,
)
from whisperwood.support.text import one_line

ORDER = '{"side": "buy", "good": "honey", "qty": 2, "price": 31}'
MARKS = [
    *"{}[]\"'“,:：\\#\n\ud800",
    "<think>",
    "</think>",
    "<|im_end|>",
    "assistantfinal",
    "\nUser:",
    "```",
    "//",
]

orders = st.builds(
    Order,
    st.sampled_from(["buy", "sell"]),
    st.sampled_from(GOODS),
    st.integers(1, MAX_QTY),
    st.integers(1, MAX_PRICE),
)
order_lists = st.lists(orders, max_size=4, unique=True)
speech = st.lists(st.sampled_from(MARKS) | st.text(max_size=4), max_size=6).map("".join)
rubble = st.lists(st.sampled_from([*MARKS, '"orders":', "orders:\n- ", ORDER]) | st.text(max_size=4)).map(
    "".join
)
styles = st.sampled_from([json.dumps, repr, lambda reply: json.dumps(reply, indent=2)])


def reply_of(placed, form=asdict, thought="Hm."):
    return {"thought": thought, "orders": [form(order) for order in placed], "say": "Hello."}


@given(rubble | st.text() | st.binary() | st.none() | st.integers())
def test_anything_at_all_gives_a_reply_fit_to_use(text):
    reply = parse_reply(text)
    assert not any(name.startswith("parser-fault") for name in reply.repairs)
    assert (reply.status == "clean") == (not reply.repairs)
    assert reply.status != "dropped" or reply.decision == Decision()
    assert reply.decision.say.strip() == one_line(reply.decision.say, SAY_LIMIT)
    assert reply.decision.thought.strip() == one_line(reply.decision.thought, THOUGHT_LIMIT)
    assert set(reply.orders) <= {Order("buy", "honey", 2, 31)}


@given(order_lists, st.sampled_from([asdict, str]), st.sampled_from([None, *CLAIMS]), speech, speech)
def test_a_well_formed_reply_is_read_as_written_whatever_it_says(placed, form, claim, thought, say):
    written = reply_of(placed, form, thought) | {"expects": str(claim or "none"), "say": say}
    reply = parse_reply(json.dumps(written))
    assert reply.decision == Decision(tuple(placed), claim, one_line(say), one_line(thought))
    assert reply.status == "clean"


@given(order_lists, st.sampled_from([asdict, str]), styles, st.data())
def test_a_cut_keeps_the_orders_before_it_and_alters_none(placed, form, style, data):
    text = style(reply_of(placed, form))
    end = data.draw(st.integers(0, len(text)))
    saved = list(parse_reply(text[:end]).orders)
    assert saved == placed[: len(saved)]
    assert len(saved) >= min(text[:end].count("}"), len(placed))


@given(
    order_lists,
    st.lists(orders, min_size=1, max_size=2),
    styles,
    st.sampled_from(
        [
            "<think>{decoy}</think>{answer}",
            "<|channel|>analysis<|message|>{decoy}<|end|><|channel|>final<|message|>{answer}",
            "analysis{decoy}assistantfinal{answer}",
            "{answer}<|im_end|>\n<|im_start|>assistant\n{decoy}",
            "{answer}\nUser: Again.\nAssistant: {decoy}",
        ]
    ),
    st.data(),
)
def test_no_order_comes_from_reasoning_or_a_later_turn_wherever_the_cut(placed, others, style, frame, data):
    text = frame.format(answer=style(reply_of(placed)), decoy=style(reply_of(others)))
    assert list(parse_reply(text).orders) == placed
    saved = list(parse_reply(text[: data.draw(st.integers(0, len(text)))]).orders)
    assert saved == placed[: len(saved)]


@given(order_lists, orders, st.sampled_from(["side", "good", "qty", "price"]), st.data())
def test_an_order_that_lacks_a_part_is_dropped_by_name_and_alone(placed, faulty, part, data):
    written = reply_of(placed)
    broken = {key: value for key, value in asdict(faulty).items() if key != part}
    written["orders"].insert(data.draw(st.integers(0, len(placed))), broken)
    reply = parse_reply(json.dumps(written))
    assert list(reply.orders) == placed
    assert reply.repairs == (f"dropped-order:{part}",)


@pytest.mark.parametrize(
    ("text", "repairs"),
    [
        (f'```json\n{{"orders": [{ORDER},]}}\n```', ("commas", "fences")),
        (f'<think>Hm.</think>{{"orders": [{ORDER}]}}\nUser: more', ("reasoning", "run-on")),
        (f'{{"orders": [{ORDER}, {{"side": "buy", "qty": 1', ("truncated", "dropped-order:cut-off")),
        (f'{{"orders": [{ORDER}, "buy 1 fish at 2", "buy 2 eels at 3"]}}', ("dropped-order:good x2",)),
        (f'{{"orders": [{ORDER}], "mood": "calm"}}', ("extra-keys",)),
        (f'{{"orders": [{ORDER}], "expects": "Honey will rise"}}', ("expects-wording",)),
        (f'{{"orders": [{ORDER}], "expects": "honey not up"}}', ("dropped-expects",)),
        (f'{{"orders": [{ORDER}], "say": "{"a" * (SAY_LIMIT + 1)}"}}', ("shortened-say",)),
        (f"<think>{ORDER}", ("unfinished-reasoning", "no-answer")),
    ],
    ids=lambda value: "+".join(value) if isinstance(value, tuple) else "",
)
def test_each_repair_and_drop_is_named(text, repairs):
    assert parse_reply(text).repairs == repairs


def test_a_reply_past_the_size_limit_is_dropped():
    assert parse_reply(ORDER.ljust(MAX_CHARS)).orders
    assert parse_reply(ORDER.ljust(MAX_CHARS + 1)).repairs == ("too-long",)


@pytest.mark.parametrize("quote", "\"'")
def test_a_reply_past_the_depth_limit_is_dropped(quote):
    def nested(depth):
        return parse_reply(("[" * (depth - 1) + ORDER + "]" * (depth - 1)).replace('"', quote))

    assert nested(MAX_DEPTH).orders
    assert nested(MAX_DEPTH + 1).repairs == nested(MAX_CHARS // 3).repairs == ("too-deep",)


def test_a_fault_in_the_parser_costs_one_reply(monkeypatch):
    monkeypatch.setattr(reading, "find_answer", lambda *_: 1 / 0)
    assert parse_reply(ORDER).repairs == ("parser-fault:ZeroDivisionError",)
