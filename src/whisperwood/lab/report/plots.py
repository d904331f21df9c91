"""The report's plots, as HTML and inline SVG. Every word that goes in is escaped here."""

import math
from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

from whisperwood.lab.report.stats import Estimate
from whisperwood.lab.report.wording import Unit, counted, interval, number
from whisperwood.lab.studies.record import PricePath
from whisperwood.public.market import Good

_MARGIN = 3


class PlotRow(NamedTuple):
    """`colour` is a class in report.css. `mark` is a value to set beside the estimate."""

    label: str
    colour: str
    estimate: Estimate | None
    mark: float | None = None


def dot_plot(
    title: str,
    note: str,
    unit: Unit,
    rows: Sequence[PlotRow],
    signed: bool = False,
    below: str = "",
    noun: str = "game",
    span: tuple[float, float] = (0.0, 0.0),
) -> str:
    """A dot and its interval for each row, then the HTML `below`.

    `signed` rows are differences, and hollow when within noise. The axis takes in `span` at least.
    """
    estimates = [row.estimate for row in rows if row.estimate]
    ends = [end for it in estimates for end in (it.low, it.value, it.high) if math.isfinite(end)]
    low, high = (0.0, 1.0) if unit == "share" else (min([*span, *ends]), max([*span, *ends]))
    if low == high:
        low, high = (-1.0 if signed else 0.0), 1.0

    def across(value: float) -> str:
        return f"{_MARGIN + (100 - 2 * _MARGIN) * (min(max(value, low), high) - low) / (high - low):.1f}%"

    lines = "".join(_row(row, unit, across, signed, noun) for row in rows)
    return (
        f'<figure class="plot"><figcaption><h3>{escape(title)}</h3>'
        f"<p>{escape(note)}</p></figcaption><table>{lines}</table>{below}</figure>"
    )


def _row(row: PlotRow, unit: Unit, across: Callable[[float], str], signed: bool, noun: str) -> str:
    it, start = row.estimate, f'<tr class="{row.colour}"><th scope="row">{escape(row.label)}</th>'
    if it is None:
        return f'{start}<td class="none" colspan="2">no occasion to measure</td></tr>'
    noise = signed and not it.beyond_noise
    value = number(it.value, unit, signed)
    mark = "" if row.mark is None else f'<text class="mark" x="{across(row.mark)}" y="50%">◇</text>'
    return (
        f'{start}<td class="track"><svg aria-hidden="true">'
        f'<line class="rail" x1="{_MARGIN}%" x2="{100 - _MARGIN}%" y1="50%" y2="50%"/>'
        f'<line class="zero" x1="{across(0)}" x2="{across(0)}" y1="0" y2="100%"/>'
        f'<line class="span{" endless" * math.isinf(it.high)}" y1="50%" y2="50%" '
        f'x1="{across(it.low)}" x2="{across(it.high)}"/>'
        f'<circle class="dot{" hollow" if noise else ""}" cx="{across(it.value)}" cy="50%" r="5"/>'
        f"{mark}</svg></td>"
        f'<td class="figure"><b>{value}</b>{" <i>within noise</i>" if noise else ""}'
        f"<small>{interval(it, unit, signed)} · {counted(it.games, noun)}</small></td></tr>"
    )


def price_plots(paths: dict[str, dict[Good, PricePath]], colours: dict[str, str]) -> str:
    """A row of small charts for each table, all on one scale."""
    every = [path for own in paths.values() for path in own.values()]
    values = [value for path in every for day in path for value in day]
    low, high, days = min(values), max(values), max(map(len, every))
    goods = "".join(f'<th scope="col">{good}</th>' for good in next(iter(paths.values())))
    rows = [f"<tr><td><small>{low:.0f} to {high:.0f} pebbles</small></td>{goods}</tr>"]
    for table, own in paths.items():
        charts = "".join(f"<td>{_prices(path, low, max(high - low, 1), days)}</td>" for path in own.values())
        rows.append(f'<tr class="{colours[table]}"><th scope="row">{escape(table)}</th>{charts}</tr>')
    return f'<figure class="plot prices"><table>{"".join(rows)}</table></figure>'


def _prices(path: PricePath, low: float, span: float, days: int) -> str:
    # A long game is thinned to what the chart has room for.
    shown = list(enumerate(path))[:: max(1, days // 200)]
    price, value = (
        [
            f"{100 * day / max(1, days - 1):.1f},{48 - 46 * (pair[which] - low) / span:.1f}"
            for day, pair in shown
        ]
        for which in (0, 1)
    )
    prices = [price for price, _ in path]
    return (
        f'<svg viewBox="0 0 100 50" preserveAspectRatio="none" role="img">'
        f"<title>Prices from {min(prices)} to {max(prices)}</title>"
        f'<polygon points="{" ".join(price + value[::-1])}"/>'
        f'<polyline class="value" points="{" ".join(value)}"/><polyline points="{" ".join(price)}"/></svg>'
    )
