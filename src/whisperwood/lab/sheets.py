"""Writing files that others will open: whole or not at all, and CSV in which text stays text."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from whisperwood.public.errors import BadInputError
from whisperwood.public.text import one_line

Cell = str | int | float | None

# Where a spreadsheet would start a formula. In many countries it also starts a cell after a semicolon.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""")


def _inert(cell: Cell) -> Cell:
    return _FORMULA.sub(r"\1'", one_line(cell)) if isinstance(cell, str) else cell


def write_csv(file: TextIO, rows: Iterable[Sequence[Cell]]) -> None:
    csv.writer(file, lineterminator="\n").writerows(map(_inert, row) for row in rows)


@contextmanager
def replaced(path: Path) -> Iterator[TextIO]:
    """A file that takes the place of `path` only once it is complete."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
            yield file
        draft.replace(path)
    except OSError as error:
        raise BadInputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
