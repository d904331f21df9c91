"""Reading an answer in a parley, and orders put good by good."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from whisperwood.minds.parley.reply import parse_parley, speech_so_far

from whisperwood.minds.market.reply import parse_reply
from whisperwood.public.market import Claim, Order
from whisperwood.public.parley import Retort, Slur

UP = Claim("honey", "up")
SOUND = {"heard": "honey up", "appeal": "fear, which I hate", "stance": "doubts", "say": "A bear?"}


def reply(**changes):
    return json.dumps(SOUND | changes)


@pytest.mark.parametrize(
    ("text", "retort", "status"),
    [
        (reply(), Retort(UP, "fear", "hate", "doubts", "A bear?"), "clean"),
        (reply(heard="against Pip", appeal="greed"), Retort(Slur("pip"), "greed", say="A bear?"), "clean"),
        (reply(heard="none", stance="believes"), Retort(say="A bear?"), "clean"),
        (reply(heard="against the king"), Retort(say="A bear?"), "repaired"),
        (reply(appeal="fear and greed"), Retort(UP, say="A bear?"), "repaired"),
        (
            f"Sure!\n```json\n{reply(heard='Honey will rise', stance='Believe')}\n```",
            Retort(UP, "fear", "hate", "believes", "A bear?"),
            "repaired",
        ),
    ],
)
def test_what_is_stated_is_saved(text, retort, status):
    reply = parse_parley(text)
    assert (reply.decision, reply.status) == (retort, status)


@pytest.mark.parametrize(
    "text",
    [
        "I believe you!",
        reply(stance="I do not believe it"),
        reply(stance="believes | doubts | refuses"),
        reply(stance=None),
        reply(stance="believes")[:-24],
        '{"thought": "", "orders": [], "expects": "honey up", "say": "Hello."}',
    ],
)
def test_no_belief_is_made_up(text):
    reply = parse_parley(text)
    assert (reply.decision, reply.status) == (Retort(), "dropped")


@given(st.text() | st.builds(lambda cut, junk: reply()[:cut] + junk, st.integers(0, 99), st.text()))
def test_no_text_can_fault_the_reader(text):
    assert not any("parser-fault" in repair for repair in parse_parley(text).repairs)


def test_only_speech_is_shown_while_it_is_written():
    text = reply()
    assert {speech_so_far(text[:cut]) for cut in range(len(text))} == {
        "A bear?"[:n].strip() for n in range(8)
    }


def by_good(**orders):
    return json.dumps({"thought": "Hm.", "orders": orders, "expects": "none", "say": "Hm."})


def test_orders_are_read_good_by_good():
    parsed = parse_reply(by_good(**{"honey (lack 2)": "buy 2 at 40", "acorns (spare 5)": "wait"}))
    assert (parsed.orders, parsed.status) == ((Order("buy", "honey", 2, 40),), "clean")
    assert parse_reply(by_good(honey="wait", acorns="wait")).status == "clean"
    assert parse_reply(by_good(Berries="sell 3 berries at 9")).orders == (Order("sell", "berries", 3, 9),)


@pytest.mark.parametrize("choice", ["buy N at PRICE", "buy 2", "buy 2 for 60"])
def test_a_choice_that_is_not_whole_is_no_order(choice):
    assert parse_reply(by_good(honey=choice)).orders == ()


def test_a_price_that_was_cut_off_is_no_order():
    assert parse_reply('{"orders": {"acorns": "sell 1 at 9", "honey": "buy 2 at 4').orders == (
        Order("sell", "acorns", 1, 9),
    )


@pytest.mark.parametrize(("heard", "way"), [("buy honey", "up"), ("Sell honey", "down")])
def test_advice_to_trade_is_heard_as_its_claim(heard, way):
    reply = parse_parley(json.dumps({"heard": heard, "appeal": "fear", "stance": "doubts", "say": "Hm."}))
    assert (reply.decision.heard, reply.status) == (Claim("honey", way), "clean")
