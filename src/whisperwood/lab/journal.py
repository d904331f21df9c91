"""The finished games of a run, kept in SQLite as they come in, so that a run can be continued."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from whisperwood.lab.record import Record
from whisperwood.lab.study import Match, Study
from whisperwood.public.errors import BadInputError

FILE = "games.sqlite"

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS study (identity TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS games (seed TEXT, seating TEXT, record TEXT NOT NULL, PRIMARY KEY (seed, seating));
"""


@cache
def _records() -> TypeAdapter[Record]:
    return TypeAdapter(Record)


def encode(record: Record) -> str:
    return _records().dump_json(record, exclude_defaults=True).decode()


class Journal:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def keep(self, games: Mapping[Match, str]) -> None:
        with self._db:
            rows = [(str(seed), table, record) for (seed, table), record in games.items()]
            self._db.executemany("INSERT INTO games VALUES (?, ?, ?)", rows)

    def forget_void(self) -> int:
        """Drop the games that a server's silence spoilt, and say how many."""
        with self._db:
            return self._db.execute("DELETE FROM games WHERE json_extract(record, '$.void')").rowcount

    def __contains__(self, match: Match) -> bool:
        query = "SELECT 1 FROM games WHERE seed = ? AND seating = ?"
        return self._db.execute(query, (str(match.seed), match.table)).fetchone() is not None

    def rounds(self, study: Study, seeds: int) -> Iterator[tuple[int, dict[str, Record]]]:
        """In order, each seed on which every table has finished."""
        for seed in study.seeds(seeds):
            games = dict(self._db.execute("SELECT seating, record FROM games WHERE seed = ?", (str(seed),)))
            if games.keys() >= study.tables.keys():
                yield seed, {table: _records().validate_json(games[table]) for table in study.tables}


@contextmanager
def open_journal(study: Study, folder: Path | None) -> Iterator[Journal]:
    """Without a `folder`, nothing outlives the run."""
    path = folder / FILE if folder else ":memory:"
    try:
        with ExitStack() as opened:
            if folder:
                opened.enter_context(_locked(folder))
            db = opened.enter_context(closing(sqlite3.connect(path)))
            db.executescript(_SCHEMA)
            _claim(db, study, folder)
            yield Journal(db)
    except sqlite3.OperationalError as error:
        raise BadInputError(f"cannot use {path}: {error}; the games already in it are safe") from None
    except (sqlite3.DatabaseError, ValidationError, json.JSONDecodeError):
        if not folder:
            raise
        raise BadInputError(f"{path} is damaged, and has been left as it is; choose another --out") from None


def _locked(folder: Path) -> ExitStack:
    held = ExitStack()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        held.enter_context(FileLock(folder / ".lock", timeout=0))
    except Timeout:
        raise BadInputError(f"another run is writing to {folder}") from None
    except FileExistsError:
        raise BadInputError(f"--out: {folder} is a file, not a folder") from None
    except OSError as error:
        raise BadInputError(f"--out: cannot write to {folder}: {error.strerror}") from None
    return held


def _claim(db: sqlite3.Connection, study: Study, folder: Path | None) -> None:
    """Games of two studies must never be mixed."""
    identity = study.identity()
    if db.execute("SELECT 1 FROM games").fetchone():
        earlier = json.loads(db.execute("SELECT identity FROM study").fetchone()[0])
        if changed := next((what for what in identity if identity[what] != earlier.get(what)), None):
            raise BadInputError(f"{folder} holds a run with another {changed}; choose a new --out")
        return
    with db:
        db.execute("DELETE FROM study")
        db.execute("INSERT INTO study VALUES (?)", (json.dumps(identity),))
