"""The `whisperwood` command: parse, call, print."""

import io
import os
import sys

from whisperwood.support.container import cpu_quota
from whisperwood.support.errors import BadInputError


def main() -> None:
    if quota := cpu_quota():
        # NumPy and PyTorch read this as they are imported, and would otherwise start a thread for every core.
        os.environ.setdefault("OMP_NUM_THREADS", str(quota))
    from whisperwood.cli.app import app
    from whisperwood.support.text import one_line

    for stream in (sys.stdout, sys.stderr):
        # A console that is not UTF-8 shows a question mark instead of ending the game.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    words = sys.argv[1:]
    if not words or (words[0].startswith("-") and words[0] not in ("--help", "--version")):
        words = ["play", *words]
    try:
        app(words, prog_name="whisperwood")
    except BadInputError as error:
        print(f"whisperwood: {one_line(str(error))}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        # A full disk, say, while writing a command's results.
        print(f"whisperwood: {one_line(str(error))}", file=sys.stderr)
        sys.exit(1)
