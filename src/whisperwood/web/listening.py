"""A port on loopback, and the server behind it."""

import errno
import os
import socket

import uvicorn
from starlette.types import ASGIApp

from whisperwood.public.errors import BadInputError

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8642


def listen(port: int | None) -> socket.socket:
    """A port that was asked for must be had. Otherwise any will do when the usual one is taken."""
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((LOOPBACK, 0))
        reason = "it is in use" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0)
        raise BadInputError(f"cannot listen on port {port}: {reason}; choose another with --port") from None


def address(door: socket.socket) -> str:
    return f"http://{LOOPBACK}:{door.getsockname()[1]}/"


def server_for(app: ASGIApp) -> uvicorn.Server:
    # An open tab keeps a connection, which must not hold up Ctrl-C.
    config = uvicorn.Config(
        app, log_level="warning", ws="none", proxy_headers=False, server_header=False, timeout_graceful_shutdown=1
    )
    return uvicorn.Server(config)
