"""A Hugging Face Hub on loopback that holds one repo, and can stall, damage or refuse a download."""

import hashlib
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

REPO = "someone/tiny"
COMMIT = "c" * 40


class FakeHub(ThreadingHTTPServer):
    """While `flowing` is clear, half of the weights are sent and `stalled` is set.

    `damage` counts how often each file is still to arrive half zeroed, and `starts` has the first byte of
    each download of weights. `refusal` is a status, headers and a body, for the requests that hold `refused`.
    `folders` has the files of commits other than the newest.
    """

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folders, self.repo, self.asked = {COMMIT: folder}, REPO, []
        self.damage, self.starts, self.refusal, self.refused = {}, [], None, "/"
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.flowing, self.stalled = threading.Event(), threading.Event()
        self.flowing.set()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def server_close(self):
        self.flowing.set()
        self.shutdown()
        super().server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, unquote(self.path.partition("?")[0])
        hub.asked.append(f"{self.command} {path}")
        status, headers, body = (
            hub.refusal if hub.refusal and hub.refused in hub.asked[-1] else self._answer(path)
        )
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(body))}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            with suppress(OSError):
                self.wfile.write(body[: len(body) // 2])
                if path.endswith(".safetensors") and not hub.flowing.is_set():
                    hub.stalled.set()
                    hub.flowing.wait()
                self.wfile.write(body[len(body) // 2 :])

    do_HEAD = do_GET

    def _answer(self, path):
        hub = self.server
        if not path.startswith((f"/api/models/{hub.repo}/tree/", f"/{hub.repo}/resolve/")):
            return 404, {"X-Error-Code": "RepoNotFound"}, b""
        revision, _, name = path.partition(hub.repo)[2].split("/", 2)[2].partition("/")
        if (commit := COMMIT if revision == "main" else revision) not in hub.folders:
            return 404, {"X-Error-Code": "RevisionNotFound"}, b""
        files = {file.name: file.read_bytes() for file in hub.folders[commit].iterdir()}
        if not name:
            rows = [{"type": "file", "path": name, "size": len(files[name]), "oid": "0"} for name in files]
            return 200, {}, json.dumps(rows).encode()
        if name not in files:
            return 404, {"X-Error-Code": "EntryNotFound"}, b""
        body, weights = files[name], name.endswith((".safetensors", ".gguf"))
        checksum = hashlib.sha256(body) if weights else hashlib.sha1(b"blob %d\0%b" % (len(body), body))
        headers = {"X-Repo-Commit": commit, "ETag": f'"{checksum.hexdigest()}"'}
        first, _, last = self.headers.get("Range", "0-").removeprefix("bytes=").partition("-")
        if self.command == "GET" and not last:
            hub.starts += [int(first)] * weights
            if hub.damage.get(name):
                hub.damage[name] -= 1
                body = body[: len(body) // 2].ljust(len(body), b"\0")
        if not int(first):
            return 200, headers, body
        part = {"Content-Range": f"bytes {first}-{len(body) - 1}/{len(body)}"}
        return 206, headers | part, body[int(first) :]

    def log_message(self, *details):
        pass
