"""Whisperwood. The names in `__all__` are the whole Python API; every submodule is private."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whisperwood.minds.repair import parse_reply
    from whisperwood.world.auction import clear_auction

__all__ = ["clear_auction", "parse_reply"]

_HOMES = {"clear_auction": "world.auction", "parse_reply": "minds.repair"}


def __getattr__(name: str) -> Any:
    # Lazy, so that `--help` answers at once and importing `minds` never loads `world`.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
