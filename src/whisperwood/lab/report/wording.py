"""Formatting numbers, intervals and lists for reports."""

import math
from collections.abc import Sequence
from typing import Literal

from whisperwood.lab.report.stats import Estimate

Unit = Literal[
    "pebbles", "share", "points", "percent", "signed percent", "count", "index", "skill", "seconds"
]

# For each unit: its multiplier, its format and its suffix.
_FORMS: dict[Unit, tuple[int, str, str]] = {
    "pebbles": (1, "+,.0f", ""),
    "share": (100, ".0f", "%"),
    "points": (100, "+.0f", ""),
    "percent": (100, ".1f", "%"),
    "signed percent": (100, "+.1f", "%"),
    "count": (1, ",.1f", ""),
    "index": (1, ".3f", ""),
    "skill": (1, "+.2f", ""),
    "seconds": (1, ".2f", " s"),
}


def number(value: float, unit: Unit, signed: bool = False) -> str:
    scale, form, mark = _FORMS[unit]
    text = format(value * scale, f"+{form.lstrip('+')}" if signed else form)
    return (text if text.strip("+-0.") else text.lstrip("+-")).replace("-", "−") + mark


def interval(estimate: Estimate, unit: Unit, signed: bool = False) -> str:
    if math.isinf(estimate.high):
        return "no interval"
    return f"{number(estimate.low, unit, signed)} to {number(estimate.high, unit, signed)}"


def figure(estimate: Estimate, unit: Unit, signed: bool = False) -> str:
    """As in "+12 pebbles (+3 to +21, 40 games)"."""
    spread = f"{interval(estimate, unit, signed)}, {counted(estimate.games, 'game')}"
    noun = f" {unit}" if unit in ("pebbles", "points") else ""
    return f"{number(estimate.value, unit, signed)}{noun} ({spread})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def duration(seconds: float) -> str:
    if seconds < 90:
        return counted(max(1, round(seconds)), "second")
    return counted(round(seconds / 60), "minute") if seconds < 90 * 60 else f"{seconds / 3600:.1f} hours"
