"""Whatever a server does, the creature gets a decision and the player one message."""

import gc
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from fake_server import HANG, HANG_UP, PASS, TRICKLE, FakeServer, Response, chat, error
from seat_helpers import QUESTION, council_of, eventually

from whisperwood.councils.council import Sitting
from whisperwood.councils.seating import open_council
from whisperwood.minds.mind import Question
from whisperwood.minds.sample import sample_view
from whisperwood.minds.scripted import scripted_decision
from whisperwood.public.cast import CREATURES
from whisperwood.serving.http import HttpClient
from whisperwood.support.errors import BadInputError

KEY = "sk-very-secret-0123456789"
MORNING = [Question(sample_view(who), luck=1) for who in CREATURES]


FAULTS = {
    "401": (error(401, "Unauthorized"), "API key is missing or was refused"),
    "404 for the path": (Response(404, {"detail": "Not Found"}), "no chat API"),
    "404 for the model": (error(404, "model 'x' not found"), "no such model"),
    "429": (error(429, "Slow down", retry_after=3600), "rate limited"),
    "429 for good": (error(429, "Pay up", code="insufficient_quota"), "out of credit"),
    "503": (error(503, "Loading model", retry_after=3600), "loading"),
    "500": (error(500, "CUDA fell over"), "CUDA fell over"),
    "an error inside a 200": (error(200, "Provider is down", code=502), "error inside HTTP 200"),
    "a string inside a 200": (Response(200, {"error": "Unexpected endpoint"}), "no chat API"),
    "a flat error": (Response(400, {"object": "error", "message": "maximum context length"}), "context"),
    "null content": (chat(None), "null or empty"),
    "only reasoning": (chat(None, "length", reasoning=PASS), "still reasoning"),
    "no choices": (Response(200, {"choices": []}), "no chat message"),
    "a page of HTML": (Response(200, b"<html>Welcome</html>"), "not a JSON object"),
    "a redirect": (Response(302, b"", (("Location", "/login"),)), "HTTP 302"),
    "a stream": (Response(200, b'data: {"choices": []}\n\n'), "streams its answer"),
    "a flood": (Response(200, b" " * 5 * 2**20), "larger than"),
    "a hang-up": (HANG_UP, "connection broke"),
}


@pytest.mark.parametrize(("reply", "cause"), FAULTS.values(), ids=FAULTS)
def test_a_fault_ends_in_a_labelled_stand_in_that_names_its_cause(server, seat, reply, cause):
    mind = seat()
    server.reply = reply
    answer = mind.decide(QUESTION)
    assert (answer.status, answer.stand_in, answer.raw) == ("failed", True, "")
    assert answer.decision == scripted_decision(QUESTION)
    assert cause in answer.problem
    assert len(server.prompts) <= 2
    assert set(server.prompts) == {answer.messages[0]["content"]}


@pytest.mark.parametrize("reply", [HANG, TRICKLE], ids=["hang", "trickle"])
def test_an_answer_that_never_ends_is_given_up(server, seat, reply):
    server.reply = reply
    assert "timed out" in seat(timeout=0.3).decide(QUESTION).problem


def test_a_server_that_loads_for_ever_is_given_up(server, seat):
    server.reply = error(503, "Loading model")
    answer = seat(timeout=0.6).decide(QUESTION)
    assert answer.status == "failed"
    assert "loading" in answer.problem or "timed out" in answer.problem


@pytest.mark.parametrize("hitch", [error(429, "Wait", retry_after=0.1), error(503, "Loading"), HANG_UP])
def test_what_will_pass_is_waited_out(server, seat, hitch):
    mind = seat()
    server.queued = [hitch]
    assert mind.decide(QUESTION).status == "clean"
    assert len(server.prompts) == 2


def test_a_long_retry_after_is_obeyed(server, seat):
    mind = seat()
    server.queued = [error(429, "Come back in an hour", retry_after=3600)]
    assert all("rate limited" in mind.decide(QUESTION).problem for _ in range(3))
    assert len(server.prompts) == 1


def test_a_server_killed_in_mid_answer_is_used_again_when_it_returns(server, seat):
    mind = seat()
    server.reply = HANG
    with ThreadPoolExecutor(1) as thread:
        thinking = thread.submit(mind.decide, QUESTION)
        eventually(lambda: server.prompts)
        server.stop()
        assert thinking.result().status == "failed"
    assert "nothing is listening" in mind.decide(QUESTION).problem
    server.reply = PASS
    server.start()
    eventually(lambda: mind.decide(QUESTION).status == "clean")


def test_a_hung_server_is_not_waited_for_every_day(server, seat):
    mind = seat(timeout=1)
    server.reply = HANG
    assert all("timed out" in mind.decide(QUESTION).problem for _day in range(30))
    assert len(server.prompts) <= 3
    server.reply = PASS
    eventually(lambda: mind.decide(QUESTION).status == "clean")


def test_a_council_opens_without_its_server_and_says_so(server, tmp_path):
    server.stop()
    steps = []
    with open_council(server.council(tmp_path), steps.append) as council:
        assert ["nothing is listening" in step.text for step in steps if step.text] == [True]
        server.start()
        eventually(lambda: council.minds["m0"].decide(QUESTION).status == "clean")


def test_models_are_warmed_and_then_all_five_are_asked_at_once(tmp_path):
    together = threading.Barrier(len(CREATURES), timeout=20)
    with FakeServer(models=("a", "b")) as server, open_council(server.council(tmp_path)) as council:
        assert sorted(body["model"] for body in server.requests) == ["a", "b"]
        server.reply = lambda body: (together.wait(), PASS)[1]
        answers = Sitting(council, council.deal(1)).ask(MORNING)
    assert [answer.status for answer in answers.values()] == ["clean"] * 5


def test_closing_the_council_ends_a_wait(server, tmp_path):
    with ThreadPoolExecutor(1) as thread:
        with open_council(server.council(tmp_path, timeout=3600)) as council:
            server.reply = HANG
            thinking = thread.submit(council.minds["m0"].decide, QUESTION)
            eventually(lambda: server.prompts)
        assert "closed" in thinking.result().problem


@pytest.mark.filterwarnings("error")
def test_closing_at_any_moment_of_a_call_is_quiet(server):
    server.reply = HANG
    with ThreadPoolExecutor(5) as threads:
        for moment in range(60):
            wire = HttpClient(server.url)
            asked = f"{server.url}/chat/completions", {"model": "fake"}, 3600
            calls = [threads.submit(wire.call, *asked) for _ in range(5)]
            time.sleep(moment / 10_000)
            wire.close()
            assert {call.exception().cause for call in calls} == {"closed"}
    gc.collect()


def test_a_hosted_reasoning_model_works_from_url_and_name_alone(server, seat):
    def fussy(body):
        if "max_tokens" in body:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "temperature" in body:
            return error(400, "Unsupported value: 'temperature' does not support 0.7 with this model.")
        return PASS if body["max_completion_tokens"] > 1000 else chat("", "length")

    server.reply = fussy
    assert seat().decide(QUESTION).status == "clean"
    assert "response_format" in server.requests[-1]


@pytest.mark.parametrize(
    "cut_off",
    [
        chat("<think>Honey is", "length"),
        chat("analysisHoney is", "length"),
        chat('{"tho', "length", reasoning="Hm"),
    ],
)
def test_a_model_that_reasons_is_given_room_unless_its_entry_sets_a_limit(server, seat, cut_off):
    server.reply = lambda body: PASS if body["max_tokens"] > 1000 else cut_off
    assert seat().decide(QUESTION).status == "clean"
    assert seat(max_tokens=100).decide(QUESTION).stand_in


def test_quirks_are_lines_of_the_entry(server, tmp_path):
    quirks = {"temperature": 0.2, "max_tokens": 77, "stop": ["<end>"], "reasoning_effort": "low"}
    entry = {"url": server.url, "name": "fake", "template": "$name: $purse", "grammar": False}
    with open_council(council_of(tmp_path, m=entry | quirks | {"extra": {"top_p": 0.5}})) as council:
        council.minds["m"].decide(QUESTION)
    message = {"role": "user", "content": "Fenn: Purse 150."}
    always = {"model": "fake", "messages": [message], "seed": 7, "stream": False}
    assert server.requests[-1] == always | quirks | {"top_p": 0.5}


@pytest.mark.parametrize(
    "reply", [PASS.replace("morning", KEY), error(500, f"Bad header: Bearer {KEY}"), error(401, KEY[:14])]
)
def test_a_key_is_sent_but_never_kept(server, seat, monkeypatch, caplog, reply):
    caplog.set_level("DEBUG")
    monkeypatch.setenv("MY_KEY", KEY)
    server.key, server.reply = KEY, reply
    answer = seat(api_key_env="MY_KEY").decide(QUESTION)
    assert server.prompts
    assert KEY[:12] not in repr(answer) + caplog.text + json.dumps(server.requests)


def test_a_key_that_is_not_set_is_named(seat, monkeypatch):
    monkeypatch.delenv("MY_KEY", raising=False)
    with pytest.raises(BadInputError, match="MY_KEY is not set"):
        seat(api_key_env="MY_KEY")


def test_a_reply_with_no_decision_is_dropped_but_kept_for_the_trace(server, seat):
    server.reply = "As a fox, I love the wood."
    answer = seat().decide(QUESTION)
    assert (answer.status, answer.raw) == ("dropped", server.reply)
    assert answer.decision == scripted_decision(QUESTION)
