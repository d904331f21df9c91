"""Laying a difficulty and a user's file over the shipped rules."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from whisperwood.support.errors import BadInputError
from whisperwood.support.files import fold_keys, packaged_toml, read_toml, unknown
from whisperwood.world.rules import Rules

# Tables in which a user may add entries of their own.
_OPEN_TABLES = ("legends", "openings", "title", "tale")
# A save without one of these was begun before the rule, and goes on without it.
_IF_NOT_SAVED = {
    "gossip": {"talk_explains": False, "by_words": False},
    "larder": {"healer": 0},
    "parley": {"patience": 3},
    "pleas": {"last_call": 0},
    "records": {"most": 0},
    "signs": {"chance": 0, "silence_days": 0},
}


@cache
def _shipped() -> tuple[dict[str, Any], dict[str, Any]]:
    numbers = packaged_toml("world/rules.toml")
    difficulties = numbers.pop("difficulties")
    content = {"cast": packaged_toml("public/cast.toml"), "legends": packaged_toml("world/legends.toml")}
    return numbers | content, difficulties


def difficulties() -> list[str]:
    return list(_shipped()[1])


def load_rules(
    difficulty: str = "normal",
    file: Path | None = None,
    days: int | None = None,
    deck: Sequence[str] = (),
) -> Rules:
    """The shipped rules, then the difficulty, then the user's file, then `days` and `deck`."""
    shipped, overlays = _shipped()
    if difficulty.lower() not in overlays:
        raise BadInputError(unknown("difficulty", difficulty, overlays))
    rules = Rules.read(_overlaid(shipped, overlays[difficulty.lower()]), "rules.toml")
    if file:
        rules = amended(rules, read_toml(file), str(file))
    if days is not None:
        rules = amended(rules, {"days": days}, "--days")
    if deck:
        cards = [card.strip().lower() for card in deck if card.strip()]
        for card in cards:
            if card not in rules.legends:
                raise BadInputError(f"--deck: {unknown('legend', card, rules.legends)}")
        rules = amended(rules, {"deck": {"top": cards}}, "--deck")
    return rules


def amended(rules: Rules, changes: dict[str, Any], where: str = "rules") -> Rules:
    try:
        table = _overlaid(rules.model_dump(), changes)
    except ValueError as error:
        raise BadInputError(f"{where}: {error}") from None
    return Rules.read(table, where)


def stored_rules(table: dict[str, Any]) -> Rules:
    """A save's own rules. A number added to the game since takes its shipped value."""
    shipped: dict[str, Any] = _overlaid(_shipped()[0], _IF_NOT_SAVED) | {"legends": {}, "openings": {}}
    return Rules.read(_overlaid(shipped, table), "the saved rules")


def _overlaid(base: dict[str, Any], changes: dict[str, Any], path: tuple[str, ...] = ()) -> dict[str, Any]:
    merged = dict(base)
    for key, value in fold_keys(changes).items():
        if key not in base and not (path and path[-1] in _OPEN_TABLES):
            raise ValueError(f"{'.'.join((*path, key))}: {unknown('key', key, base)}")
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            merged[key] = _overlaid(base[key], value, (*path, key))
        else:
            merged[key] = value
    return merged
