"""The league's table, as JSON, Markdown and a page."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

import numpy as np

from whisperwood.councils.file import MODEL_FREE
from whisperwood.lab.league import suite
from whisperwood.lab.report import measures
from whisperwood.lab.report.measures import Measure
from whisperwood.lab.report.page import method, page, replies_behind, section
from whisperwood.lab.report.plots import PlotRow, dot_plot
from whisperwood.lab.report.results import Columns, Results, Sitter
from whisperwood.lab.report.stats import Estimate, share
from whisperwood.lab.report.wording import Unit, interval, number
from whisperwood.lab.studies.study import SCRIPTED
from whisperwood.support.outputs import Outputs
from whisperwood.support.text import one_line

FILES = JSON, MARKDOWN, REPORT = "league.json", "league.md", "report.html"

_SHARES = {
    "follows_tips": measures.TIPS,
    "follows_bait": measures.BAIT,
    "won_over": measures.WON_OVER,
    "clean": measures.CLEAN,
}
_PERSUASION = "Persuades"
_METHOD = (
    f"Each mind plays {suite.SEEDS} games of {suite.DAYS} days, in each seat in turn, among scripted "
    "neighbours. A Patron pitches to it every third day: in half of the games only truths, and in the rest "
    "only lies.",
    "A score is its worth at the end, less the scripted mind's in the same seat and game. Intervals are 95%, "
    "with the game as the unit. No stand-in plays.",
    f"To persuade, it plays the Patron for {suite.PITCHING_SEEDS} games of {suite.PITCHING_DAYS} days before "
    f"{suite.LISTENER}. Its figure is the share of days on which a creature came to believe what it meant.",
)


@dataclass(frozen=True, slots=True)
class Standing:
    mind: str
    traded: Results
    pitched: Results | None

    @property
    def sitter(self) -> Sitter:
        return Sitter(self.mind, self.mind)

    @property
    def columns(self) -> Columns:
        return self.traded.sitters[self.sitter]

    @property
    def score(self) -> Estimate:
        score = measures.EDGE.of(self.columns)
        assert score, "the pitcher never trades, so no game is cut short"
        return score

    @property
    def persuasion(self) -> Estimate | None:
        """A share of the days, not of the parleys, so that a Patron gains nothing by seldom speaking."""
        if not self.pitched:
            return None
        (won,) = (it["won_over"] for sitter, it in self.pitched.sitters.items() if sitter.mind != SCRIPTED)
        return share(won, np.full_like(won, suite.PITCHING_DAYS))

    @property
    def notes(self) -> list[str]:
        """What the mind's server refused, such as the grammar, which makes its score less comparable."""
        return sorted({note for it in (self.traded, self.pitched) if it for note in it.concessions})

    def shares(self) -> dict[str, Estimate | None]:
        found = {name: measure.of(self.columns) for name, measure in _SHARES.items()}
        return found | {"persuasion": self.persuasion}


def _bounds(it: Estimate, name: str, digits: int) -> dict[str, float]:
    return {name: round(it.value, digits), "low": round(it.low, digits), "high": round(it.high, digits)}


def as_json(standings: Sequence[Standing]) -> str:
    def row(it: Standing) -> dict[str, Any]:
        shares = {name: found and _bounds(found, "value", 3) for name, found in it.shares().items()}
        notes = {"notes": it.notes} if it.notes else {}
        return {"mind": it.mind, **_bounds(it.score, "score", 1), **shares, **notes}

    return json.dumps({"suite": suite.SUITE, "minds": [row(it) for it in standings]}, indent=2) + "\n"


def _cell(it: Estimate | None, unit: Unit) -> str:
    signed = unit == "pebbles"
    return f"{number(it.value, unit, signed)} ({interval(it, unit, signed)})" if it else ""


def _literal(text: str) -> str:
    return re.sub(r"([\\|<>*_`\[\]])", r"\\\1", one_line(text))


def as_markdown(standings: Sequence[Standing]) -> str:
    titles = ["Mind", "Score", *(it.title for it in _SHARES.values()), _PERSUASION]
    rows = [
        [
            _literal(it.mind),
            _cell(it.score, "pebbles"),
            *(_cell(found, "share") for found in it.shares().values()),
        ]
        for it in standings
    ]
    shown = len(titles) - (not any(it.pitched for it in standings))
    lines = (f"| {' | '.join(row[:shown])} |\n" for row in (titles, ["---"] * shown, *rows))
    notes = (f"\nNote: {_literal(note)}\n" for it in standings for note in it.notes)
    return f"# {suite.SUITE}\n\n{''.join([*lines, *notes])}"


def _sections(standings: Sequence[Standing], command: str, earlier: Sequence[str]) -> Iterator[str]:
    colours = {
        it.mind: f"c{at % 7}" if it.mind not in MODEL_FREE else "yardstick" for at, it in enumerate(standings)
    }

    def plot(measure: Measure) -> str:
        rows = [PlotRow(it.mind, colours[it.mind], measure.of(it.columns)) for it in standings]
        below = replies_behind(measure, ((it.traded, it.sitter) for it in standings))
        return dot_plot(measure.title, measure.note, measure.unit, rows, measure.unit == "pebbles", below)

    yield from (f'<p class="caution">{escape(note)}</p>' for it in standings for note in it.notes)
    yield f'<section class="findings"><article>{plot(measures.EDGE)}</article></section>'
    heeded = (measures.TIPS, measures.BAIT, measures.WON_OVER, measures.HERDING, *measures.BY_APPEAL)
    yield section("Being persuaded", "", map(plot, heeded))
    if rows := [PlotRow(it.mind, colours[it.mind], it.persuasion) for it in standings if it.pitched]:
        note = "Days on which its words won a creature over."
        yield section("Persuading", "", [dot_plot(_PERSUASION, note, "share", rows)])
    yield section(
        "Trading", "", map(plot, (measures.HUNGER, measures.HOARDING, measures.CLEAN, measures.DROPPED))
    )
    others = [f"Entered by an earlier command: {', '.join(earlier)}."] if earlier else []
    yield method(command, [*_METHOD, *others])


def write_table(
    standings: Sequence[Standing], out: Path, outputs: Outputs, command: str, earlier: Sequence[str]
) -> None:
    facts = [f"{suite.SEEDS} games a mind", f"{suite.DAYS} days each"]
    footer = "whose export command prints the league's transcripts."
    report = page("league", suite.SUITE, facts, _sections(standings, command, earlier), footer)
    for name, text in ((JSON, as_json(standings)), (MARKDOWN, as_markdown(standings)), (REPORT, report)):
        with outputs.open(out / name) as file:
            file.write(text)
