"""The tree that every parser here returns. It keeps repeated keys, and records where the text was cut off."""

import json
from dataclasses import dataclass, field
from typing import TypeAlias

MAX_CHARS = 100_000
MAX_DEPTH = 32

Notes: TypeAlias = list[str]


class TooDeepError(Exception):
    """The reply nests past MAX_DEPTH."""


class Number(str):
    """A JSON number, kept as written: converting a long run of digits takes quadratic time."""


class Torn(str):
    """A value in which the text was cut off, so that its "1" may be the start of "15"."""


class Items(list["Node"]):
    """A list. A `cut` one never reached its closing bracket."""

    cut = False


@dataclass(slots=True)
class Record:
    """Keys and values in the order written. A value that came without a key has the key ""."""

    pairs: list[tuple[str, "Node"]] = field(default_factory=list)


Node: TypeAlias = Record | Items | str | None


def _grow(value: object, depth: int) -> Node:
    if depth > MAX_DEPTH:
        raise TooDeepError
    if isinstance(value, Record):
        return Record([(key, _grow(inner, depth + 1)) for key, inner in value.pairs])
    if isinstance(value, list):
        return Items(_grow(inner, depth + 1) for inner in value)
    return value if value is None or isinstance(value, str) else str(value)


def strict(text: str) -> Node:
    """The tree of valid JSON. Raises ValueError for anything else."""
    try:
        value = json.loads(
            text, object_pairs_hook=Record, parse_int=Number, parse_float=Number, parse_constant=Number
        )
    except RecursionError:
        raise TooDeepError from None
    return _grow(value, 0)
