"""The signs that growers see, in English and French."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple, cast

from whisperwood.public.market import Good, Meaning


class Written(NamedTuple):
    """An `oblique` sign has no word that gives its direction away."""

    good: Good
    meaning: Meaning
    oblique: bool
    words: str
    french: str


@cache
def all_signs() -> tuple[Written, ...]:
    lines = files("whisperwood").joinpath("phrases/signs.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split(" | ") for line in lines if not line.startswith("#"))
    return tuple(
        Written(cast(Good, good), cast(Meaning, meaning), kind == "oblique", words, french)
        for good, meaning, kind, words, french in rows
    )


@cache
def signs_of(good: Good, meaning: Meaning) -> tuple[str, ...]:
    return tuple(it.words for it in all_signs() if (it.good, it.meaning) == (good, meaning))


def sign_in(speech: str) -> Written | None:
    """The sign that some speech quotes. This is how a bot reads one."""
    return next((it for it in all_signs() if it.words in speech), None)
