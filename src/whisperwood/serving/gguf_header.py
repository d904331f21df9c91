"""The few facts we need from a GGUF file. `gguf.GGUFReader` spends seconds on the vocabulary first."""

import mmap
import struct
from pathlib import Path
from typing import Any

from whisperwood.public.errors import BadInputError

_STRING, _ARRAY = 8, 9
_SCALARS = dict(zip((0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12), "BbHhIif?Qqd", strict=True))
_LENGTH = struct.Struct("<Q")


def read_header(path: Path) -> dict[str, Any]:
    """Every value but the arrays, by key."""
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            magic, _version, tensors, count = struct.unpack_from("<4sIQQ", data)
            if magic != b"GGUF":
                raise ValueError
            header, at = {}, 24
            for _ in range(count):
                key, at = _value(data, at, _STRING)
                header[key], at = _value(data, at + 4, struct.unpack_from("<I", data, at)[0])
            if _start_of_last_tensor(data, at, tensors) > len(data):
                raise ValueError
            return header
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from None
    except (ValueError, KeyError, OverflowError, struct.error):
        raise BadInputError(f"{path}: not a GGUF file, or a damaged one") from None


def is_whole(path: Path) -> bool:
    """False if it is missing, or has been cut short since it was written."""
    try:
        return bool(read_header(path))
    except BadInputError:
        return False


def _start_of_last_tensor(data: mmap.mmap, at: int, tensors: int) -> int:
    """Each is listed by name, dimensions, type and offset from the end of the list."""
    last = 0
    for _ in range(tensors):
        at = _value(data, at, _STRING)[1]
        at += 4 + 8 * struct.unpack_from("<I", data, at)[0] + 4 + 8
        last = max(last, _LENGTH.unpack_from(data, at - 8)[0])
    return at + last


def _value(data: mmap.mmap, at: int, kind: int) -> tuple[Any, int]:
    """The value at `at`, and where the next thing starts."""
    if kind == _STRING:
        end = at + 8 + _LENGTH.unpack_from(data, at)[0]
        return data[at + 8 : end].decode(errors="replace"), end
    if kind == _ARRAY:
        kind, count = struct.unpack_from("<IQ", data, at)
        at += 12
        if kind != _STRING:
            return None, at + count * struct.calcsize(f"<{_SCALARS[kind]}")
        for _ in range(count):
            at += 8 + _LENGTH.unpack_from(data, at)[0]
        return None, at
    layout = f"<{_SCALARS[kind]}"
    return struct.unpack_from(layout, data, at)[0], at + struct.calcsize(layout)
