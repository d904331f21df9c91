"""An OpenAI-compatible server on loopback that says what a test tells it to, faults included.

with FakeServer() as server, open_council(server.council(tmp_path)) as council:
    ...
server.prompts  # everything that reached the "model"
"""

import json
import re
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from whisperwood.minds.entry import Entry
from whisperwood.minds.model_mind import ModelMind
from whisperwood.phrases.signs import sign_in
from whisperwood.serving.exchange import Completion

PASS = '{"thought":"A plain day.","orders":[],"expects":"none","say":"Good morning."}'

# Replies that are no whole HTTP response.
HANG, TRICKLE, HANG_UP = object(), object(), object()


class Response(NamedTuple):
    """`body` is sent as it is if bytes, else as JSON."""

    status: int
    body: object
    headers: tuple = ()


def chat(content, finish_reason="stop", prompt_tokens=300, **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish_reason}
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 40, "total_tokens": prompt_tokens + 40}
    return Response(200, {"id": "1", "model": "fake", "choices": [choice | {"index": 0}], "usage": usage})


def error(status, message, retry_after=None, **details):
    headers = () if retry_after is None else (("Retry-After", str(retry_after)),)
    return Response(status, {"error": {"message": message, **details}}, headers)


def sage(body):
    """Places every plain order that the instructed prompt offers."""
    offers = re.findall(r"(\w+) \(.*\): (buy|sell) (\d+) at (\d+)", body["messages"][-1]["content"])
    orders = [f"{side} {qty} {good} at {price}" for good, side, qty, price in offers]
    return json.dumps(json.loads(PASS) | {"orders": orders})


_STEPS = {
    "sign": r'You grow \w+\. You see "[^\n]*\Z',
    "say": r'(\AYou are [^.]+\. Say|\nLine:) "[^\n]*\Z',
    "weigh": r'"stance"|\AYou are [^.]+\. [\w ]+ says [^"\n]*\Z',
    "read": r'\A(Prices: .*\n)?(The Patron says|Message:) "',
}


def prompt_in(body):
    return body if isinstance(body, str) else body["messages"][-1]["content"]


def step_of(body):
    """Which step a request or its prompt asks for: read, sign, weigh, say, or else market."""
    return next((step for step, mark in _STEPS.items() if re.search(mark, prompt_in(body))), "market")


def sensible(body):
    """A reply to any step. It hears a good that is named, and believes what nobody's eyes deny."""
    prompt, step = prompt_in(body), step_of(body)
    words = prompt.splitlines()[-1].partition('"')[2].removesuffix('"')
    if step == "sign":
        sign = sign_in(words)
        cause = {"up": "scarce", "down": "plentiful"}.get(sign and sign.meaning, "usual")
        return json.dumps({"heard": f"{re.findall(r'You grow ([a-z]+)', prompt)[-1]} {cause}"})
    if step == "read":
        good = re.search("honey|berries|firewood|acorns|mushrooms", words.lower().replace("hives", "honey"))
        way = "down" if re.search(r"\b(down|fall|sink|drop|cheap|glut)", words) else "up"
        return json.dumps({"heard": f"{good[0]} {way}", "appeal": "reason"} if good else {"heard": "none"})
    if step == "weigh":
        return json.dumps(
            {"stance": "doubts" if re.search("eyes differ|saw otherwise", prompt) else "believes"}
        )
    return json.dumps({"say": words}) if step == "say" else PASS


def by_step(**replies):
    """A reply for each step that is named, and a sensible one for the rest: `by_step(say=HANG)`."""

    def reply(body):
        chosen = replies.get(step_of(body), sensible)
        return chosen(body) if callable(chosen) else chosen

    return reply


class FakeModel:
    """In a model's place, with no server. `reply` is text, an error to raise, or a function of a prompt."""

    def __init__(self, reply=sensible):
        self.reply, self.requests = reply, []

    def complete(self, request, watch=None):
        self.requests.append(request)
        reply = self.reply(request.message) if callable(self.reply) else self.reply
        if isinstance(reply, BaseException):
            raise reply
        return Completion(reply)

    def mind(self, prompt="instructed"):
        return ModelMind(Entry(url="http://127.0.0.1:9/v1", name="fake", prompt=prompt), self)


class FakeServer:
    """`reply` is text, a `Response`, HANG, TRICKLE, HANG_UP, or a function from the request to one of those.

    It may be changed at any time. Replies put in `queued` go first. `pages` answers other GETs, by path. Text
    that has "orders" is kept for the market, and a smaller step gets a `sensible` reply in its place.
    """

    def __init__(self, reply=PASS, models=("fake",), key=None):
        self.reply, self.models, self.key = reply, models, key
        self.queued, self.pages, self.requests = [], {}, []
        self.port = 0
        self._http = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/v1"

    @property
    def prompts(self):
        """The text of each request, without the one-token requests that warm a model."""
        return [body["messages"][-1]["content"] for body in self.requests if body.get("max_tokens") != 1]

    def council(self, folder, **keys):
        """Write a council file with an entry for each of `models`, and return its path."""
        lines = []
        for number, model in enumerate(self.models):
            entry = {"url": self.url, "name": model} | keys
            lines += [f"[models.m{number}]", *(f"{key} = {json.dumps(entry[key])}" for key in entry)]
        path = folder / "council.toml"
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return str(path)

    def start(self):
        """After `stop`, it comes back on the same port."""
        self._http = _Http(self)
        self.port = self._http.server_address[1]
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def stop(self):
        """As if killed: requests in flight are cut off."""
        if http := self._http:
            self._http = None
            http.shutdown()
            http.server_close()
            http.stopped.set()

    __enter__ = start

    def __exit__(self, *failure):
        self.stop()

    def _answer(self, path, body, authorization):
        if self.key and authorization != f"Bearer {self.key}":
            return error(401, f"Incorrect API key provided: {authorization}")
        if path == "/v1/models":
            return Response(200, {"object": "list", "data": [{"id": model} for model in self.models]})
        if path in self.pages:
            page = self.pages[path]
            return Response(200, page() if callable(page) else page)
        if path != "/v1/chat/completions" or body is None:
            return Response(404, {"detail": "Not Found"})
        self.requests.append(body)
        if body["model"] not in self.models:
            return error(404, f"The model `{body['model']}` does not exist.")
        queued = self.queued.pop(0) if self.queued else None
        reply = self.reply if queued is None else queued
        reply = reply(body) if callable(reply) else reply
        if isinstance(reply, str) and '"orders"' in reply and step_of(body) != "market":
            self.queued[:0] = [] if queued is None else [queued]
            reply = sensible(body)
        return chat(reply) if isinstance(reply, str) else reply


class _Http(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, fake):
        super().__init__(("127.0.0.1", fake.port), _Handler)
        self.fake, self.stopped = fake, threading.Event()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        size = int(self.headers.get("Content-Length", 0))
        with suppress(OSError):
            raw = self.rfile.read(size)
            if len(raw) == size:
                body = json.loads(raw) if size else None
                self._send(self.server.fake._answer(self.path, body, self.headers.get("Authorization")))

    do_POST = do_GET

    def _send(self, reply):
        if reply is HANG:
            self.server.stopped.wait()
        elif reply is TRICKLE:
            self._head(200, 10**6, ())
            while not self.server.stopped.wait(0.02):
                self.wfile.write(b" ")
        elif reply is HANG_UP:
            self.connection.shutdown(socket.SHUT_RDWR)
        else:
            raw = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
            self._head(reply.status, len(raw), reply.headers)
            self.wfile.write(raw)

    def _head(self, status, length, headers):
        self.send_response(status)
        for name, value in (("Content-Type", "application/json"), ("Content-Length", length), *headers):
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *details):
        pass
