"""Scripted speech and stock pitches in French. Other words, such as a player's own, are left as they are."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product

from whisperwood.phrases import catalogue, french
from whisperwood.public.market import GOODS
from whisperwood.support.files import packaged_toml

_FILES = ("minds/voices", "minds/answers", "phrases/pitches")


def _pairs() -> Iterator[tuple[str, str]]:
    for file in _FILES:
        translated = packaged_toml(f"{file}.fr.toml")
        for table, topics in packaged_toml(f"{file}.toml").items():
            for topic, english in topics.items():
                yield from zip(english, translated[table][topic], strict=True)


@cache
def _lines(names: tuple[str, ...]) -> tuple[re.Pattern[str], dict[str, str]]:
    words, lines = catalogue("fr"), {}
    for (english, line), good, who in product(_pairs(), GOODS, names):
        forms = {
            form: words[f"{form.removesuffix('_good')}.{good}"]
            for form in ("good", "the_good", "of_the_good")
        }
        said = french(line.format(who=who, **forms))
        lines[english.format(who=who, good=good)] = said[0].upper() + said[1:]
    return re.compile("|".join(map(re.escape, sorted(lines, key=len, reverse=True)))), lines


def translations(text: str, names: tuple[str, ...]) -> dict[str, str]:
    """The text's translations by language, or {} if it has no stock line. `names` are the creatures'."""
    known, lines = _lines(names)
    said = known.sub(lambda found: lines[found[0]], text)
    return {"fr": said} if said != text else {}
