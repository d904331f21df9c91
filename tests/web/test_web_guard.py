import http.client
import json

import pytest
from fake_server import FakeServer
from web.remote_game import WHISPER, RemoteGame

from whisperwood.public.market import MAX_PRICE, MAX_QTY, WHISPER_LIMIT
from whisperwood.web.guard import MAX_BODY_BYTES


def test_a_foreign_host_or_origin_is_refused(serve):
    client = serve()
    port = client.base_url.port
    for headers in (
        {"Host": f"wood.example:{port}"},
        {"Host": f"127.0.0.1.example:{port}"},
        {"Origin": "http://wood.example"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert client.post("/api/games", json={"council": "scripted"}, headers=headers).status_code == 403
        assert client.get("/api/games", headers=headers).status_code == 403
    own = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}
    assert client.get("/api/games", headers=own).json() == []


def test_every_answer_carries_a_strict_policy(serve):
    client = serve()
    for path in ("/", "/js/main.js", "/api/games", "/absent"):
        policy = client.get(path).headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy


def test_the_page_cannot_name_a_file_or_an_address(serve, tmp_path):
    with FakeServer() as minds:
        unoffered = minds.council(tmp_path)
        game = RemoteGame(serve())
        for name in (unoffered, minds.url):
            for method, path in (
                ("POST", "/api/councils"),
                ("POST", "/api/games"),
                ("PUT", f"{game.path}/council"),
            ):
                answer = game.client.request(method, path, json={"council": name})
                assert answer.status_code == 400
                assert "unknown council" in answer.json()["message"]
        assert minds.requests == []


def test_a_save_cannot_name_one_either(serve, tmp_path):
    with FakeServer() as minds:
        game = RemoteGame(serve(minds.council(tmp_path)))
        game.end_day()
        reopened = RemoteGame(serve(), game.id)
        assert reopened.get()["pulse"]["council"]["stage"] == "absent"
        assert reopened.get()["pulse"]["decided"] == {}
        reopened.client.put(f"{game.path}/council", json={"council": "scripted"})
        assert reopened.end_day()["days_played"] == 2


def test_no_path_leads_out_of_the_page(serve):
    client = serve()
    for path in (
        "/js/../../app.py",
        "/js/%2e%2e/%2e%2e/app.py",
        "/js/..%2f..%2fapp.py",
        "/js/%00",
        "/api/games/..%2f1",
    ):
        # httpx would tidy the path before sending it.
        line = http.client.HTTPConnection(client.base_url.host, client.base_url.port)
        line.request("GET", path)
        assert line.getresponse().status == 404, path
        line.close()


@pytest.mark.parametrize(
    ("move", "field", "limit"),
    [
        (WHISPER, "words", "я" * WHISPER_LIMIT),
        ({"move": "buy", "good": "honey", "price": 1}, "qty", MAX_QTY),
        ({"move": "buy", "good": "honey", "qty": 1}, "price", MAX_PRICE),
    ],
    ids=["words", "qty", "price"],
)
def test_a_limit_can_be_reached_but_not_passed(serve, move, field, limit):
    game = RemoteGame(serve(rules=f"patron.purse = {MAX_PRICE}\nstart.openings = 0"))
    past = game.make(move | {field: limit + ("!" if field == "words" else 1)})
    assert past.status_code == 422
    assert field in past.json()["message"]
    assert game.make(move | {field: limit}).json()["moves"][0][field] == limit


def test_a_body_must_be_small_sized_and_sound(serve):
    client = serve()

    def status(content):
        return client.post(
            "/api/games", content=content, headers={"Content-Type": "application/json"}
        ).status_code

    assert status(json.dumps({"council": "x" * MAX_BODY_BYTES})) == 413
    assert status(iter([b"{}"])) == 411
    for body in (
        b"{",
        b"\xff\xfe\xfd",
        b"[" * 9000,
        b'{"council": "\\ud800"}',
        b'{"council": "scripted", "seed": NaN}',
    ):
        assert status(body) in (400, 422)
    assert client.get("/api/games").json() == []
