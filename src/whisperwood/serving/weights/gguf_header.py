"""The few facts we need from a GGUF file. `gguf.GGUFReader` spends seconds on the vocabulary first."""

import mmap
import struct
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from whisperwood.serving.weights.folders import gguf_parts, refuse_pointer
from whisperwood.support.errors import BadInputError

_STRING, _ARRAY = 8, 9
_SCALARS = dict(zip((0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12), "BbHhIif?Qqd", strict=True))
_LENGTH = struct.Struct("<Q")
_MOST_LAYERS = 512
_GARBLED = (ValueError, KeyError, OverflowError, RecursionError, struct.error)


def read_header(path: Path) -> dict[str, Any]:
    """Every value but the long arrays, by key."""
    return _read(path)[0]


def header_in(beginning: bytes) -> dict[str, Any]:
    """As much of the header as a file's first bytes hold. A model's sizes come before its vocabulary."""
    header: dict[str, Any] = {}
    with suppress(*_GARBLED):
        _read_keys(beginning, header)
    return header


def tensor_bytes(path: Path) -> dict[str, int]:
    """The size of each tensor, over all the parts of the build that `path` belongs to."""
    return {name: size for part in gguf_parts(path) for name, size in _read(part)[1].items()}


def is_whole(path: Path) -> bool:
    """False if it is missing, or has been cut short since it was written."""
    try:
        return bool(read_header(path))
    except BadInputError:
        return False


def _read(path: Path) -> tuple[dict[str, Any], dict[str, int]]:
    refuse_pointer(path)
    try:
        facts = path.stat()
        return _parsed(path, (facts.st_ino, facts.st_size, facts.st_mtime_ns))
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from None
    except _GARBLED:
        cure = "download it again" if path.suffix.lower() == ".gguf" else "for safetensors, give their folder"
        raise BadInputError(f"{path}: not a GGUF file, or a damaged one; {cure}") from None


@lru_cache(maxsize=16)
def _parsed(path: Path, _version: object) -> tuple[dict[str, Any], dict[str, int]]:
    """Cached, since one start reads a header several times, and stepping over a vocabulary is slow."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        header: dict[str, Any] = {}
        return header, _tensor_sizes(data, *_read_keys(data, header))


def _read_keys(data: mmap.mmap | bytes, header: dict[str, Any]) -> tuple[int, int]:
    """Fills `header`. Gives where the list of tensors starts, and their number."""
    magic, _version, tensors, count = struct.unpack_from("<4sIQQ", data)
    if magic != b"GGUF":
        raise ValueError
    at = 24
    for _ in range(count):
        key, at = _value(data, at, _STRING)
        header[key], at = _value(data, at + 4, struct.unpack_from("<I", data, at)[0])
    return at, tensors


def _tensor_sizes(data: mmap.mmap, at: int, tensors: int) -> dict[str, int]:
    """Sizes are the gaps between offsets. Each tensor is listed by name, dimensions, type and offset."""
    starts = []
    for _ in range(tensors):
        name, at = _value(data, at, _STRING)
        at += 4 + 8 * struct.unpack_from("<I", data, at)[0] + 4 + 8
        starts.append((_LENGTH.unpack_from(data, at - 8)[0], name))
    edges = pairwise([*sorted(starts), (len(data) - at, "")])
    sizes = {name: end - start for (start, name), (end, _) in edges}
    if min(sizes.values(), default=0) < 0:
        raise ValueError
    return sizes


def _value(data: mmap.mmap | bytes, at: int, kind: int) -> tuple[Any, int]:
    """The value at `at`, and where the next thing starts."""
    if kind == _STRING:
        end = at + 8 + _LENGTH.unpack_from(data, at)[0]
        return data[at + 8 : end].decode(errors="replace"), end
    if kind == _ARRAY:
        kind, count = struct.unpack_from("<IQ", data, at)
        at += 12
        if kind != _STRING:
            layout = f"<{count}{_SCALARS[kind]}"
            numbers = struct.unpack_from(layout, data, at) if count <= _MOST_LAYERS else None
            return numbers, at + struct.calcsize(layout)
        for _ in range(count):
            at += 8 + _LENGTH.unpack_from(data, at)[0]
        return None, at
    layout = f"<{_SCALARS[kind]}"
    return struct.unpack_from(layout, data, at)[0], at + struct.calcsize(layout)
