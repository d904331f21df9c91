"""Ready-made questions and small talk for a parley, so that nobody has to type."""

from collections.abc import Iterator

from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.market import GOODS, Good
from whisperwood.public.parley import Retort
from whisperwood.public.reading import ABOUT_SOMEONE, Act
from whisperwood.support.files import packaged_toml
from whisperwood.world.moves import Parley
from whisperwood.world.patron.desk import Desk

QUESTIONS: dict[str, dict[Act, list[str]]] = packaged_toml("phrases/questions.toml")

_OPENERS: tuple[Act, ...] = ("asks sign", "asks news", "asks forecast")


def _question(
    desk: Desk, who: CreatureId, table: str, act: Act, good: Good | None = None, about: str | None = None
) -> Parley:
    name = next((them.character.name for other, them in desk.creatures.items() if other == about), "")
    about = PATRON if table == "patron" and act in ABOUT_SOMEONE else about
    words = QUESTIONS[table][act][0].format(good=good, who=name)
    return Parley(to=who, words=words, act=act, good=good, about=about)


def all_questions(desk: Desk, who: CreatureId) -> dict[str, list[Parley]]:
    """By heading."""

    def each(table: str) -> list[Parley]:
        return [_question(desk, who, table, act) for act in QUESTIONS[table]]

    others = [other for other, them in desk.creatures.items() if other != who and them.returns is None]
    goods = [_question(desk, who, "good", act, good) for act in QUESTIONS["good"] for good in GOODS]
    folk = [
        _question(desk, who, "neighbour", act, about=it) for act in QUESTIONS["neighbour"] for it in others
    ]
    return {
        "news": each("general"),
        "goods": goods,
        "folk": each("patron") + folk,
        "small_talk": each("small_talk"),
    }


def _follow_ups(desk: Desk, who: CreatureId, last: Retort) -> Iterator[Parley]:
    ids = {them.character.name: other for other, them in desk.creatures.items() if other != who}
    for point in last.told:
        other = ids.get(point.who)
        if other and point.topic in ("heard", "told_by", "came_from"):
            yield _question(desk, who, "teller", "asks source", about=other)
        if other and last.act != "asks opinion" and not point.topic.startswith("regard"):
            yield _question(desk, who, "neighbour", "asks opinion", about=other)
        if point.topic == "sign":
            yield _question(desk, who, "good", "asks forecast", point.good)
        if point.topic in ("expects", "expects_calm"):
            yield _question(desk, who, "general", "asks why")
        if point.topic in ("hedges", "withholds", "distrust", "misled"):
            yield _question(desk, who, "patron", "asks opinion")
    if last.heard and last.stance == "doubts":
        yield _question(desk, who, "patron", "asks taste")


def apt_questions(desk: Desk, who: CreatureId) -> list[Parley]:
    """What follows from the last answer, and then the usual openers. None has been asked today."""
    turns = desk.creatures[who].parley
    apt = [*_follow_ups(desk, who, turns[-1].response)] if turns else []
    apt += [_question(desk, who, "general", act) for act in _OPENERS]
    apt.append(_question(desk, who, "patron", "asks opinion"))
    asked = {turn.words for turn in turns}
    return list({it.words: it for it in apt if it.words not in asked}.values())
