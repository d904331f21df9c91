"""Points in plain words, and the test of whether other words make the same points."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import get_args

from whisperwood.public.cast import CAST
from whisperwood.public.market import SAY_LIMIT
from whisperwood.public.reading import SmallTalk
from whisperwood.public.speech import YOU, Point, words_from
from whisperwood.support.files import packaged_toml

POINTS: dict[str, list[str]] = packaged_toml("minds/points.toml")

_MOVES = {"up": "rise", "down": "fall", None: ""}
_RISE, _FALL = "ris(?:e|es|ing)|climb|soar|dearer|higher", "fall|drop|sink|crash|cheaper|lower"
# Each kind of fact, as a pattern with one group for each of its values.
_FACTS = [
    re.compile(r"\b(?:(honey)|(berr)|(firewood)|(acorn)|(mushroom))"),
    re.compile(rf"\b(?:({_RISE}|go(?:es|ing)? up)|({_FALL}|go(?:es|ing)? down))"),
]
_NEGATION = re.compile(r"\b(?:no|not|never|nothing|nobody|cannot|doubt|refuse|distrust)\b|n't\b")
_DISMISSAL = re.compile(r"(?i)refuse|leave my|audience is over|run along|go away|covering my ears|off my log")
_DITHERING = re.compile(r"(?i)muddle|unsure|maybe|perhaps")
_LOOP_WORDS = 4
_DOUBLED = re.compile(r"(?i)\b(\w{3,}) \1\b")
_WHOLE = re.compile(r".*[\w'][.!?]+")


def blanks(point: Point) -> dict[str, object]:
    numbers: dict[str, object] = dict(zip("nm", point.numbers, strict=False))
    return dict(numbers, good=point.good, move=_MOVES[point.direction], who=point.who, words=point.words)


def plainly(point: Point) -> str:
    sentence = POINTS[point.topic][0].format(**blanks(point))
    return sentence[0].upper() + sentence[1:]


def line(points: Iterable[Point], word: Callable[[Point], str] = plainly) -> str:
    return " ".join(map(word, points))


def fitting(points: Sequence[Point]) -> tuple[Point, ...]:
    """As many of the points as can be said whole, from the first on."""
    while len(points) > 1 and len(line(points)) > SAY_LIMIT:
        points = points[:-1]
    return tuple(points)


def _mentions(text: str, names: Iterable[str]) -> list[list[object]]:
    """For each kind of fact, the values that the text mentions, in order."""
    found: list[list[object]] = [[it.lastindex for it in fact.finditer(text.lower())] for fact in _FACTS]
    found.append(re.findall(rf"\b(?:{'|'.join(map(re.escape, names))})\b", text))
    return [list(dict.fromkeys(values)) for values in (*found, re.findall(r"\d+", text))]


def _stutters(said: str, plain: str) -> bool:
    """A small model sometimes doubles a word, or loops and says a few words over again."""
    if _DOUBLED.search(said) and not _DOUBLED.search(plain):
        return True
    spoken, given = (
        Counter(zip(*(it[at:] for at in range(_LOOP_WORDS)), strict=False))
        for it in map(words_from, (said, plain))
    )
    return any(count > max(1, given[run]) for run, count in spoken.items())


def _changes_its_mind(points: Sequence[Point], said: str, plain: str) -> bool:
    """A small model may take a flourish from another verdict, and so be sure and in a muddle at once."""
    topics = {point.topic for point in points}
    if "refuses" not in topics and _DISMISSAL.search(said) and not _DISMISSAL.search(plain):
        return True
    return "sure" in topics and bool(_DITHERING.search(said)) and not _DITHERING.search(plain)


def _quotes_exactly(said: str, words: str) -> bool:
    """One slip in copying can change what a sign means, so only case and punctuation may differ."""
    spoken, quoted = (" ".join(words_from(text)) for text in (said, words))
    return not quoted or f" {quoted} " in f" {spoken} "


def _adds_nothing(points: Sequence[Point], said: str, speaker: str, *, finished: bool) -> bool:
    """Whether `said` has no loop, and only the facts, denial and quotations of the points."""
    plain = line(points)
    names = {*(it.name for it in CAST.values()), *(point.who for point in points)} - {"", YOU, speaker}
    for given, wanted in zip(_mentions(said, names), _mentions(plain, names), strict=True):
        if given != (wanted if finished else wanted[: len(given)]):
            return False
    if _stutters(said, plain) or _changes_its_mind(points, said, plain):
        return False
    factual = any(point.topic not in (*get_args(SmallTalk), "story") for point in points)
    if factual and bool(_NEGATION.search(said.lower())) != bool(_NEGATION.search(plain.lower())):
        return False
    return all(_quotes_exactly(said, point.words) for point in points)


def faithful(points: Sequence[Point], said: str, speaker: str = "") -> bool:
    """Whether `said` is whole, makes each point, and adds no good, direction, name, number or denial."""
    made = all(re.search(POINTS[point.topic][1], said.lower()) for point in points)
    return made and bool(_WHOLE.fullmatch(said)) and _adds_nothing(points, said, speaker, finished=True)


def faithful_start(points: Sequence[Point], words: Sequence[str], speaker: str = "") -> str:
    """As many of an unfinished line's `words` as cannot mislead."""
    starts = (" ".join(words[:count]) for count in range(len(words), 0, -1))
    return next((it for it in starts if _adds_nothing(points, it, speaker, finished=False)), "")
