"""Reading the files that people type, however their editor saved them."""

import codecs
import difflib
import json
import tomllib
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from whisperwood.public.errors import BadInputError

MAX_FILE_BYTES = 16 * 2**20

AnyCase = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)


def _not_a_flag(number: object) -> object:
    if isinstance(number, bool):
        raise ValueError("should be a number, not true or false")
    return number


# Python would take true for 1.
NotAFlag = BeforeValidator(_not_a_flag)


class Strict(BaseModel):
    """A typed table. Keys may come in any letter case, and a misspelt one suggests the right one."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        folded = fold_keys(table)
        for key in folded:
            if key not in cls.model_fields:
                raise ValueError(unknown("key", key, cls.model_fields))
        return folded

    @classmethod
    def read(cls, table: object, where: str) -> Self:
        """Validate `table`, blaming `where` (a file, or a file and line) for the first mistake."""
        try:
            return cls.model_validate(table)
        except ValidationError as error:
            raise BadInputError(f"{where}: {first_mistake(error)}") from None


def fold_keys(table: dict[Any, Any]) -> dict[str, Any]:
    folded: dict[str, Any] = {}
    for key, value in table.items():
        name = str(key).strip().lower()
        if name in folded:
            raise ValueError(f"{name!r} is given twice")
        folded[name] = value
    return folded


def unknown(what: str, word: str, choices: Iterable[str]) -> str:
    """Say that `word` is no known `what`, with the likeliest intention."""
    known = list(choices)
    close = difflib.get_close_matches(word.lower(), known, n=1)
    hint = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(known)}"
    return f"unknown {what} {word[:60]!r}; {hint}"


def first_mistake(error: ValidationError) -> str:
    mistake = error.errors()[0]
    key = ".".join(str(part) for part in mistake["loc"] if part != "[key]")
    message = mistake["msg"].removeprefix("Value error, ")
    if mistake["type"] == "missing":
        message = "is missing"
    elif mistake["type"] != "value_error" and isinstance(mistake["input"], str | int | float):
        message += f", not {repr(mistake['input'])[:60]}"
    return f"{key}: {message}" if key else message


def read_text(path: Path) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte order mark, else Windows-1252; any line ends."""
    try:
        with path.expanduser().open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from None
    if len(raw) > MAX_FILE_BYTES:
        raise BadInputError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
    encoding = json.detect_encoding(raw)
    # A byte order mark is a promise, so only unmarked text gets a second guess.
    for guess in (encoding, "cp1252") if encoding == "utf-8" else (encoding,):
        try:
            return codecs.decode(raw, guess).replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeDecodeError:
            continue
    raise BadInputError(f"{path}: not a text file; save it as UTF-8")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"{path}: not valid TOML: {error}") from None


def read_json_lines(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object of a JSON Lines file, with the file and line to blame. Blank lines are skipped."""
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        # Files joined end to end keep a byte order mark at each seam.
        text = line.lstrip("\ufeff").strip()
        if not text:
            continue
        where = f"{path}, line {number}"
        try:
            row = json.loads(text, object_pairs_hook=_without_repeats)
        except json.JSONDecodeError as error:
            raise BadInputError(f"{where}: not valid JSON: {error.msg} at column {error.colno}") from None
        except (ValueError, RecursionError) as error:
            raise BadInputError(f"{where}: {error}") from None
        if not isinstance(row, dict):
            raise BadInputError(f"{where}: expected one JSON object, in braces")
        yield where, row


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for key, value in pairs:
        if key in row:
            raise ValueError(f"{key!r} is given twice")
        row[key] = value
    return row


def packaged_toml(name: str) -> dict[str, Any]:
    """A data file that ships with the game, named from the package's root."""
    return tomllib.loads(files("whisperwood").joinpath(name).read_text(encoding="utf-8"))
