"""A schema admits the same replies as its grammar, except that it cannot tie one field to another."""

import json
import re
from dataclasses import replace
from string import Template

import jsonschema_rs
import pytest
from gbnf import unfolded
from hypothesis import given, settings
from hypothesis import strategies as st

from whisperwood.minds.market.reply import parse_reply
from whisperwood.minds.market.request import market_request
from whisperwood.minds.mind import Question
from whisperwood.minds.parley.request import parley_request
from whisperwood.minds.sample import sample_parley, sample_view
from whisperwood.serving.remote.dialect import simplified

FORMS = {"terse": "terse", "instructed": "instructed", "template": Template("$market")}
FENN = sample_view("fenn")
TELLER = FENN.hearsay[0].teller


@st.composite
def views(draw):
    stalls = tuple(
        stall._replace(price=draw(st.integers(1, 400)), have=draw(st.integers(0, 14)))
        for stall in FENN.stalls
    )
    view = replace(FENN, stalls=stalls, purse=draw(st.integers(0, 900)))
    return draw(st.sampled_from([view, replace(view, hearsay=()), replace(view, hearsay=(), rumour=None)]))


def fitting(schema, defs):
    """A strategy for the values that a schema admits. A keyword that it does not know is an error."""
    known = {
        "type",
        "enum",
        "pattern",
        "$ref",
        "$defs",
        "anyOf",
        "prefixItems",
        "items",
        "minItems",
        "maxItems",
    }
    assert schema.keys() <= known | {"properties", "required", "additionalProperties"}
    if "$ref" in schema:
        return fitting(defs[schema["$ref"].removeprefix("#/$defs/")], defs)
    if "anyOf" in schema:
        return st.sampled_from(schema["anyOf"]).flatmap(lambda one: fitting(one, defs))
    if schema["type"] == "array":
        assert schema["maxItems"] == len(schema.get("prefixItems", ())) == schema.get("minItems", 0)
        return st.tuples(*(fitting(item, defs) for item in schema.get("prefixItems", ())))
    if schema["type"] == "object":
        assert schema["additionalProperties"] is False
        fields = {name: fitting(it, defs) for name, it in schema["properties"].items()}
        optional = {name: fields.pop(name) for name in list(fields) if name not in schema["required"]}
        drawn = st.fixed_dictionaries(fields, optional=optional)
        return drawn.map(lambda got: {name: got[name] for name in schema["properties"] if name in got})
    return (
        st.sampled_from(schema["enum"])
        if "enum" in schema
        else st.from_regex(schema["pattern"], fullmatch=True)
    )


def untied(reply, form):
    """The reply, changed only where the grammar makes one field depend on another."""
    thought = reply.get("thought", "")
    if reply.get("heard") == "none":
        return reply | {"appeal": "reason", "stance": "doubts"}
    if form == "terse" and (plan := re.search(r": (\w+) (\w+)\.$", thought)):
        return reply | {"orders": [f"{plan[1]} 1 {plan[2]} at ?"] if plan[1] in ("buy", "sell") else []}
    if belief := form == "instructed" and re.fullmatch(r"I hear that (\w+) will go (\w+), and .*", thought):
        reply.pop("scoffs", None)
        return reply | {"expects": f"{belief[1]} {belief[2]}"}
    return reply | {"expects": "none"} if form == "instructed" and thought.startswith("I hear") else reply


def assert_same_replies(request, form, data):
    grammar, schema = unfolded(request.gbnf), request.schema
    jsonschema_rs.validate(schema, json.loads(data.draw(st.from_regex(grammar, fullmatch=True))))
    reply = untied(data.draw(fitting(schema, schema.get("$defs"))), form)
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
