"""Progress on standard error, for work that is counted in steps."""

import sys
import threading
import time

from whisperwood.support.text import one_line

_SECONDS_BETWEEN_LINES = 10


class Counting:
    """On a terminal this rewrites one line in place. Elsewhere it prints a line every few seconds.

    Whatever follows a tab in `doing` is a detail, which may change from step to step.
    """

    def __init__(self) -> None:
        self._began: dict[str, tuple[float, int]] = {}
        self._shown, self._width = time.monotonic(), 0
        self._lock = threading.Lock()

    def __call__(self, doing: str, done: int, total: int) -> None:
        stage, _, detail = doing.partition("\t")
        with self._lock:
            now = time.monotonic()
            since, then = self._began.setdefault(stage, (now, done))
            parts = [f"{stage}: {done} of {total}", detail]
            if then < done < total:
                minutes, seconds = divmod(round((now - since) / (done - then) * (total - done)), 60)
                parts.append(f"{minutes}:{seconds:02} left")
            line = one_line(", ".join(filter(None, parts)))
            if sys.stderr.isatty():
                print(f"\r{line:{self._width}}", end="\n" * (done == total), file=sys.stderr, flush=True)
                self._width = len(line)
            elif done == total or now - self._shown > _SECONDS_BETWEEN_LINES:
                print(line, file=sys.stderr, flush=True)
                self._shown = now
