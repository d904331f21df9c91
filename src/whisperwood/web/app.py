"""The web application: the API and the page's files. `Guard` checks every request first."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from whisperwood.web.app_state import AppState
from whisperwood.web.guard import Guard
from whisperwood.web.replies import FAILURES, explain
from whisperwood.web.routes import api

PAGE = Path(__file__).with_name("page")

# Windows reads MIME types from its registry, where they can be wrong, and a browser then refuses the scripts.
_KINDS = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".woff2": "font/woff2"}


def create_app(state: AppState) -> ASGIApp:
    for suffix, kind in _KINDS.items():
        mimetypes.add_type(kind, suffix)
    # FastAPI's own documentation pages would load scripts from another host.
    app = FastAPI(title="Whisperwood", openapi_url="/api/openapi.json", docs_url=None, redoc_url=None)
    app.state.whisperwood = state
    app.include_router(api)
    app.add_api_route("/", lambda: FileResponse(PAGE / "index.html"), include_in_schema=False)
    for folder in ("art", "css", "fonts", "js"):
        app.mount(f"/{folder}", StaticFiles(directory=PAGE / folder))
    for failure in FAILURES:
        app.add_exception_handler(failure, explain)
    return Guard(app)
