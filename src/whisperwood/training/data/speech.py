"""Lessons in speech: the teacher puts points into a temperament's voice."""

import random
from collections.abc import Iterator

from whisperwood.minds.points import POINTS, blanks, faithful, fitting, line
from whisperwood.minds.steps import say
from whisperwood.minds.voices import retelling, stock_line
from whisperwood.public.cast import CAST, Character
from whisperwood.public.market import CLAIMS, GOODS, SAY_LIMIT, Claim
from whisperwood.public.reading import Reading
from whisperwood.public.speech import YOU, Cue, Point
from whisperwood.public.view import THE_PATRON
from whisperwood.support.files import packaged_toml
from whisperwood.support.patterns import choose
from whisperwood.training.data import reading
from whisperwood.training.data.lesson import Lesson
from whisperwood.training.data.sentences import Sentence, rows
from whisperwood.training.data.whispers import draw_whisper

_VOICES = packaged_toml("training/speech.toml")


def _topics(*starts: str) -> list[str]:
    return [topic for topic in POINTS if topic.partition(".")[0] in starts]


# Points that are made together. Each list offers the topics for one place in the line.
_TOGETHER = [
    [["believes", "sure"], _topics("love", "proven", "told_by")],
    [["doubts", "wavers", "unmoved"], _topics("hint")],
    [["doubts", "wavers"], _topics("hate", "wary", "misled", "distrust"), _topics("hint")],
    [["doubts", "wavers", "refuses"], _topics("sign", "witness", "misled")],
    [["believes", "doubts", "sure"], ["believes", "doubts", "wavers"]],
    [["story"], ["believes", "sure"]],
    [["story"], ["believes", "sure"]],
    [["sign"], ["expects"]],
    [["scoffs"], ["sign"]],
    [["stands"], ["own_eyes", "trusts", "told_by"]],
    [_topics("regard"), _topics("grievance", "record", "regard")],
    [["lack", "heard"], ["spare", "heard", "you_said"]],
]
_NEVER_ALONE = _topics("story", "grievance", "love", "wary", "hint", "proven", "trusts", "record", "misled")
_ALONE = [topic for topic in POINTS if topic not in _NEVER_ALONE]


def draw_point(topic: str, who: Character, claim: Claim, dice: random.Random) -> Point:
    name = dice.choice([it.name for it in CAST.values() if it != who])
    if topic == "self":
        return Point(topic, who.main, who=who.name, words=who.side)
    if topic.startswith("regard") or topic in ("told_by", "trusts"):
        name = dice.choice([name, THE_PATRON if topic == "trusts" or dice.random() < 0.3 else YOU])
    most = {"purse": 1500, "price": 70, "record": 3}.get(topic, 20)
    numbers, words = (dice.randint(1, most), dice.randint(0, 3)), ""
    if topic == "sign":
        words = dice.choice(rows(f"signs/{claim.good}"))[1]
    while topic == "story" and not words:
        words = retelling(draw_whisper(dice, claim.good, stories=0.7, direction=claim.direction).words)
    return Point(topic, claim.good, claim.direction, name, numbers, words)


def voiced(who: Character, points: tuple[Point, ...], dice: random.Random) -> str:
    """The first point alone may open with a flourish, and one alone may end with one."""
    own = _VOICES[who.temperament]
    flourishes = {"ah": dice.choice(own["ah"]), "dear": dice.choice(own["dear"])}

    def word(point: Point) -> str:
        pattern = choose(dice, dice.choice(own.get(point.topic) or _VOICES["anyone"][point.topic]))
        sentence: str = pattern.format(**blanks(point), **flourishes).strip()
        flourishes.update(ah="", dear="" if "{dear}" in pattern else flourishes["dear"])
        return sentence[0].upper() + sentence[1:]

    said = line(points, word)
    return said if len(said) <= SAY_LIMIT and faithful(points, said, who.name) else line(points)


def _drawn(topics: list[str], who: Character, dice: random.Random) -> tuple[Point, ...]:
    claim = dice.choice(CLAIMS)
    other = Claim(dice.choice([good for good in GOODS if good != claim.good]), dice.choice(CLAIMS).direction)
    # A second verdict, stock or piece of news is about another good.
    second = topics[0] not in ("story", "sign") and topics[-1] != "sign"
    return fitting(
        [draw_point(it, who, other if at and second else claim, dice) for at, it in enumerate(topics)]
    )


def lessons(hand: int, dice: random.Random, each: int = 4) -> Iterator[Lesson]:
    """Successive hands go through every topic. With one speaker a hand, a model would copy the last."""
    speakers = dice.sample(sorted(CAST), 2)
    alone = random.Random(hand * each // len(_ALONE)).sample(_ALONE, len(_ALONE))
    for at in range(each):
        number, who = hand * each + at, speakers[at % 2]
        together = [dice.choice(place) for place in _TOGETHER[number % len(_TOGETHER)]]
        for topics in ([alone[number % len(alone)]], together):
            points = _drawn(topics, CAST[who], dice)
            prompt = say.prompt(Cue(who, CAST[who], 1, points), tuned=True)
            yield Lesson(prompt, say.reply_text(voiced(CAST[who], points, dice)))


def hearsay(dice: random.Random) -> Lesson:
    """A lesson in reading what a neighbour says at market, whether it is scripted or a model."""
    who = dice.choice(sorted(CAST))
    topics = dice.choice([["story", "believes"], ["sign", "expects"], ["believes", "told_by"], ["sure"]])
    claim = dice.choice(CLAIMS)
    cue = Cue(who, CAST[who], 1, fitting([draw_point(it, CAST[who], claim, dice) for it in topics]))
    said = stock_line(cue, dice.getrandbits(31), at_market=True) if dice.random() < 0.4 else ""
    words = said or voiced(cue.character, cue.points, dice)
    return reading.lesson_on(Sentence(words, Reading("claim", (claim,)))).through('","')
