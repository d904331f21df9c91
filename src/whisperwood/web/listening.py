"""Opening a port that only this machine can reach, and running the server on it."""

import errno
import os
import socket

import uvicorn

from whisperwood.support.errors import BadInputError
from whisperwood.web.app import create_app
from whisperwood.web.app_state import AppState

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8642


def listen(port: int | None) -> socket.socket:
    """Listen on `port`, or fail. With None, use the usual port, or any free one if that is taken."""
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((LOOPBACK, 0))
        reason = "it is in use" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0)
        raise BadInputError(f"cannot listen on port {port}: {reason}; choose another with --port") from None


def address(listener: socket.socket) -> str:
    return f"http://{LOOPBACK}:{listener.getsockname()[1]}/"


class Server(uvicorn.Server):
    def __init__(self, app: AppState) -> None:
        config = uvicorn.Config(
            create_app(app),
            log_level="warning",
            ws="none",
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)
        self._app = app

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # The app is closed first, since that ends any request that is waiting on a model.
        self._app.close()
        await super().shutdown(sockets)
