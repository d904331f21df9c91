"""The finished games of a run, kept in SQLite as they come in, so that a run can be continued."""

import json
import random
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from whisperwood.lab.studies.record import GameRecord, Witness
from whisperwood.lab.studies.study import MODELS, RULE_NUMBERS, VERSION, Match, Study
from whisperwood.support.errors import BadInputError

FILE = "games.sqlite"

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
BEGIN;
CREATE TABLE IF NOT EXISTS study (identity TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS games (seed TEXT, seating TEXT, record TEXT NOT NULL, PRIMARY KEY (seed, seating));
COMMIT;
-- A journal may hold games that were played on through a server's `problems`. They count as unplayed.
CREATE TEMP VIEW played AS SELECT * FROM games WHERE json_extract(record, '$.problems') IS NULL;
"""


@cache
def _records() -> TypeAdapter[GameRecord]:
    return TypeAdapter(GameRecord)


def encode(record: GameRecord) -> str:
    return _records().dump_json(record, exclude_defaults=True).decode()


class Journal:
    """A study's finished games. `version` is the version of the rules under which they were played."""

    def __init__(self, db: sqlite3.Connection, version: str) -> None:
        self._db, self.version = db, version

    def keep(self, games: Mapping[Match, str]) -> None:
        with self._db:
            rows = [(str(seed), table, record) for (seed, table), record in games.items()]
            self._db.executemany("INSERT OR REPLACE INTO games VALUES (?, ?, ?)", rows)

    def __contains__(self, match: Match) -> bool:
        query = "SELECT 1 FROM played WHERE seed = ? AND seating = ?"
        return self._db.execute(query, (str(match.seed), match.table)).fetchone() is not None

    def seeds(self, tables: Collection[str]) -> list[int]:
        """The seeds, in order, on which all of `tables` are finished."""
        marks = ", ".join("?" * len(tables))
        query = f"SELECT seed FROM played WHERE seating IN ({marks}) GROUP BY seed HAVING count(*) = ?"
        return sorted(int(seed) for (seed,) in self._db.execute(query, (*tables, len(tables))))

    def finished(self, tables: Collection[str], among: range) -> int:
        return sum(seed in among for seed in self.seeds(tables))

    def _round(self, study: Study, seed: int) -> dict[str, GameRecord]:
        games = dict(self._db.execute("SELECT seating, record FROM played WHERE seed = ?", (str(seed),)))
        return {table: _records().validate_json(games[table]) for table in study.tables if table in games}

    def rounds(self, study: Study) -> Iterator[tuple[int, dict[str, GameRecord]]]:
        """The games of each seed finished at all the main tables, in order, whichever run played them."""
        return ((seed, self._round(study, seed)) for seed in self.seeds(study.main_tables))

    def witnesses(self, mind: str) -> Iterator[Witness]:
        """The recorded replies of `mind`, shuffled so that a few of them span early and late games."""
        query = (
            "SELECT DISTINCT seed, seating FROM played, json_each(record, '$.witnesses') "
            "WHERE json_extract(value, '$[0]') = ? ORDER BY 1, 2"
        )
        games = self._db.execute(query, (mind,)).fetchall()
        for game in random.Random(0).sample(games, len(games)):
            (record,) = self._db.execute(
                "SELECT record FROM games WHERE seed = ? AND seating = ?", game
            ).fetchone()
            yield from (one for one in _records().validate_json(record).witnesses if one.mind == mind)


def _reading(folder: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{(folder / FILE).resolve().as_uri()}?mode=ro", uri=True))


def recorded_identity(folder: Path) -> dict[str, object]:
    """The identity of the study in `folder`, or {} if it cannot be read. `open_journal` reports why."""
    with suppress(sqlite3.Error, ValueError, TypeError), _reading(folder) as db:
        return dict(json.loads(db.execute("SELECT identity FROM study").fetchone()[0]))
    return {}


def games_in(folder: Path) -> Iterator[tuple[Match, GameRecord]]:
    """Every game in `folder`. This checks no identity and takes no lock, so it works during a run."""
    query = "SELECT seed, seating, record FROM games ORDER BY CAST(seed AS INTEGER), seating"
    try:
        with _reading(folder) as db:
            for seed, table, record in db.execute(query):
                yield Match(int(seed), table), _records().validate_json(record)
    except (sqlite3.DatabaseError, ValidationError):
        raise BadInputError(f"{folder / FILE} is damaged, or is not a study's") from None


@contextmanager
def open_journal(study: Study, folder: Path | None) -> Iterator[Journal]:
    """Open the study's journal in `folder`, or in memory if that is None."""
    path = folder / FILE if folder else ":memory:"
    try:
        with ExitStack() as opened:
            if folder:
                opened.enter_context(locked(folder))
            db = opened.enter_context(closing(sqlite3.connect(path)))
            tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
            if tables not in (set(), {"study", "games"}):
                raise BadInputError(f"{path} is not a study's, so it is left as it is; choose another --out")
            db.executescript(_SCHEMA)
            yield _claim(db, study, folder)
    except sqlite3.OperationalError as error:
        raise BadInputError(f"cannot use {path}: {error}; the games already in it are safe") from None
    except (sqlite3.DatabaseError, ValidationError, json.JSONDecodeError):
        if not folder:
            raise
        raise BadInputError(f"{path} is damaged, and has been left as it is; choose another --out") from None


def locked(folder: Path) -> ExitStack:
    held = ExitStack()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        held.enter_context(FileLock(folder / ".lock", timeout=0))
    except Timeout:
        raise BadInputError(f"another run is writing to {folder}") from None
    except OSError as error:
        raise BadInputError(f"--out: cannot write to {folder}: {error.strerror}") from None
    return held


def _claim(db: sqlite3.Connection, study: Study, folder: Path | None) -> Journal:
    """Record which study the journal is for, or refuse it if it has another study's games."""
    identity = study.identity()
    earlier = None
    if db.execute("SELECT 1 FROM games").fetchone():
        earlier = json.loads(db.execute("SELECT identity FROM study").fetchone()[0])
        if earlier[VERSION] != identity[VERSION]:
            # No game is added to another version's study, so its rules and models may differ from today's.
            identity |= {what: earlier[what] for what in (VERSION, RULE_NUMBERS, MODELS)}
        if changed := next((what for what in identity if identity[what] != earlier.get(what)), None):
            raise BadInputError(f"{folder} holds a run with another {changed}; choose a new --out")
    if identity != earlier:
        with db:
            db.execute("DELETE FROM study")
            db.execute("INSERT INTO study VALUES (?)", (json.dumps(identity),))
    return Journal(db, identity[VERSION])
