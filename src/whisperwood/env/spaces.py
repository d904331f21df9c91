"""A Gymnasium space of all strings, which `AsyncVectorEnv` can pass through shared memory."""

import multiprocessing
import pickle
import string
from collections.abc import Sequence
from typing import Any

import gymnasium
from gymnasium.vector.utils import create_shared_memory, read_from_shared_memory, write_to_shared_memory

_SAMPLED_LENGTH = 4000
# This is many times the longest prompt, which leaves room for what a wrapper adds.
_SHARED_BYTES = 2**18


class AnyText(gymnasium.spaces.Text):
    """Every string is in it, though only ASCII ones are sampled."""

    def __init__(self) -> None:
        super().__init__(_SAMPLED_LENGTH, min_length=0, charset=string.printable)

    def contains(self, x: object) -> bool:
        return isinstance(x, str)


class _SharedTexts(Sequence[str]):
    """A live view of the workers' texts.

    `AsyncVectorEnv` reads its shared memory once, before any reset, and hands out deep copies of the result.
    Gymnasium's own reader for `Text` gives fixed strings, so they would never change.
    """

    def __init__(self, buffers: Sequence[Any]) -> None:
        self._buffers = buffers

    def __len__(self) -> int:
        return len(self._buffers)

    def __getitem__(self, at: Any) -> Any:
        return tuple(pickle.loads(buffer.raw) for buffer in self._buffers)[at]

    def __deepcopy__(self, memo: object) -> tuple[str, ...]:
        return tuple(self[:])


@create_shared_memory.register(AnyText)
def _create(space: AnyText, n: int = 1, ctx: Any = multiprocessing) -> tuple[Any, ...]:
    buffers = tuple(ctx.Array("c", _SHARED_BYTES) for _ in range(n))
    for index in range(n):
        _write(space, index, "", buffers)
    return buffers


@read_from_shared_memory.register(AnyText)
def _read(space: AnyText, buffers: Sequence[Any], n: int = 1) -> Any:
    return _SharedTexts(buffers)


@write_to_shared_memory.register(AnyText)
def _write(space: AnyText, index: int, text: str, buffers: Sequence[Any]) -> None:
    buffers[index].raw = pickle.dumps(text)
