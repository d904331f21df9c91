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
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 40}
    return Response(200, {"choices": [choice], "usage": usage})


def error(status, message, retry_after=None, **details):
    headers = () if retry_after is None else (("Retry-After", str(retry_after)),)
    return Response(status, {"error": {"message": message, **details}}, headers)


def sage(body):
    """Places every plain order that the instructed prompt offers."""
    offers = re.findall(r"(\w+) \(.*\): (buy|sell) (\d+) at (\d+)", body["messages"][-1]["content"])
    orders = [f"{side} {qty} {good} at {price}" for good, side, qty, price in offers]
    return json.dumps(json.loads(PASS) | {"orders": orders})


class FakeServer:
    """`reply` is text, a `Response`, HANG, TRICKLE, HANG_UP, or a function from the request to one of those.

    It may be changed at any time. Replies put in `queued` go first. `pages` answers other GETs, by path.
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
        reply = self.queued.pop(0) if self.queued else self.reply
        reply = reply(body) if callable(reply) else reply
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
