"""A Hugging Face Hub on loopback that holds one repo, and can stall in mid-download."""

import hashlib
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

REPO = "someone/tiny"


class FakeHub(ThreadingHTTPServer):
    """While `flowing` is clear, half of the weights are sent and `stalled` is set."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.asked = folder, []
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
        hub, path = self.server, self.path.partition("?")[0]
        hub.asked.append(f"{self.command} {path}")
        files = {file.name: file.read_bytes() for file in hub.folder.iterdir()}
        name, status = path.rpartition("/")[2], 200
        if path.startswith(f"/api/models/{REPO}/tree/"):
            rows = [{"type": "file", "path": name, "size": len(files[name]), "oid": "0"} for name in files]
            body = json.dumps(rows).encode()
        elif path.startswith(f"/{REPO}/resolve/") and name in files:
            body = files[name]
        else:
            status, body = 404, b""
        self.send_response(status)
        self.send_header("X-Error-Code", "RepoNotFound" if status == 404 else "")
        self.send_header("X-Repo-Commit", "c" * 40)
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            with suppress(OSError):
                self.wfile.write(body[: len(body) // 2])
                if name.endswith(".safetensors") and not hub.flowing.is_set():
                    hub.stalled.set()
                    hub.flowing.wait()
                self.wfile.write(body[len(body) // 2 :])

    do_HEAD = do_GET

    def log_message(self, *details):
        pass
