"""Scripted speech, plain words, signs and suggestions in French. All other words are left as they are."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from string import Formatter

from whisperwood.minds.mind import AnyAnswer
from whisperwood.minds.points import POINTS
from whisperwood.minds.steps.say import PLAIN
from whisperwood.phrases import catalogue, french
from whisperwood.phrases.signs import Written, all_signs
from whisperwood.public.market import GOODS
from whisperwood.public.speech import YOU, quotes
from whisperwood.public.view import THE_PATRON
from whisperwood.support.files import packaged_toml

Names = tuple[str, ...]

_FILES = ("minds/voices", "minds/answers", "phrases/pitches", "phrases/questions")
_WORDS = {"rise": "hausse", "fall": "baisse", YOU.lower(): "vous", THE_PATRON.lower(): "le Mécène"}
_CONTRACTED = {"de le Mécène": "du Mécène", "à le Mécène": "au Mécène"}
_WORD = re.compile(r"[a-z]+")


def _templates() -> Iterator[tuple[str, str]]:
    """Each English line with its French. Where two match the same words, the earlier is used."""
    yield from ((sign.words, sign.french) for sign in all_signs())
    for file in _FILES:
        translated = packaged_toml(f"{file}.fr.toml")
        for table, topics in packaged_toml(f"{file}.toml").items():
            for topic, lines in topics.items():
                yield from zip(lines, translated[table][topic], strict=True)
    for topic, (line, *to_you) in packaged_toml("minds/points.fr.toml").items():
        yield from ((POINTS[topic][0].format(who=YOU), it) for it in to_you)
        # Quoted words are matched on their own, after whatever leads up to them.
        if english := POINTS[topic][0].removesuffix("{words}").strip():
            yield english, line.removesuffix("{words}").strip()


def _pattern(template: str, names: Names, group: str) -> str:
    """`group` opens the group for each blank, and may use the blank's name."""
    goods, anyone = "|".join(GOODS), "|".join(map(re.escape, (*names, YOU, THE_PATRON)))
    fillers = {"good": goods, "words": goods, "who": anyone, "move": "rise|fall", "n": r"\d+", "m": r"\d+"}
    return "".join(
        re.escape(text) + (f"({group.format(blank)}(?i:{fillers[blank]}))" if blank else "")
        for text, blank, _, _ in Formatter().parse(template)
    )


@cache
def _known(names: Names) -> tuple[re.Pattern[str], list[tuple[str, str]]]:
    """A pattern for whole sentences, with one group for each template. A longer template is tried first."""
    templates = sorted(_templates(), key=lambda it: -len(re.findall(r"[.!?](?: |$)", it[0])))
    either = "|".join(f"{_pattern(english, names, '?:')}()" for english, _ in templates)
    return re.compile(rf"(?:^|(?<=[.!?:] ))(?:{either})(?:(?<=[.!?:])|(?=[.!?]|$))"), templates


def _filled(line: str, blanks: dict[str, str], names: Names) -> str:
    phrases = catalogue("fr")
    facts = {name: it if it in names else _WORDS.get(it.lower(), it) for name, it in blanks.items()}
    for name in {"good", "words"} & set(blanks):
        good = blanks[name].lower()
        facts[name] = phrases[f"good.{good}"]
        facts |= {f"{form}_{name}": phrases[f"{form}.{good}"] for form in ("the", "of_the")}
    said = french(line.format(s="" if blanks.get("n") in ("0", "1") else "s", **facts))
    for apart, together in _CONTRACTED.items():
        said = said.replace(apart, together)
    return said[0].upper() + said[1:]


@lru_cache(maxsize=4096)
def _in_french(text: str, names: Names) -> str:
    known, templates = _known(names)

    def translate(found: re.Match[str]) -> str:
        english, line = templates[(found.lastindex or 0) - 1]
        blanks = re.fullmatch(_pattern(english, names, "?P<{}>"), found[0])
        return _filled(line, blanks.groupdict() if blanks else {}, names)

    return known.sub(translate, text)


def translations(text: str, names: Names) -> dict[str, str]:
    """The text's translations by language, or {} if it has no built-in line. `names` are the creatures'."""
    said = _in_french(text, names)
    return {"fr": said} if said != text else {}


@cache
def _sign_words() -> list[tuple[frozenset[str], Written]]:
    return [(frozenset(_WORD.findall(sign.words.lower())), sign) for sign in all_signs()]


def quoted_sign(text: str) -> Written | None:
    """The sign that the text quotes, word for word or nearly."""
    said = set(_WORD.findall(text.lower()))
    _, sign = max(_sign_words(), key=lambda it: (len(it[0] & said) / len(it[0]), len(it[0])))
    return sign if quotes(text, sign.words) else None


def speech_translations(say: str, answer: AnyAnswer, names: Names) -> dict[str, str]:
    """Translations of what was said in an answer. A model's own words gain only that of a quoted sign."""
    if answer.stand_in or not answer.messages or PLAIN in answer.repairs:
        return translations(say, names)
    sign = quoted_sign(say)
    return {"fr": f"{say} ({sign.french})"} if sign else {}
