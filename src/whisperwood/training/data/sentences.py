"""Sentences to learn to read, from the lines in `everyday/` and `signs/`, each with what it means."""

import random
import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from whisperwood.minds.steps import read
from whisperwood.minds.steps.replies import reply_text
from whisperwood.public.cast import CAST
from whisperwood.public.market import GOODS
from whisperwood.public.reading import Reading, Words
from whisperwood.support.patterns import choose

NEIGHBOURS = tuple((who, character.name) for who, character in CAST.items())

_PLURAL_VERBS = {"is": "are", "has": "have", "was": "were", "does": "do", "goes": "go"}
_PLURAL_VERBS |= {f"{one}{no}": f"{many}{no}" for one, many in _PLURAL_VERBS.items() for no in ("n't", "nt")}
_PLURAL_VERBS |= {
    f"{verb}s": verb for verb in ("look", "seem", "keep", "get", "sell", "sit", "cure", "make", "cost")
}
_SINGULAR_VERB = re.compile(rf"\b(berries|acorns|mushrooms|logs|nuts|shrooms) ({'|'.join(_PLURAL_VERBS)})\b")
_SINGULARS = {"berries": "berry", "acorns": "acorn", "mushrooms": "mushroom"}
_BEFORE_A_NOUN = re.compile(r"\b(berries|acorns|mushrooms) (?=price|market|crop|harvest|shortage|glut|suppl)")
_OTHER_NAMES = {"firewood": ("wood", "logs"), "mushrooms": ("shrooms",), "acorns": ("nuts",)}
_MISSPELT = {
    "honey": "hony huney honney honye",
    "berries": "berrys beries berris berrries",
    "firewood": "firewod firwood fierwood fire-wood",
    "acorns": "acrons accorns akorns acornes",
    "mushrooms": "mushroms mushies musrooms mushrooom",
}
_IN_PASSING = (
    "(Forget|Never mind|No idea about|Who cares about|Leave aside) {other}(,|.| but) {words}",
    "I was (buying|selling|eating|counting) {other} (and heard|when they told me|and saw) that {words}",
    "{words}(, not| unlike|, never mind|. No news of) {other}",
)


class Sentence(NamedTuple):
    words: str
    reading: Reading


def agreeing(text: str) -> str:
    """Patterns are written for a singular good, so this mends the verb after a plural one."""
    return _SINGULAR_VERB.sub(lambda found: f"{found[1]} {_PLURAL_VERBS[found[2]]}", text)


@cache
def rows(file: str) -> list[list[str]]:
    lines = files("whisperwood").joinpath(f"training/{file}.txt").read_text(encoding="utf-8").splitlines()
    return [line.split(" | ") for line in lines if line and not line.startswith("#")]


@cache
def _deck(file: str, seed: int, run: int) -> list[list[str]]:
    lines = rows(file)
    runs = [lines[at : at + run] for at in range(0, len(lines), run)]
    random.Random(f"{seed}/{file}").shuffle(runs)
    return [line for it in runs for line in it]


def dealt(file: str, first: int, count: int, run: int = 1) -> list[list[str]]:
    """Lines from a shuffled file, so that all are seen before any is seen twice. A `run` stays together."""
    deck = _deck(file, 0, run)
    return [deck[(first + at) % len(deck)] for at in range(count)]


def filled(row: list[str], dice: random.Random) -> Sentence:
    """A line of `everyday/`, with goods and names in its blanks."""
    good, other = dice.sample(GOODS, 2)
    who, other_who = (name for _, name in dice.sample(NEIGHBOURS, 2))
    heard = row[0].format(good=good, other=other, who=who)
    reading = read.parse(Words("", neighbours=NEIGHBOURS), reply_text(heard=heard, appeal=row[1])).decision
    named = dice.choice(_OTHER_NAMES.get(good, (good,))) if dice.random() < 0.15 else good
    who = who.lower() if row[2][0].islower() and dice.random() < 0.7 else who
    words = agreeing(row[2].format(good=named, other=other, who=who, other_who=other_who))
    words = _BEFORE_A_NOUN.sub(lambda found: f"{_SINGULARS[found[1]]} ", words)
    return Sentence(words[0].upper() + words[1:] if dice.random() < 0.3 else words, reading)


def roughened(sentence: Sentence, dice: random.Random) -> Sentence:
    """Sometimes calls a neighbour by its species, misspells a good, or names another good in passing."""
    words, roll = sentence.words, dice.random()
    if roll < 0.25:
        for it in CAST.values():
            words = re.sub(rf"(?i)\b{it.name}\b", f"the {it.species}", words)
    elif roll < 0.35:
        words = re.sub("|".join(GOODS), lambda found: dice.choice(_MISSPELT[found[0]].split()), words)
    elif roll < 0.5 and len(sentence.reading.claims) == 1 and words.isascii():
        other = dice.choice([good for good in GOODS if good != sentence.reading.claims[0].good])
        words = choose(dice, dice.choice(_IN_PASSING)).format(other=other, words=words.rstrip(".!"))
    return sentence._replace(words=words)
