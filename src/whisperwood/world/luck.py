"""Every draw is keyed by seed and purpose, so changing one move or card leaves all other luck as it was."""

import secrets
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import TypeVar

T = TypeVar("T")
Name = TypeVar("Name", bound=str)

# A model server sees hashes of the seed, so there must be too many seeds to try them all. This is just
# under 2**53, the most that a JavaScript number holds exactly, with room for the games that follow one.
SECRET_SEEDS = 9 * 10**15


def secret_seed() -> int:
    return secrets.randbelow(SECRET_SEEDS)


def roll(seed: int, purpose: str) -> float:
    """Uniform in [0, 1)."""
    digest = blake2b(f"{seed}/{purpose}".encode(), digest_size=6).digest()
    return int.from_bytes(digest) / 2**48


def between(low: int, high: int, seed: int, purpose: str) -> int:
    return low + int(roll(seed, purpose) * (high - low + 1))


def pick(choices: Sequence[T], seed: int, purpose: str) -> T:
    return choices[between(0, len(choices) - 1, seed, purpose)]


def shuffled(names: Iterable[Name], seed: int, purpose: str) -> list[Name]:
    return sorted(names, key=lambda name: roll(seed, f"{purpose}/{name}"))


def hashed(seed: int, purpose: str) -> int:
    """A sampling seed derived from the game's, small enough for any model server."""
    return between(0, 2**31 - 1, seed, purpose)
