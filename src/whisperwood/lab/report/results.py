"""A journal's games as arrays with one number for each seed, and as the rows of results.csv."""

import heapq
import math
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from operator import attrgetter
from statistics import fmean
from typing import NamedTuple

import numpy as np

from whisperwood.lab.report.stats import PerGame
from whisperwood.lab.studies.record import BY_TRUTH, COUNTS, GameRecord, MarketFigures, PricePath, Quarrel
from whisperwood.lab.studies.study import SCRIPTED, Match, Study, as_played
from whisperwood.lab.studies.transcript import Line
from whisperwood.public.market import Good
from whisperwood.serving.remote.dialect import CONCESSIONS
from whisperwood.support.sheets import Cell

Rounds = Iterable[tuple[int, dict[str, GameRecord]]]
Columns = dict[str, PerGame]

# The CSV leaves out `seconds`, which differs from run to run, and has the market's figures in its place.
_BEFORE, _AFTER = COUNTS[: COUNTS.index("seconds")], COUNTS[COUNTS.index("seconds") + 1 :]
_FIGURES = tuple(figure.name for figure in fields(MarketFigures))
_QUARRELS_SHOWN = 4
_EXAMPLES_SHOWN = 2


class Sitter(NamedTuple):
    """One mind at one table."""

    table: str
    mind: str


@dataclass(frozen=True, slots=True)
class Results:
    """A sitter's counts are summed over its seats. `edge` and `raw_edge` are averaged over them, or are NaN.

    `uneven` counts the games that an exile made longer or shorter than the scripted table's. `conceded` pairs
    each model with what its server refused. `notes` and `outages` tell how the latest run went. `examples`
    has, for each sitter and count, the first few replies that raised the count, with their seeds.
    """

    study: Study
    seeds: int
    games: int
    sitters: dict[Sitter, Columns]
    markets: dict[str, Columns]
    quarrels: list[tuple[int, Quarrel]]
    paths: dict[str, dict[Good, PricePath]]
    uneven: int
    conceded: set[tuple[str, str]]
    examples: dict[tuple[Sitter, str], list[tuple[int, Line]]]
    notes: tuple[str, ...] = ()
    outages: dict[str, str] = field(default_factory=dict)

    @property
    def unbound(self) -> set[str]:
        """The models whose servers refused the grammar."""
        return {name for name, what in self.conceded if what == "schema-refused"}

    @property
    def concessions(self) -> list[str]:
        return [f"The server of {name} {CONCESSIONS[what]}." for name, what in sorted(self.conceded)]

    def is_model(self, sitter: Sitter) -> bool:
        return sitter.mind in self.study.models


def _edge(games: dict[str, GameRecord], table: str, who: str) -> tuple[int, int] | None:
    """A seat's worth and wealth, each minus the scripted table's. None if the games differ in length."""
    own, yardstick = games[table].tallies[who], games[SCRIPTED].tallies[who]
    if games[table].days != games[SCRIPTED].days:
        return None
    return own.worth - yardstick.worth, own.wealth - yardstick.wealth


def gather(study: Study, rounds: Rounds) -> Results:
    sitters = {
        Sitter(table.name, mind): array("d")
        for table in study.tables.values()
        for mind in ([table.duellist] if table.duellist else table.lineup)
    }
    markets = {table: array("d") for table in study.tables}
    quarrels: list[tuple[int, Quarrel]] = []
    conceded: set[tuple[str, str]] = set()
    examples: dict[tuple[Sitter, str], list[tuple[int, Line]]] = {}
    paths, seeds, played, uneven = {}, 0, 0, 0
    for seed, games in rounds:
        seeds += 1
        played += len(games)
        for table in study.tables.keys() - games.keys():
            markets[table].extend([math.nan] * len(_FIGURES))
        for sitter, rows in sitters.items():
            rows.extend(_sitter_row(study, sitter, seed, games))
        for table, game in games.items():
            markets[table].extend(attrgetter(*_FIGURES)(game.market))
            conceded.update(game.conceded, ((name, "schema-refused") for name in game.unbound))
            uneven += game.days != games[SCRIPTED].days
            for line in game.transcript:
                for count in line.counted:
                    kept = examples.setdefault((Sitter(table, line.mind), count), [])
                    if len(kept) < _EXAMPLES_SHOWN and all(seed != other for other, _ in kept):
                        kept.append((seed, line))
            if game.paths:
                paths[table] = game.paths
        # Keep one disagreement for each seed, since its two games often have nearly the same morning.
        found = [game.quarrel for game in games.values() if game.quarrel]
        quarrels += [(seed, max(found, key=lambda one: one.pebbles))] if found else []
        quarrels = heapq.nlargest(_QUARRELS_SHOWN, quarrels, key=lambda one: one[1].pebbles)
    return Results(
        study,
        seeds,
        played,
        {sitter: _columns(rows, (*COUNTS, "edge", "raw_edge")) for sitter, rows in sitters.items()},
        {table: _columns(rows, _FIGURES) for table, rows in markets.items()},
        quarrels,
        paths,
        uneven,
        conceded,
        examples,
    )


def _sitter_row(study: Study, sitter: Sitter, seed: int, games: dict[str, GameRecord]) -> list[float]:
    if sitter.table not in games:
        return [0] * len(COUNTS) + [math.nan, math.nan]
    chairs = [who for who, mind in study.seats(Match(seed, sitter.table)).items() if mind == sitter.mind]
    if study.duellists:
        chairs = [study.duel_seat(seed)]
    edges = [edge for who in chairs if (edge := _edge(games, sitter.table, who))]
    tallies = [games[sitter.table].tallies[who].counts() for who in chairs]
    counts = [sum(tally[name] for tally in tallies) for name in COUNTS]
    return counts + ([fmean(column) for column in zip(*edges, strict=True)] or [math.nan, math.nan])


def _columns(rows: "array[float]", names: tuple[str, ...]) -> Columns:
    return dict(zip(names, np.frombuffer(rows).reshape(-1, len(names)).T, strict=True))


def result_rows(study: Study, rounds: Rounds, *, parleys: bool, by_truth: bool) -> Iterator[list[Cell]]:
    """A heading, then a row for each seat of each game: by seed, table and seat.

    `parleys` or `by_truth` is False for an older study, which did not record those columns and has none.
    """
    last = [name for name in _AFTER if parleys and (by_truth or name not in BY_TRUTH)]
    yield ["seed", "table", "creature", "mind", "model", "edge", *_BEFORE, *_FIGURES, *last]
    models = {name: entry.shown_as for name, entry in study.models.items()}
    for seed, games in rounds:
        for table, game in games.items():
            figures = [round(figure, 5) for figure in attrgetter(*_FIGURES)(game.market)]
            duellist, conceded = study.tables[table].duellist, game.conceded
            shown = as_played(table, (duellist, "schema-refused") in conceded or duellist in game.unbound)
            for who, mind in study.seats(Match(seed, table)).items():
                counts = game.tallies[who].counts()
                edge, _ = _edge(games, table, who) or (None, None)
                before, after = ([counts[name] for name in names] for names in (_BEFORE, last))
                refused = "".join(f" ({what})" for name, what in conceded if name == mind)
                model = models.get(mind, mind) + refused
                yield [seed, shown, who, mind, model, edge, *before, *figures, *after]
