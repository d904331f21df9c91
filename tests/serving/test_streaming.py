"""A server's answer appears as it is written, and a waiting player goes first."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from fake_server import HANG, PASS, Response, chat, error, sensible
from seat_helpers import GREETING, QUESTION, eventually

from whisperwood.minds.mind import Question
from whisperwood.public.reading import Words
from whisperwood.serving.remote import right_of_way

TIP = Question(Words("Honey will rise."), 0)
PIECES = ['{"say": "Well', " met, my", ' friend."}']
WHOLE, LINE = "".join(PIECES), "Well met, my friend."
GROWING = ["Well met,", LINE]


def delta(finish=None, **message):
    return {"choices": [{"delta": message, "finish_reason": finish}]}


def events(*things, start="data: ", end="\n\n"):
    lines = (it if isinstance(it, str) else start + json.dumps(it) for it in things)
    return Response(200, "".join(line + end for line in lines).encode())


def written(*pieces):
    return [delta(content=piece) for piece in pieces]


USAGE = {"choices": [], "usage": {"prompt_tokens": 120, "completion_tokens": 9}}
STREAM = [delta(role="assistant"), *written(*PIECES), delta("stop"), USAGE, "data: [DONE]"]


def spoken(mind, question=GREETING):
    seen = []
    return mind.decide(question, seen.append), [*dict.fromkeys(filter(None, seen))]


@pytest.mark.parametrize(
    "reply",
    [events(*STREAM), events(": ping", "event: message", *STREAM, start="data:", end="\r\n\r\n")],
    ids=["plain", "with comments and CRLF"],
)
def test_a_watched_answer_is_seen_as_it_is_written(server, seat, reply):
    mind, server.reply = seat(), reply
    answer, seen = spoken(mind)
    assert (answer.decision, answer.status, answer.completion_tokens, seen) == (LINE, "clean", 9, GROWING)
    assert server.requests[-1]["stream"] is True
    server.reply = WHOLE
    assert mind.decide(GREETING).decision == LINE
    assert server.requests[-1]["stream"] is False


def test_a_server_that_ignores_stream_is_asked_once(server, seat):
    mind = seat()
    server.reply = Response(200, json.dumps(chat(WHOLE).body, indent=1).replace("\n", "\n\n").encode())
    assert (spoken(mind)[0].decision, len(server.prompts)) == (LINE, 1)


@pytest.mark.parametrize(
    "thinking",
    [
        [delta(reasoning_content='{"say": "A draft')],
        written("<think>", '{"say": "A draft."}', "</think>"),
        written('Perhaps {"say": "A draft."}', "</think>"),
    ],
    ids=["apart", "in tags", "opened by the template"],
)
def test_reasoning_is_never_shown(server, seat, thinking):
    mind, server.reply = seat(), events(*thinking, *STREAM)
    answer, seen = spoken(mind)
    assert (answer.decision, seen) == (LINE, GROWING)


@pytest.mark.parametrize(
    ("ending", "problem"),
    [
        ([{"error": {"message": "the flux is out"}}, "data: [DONE]"], "the flux is out"),
        (['error: {"message": "the flux is out"}'], "the flux is out"),
        ([delta("error")], "before the answer was whole"),
        ([], "before the answer was whole"),
        (['data: {"choi'], "garbled"),
        ([delta(content=7)], "garbled"),
    ],
)
def test_half_an_answer_is_no_answer_and_is_asked_for_again_whole(server, seat, ending, problem):
    mind, broken = seat(), events(*written(PIECES[0]), *ending)
    server.reply = broken
    answer = spoken(mind)[0]
    assert (answer.status, problem in answer.problem) == ("failed", True)
    server.reply = lambda body: broken if body["stream"] else WHOLE
    assert spoken(mind)[0].decision == LINE


@pytest.mark.parametrize(("field", "shown"), [("stream_options", GROWING), ("stream", [])])
def test_a_server_that_refuses_to_stream_is_soon_no_longer_asked_to(server, seat, field, shown):
    mind = seat()
    server.reply = lambda body: (
        error(400, "Bad request") if body.get(field) else events(*STREAM) if body["stream"] else WHOLE
    )
    assert [spoken(mind)[0].repairs for _ in range(2)] == [(), ()]
    server.requests.clear()
    assert (spoken(mind)[1], len(server.requests)) == (shown, 1)
    assert "response_format" in server.requests[0]


def test_a_key_that_comes_in_pieces_is_neither_shown_nor_kept(server, seat, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-the-right-key")
    mind = seat(api_key_env="MY_KEY")
    server.reply = events(*written('{"say": "Psst, sk-the', "-right", '-key."}'), delta("stop"))
    answer, seen = spoken(mind)
    assert seen == ["Psst, (the key)."]
    assert "sk-the" not in repr(answer)


def test_on_a_server_with_one_slot_a_reading_goes_before_a_market_request_that_hangs(
    server, seat, monkeypatch
):
    monkeypatch.setattr(right_of_way, "GRACE_SECONDS", 0)
    mind, calls = seat(), []
    send = mind.model._http.send

    async def noted(url, body, on_event=None):
        calls.append(call := {"open": True})
        try:
            return await send(url, body, on_event)
        finally:
            call["open"] = False

    def one_slot(body):
        eventually(lambda: not calls[0]["open"], 10)
        return sensible(body)

    monkeypatch.setattr(mind.model._http, "send", noted)
    server.queued = [HANG, one_slot]
    with ThreadPoolExecutor() as threads:
        market = threads.submit(mind.decide, QUESTION)
        eventually(lambda: len(server.queued) == 1)
        assert str(spoken(mind, TIP)[0].decision.claims[0]) == "honey up"
        assert market.result().raw == PASS
