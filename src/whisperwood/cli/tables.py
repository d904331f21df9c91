"""Plain tables for the terminal. Cells are printed as text, and never interpreted as markup."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from whisperwood.public.market import GOODS
from whisperwood.support.text import one_line

if TYPE_CHECKING:
    from whisperwood.engine.game import Day


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [[one_line(str(cell)) for cell in row] for row in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def print_day(day: "Day", names: dict[str, str]) -> None:
    """One row, printed as the day ends, with the gazette's headline."""
    from whisperwood.phrases.gazette import gazette

    report = day.report
    if day.number == 1:
        print("  day", *(f"{good:>9}" for good in GOODS), " heat", " fortune", " gazette")
    prices = (f"{report.public.quotes[good].price:>9}" for good in GOODS)
    headline = one_line(gazette(report.public, names).headline)
    print(f"{day.number:>5}", *prices, f"{report.heat:>5}", f"{report.fortune:>8}", "", headline, flush=True)
