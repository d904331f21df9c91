"""`whisperwood play`: serve the game on loopback, and open it."""

import os
import sys
import threading
from contextlib import suppress
from typing import Annotated

import typer

from whisperwood.cli.councils import CouncilOption
from whisperwood.cli.options import RulesOption


def play(
    council: CouncilOption = "pocket",
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="By default 8642, or any free port.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    rules: RulesOption = None,
) -> None:
    """Open the game in a browser."""
    import webbrowser

    from whisperwood.councils.file import built_in_councils, read_council
    from whisperwood.web.app_state import AppState
    from whisperwood.web.councils import Councils
    from whisperwood.web.listening import Server, address, listen

    chosen = read_council(council).name
    app = AppState(Councils([chosen, *built_in_councils()]), rules)
    with listen(port) as listener, suppress(KeyboardInterrupt):
        server = Server(app)
        print(f"Whisperwood is at {address(listener)}", flush=True)
        print("Every move is saved as it is made. Ctrl-C stops the game.", file=sys.stderr, flush=True)
        app.councils.call(chosen)
        if not no_browser:
            # On a thread, because a text-mode browser does not return until it is closed.
            threading.Thread(target=webbrowser.open, args=[address(listener)], daemon=True).start()
        server.run([listener])
    app.close()
    if app.councils.opening:
        # A normal exit would wait for the download threads. Leaving at once is safe: the download resumes
        # next time, and each model's process ends when its pipe closes.
        os._exit(0)
