"""A schema admits the same replies as its grammar, as far as a schema can."""

import json
import re
from dataclasses import replace
from string import Template

import jsonschema_rs
import pytest
from gbnf import accepts, unfolded
from hypothesis import given, settings
from hypothesis import strategies as st

from whisperwood.minds.kinds import Wording, kind_of
from whisperwood.minds.market.reply import parse_reply
from whisperwood.minds.market.request import beliefs_request, market_request
from whisperwood.minds.mind import Question
from whisperwood.minds.sample import sample_parley, sample_view
from whisperwood.minds.steps.intents import TIPS
from whisperwood.public.judgement import consider
from whisperwood.public.market import GOODS, Claim, Verdict
from whisperwood.public.reading import Words
from whisperwood.public.retorts import case_in, words_of
from whisperwood.public.speech import Cue, Point
from whisperwood.public.view import Belief, Outlook, Sign
from whisperwood.serving.remote.dialect import simplified
from whisperwood.training.probing import morning

FORMS = {"terse": "terse", "instructed": "instructed", "template": Template("$market")}
FENN = sample_view("fenn")
TELLER = FENN.hearsay[0].teller
BELIEVED = {it.claim.good for it in consider(FENN).outlook.beliefs}
PARLEY = sample_parley()
STEPS = {
    "pitch": words_of(PARLEY),
    "pitch, alone in the wood": replace(words_of(PARLEY), neighbours=()),
    "whisper": Words("The hives are empty."),
    "sign": Sign("honey", "Half my hives are empty.", None),
    "weigh": case_in(PARLEY, PARLEY.pitch.claim, "fear"),
    "say": Cue("fenn", FENN.character, 1, (Point("greets"),)),
}


@st.composite
def views(draw):
    """Three stalls show every case, and five make a grammar that is slow to unfold."""
    stalls = tuple(
        stall._replace(price=draw(st.integers(1, 400)), have=draw(st.integers(0, 14)))
        for stall in sorted(draw(st.permutations(FENN.stalls)), key=lambda it: it.good not in BELIEVED)[:3]
    )
    view = replace(FENN, stalls=stalls, purse=draw(st.integers(0, 900)))
    weighed = replace(view, outlook=consider(FENN).outlook)
    quiet = replace(view, hearsay=())
    return draw(st.sampled_from([weighed, view, quiet, replace(quiet, rumour=None)]))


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


PRESSES = re.compile(rf"urges|against|{'|'.join(GOODS)}")


def untied(reply):
    """The reply, changed only in the two places where a field depends on another in the grammar alone."""
    intent = reply.get("intent", "plead").split()[0]
    if not PRESSES.match(reply.get("heard", "urges")) or intent not in (*TIPS, "plead", "accuse_neighbour"):
        return {key: value for key, value in reply.items() if key != "appeal"}
    if plan := re.search(r": (\w+) (\w+)\.$", reply.get("thought", "")):
        return reply | {"orders": [f"{plan[1]} 1 {plan[2]} at ?"] if plan[1] in ("buy", "sell") else []}
    return reply


def assert_same_replies(request, form, data):
    grammar, schema = unfolded(request.gbnf), request.schema
    written = json.loads(data.draw(st.from_regex(grammar, fullmatch=True)))
    jsonschema_rs.validate(
        schema, {"appeal": "reason"} | written if "appeal" in schema["required"] else written
    )
    reply = untied(data.draw(fitting(schema, schema)))
    text = json.dumps(reply, separators=None if form == "instructed" else (",", ":"))
    prices = range(1, 1000) if ' at ?"]' in text else [0]
    assert any(grammar.fullmatch(text.replace(' at ?"]', f' at {price}"]')) for price in prices), text


def assert_ends_as_forced(request, text):
    """A runtime that stops at the first cue, and appends the rest, gives the same reply."""
    assert text.startswith(request.opening)
    written = text.removeprefix(request.opening)
    stops = [(written.index(cue) + len(cue), rest) for cue, rest in request.endings if cue in written]
    at, rest = min(stops)
    assert written[:at] + rest == written


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=8)
@given(view=views(), data=st.data())
def test_the_market_schema_and_grammar_agree(form, view, data):
    assert_same_replies(market_request(Question(view, 1), FORMS[form], grammar=True), form, data)


@pytest.mark.parametrize("form", ["terse", "instructed"])
@pytest.mark.parametrize("step", STEPS)
@settings(max_examples=10)
@given(data=st.data())
def test_each_steps_schema_and_grammar_agree_and_its_parser_takes_what_they_admit(step, form, data):
    question = Question(STEPS[step], 1)
    kind = kind_of(question)
    request = kind.request(question, Wording(form))
    assert_same_replies(request, form, data)
    # OpenAI's strict mode takes it as it is.
    assert simplified(request.schema) == request.schema
    text = data.draw(st.from_regex(unfolded(request.gbnf), fullmatch=True))
    assert kind.parse(question.view, text).status != "dropped"
    assert_ends_as_forced(request, text)


@pytest.mark.parametrize("form", ["terse", "instructed"])
@pytest.mark.parametrize("step", ["whisper", "sign", "weigh"])
def test_no_choice_is_mistaken_for_another_by_its_first_letters(step, form):
    question = Question(STEPS[step], 1)
    request = kind_of(question).request(question, Wording(form))
    replies = {request.opening + cue + rest for cue, rest in request.endings if cue != '"}'}
    assert len(replies) >= 5
    for text in replies:
        assert accepts(request.gbnf, text)
        assert_ends_as_forced(request, text)


@settings(max_examples=15)
@given(view=views(), data=st.data())
def test_a_model_that_sees_only_its_beliefs_can_trade_only_on_them(view, data):
    scorns = data.draw(st.sampled_from([None, Verdict(TELLER, Claim("acorns", "up"), "refuses")]))
    view = replace(view, outlook=Outlook(consider(view).outlook.beliefs, scorns))
    request = beliefs_request(Question(view, 1), grammar=True)
    assert_same_replies(request, "terse", data)
    text = data.draw(st.from_regex(unfolded(request.gbnf), fullmatch=True))
    reply = parse_reply(text)
    assert (reply.status, reply.decision.usual, len(text) < request.max_tokens) == ("clean", True, True)
    assert all(map(view.allows, reply.decision.orders))
    assert {it.good for it in reply.decision.orders} <= {it.claim.good for it in view.outlook.beliefs}
    assert_ends_as_forced(request, text)


def test_the_short_form_fits_the_schema_and_its_strict_form_even_with_nothing_to_trade():
    bare = replace(FENN, purse=0, hearsay=(), stalls=tuple(it._replace(have=0) for it in FENN.stalls))
    brief = {"orders": ["usual"], "expects": "none"}
    for view in (FENN, bare):
        request = market_request(Question(view, 1), "terse", grammar=True)
        assert accepts(request.gbnf, json.dumps(brief, separators=(",", ":")))
        jsonschema_rs.validate(request.schema, brief)
        strict = simplified(request.schema)
        jsonschema_rs.validate(strict, padded := dict.fromkeys(strict["required"]) | brief)
        assert parse_reply(json.dumps(padded)) == parse_reply(json.dumps(brief))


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


@pytest.mark.parametrize(("direction", "side"), [("up", "buy"), ("down", "sell")])
def test_an_order_cannot_go_against_the_belief_that_it_follows(direction, side):
    view = morning("honey", 0).view
    view = replace(view, outlook=Outlook((Belief(Claim("honey", direction), "believes", "Pip"),)))
    request = market_request(Question(view, 1), "terse", grammar=True)
    for way in ("buy", "sell"):
        reply = {"orders": [f"{way} 1 honey at {view.stall('honey').price}", "usual"], "expects": "none"}
        assert accepts(request.gbnf, json.dumps(reply, separators=(",", ":"))) == (way == side)
        assert jsonschema_rs.is_valid(request.schema, reply) == (way == side)
