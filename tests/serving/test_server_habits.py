"""Servers that work, but each in a way of its own."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from fake_server import HANG, PASS, FakeServer, Response, chat, error, step_of
from seat_helpers import QUESTION, eventually, run_command

from whisperwood.serving import http
from whisperwood.serving.remote import model
from whisperwood.serving.settings import api_address
from whisperwood.support.errors import BadInputError

WORDS = "the flux is out of true"
ERRORS = {
    "in an array": [{"error": {"code": 400, "message": WORDS}}],
    "flat": {"message": WORDS, "code": 7},
    "a list of errors": {"errors": [{"title": "Bad", "detail": WORDS}]},
    "a validation": {"detail": [{"loc": ["body"], "msg": WORDS, "input": {"seed": "unsaid"}}]},
    "passed on": {"error": {"message": "Provider returned error", "metadata": {"raw": WORDS}}},
    "an unknown key": {"ok": False, "reason": WORDS},
    "a JSON string": WORDS,
    "plain text": WORDS.encode(),
    "a page": f"<html><style>unsaid</style><h1>{WORDS}</h1></html>".encode(),
}


@pytest.mark.parametrize("status", [400, 403, 500])
@pytest.mark.parametrize("body", ERRORS.values(), ids=ERRORS)
def test_an_errors_words_reach_the_player(server, seat, status, body):
    mind = seat()
    server.reply = Response(status, body)
    problem = mind.decide(QUESTION).problem
    assert WORDS in problem
    assert "unsaid" not in problem


def test_a_field_refused_inside_an_array_is_left_out_and_the_schema_kept(server, seat):
    server.reply = lambda body: Response(400, [{"error": "No field 'seed'"}]) if "seed" in body else PASS
    assert seat().decide(QUESTION).status == "clean"
    assert "response_format" in server.requests[-1]


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
def test_reasoning_is_the_reply_only_when_a_schema_made_it_one(server, seat, field):
    server.reply = chat("", **{field: PASS})
    assert seat().decide(QUESTION).raw == PASS
    assert "reasoning_content" in seat(grammar=False).decide(QUESTION).problem
    server.reply = chat("", **{field: f"Perhaps {PASS}"})
    assert "reasoning_content" in seat().decide(QUESTION).problem


@pytest.mark.parametrize(
    ("least", "words"),
    [(1000, "Could not finish: max_tokens or model output limit was reached."), (16, "Must be 16 or more")],
)
def test_a_server_that_will_not_write_one_token_is_not_dead(server, seat, least, words):
    steps = []
    server.reply = lambda body: PASS if body["max_tokens"] >= least else error(400, words)
    assert seat(steps.append).decide(QUESTION).status == "clean"
    assert [step.stage for step in steps] == ["load", "ready"]
    assert "response_format" in server.requests[-1]


def test_a_queue_that_moves_loses_no_turn_and_the_doctor_names_it(server, tmp_path, capsys):
    slot, queue = threading.Lock(), threading.Barrier(5, timeout=20)

    def in_turn(body):
        # All five must be asked at once, and their answers together outlast the timeout.
        if body["max_tokens"] > 1 and step_of(body) == "market":
            queue.wait()
            with slot:
                time.sleep(0.45)
        return PASS

    server.reply = in_turn
    assert run_command("doctor", "--council", server.council(tmp_path, timeout=2)) == 0
    assert "OLLAMA_NUM_PARALLEL" in capsys.readouterr().out


def test_a_server_that_hung_and_was_restarted_answers_the_next_question(server, seat, monkeypatch):
    mind = seat(timeout=1)
    server.reply = HANG
    # Until it is marked down, and a second trial request hangs in its turn.
    eventually(lambda: mind.decide(QUESTION) and len(server.prompts) == 3)
    server.stop()
    eventually(lambda: "nothing is listening" in mind.decide(QUESTION).problem)
    monkeypatch.setattr(model, "_PATIENCE", 0)
    server.reply = PASS
    server.start()
    assert mind.decide(QUESTION).status == "clean"


def test_a_server_killed_late_in_an_answer_gets_a_whole_timeout_when_it_returns(server, seat, monkeypatch):
    monkeypatch.setattr(model, "_PATIENCE", 0)
    mind = seat()
    server.reply = lambda body: (time.sleep(1.1), threading.Thread(target=server.stop).start(), HANG)[2]
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(mind.decide, QUESTION).result().status == "failed"
    server.reply = PASS
    server.start()
    assert mind.decide(QUESTION).status == "clean"


@pytest.mark.parametrize("key", ["sk-1234", "x7", "hunter", "4321", "a+b/c=9", "sk-a-long-one-0123456789"])
@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_no_key_however_short_is_repeated(server, seat, monkeypatch, key, status):
    monkeypatch.setenv("MY_KEY", key)
    steps = []
    server.reply = error(status, f"We do not like {key}, sorry")
    mind = seat(steps.append, api_key_env="MY_KEY")
    assert "We do not like (the key), sorry" in mind.decide(QUESTION).problem
    assert "We do not like (the key), sorry" in steps[-1].text
    server.reply = PASS.replace("Good morning.", f"Bearer {key}")
    assert mind.decide(QUESTION).decision.say == "Bearer (the key)"


def test_a_masked_key_is_blanked_too(server, seat, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-live-0123456789wxyz")
    server.reply = error(401, "Incorrect key: sk-live-****wxyz (ends in wxyz)")
    problem = seat(api_key_env="MY_KEY").decide(QUESTION).problem
    assert "Incorrect key: (the key) (ends in (the key))" in problem


@pytest.mark.parametrize("key", ["none", "EMPTY", "x", "1", "-", "honey", "content", "token", "token-abc123"])
def test_a_placeholder_key_spoils_no_reply(server, seat, monkeypatch, key):
    monkeypatch.setenv("MY_KEY", key)
    reply = PASS.replace("[]", '["buy 1 honey at 30"]').replace("Good morning.", "An EMPTY box - x.")
    server.reply = lambda body: error(400, "Use max_completion_tokens") if "max_tokens" in body else reply
    assert seat(api_key_env="MY_KEY").decide(QUESTION).raw == reply


@pytest.fixture
def proxy(monkeypatch):
    with FakeServer() as fake:
        for name in ("http_proxy", "all_proxy", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
            monkeypatch.delenv(name.upper(), raising=False)
        monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{fake.port}")
        yield fake


@pytest.mark.parametrize("host", ["0.0.0.0", "127.0.0.1"])
def test_this_machine_is_reached_past_a_proxy(server, seat, proxy, host):
    assert seat(url=f"{host}:{server.port}/v1").decide(QUESTION).status == "clean"


def test_which_hosts_are_near():
    near = ["127.1", "::1", "192.168.1.9", "10.0.0.2", "100.80.1.1", "gpu-box", "mac.local", "a.localhost"]
    far = ["93.184.216.34", "2606:4700::1", "api.example.com", "local.example.com"]
    assert [host for host in (*near, *far) if http._is_near(host)] == near
    assert api_address("[::]:8000/v1") == "http://[::1]:8000/v1"


def test_a_far_server_is_reached_through_the_proxy_and_a_fault_says_so(seat, proxy, monkeypatch):
    assert "through the proxy in HTTP_PROXY" in seat(url="http://far.invalid/v1").decide(QUESTION).problem
    monkeypatch.setenv("HTTP_PROXY", "gopher://127.0.0.1:1")
    with pytest.raises(BadInputError, match=r"add far\.invalid to NO_PROXY"):
        seat(url="http://far.invalid/v1")
