"""Refusing requests that come from another site, or that are too large."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whisperwood.web.replies import AsciiJson, problem

# The longest real request, a whisper of 160 escaped emoji, is about 2 kB.
MAX_BODY_BYTES = 16 * 1024

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "font-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # Without this, a browser could mix cached scripts from an older release with new ones.
    "Cache-Control": "no-cache",
}


def objection(headers: Headers, path: str) -> tuple[int, str] | None:
    """Why this request is turned away, as a status and a message."""
    host = headers.get("host", "").lower()
    # This stops DNS rebinding, in which another site points its own name at this machine.
    if host.partition(":")[0] not in ("127.0.0.1", "localhost"):
        return 403, "Whisperwood answers only at 127.0.0.1 or localhost."
    foreign_origin = headers.get("origin", f"http://{host}").lower() != f"http://{host}"
    # A link from elsewhere may open the page, but an image tag may not reach the games.
    foreign_fetch = path.startswith("/api") and headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if foreign_origin or foreign_fetch:
        return 403, "Whisperwood answers only its own page."
    if "transfer-encoding" in headers:
        return 411, "A request must state its length."
    if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
        return 413, f"A request may hold at most {MAX_BODY_BYTES // 1024} kB."
    return None


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http" and (refused := objection(Headers(scope=scope), scope["path"])):
            status, message = refused
            app = AsciiJson(problem(message), status)
        await app(scope, receive, send_with_headers)
