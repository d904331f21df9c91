"""What creatures say: whether it is whole, fresh, and its own."""

import json
import re
from functools import cache
from pathlib import Path

from whisperwood.councils.file import read_council
from whisperwood.public.market import Decision
from whisperwood.public.view import View
from whisperwood.training.data.situations import mornings
from whisperwood.training.data.speech import PATTERNS
from whisperwood.training.data.teachers import scripted_sheets
from whisperwood.training.recipe import Recipe

_PATTERN = re.compile(
    "|".join(re.sub(r"\{\w+\}", r"\\w+", re.sub(r"([.?])", r"\\\1", it)) for it in PATTERNS)
)

# One seat's mornings in one game.
Spoken = list[tuple[View, Decision]]


def share(hits) -> list[int]:
    hits = list(hits)
    return [sum(map(bool, hits)), len(hits)]


@cache
def taught() -> set[str]:
    """Every speech that today's teacher sets for the recipes of the shipped adapters."""
    said = set()
    made = [
        json.loads(Path(it.adapter, "recipe.json").read_bytes())
        for it in read_council("pocket").models.values()
    ]
    made += [it["earlier"] for it in made]
    for steps, games, seed, course in {
        (it["steps"], it["games"], it["seed"], it.get("course", "basics")) for it in made
    }:
        recipe = Recipe("", "scripted", "none", steps, games, seed, course=course)
        sheets = scripted_sheets(recipe, mornings(range(seed, seed + games)))
        said |= {json.loads(it.reply)["say"] for step in range(steps) for it in sheets(step) if it.whole}
    return said


def write_speech(games: list[Spoken], model: str, folder: Path) -> None:
    """For reading: each line after the belief that it should agree with."""
    lines = (
        f"{it.expects} | {', '.join(map(str, it.orders))} | {it.say}\n" for game in games for _, it in game
    )
    (folder / f"{Path(model).name}.txt").write_text("".join(lines), encoding="utf-8")


def speech(games: list[Spoken]) -> dict[str, list[int]]:
    said = [decision.say for game in games for _, decision in game]
    lines = [[decision.say for _, decision in game] for game in games]
    return {
        "whole sentences": share(re.fullmatch(r"[A-Z]\S* .*[.!?]", say) for say in said),
        "word for word a lesson's line": share(say in taught() for say in said),
        "fits one of the teacher's patterns": share(map(_PATTERN.fullmatch, said)),
        "repeats": share(say in game[:day] for game in lines for day, say in enumerate(game)),
    }
