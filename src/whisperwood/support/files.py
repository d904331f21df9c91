"""Reading the files that people type, however their editor saved them."""

import difflib
import json
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ModelWrapValidatorHandler,
    ValidationError,
    model_validator,
)

from whisperwood.support.errors import BadInputError

MAX_FILE_BYTES = 16 * 2**20
BACKSLASH_CURE = (
    "between double quotes a backslash starts an escape, so put a Windows path between single quotes, "
    r"as in 'C:\models\mine.gguf', or use forward slashes"
)

# What word processors and web pages put in place of a quote or a space, and how to mend each.
_LOOKALIKES = {
    "[‘-‟«»″＂]": 'retype it as a straight quote (")',
    "[\u00a0\u2000-\u200a\u202f\u3000]": "retype it as a plain space",
    "[\u200b-\u200f\u2060\ufeff]": "delete it",
}

AnyCase = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)


class Strict(BaseModel):
    """A typed table. Keys may come in any letter case, and a misspelt one suggests the right one."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="wrap")
    @classmethod
    def _as_meant(cls, table: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        if not isinstance(table, dict):
            return validate(table)
        folded = fold_keys(table)
        for key in folded:
            if key not in cls.model_fields:
                raise ValueError(unknown("key", key, cls.model_fields))
        model = validate(folded)
        for key, given in folded.items():
            if _flag_became_number(given, getattr(model, key)):
                raise ValueError(f"{key} should be a number, not true or false")
        return model

    @classmethod
    def read(cls, table: object, where: str) -> Self:
        """Validate `table`. The error names `where` (a file, or a file and line) and the first mistake."""
        try:
            return cls.model_validate(table)
        except ValidationError as error:
            raise BadInputError(f"{where}: {first_mistake(error)}") from None


def _flag_became_number(given: object, taken: object) -> bool:
    """Whether true or false was accepted as a number, as Python allows. A nested `Strict` checks itself."""
    if isinstance(given, dict) and isinstance(taken, dict):
        return any(map(_flag_became_number, given.values(), taken.values()))
    if isinstance(given, list | tuple) and isinstance(taken, list | tuple):
        return any(map(_flag_became_number, given, taken))
    return isinstance(given, bool) and type(taken) in (int, float)


def fold_keys(table: dict[Any, Any]) -> dict[str, Any]:
    folded: dict[str, Any] = {}
    for key, value in table.items():
        name = str(key).strip().lower()
        if name in folded:
            raise ValueError(f"{name!r} is given twice")
        folded[name] = value
    return folded


def unknown(what: str, word: str, choices: Iterable[str]) -> str:
    """The message that `word` is not a known `what`, with the closest choice or else the list of choices."""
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


def read_text(path: Path, errors: str = "strict") -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte order mark, and any line ends.

    A code page is never guessed: the same bytes are "Věra" in Windows-1250 and "Vìra" in Windows-1252.
    """
    try:
        with path.expanduser().open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from None
    if len(raw) > MAX_FILE_BYTES:
        raise BadInputError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
    try:
        return re.sub("\r\n?", "\n", raw.decode(json.detect_encoding(raw), errors))
    except UnicodeDecodeError as error:
        lines = re.split("\r\n?|\n", error.object[: error.start].decode(error.encoding))
        raise BadInputError(
            f"{path}, line {len(lines)}: the character at column {len(lines[-1]) + 1} is not "
            f"{error.encoding.upper()}, so its encoding is unknown; save the whole file as UTF-8"
        ) from None


def _obstacle(line: str, column: int) -> str:
    """What stopped a parser at `column`. A character that only looks like the right one is named."""
    # A curly quote that should have closed a string lets the parser run on past it.
    unclosed = re.findall("[“”]", line)[-1:] if line.count('"') % 2 else []
    for character in (line[column - 1 : column], *unclosed):
        for kind, cure in _LOOKALIKES.items():
            if re.match(kind, character):
                return f"; that line has a {unicodedata.name(character).lower()}: {cure}"
    if re.search(r",\s*[}\]]$", line[:column]) or re.match(r",\s*[}\]]", line[column - 1 :]):
        return "; remove the comma before the closing bracket"
    fence_or_comment = re.match("```|#|//", line) if column == 1 else None
    return f"; remove the line, which starts with {fence_or_comment[0]}" if fence_or_comment else ""


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+), column (\d+)\)$", str(error))
        line, column = map(int, place.groups()) if place else (0, 0)
        typed = text.split("\n")[line - 1]
        cause = _obstacle(typed, column)
        if not cause and re.search(r'"[^"]*\\', typed):
            cause = f"; {BACKSLASH_CURE}"
        raise BadInputError(f"{path}: not valid TOML: {error}{cause}") from None


def read_json_lines(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object of a JSON Lines file, with the file and line to blame. Blank lines are skipped."""
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        # Files joined end to end keep a byte order mark at each seam.
        text = line.lstrip("\ufeff").strip()
        if not text:
            continue
        where = f"{path}, line {number}"
        if text.startswith("[") or text == "{" or text.endswith("},"):
            raise BadInputError(
                f"{where}: expected JSON Lines, not an array or an indented object; "
                "put each object on a line of its own, with no brackets around them or commas between"
            )
        try:
            row = json.loads(text, object_pairs_hook=_without_repeats)
        except json.JSONDecodeError as error:
            cause = f"{error.msg} at column {error.colno}{_obstacle(text, error.colno)}"
            raise BadInputError(f"{where}: not valid JSON: {cause}") from None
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
