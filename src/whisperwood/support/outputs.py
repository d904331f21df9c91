"""The rule for every output: a command replaces only what the same command wrote, and otherwise refuses.

For each file written, a receipt records a digest of the command and the bytes. An edited file matches none.
"""

import filecmp
import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from whisperwood.support.errors import BadInputError
from whisperwood.support.home import home


class Outputs:
    """The files that one run will write. They are all checked when this is made, before any is touched.

    A run may replace the files of an earlier run with the same `command`, unless its own `size` is smaller.
    """

    def __init__(
        self, command: str, paths: Iterable[Path], size: int = 0, receipts: Path | None = None
    ) -> None:
        self._command, self._size, self._receipts = command, size, receipts or home() / "written.txt"
        for path in paths:
            self._check(path)

    def _check(self, path: Path) -> None:
        with _blamed(path):
            if not (folder := next(parent for parent in path.absolute().parents if parent.exists())).is_dir():
                raise BadInputError(f"{folder} is a file, not a folder")
            if path.is_dir():
                raise BadInputError(f"{path} is a folder, not a file")
            if why := self.objection(path):
                raise BadInputError(f"{path} {why}, so it is left as it is; move it, or write elsewhere")

    def objection(self, path: Path) -> str:
        """Why this run may not replace the file. Empty if it may."""
        size = self._sizes().get(self._digest(path)) if _holds_something(path) else 0
        if size is None:
            return "was not written by this same command, or has been edited"
        return "holds a longer run" if size > self._size else ""

    def _sizes(self) -> dict[str, int]:
        text = self._receipts.read_text("ascii", "replace") if self._receipts.exists() else ""
        receipts = (line.partition(" ") for line in text.splitlines())
        return {digest: int(size) for digest, _, size in receipts if size.isdecimal()}

    def _digest(self, path: Path) -> str:
        with path.open("rb") as file:
            return hashlib.file_digest(file, lambda: hashlib.sha256(os.fsencode(self._command))).hexdigest()

    def own(self, path: Path) -> None:
        """Write a receipt for the file. If that fails nothing is lost: a later run refuses to replace it."""
        with suppress(OSError):
            self._receipts.parent.mkdir(parents=True, exist_ok=True)
            with self._receipts.open("a", encoding="ascii") as file:
                file.write(f"{self._digest(path)} {self._size}\n")

    @contextmanager
    def draft(self, path: Path) -> Iterator[Path]:
        """A place to write, which is moved to `path` once it is complete."""
        if path.exists() and not path.is_file():
            # A device or a pipe is written to, never replaced.
            with _blamed(path):
                yield path
            return
        draft = path.with_name(f".{path.name}.draft")
        try:
            with _blamed(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                yield draft
                # The file is checked again, since it may have been edited during a long run.
                self._check(path)
                self.own(draft)
                if not (path.exists() and filecmp.cmp(draft, path, shallow=False)):
                    draft.replace(path)
        finally:
            with suppress(OSError):
                draft.unlink()

    def write(self, path: Path, content: bytes) -> None:
        with self.draft(path) as draft:
            draft.write_bytes(content)

    @contextmanager
    def open(self, path: Path) -> Iterator[TextIO]:
        with self.draft(path) as draft, _text(draft) as file:
            yield file

    @contextmanager
    def stream(self, path: Path) -> Iterator[TextIO]:
        """As `open`, but where nothing would be lost it is `path` itself, which can be read as it grows."""
        if _holds_something(path):
            with self.open(path) as file:
                yield file
            return
        with _blamed(path):
            file = _text(path)
        try:
            with file:
                yield file
        finally:
            if _holds_something(path):
                self.own(path)


def _holds_something(path: Path) -> bool:
    """An empty file, a pipe and a device have nothing to lose."""
    return path.is_file() and path.stat().st_size > 0


def _text(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", errors="replace", newline="")


@contextmanager
def _blamed(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInputError(f"cannot write {path}: {error.strerror}") from None
