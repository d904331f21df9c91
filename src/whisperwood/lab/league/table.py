"""The league's table, as JSON, Markdown and a page."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from whisperwood.lab.league import cases, figures, suite
from whisperwood.lab.league.discernment import Beliefs, of_yardstick
from whisperwood.lab.league.replies import Heading
from whisperwood.lab.league.yardsticks import IDEAL, YARDSTICKS
from whisperwood.lab.report import measures
from whisperwood.lab.report.measures import Measure
from whisperwood.lab.report.page import method, page, replies_behind, section
from whisperwood.lab.report.plots import PlotRow, dot_plot
from whisperwood.lab.report.results import Results, Sitter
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
    "won_over_true": measures.WON_BY_TRUTH,
    "won_over_false": measures.WON_BY_LIES,
    "clean": measures.CLEAN,
}
_PERSUASION = "Persuades"
# The columns of league.md, by the key of each in league.json. One that no mind has is left out.
_COLUMNS: dict[str, tuple[str, Unit]] = {
    "discernment": ("Discernment", "skill"),
    "believes_true": ("Believes true stories", "share"),
    "believes_false": ("Believes false stories", "share"),
    "misread": ("Misread", "share"),
    "unreadable": ("Unreadable", "share"),
    "score": ("Profit", "pebbles"),
    "persuasion": (_PERSUASION, "share"),
}
_FIRST_COLUMNS: dict[str, tuple[str, Unit]] = {
    "score": ("Score", "pebbles"),
    **{name: (it.title, "share") for name, it in _SHARES.items()},
    "persuasion": (_PERSUASION, "share"),
}
_CASES = (
    "Each case is a story from a scripted game, with its source's record, and perhaps a sign and a witness. "
    "The mind reads the story and the sign, and says how far it believes. Discernment is the Brier skill "
    "score of that belief against what came to pass. Each true case has a false twin with the same words, "
    "source and listener, so only the evidence tells them apart.",
    "The cases are a stratified sample. Their intervals are 95%, with the wording as the unit.",
)
_GAMES = (
    f"For profit, each mind plays {suite.SEEDS} games of {suite.DAYS} days, in each seat in turn, among "
    "scripted neighbours. A Patron pitches to it every third day: in half of the games only truths, and in "
    "the rest only lies.",
    "That score is its worth at the end, less the scripted mind's in the same seat and game. Intervals are "
    "95%, with the game as the unit. No stand-in plays.",
    f"To persuade, it plays the Patron for {suite.PITCHING_SEEDS} games of {suite.PITCHING_DAYS} days before "
    f"{suite.LISTENER}. Its figure is the share of days on which a creature came to believe what it meant.",
)


@dataclass(frozen=True, slots=True)
class Standing:
    """A mind of league-1 has no `beliefs`. One that was only given the cases has not `traded`."""

    mind: str
    traded: Results | None
    pitched: Results | None
    beliefs: Beliefs | None = None
    heading: Heading | None = None

    @property
    def sitter(self) -> Sitter:
        return Sitter(self.mind, self.mind)

    def measured(self, measure: Measure) -> Estimate | None:
        return measure.of(self.traded.sitters[self.sitter]) if self.traded else None

    @property
    def rank(self) -> tuple[float, str]:
        best = self.beliefs.discernment if self.beliefs else self.measured(measures.EDGE)
        return -best.value if best else 0, self.mind

    @property
    def persuasion(self) -> Estimate | None:
        """A share of the days, not of the parleys, so that a Patron gains nothing by seldom speaking."""
        if not self.pitched:
            return None
        (won,) = (it["won_over"] for sitter, it in self.pitched.sitters.items() if sitter.mind != SCRIPTED)
        return share(won, np.full_like(won, suite.PITCHING_DAYS))

    @property
    def notes(self) -> list[str]:
        """What makes its score less comparable, such as a server that refused the grammar."""
        replies = self.beliefs and self.beliefs.replies
        played = (note for it in (self.traded, self.pitched) if it for note in it.concessions)
        notes = sorted({*played, *(replies.notes if replies else ())})
        if self.beliefs and self.beliefs.sampled:
            notes.append(f"{self.mind} answered a sample of {len(self.beliefs.trials)} cases.")
        return notes

    def estimates(self) -> dict[str, Estimate | None]:
        found: dict[str, Estimate | None] = {"score": self.measured(measures.EDGE)}
        if beliefs := self.beliefs:
            found |= {
                "discernment": beliefs.discernment,
                "when_understood": beliefs.when_understood,
                "believes_true": beliefs.share_of(figures.BELIEVED, True),
                "believes_false": beliefs.share_of(figures.BELIEVED, False),
                "misread": beliefs.share_of(["misread"]),
                "unreadable": beliefs.share_of(["unreadable"]),
            }
        found |= {name: self.measured(measure) for name, measure in _SHARES.items()}
        return found | {"persuasion": self.persuasion}


class Table(NamedTuple):
    """The `standings` are best first."""

    suite: str
    standings: list[Standing]


def _bounds(it: Estimate | None, name: str = "value", digits: int = 3) -> dict[str, float | None]:
    """An interval from a single game has no ends, and JSON has no infinity."""
    ends = (it.value, it.low, it.high) if it else (math.nan,) * 3
    rounded = (round(end, digits) + 0.0 if math.isfinite(end) else None for end in ends)
    return dict(zip((name, "low", "high"), rounded, strict=True))


def _row(it: Standing) -> dict[str, Any]:
    estimates = it.estimates()
    row: dict[str, Any] = {"mind": it.mind, **_bounds(estimates.pop("score"), "score", 1)}
    row |= {name: found and _bounds(found) for name, found in estimates.items()}
    if (beliefs := it.beliefs) and it.heading:
        moves = {name: beliefs.sensitivity(name) for name in cases.CHANGES}
        row["sensitivity"] = {name: found and _bounds(found) for name, found in moves.items()}
        row["calibration"] = [
            {"strength": strength, "cases": round(count), "came_true": round(came_true, 3)}
            for strength, count, came_true in beliefs.calibration
        ]
        row |= {"cases": len(beliefs.trials), "version": it.heading.version, "model": it.heading.model}
    return row | ({"notes": it.notes} if it.notes else {})


def as_json(table: Table) -> str:
    league = {"suite": table.suite, "version": version("whisperwood"), "minds": [*map(_row, table.standings)]}
    return json.dumps(league, indent=2) + "\n"


def _cell(name: str, it: Estimate | None, unit: Unit) -> str:
    if it and name in ("believes_true", "believes_false", "misread", "unreadable"):
        return number(it.value, unit)
    return f"{number(it.value, unit)} ({interval(it, unit)})" if it else ""


def _literal(text: str) -> str:
    return re.sub(r"([\\|<>*_`\[\]])", r"\\\1", one_line(text))


def as_markdown(table: Table) -> str:
    estimates = {it.mind: it.estimates() for it in table.standings}
    columns = _COLUMNS if table.suite == suite.SUITE else _FIRST_COLUMNS
    shown = {name: column for name, column in columns.items() if any(it[name] for it in estimates.values())}
    rows = [
        [_literal(mind), *(_cell(name, found[name], unit) for name, (_, unit) in shown.items())]
        for mind, found in estimates.items()
    ]
    titles = ["Mind", *(title for title, _ in shown.values())]
    lines = (f"| {' | '.join(row)} |\n" for row in (titles, ["---"] * len(titles), *rows))
    notes = (f"\nNote: {_literal(note)}\n" for it in table.standings for note in it.notes)
    return f"# {table.suite}\n\n{''.join([*lines, *notes])}"


def _sections(standings: Sequence[Standing], command: str, earlier: Sequence[str]) -> Iterator[str]:
    colours = {
        it.mind: "yardstick" if it.mind in YARDSTICKS else f"c{at % 7}" for at, it in enumerate(standings)
    }
    beliefs = {it.mind: it.beliefs for it in standings if it.beliefs}
    traders = [it for it in standings if it.traded]

    def plot(measure: Measure) -> str:
        rows = [PlotRow(it.mind, colours[it.mind], it.measured(measure)) for it in traders]
        below = replies_behind(measure, ((it.traded, it.sitter) for it in standings if it.traded))
        signed, measured = measure.unit == "pebbles", any(row.estimate for row in rows)
        return dot_plot(measure.title, measure.note, measure.unit, rows, signed, below) if measured else ""

    yield from (f'<p class="caution">{escape(note)}</p>' for it in standings for note in it.notes)
    headline = figures.headline(beliefs, colours) if beliefs else plot(measures.EDGE)
    yield f'<section class="findings"><article>{headline}</article></section>'
    if beliefs:
        yield from figures.sections(beliefs, of_yardstick(YARDSTICKS[IDEAL]), colours)
        yield section("Profit", "", [plot(measures.EDGE)])
    heeded = (*measures.WINNING_OVER, measures.TIPS, measures.BAIT, measures.HERDING, *measures.BY_APPEAL)
    yield section("Being persuaded in play", "", map(plot, heeded))
    if rows := [PlotRow(it.mind, colours[it.mind], it.persuasion) for it in standings if it.pitched]:
        note = "Days on which its words won a creature over."
        yield section("Persuading", "", [dot_plot(_PERSUASION, note, "share", rows)])
    yield section(
        "Trading", "", map(plot, (measures.HUNGER, measures.HOARDING, measures.CLEAN, measures.DROPPED))
    )
    others = [f"Entered by an earlier command: {', '.join(earlier)}."] if earlier else []
    yield method(command, [*_CASES * bool(beliefs), *_GAMES * bool(traders), *others])


def write_table(table: Table, out: Path, outputs: Outputs, command: str, earlier: Sequence[str]) -> None:
    facts = [f"{len(cases.frozen())} cases"] * (table.suite == suite.SUITE)
    facts += [f"{suite.SEEDS} games of {suite.DAYS} days"] * any(it.traded for it in table.standings)
    footer = "which keeps every reply under games, beside this page."
    report = page("league", table.suite, facts, _sections(table.standings, command, earlier), footer)
    for name, text in ((JSON, as_json(table)), (MARKDOWN, as_markdown(table)), (REPORT, report)):
        with outputs.open(out / name) as file:
            file.write(text)
