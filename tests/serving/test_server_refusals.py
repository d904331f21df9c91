"""A request is changed only for a server that really needs it, and every such change is named."""

import json
from dataclasses import replace

import pytest
from fake_server import PASS, chat, error
from seat_helpers import QUESTION

from whisperwood.minds.mind import Question
from whisperwood.minds.sample import sample_view
from whisperwood.public.reading import Words
from whisperwood.public.view import Outlook

PASSING = {
    "credit": error(400, "Your credit balance is too low to use response_format."),
    "no reason": error(400, "Something odd"),
    "a time-out": error(408, "Request timed out"),
    "a word on grammars": error(500, "The grammar cache is full"),
    "a word on schemas": error(400, "The billing schema is being migrated"),
    "another on schemas": error(422, "The database schema is being migrated"),
    "a word on temperature": error(400, "The GPU's temperature is too high"),
    "a word on seeds": error(400, "No seed node is up"),
    "a word on limits": error(400, "The hourly max_tokens allowance was reached"),
}


def refusing(words, dislikes):
    return lambda body: error(400, words) if dislikes(body) else PASS


def notices(steps):
    return [step.text for step in steps if step.text]


@pytest.mark.parametrize("at_first", [True, False])
@pytest.mark.parametrize("hitch", PASSING.values(), ids=PASSING)
def test_a_passing_fault_changes_no_later_request(server, seat, hitch, at_first):
    seat().decide(QUESTION)
    usual = server.requests[-1]
    for times in range(1, 7):
        steps = []
        mind = seat(steps.append)
        if not at_first:
            mind.decide(QUESTION)
        server.queued = [hitch] * times
        while server.queued:
            assert mind.decide(QUESTION).repairs == ()
        asked = len(server.requests)
        assert mind.decide(QUESTION).status == "clean"
        assert (server.requests[asked:], notices(steps)) == ([usual], [])


def test_a_schema_that_has_worked_is_never_left_out_for_an_error_that_does_not_name_it(server, seat):
    mind = seat()
    mind.decide(QUESTION)
    server.reply = refusing("Something odd", lambda body: "response_format" in body)
    assert mind.decide(QUESTION).status == "failed"
    assert all("response_format" in body for body in server.requests[1:])


@pytest.mark.parametrize(
    ("field", "words", "name"),
    [
        ("response_format", "response_format is not supported", "schema-refused"),
        ("response_format", "Unsupported", "schema-refused"),
        ("response_format", "Invalid request: {temperature: 0.7, seed: 7}", "schema-refused"),
        ("temperature", "temperature must be 1", "temperature-refused"),
        ("seed", "No field 'seed'", "seed-refused"),
    ],
)
def test_what_is_really_refused_is_left_out_alone_and_named(server, seat, field, words, name):
    seat().decide(QUESTION)
    rest = {key: value for key, value in server.requests[-1].items() if key != field}
    steps, server.reply = [], refusing(words, lambda body: field in body)
    mind = seat(steps.append)
    assert mind.decide(QUESTION).repairs == (name,)
    asked = len(server.requests)
    assert mind.decide(QUESTION).repairs == (name,)
    assert server.requests[asked:] == [rest]
    assert ["refused the" in text for text in notices(steps)] == [True]


@pytest.mark.parametrize("prompt", ["instructed", "terse"])
def test_a_strict_server_gets_the_nearest_schema_that_it_takes(server, seat, prompt):
    def beyond_strict_mode(body):
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        return schema and (schema["required"] != list(schema["properties"]) or "prefix" in json.dumps(schema))

    server.reply = refusing("Invalid schema for response_format 'reply'", beyond_strict_mode)
    # A neighbour's story brings the optional field in which to scoff at it.
    mind, question = seat(prompt=prompt), Question(replace(sample_view(), rumour=None), 1)
    assert [mind.decide(question).repairs for _ in range(2)] == [("schema-simplified",)] * 2
    assert "response_format" in server.requests[-1]


def test_a_reply_that_missed_the_schema_is_named_and_the_next_is_held_to_it(server, seat):
    mind = seat()
    server.queued = [error(400, "It does not match the schema.", code="json_validate_failed")] * 2
    assert [mind.decide(QUESTION).repairs for _ in range(2)] == [("schema-missed",), ()]


def test_room_to_think_is_kept_only_for_a_model_that_was_seen_to_think(server, seat):
    mind = seat()
    for then, kept in ((PASS, False), (chat(PASS, reasoning="Hm."), True)):
        server.queued = [chat("", "length"), then]
        assert [mind.decide(QUESTION).status for _ in range(2)] == ["clean"] * 2
        assert (server.requests[-1]["max_tokens"] > 1000) == kept


def test_gbnf_sends_the_grammar_itself_unless_the_model_reasons(server, seat):
    mind = seat(gbnf=True)
    mind.decide(QUESTION)
    weighed = QUESTION._replace(view=replace(QUESTION.view, outlook=Outlook()))
    assert server.requests[-1]["structured_outputs"] == {"grammar": mind.request(weighed, grammar=True).gbnf}
    assert "response_format" not in server.requests[-1]
    seat(gbnf=True, reasoning_effort="low").decide(QUESTION)
    assert server.requests[-1].keys() & {"response_format", "structured_outputs"} == {"response_format"}


@pytest.mark.parametrize("words", ["temperature must be strictly positive", "Bad request"])
def test_a_server_that_refuses_a_temperature_of_zero_reads_at_the_entrys_own(server, seat, words):
    server.reply = lambda body: error(400, words) if body.get("temperature") == 0 else PASS
    mind = seat(temperature=0.5)
    for tip in ("Honey will rise.", "Acorns will rise."):
        assert mind.decide(Question(Words(tip), 0)).repairs == ("greedy-refused",)
    assert (server.requests[-1]["temperature"], "response_format" in server.requests[-1]) == (0.5, True)
    assert (mind.decide(QUESTION).repairs, server.requests[-1]["temperature"]) == ((), 0.5)


def test_a_server_that_refuses_any_temperature_still_reads(server, seat):
    mind = seat()
    server.reply = lambda body: (
        error(400, "Unsupported value: 'temperature'") if "temperature" in body else PASS
    )
    answer = mind.decide(Question(Words("Honey will rise."), 0))
    assert (answer.stand_in, answer.repairs) == (False, ("temperature-refused",))
