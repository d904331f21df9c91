"""Writing CSV in which no text can be run as a formula by a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

from whisperwood.support.text import one_line

Cell = str | int | float | None

# Where a spreadsheet would see a formula. In many locales a semicolon also starts a new cell.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""")


def _inert(cell: Cell) -> Cell:
    return _FORMULA.sub(r"\1'", one_line(cell)) if isinstance(cell, str) else cell


def write_csv(file: TextIO, rows: Iterable[Sequence[Cell]]) -> None:
    csv.writer(file, lineterminator="\n").writerows(map(_inert, row) for row in rows)
