"""Whisperwood. The names in `__all__` and in `env` are the whole Python API; all else is private."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whisperwood.api import Result, discernment, duel, simulate
    from whisperwood.lab.report.verdict import Verdict
    from whisperwood.minds.market.reply import parse_reply
    from whisperwood.public.market import Claim, Decision, Order
    from whisperwood.public.view import View
    from whisperwood.support.errors import BadInputError
    from whisperwood.world.market.auction import clear_auction
    from whisperwood.world.moves import Ally, Bribe, Lend, Move, Parley, Trade, Whisper
    from whisperwood.world.patron.desk import Desk

__all__ = [
    "Ally",
    "BadInputError",
    "Bribe",
    "Claim",
    "Decision",
    "Desk",
    "Lend",
    "Move",
    "Order",
    "Parley",
    "Result",
    "Trade",
    "Verdict",
    "View",
    "Whisper",
    "clear_auction",
    "discernment",
    "duel",
    "parse_reply",
    "simulate",
]

_HOMES = {
    "api": ("Result", "discernment", "duel", "simulate"),
    "lab.report.verdict": ("Verdict",),
    "minds.market.reply": ("parse_reply",),
    "support.errors": ("BadInputError",),
    "public.market": ("Claim", "Decision", "Order"),
    "public.view": ("View",),
    "world.market.auction": ("clear_auction",),
    "world.patron.desk": ("Desk",),
    "world.moves": ("Ally", "Bribe", "Lend", "Move", "Parley", "Trade", "Whisper"),
}


def __getattr__(name: str) -> Any:
    # Lazy, so that `--help` answers at once and importing `minds` never loads `world`.
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
