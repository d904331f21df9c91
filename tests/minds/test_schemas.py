"""A schema admits the same replies as its grammar, as far as a schema can."""

import json
import re
from dataclasses import replace
from string import Template

import jsonschema_rs
import pytest
from gbnf import unfolded
from hypothesis import given, settings
from hypothesis import strategies as st
from whisperwood.minds.parley.request import parley_request

from whisperwood.minds.market.reply import parse_reply
from whisperwood.minds.market.request import market_request
from whisperwood.minds.mind import Question
from whisperwood.minds.sample import sample_parley, sample_view
from whisperwood.serving.remote.dialect import simplified

FORMS = {"terse": "terse", "instructed": "instructed", "template": Template("$market")}
FENN = sample_view("fenn")
TELLER = FENN.hearsay[0].teller


@st.composite
def views(draw):
    """Three stalls show every case, and five make a grammar that is slow to unfold."""
    stalls = tuple(
        stall._replace(price=draw(st.integers(1, 400)), have=draw(st.integers(0, 14)))
        for stall in draw(st.permutations(FENN.stalls))[:3]
    )
    view = replace(FENN, stalls=stalls, purse=draw(st.integers(0, 900)))
    return draw(st.sampled_from([view, replace(view, hearsay=()), replace(view, hearsay=(), rumour=None)]))


KEYWORDS = {
    "type",
    "enum",
    "pattern",
    "$ref",
    "$defs",
    "anyOf",
    "properties",
    "required",
    "additionalProperties",
}
KEYWORDS |= {"prefixItems", "items", "minItems", "maxItems"}


def fitting(schema, root):
    """A strategy for what a schema admits to a server that, like llama.cpp, reads nothing beside `anyOf`."""
    assert schema.keys() <= KEYWORDS
    if "$ref" in schema:
        _, section, name = schema["$ref"].split("/")
        return fitting(root[section][name], root)
    if "anyOf" in schema:
        return st.sampled_from(schema["anyOf"]).flatmap(lambda one: fitting(one, root))
    if schema["type"] == "array":
        assert schema["maxItems"] == len(schema.get("prefixItems", ())) == schema.get("minItems", 0)
        return st.tuples(*(fitting(item, root) for item in schema.get("prefixItems", ())))
    if schema["type"] == "object":
        assert (schema["required"], schema["additionalProperties"]) == (list(schema["properties"]), False)
        values = st.tuples(*(fitting(field, root) for field in schema["properties"].values()))
        return values.map(lambda drawn: dict(zip(schema["properties"], drawn, strict=True)))
    if "enum" in schema:
        return st.sampled_from(schema["enum"])
    return st.from_regex(schema["pattern"], fullmatch=True)


def untied(reply):
    """The reply, changed only in the two places where a field depends on another in the grammar alone."""
    if reply.get("heard") == "none":
        return reply | {"appeal": "reason", "stance": "doubts"}
    if plan := re.search(r": (\w+) (\w+)\.$", reply.get("thought", "")):
        return reply | {"orders": [f"{plan[1]} 1 {plan[2]} at ?"] if plan[1] in ("buy", "sell") else []}
    return reply


def assert_same_replies(request, form, data):
    grammar, schema = unfolded(request.gbnf), request.schema
    jsonschema_rs.validate(schema, json.loads(data.draw(st.from_regex(grammar, fullmatch=True))))
    reply = untied(data.draw(fitting(schema, schema)))
    text = json.dumps(reply, separators=None if form == "instructed" else (",", ":"))
    prices = range(1, 1000) if ' at ?"]' in text else [0]
    assert any(grammar.fullmatch(text.replace(' at ?"]', f' at {price}"]')) for price in prices), text


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=8)
@given(view=views(), data=st.data())
def test_the_market_schema_and_grammar_agree(form, view, data):
    assert_same_replies(market_request(Question(view, 1), FORMS[form], grammar=True), form, data)


@pytest.mark.parametrize("form", ["terse", "instructed"])
@settings(max_examples=20)
@given(data=st.data())
def test_the_parley_schema_and_grammar_agree(form, data):
    request = parley_request(Question(sample_parley(), 1), tuned=form == "terse", grammar=True)
    assert_same_replies(request, form, data)


@pytest.mark.parametrize("form", ["terse", "template"])
def test_a_creature_need_not_scoff_and_cannot_buy_its_harvest_or_order_twice(form):
    schema = market_request(Question(FENN, 1), FORMS[form], grammar=True).schema
    own, other = (next(it for it in FENN.stalls if it.grows == grows) for grows in (True, False))
    sale, harvest = (f"{side} 1 {own.good} at {own.price}" for side in ("sell", "buy"))
    bid = f"buy 1 {other.good} at {other.price}"
    reply = {"thought": "A plain day.", "orders": [sale, bid], "expects": "none", "say": "Good day."}
    for change in ({}, {"scoffs": TELLER}, {"orders": []}):
        jsonschema_rs.validate(schema, reply | change)
    for orders in ([harvest], [bid, bid], [sale, bid, sale], [bid.replace("1", "99", 1)]):
        assert not jsonschema_rs.is_valid(schema, reply | {"orders": orders})
    assert not jsonschema_rs.is_valid(schema, reply | {"scoffs": "Nobody"})

    strict = simplified(schema)
    assert not any(word in json.dumps(strict) for word in ("prefixItems", "$ref"))
    jsonschema_rs.validate(strict, quiet := reply | {"scoffs": None})
    assert not jsonschema_rs.is_valid(strict, quiet | {"orders": [harvest]})
    assert parse_reply(json.dumps(quiet)) == parse_reply(json.dumps(reply))
