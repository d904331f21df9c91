"""Each game is one SQLite file, so that damage to one harms no other. docs/saves.md gives the format."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path, PurePath
from typing import Any

from filelock import FileLock
from pydantic import TypeAdapter

from whisperwood.engine.game import Answered, Day, EndTurn, Game, Logged, quarrel_turn
from whisperwood.support.errors import BadInputError
from whisperwood.support.home import home
from whisperwood.world.rulebook import stored_rules
from whisperwood.world.rules import Rules
from whisperwood.world.said import quarrel_in
from whisperwood.world.schemes.gossip import listen
from whisperwood.world.state import World

FORMAT = 3

_SCHEMA = f"""
PRAGMA user_version = {FORMAT};
CREATE TABLE game (header TEXT NOT NULL, rules TEXT NOT NULL);
CREATE TABLE dawns (day INTEGER PRIMARY KEY, state TEXT NOT NULL, moves TEXT NOT NULL DEFAULT '[]');
CREATE TABLE days (day INTEGER PRIMARY KEY, record TEXT NOT NULL);
"""


class SaveError(BadInputError):
    """A save cannot be read or written. What was saved before is untouched."""


class GoneError(SaveError):
    """There is no such game, most often because it was deleted in another tab."""


class OvertakenError(SaveError):
    """Another copy of the game has changed this save since it was read."""


@dataclass(frozen=True, slots=True)
class Tenure:
    """A council that played through day `until`, and was then replaced by another."""

    until: int
    council: str
    seats: dict[str, str]


@dataclass(frozen=True, slots=True)
class Header:
    """`engine` is the version of the rules that it began under. `council` and `seats` are the latest."""

    started: str
    version: str
    engine: str
    seed: int
    difficulty: str
    council: str
    seats: dict[str, str]
    earlier: tuple[Tenure, ...] = ()

    def tenure(self, day: int) -> Tenure:
        """Who played on `day`."""
        return next((it for it in self.earlier if day <= it.until), Tenure(day, self.council, self.seats))


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def _encode(shape: Any, value: object) -> str:
    # This uses `json` and not pydantic, since its ASCII escapes can hold even a lone surrogate from a model.
    return json.dumps(_adapter(shape).dump_python(value), separators=(",", ":"))


def _decode(shape: Any, text: str) -> Any:
    return _adapter(shape).validate_python(json.loads(text))


@lru_cache(16)
def _rules(text: str) -> Rules:
    """Cached, since most saves have the same rules, and parsing them is most of the work of listing games."""
    return stored_rules(json.loads(text))


def sqlite_address(path: PurePath) -> str:
    """A file URI for SQLite. It accepts no host, so the host of a Windows share is put in the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def games_folder() -> Path:
    return home() / "games"


def saved_ids() -> list[str]:
    """Oldest first."""
    names = (path.stem for path in games_folder().glob("*.sqlite"))
    return sorted(names, key=lambda name: (len(name), name))


def require_saved(game_id: str) -> Path:
    """The game's file. The id may come from a request, so it must not name a file outside the folder."""
    path = games_folder() / f"{game_id}.sqlite"
    # Path.is_file would raise for a name that is too long for the system.
    if path.stem != game_id or not os.path.isfile(path):  # noqa: PTH113
        raise GoneError(f"there is no saved game {game_id[:60]!r}; `whisperwood games` lists them")
    return path


class Save:
    """Each call is one transaction on a connection of its own, so any thread may make it."""

    def __init__(self, game_id: str) -> None:
        self.id, self.path = game_id, require_saved(game_id)
        with self._open() as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise SaveError(
                    f"{self.path} was saved by a newer Whisperwood (format {version}); upgrade to open it"
                )
            header, rules = db.execute("SELECT header, rules FROM game").fetchone()
            self.header: Header = _decode(Header, header)
            self.rules: Rules = _rules(rules)

    @classmethod
    def create(cls, header: Header, world: World) -> "Save":
        """The file is written under another name and then renamed, so a save is whole or absent."""
        folder = games_folder()
        draft = folder / "new.draft"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / "new.lock"):
                for leftover in folder.glob("new.draft*"):
                    leftover.unlink()
                with closing(sqlite3.connect(draft)) as db:
                    db.executescript(_SCHEMA)
                    with db:
                        db.execute(
                            "INSERT INTO game VALUES (?, ?)",
                            (_encode(Header, header), world.rules.model_dump_json()),
                        )
                        db.execute(
                            "INSERT INTO dawns (day, state) VALUES (1, ?)", (json.dumps(world.to_json()),)
                        )
                    db.execute("PRAGMA journal_mode = WAL")
                # A deleted game leaves a marker, so that its id never leads an old tab to another game.
                numbers = (path.name.partition(".")[0] for path in folder.iterdir())
                game_id = str(1 + max((int(number) for number in numbers if number.isdecimal()), default=0))
                draft.replace(folder / f"{game_id}.sqlite")
        except (OSError, sqlite3.Error) as error:
            raise SaveError(
                f"cannot save a game in {folder}: {error}; set WHISPERWOOD_HOME to move saves"
            ) from None
        return cls(game_id)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        # In a folder that cannot be written, SQLite can read a WAL file only if told that it will not change.
        sealed = not os.access(self.path.parent, os.W_OK) and not Path(f"{self.path}-wal").exists()
        address = f"{sqlite_address(self.path.resolve())}?{'immutable=1' if sealed else 'mode=rw'}"
        try:
            with closing(sqlite3.connect(address, uri=True)) as db, db:
                yield db
        except SaveError:
            raise
        except (sqlite3.Error, BadInputError, ValueError, TypeError, AttributeError) as error:
            # A full disk or a lock is not damage. A missing table is, and gives SQLITE_ERROR.
            if isinstance(error, sqlite3.OperationalError) and error.sqlite_errorname != "SQLITE_ERROR":
                raise SaveError(f"cannot use {self.path}: {error}") from None
            raise SaveError(f"{self.path} is damaged, and has been left as it is") from None

    def days_played(self) -> int:
        with self._open() as db:
            return int(db.execute("SELECT coalesce(max(day), 0) FROM days").fetchone()[0])

    def dawn(self, day: int) -> tuple[World, list[Logged]]:
        """The world at the start of `day`, and that day's log. The day after the last has the final world."""
        world, log = self._stored_dawn(day)
        for who, creature in world.creatures.items():
            # Formats 1 and 2 did not store an ear's utterance, so replay the morning on which it was heard.
            if (ear := creature.ear) and not ear.utterance:
                told = Game(*self._stored_dawn(ear.day)).world.creatures[who].ear
                ear.utterance = told.utterance if told else ""
        return world, log

    def _stored_dawn(self, day: int) -> tuple[World, list[Logged]]:
        with self._open() as db:
            state, moves = db.execute("SELECT state, moves FROM dawns WHERE day = ?", (day,)).fetchone()
            return World.from_json(json.loads(state), self.rules), _decode(list[Logged], moves)

    def morning(self, day: int) -> Game:
        """The game on `day`, with its moves made."""
        return Game(*self.dawn(day))

    def answered(self, day: Day) -> list[Answered]:
        """Every question of a finished day, with its answer. Questions are not stored, but put again.

        If the rules would now give a turn of the quarrel to another creature, or to none, it is left out.
        """
        game = self.morning(day.number)
        game.step(EndTurn())
        answered = [*game.answered, *(Answered(it, day.answers[it.view.creature]) for it in game.pending)]
        decisions, lines = {who: answer.decision for who, answer in day.answers.items()}, list[str]()
        for said, answer in zip(quarrel_in(day.report.said)[1:], day.quarrel, strict=False):
            turn = quarrel_turn(game.world, decisions, lines)
            if not turn or turn.view.creature != said.speaker:
                break
            answered.append(Answered(turn, answer))
            lines.append(answer.decision)
        return answered

    def days(self, first: int = 1) -> Iterator[Day]:
        with self._open() as db:
            rows = db.execute("SELECT day, record FROM days WHERE day >= ? ORDER BY day", (first,))
            for expected, (number, record) in enumerate(rows, start=first):
                if number != expected:
                    raise ValueError(f"day {expected} is missing")
                yield self._with_said(_decode(Day, record))

    def _with_said(self, day: Day) -> Day:
        """Formats 1 and 2 kept no record of what was said, so the world writes it from the day's inputs."""
        if day.report.said:
            return day
        world = self.morning(day.number).world
        listen(world, {who: answer.decision for who, answer in day.answers.items()})
        return replace(day, report=replace(day.report, said=tuple(world.said)))

    def keep_moves(self, day: int, before: Sequence[Logged], moves: Sequence[Logged]) -> None:
        with self._open() as db:
            self._set_moves(db, day, before, moves)

    def keep_day(self, day: Day, before: Sequence[Logged], world: World) -> None:
        """`before` are the moves last saved for the day, and `world` is the state after it."""
        with self._open() as db:
            self._set_moves(db, day.number, before, day.log)
            db.execute("INSERT INTO days VALUES (?, ?)", (day.number, _encode(Day, day)))
            db.execute(
                "INSERT INTO dawns (day, state) VALUES (?, ?)", (day.number + 1, json.dumps(world.to_json()))
            )

    def _set_moves(
        self, db: sqlite3.Connection, day: int, before: Sequence[Logged], moves: Sequence[Logged]
    ) -> None:
        db.execute("BEGIN IMMEDIATE")
        latest, saved = db.execute("SELECT day, moves FROM dawns ORDER BY day DESC LIMIT 1").fetchone()
        if latest != day or _decode(list[Logged], saved) != list(before):
            raise OvertakenError(f"game {self.id} has been played on in another window")
        # This format only adds to the earlier ones, so an older file is upgraded by changing its number.
        db.execute(f"PRAGMA user_version = {FORMAT}")
        db.execute("UPDATE dawns SET moves = ? WHERE day = ?", (_encode(list[Logged], list(moves)), day))

    def reread_header(self) -> None:
        with self._open() as db:
            self.header = _decode(Header, db.execute("SELECT header FROM game").fetchone()[0])

    def hand_over(self, council: str, seats: dict[str, str]) -> None:
        """Record that `council` plays from the current day on."""
        with self._open() as db:
            db.execute("BEGIN IMMEDIATE")
            header: Header = _decode(Header, db.execute("SELECT header FROM game").fetchone()[0])
            (played,) = db.execute("SELECT coalesce(max(day), 0) FROM days").fetchone()
            earlier = header.earlier
            if played > (earlier[-1].until if earlier else 0):
                earlier += (header.tenure(played),)
            header = replace(header, council=council, seats=seats, earlier=earlier)
            db.execute("UPDATE game SET header = ?", (_encode(Header, header),))
        self.header = header


def delete_save(game_id: str) -> None:
    """Works on a damaged save too."""
    require_saved(game_id)
    try:
        (games_folder() / f"{game_id}.deleted").touch()
        for ending in ("", "-wal", "-shm"):
            (games_folder() / f"{game_id}.sqlite{ending}").unlink(missing_ok=True)
    except OSError as error:
        raise SaveError(f"cannot delete game {game_id}: {error.strerror}") from None
