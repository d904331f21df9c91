"""What the browser is sent of a parley: the words and the answer, and never the prompt or the model."""

from collections.abc import Iterable
from dataclasses import dataclass

from whisperwood.engine.game import Exchange
from whisperwood.minds.translation import translations
from whisperwood.public.cast import CreatureId
from whisperwood.public.parley import Heard, Retort
from whisperwood.world.moves import Parley
from whisperwood.world.patron.advice import promising_appeals, suggest_pitch
from whisperwood.world.patron.desk import Desk
from whisperwood.world.rules import Rules

_SUGGESTED = 3


@dataclass(frozen=True, slots=True)
class ParleyTurn:
    """`move` is the parley's place among the day's moves. Stock words and scripted ones are translated.

    `failure` is the kind of thing that went wrong, if a stand-in answered.
    """

    move: int
    to: str
    words: str
    words_translated: dict[str, str]
    response: Retort
    translations: dict[str, str]
    failure: str


@dataclass(frozen=True, slots=True)
class Answering:
    """The answer that is being written."""

    to: str
    words: str
    translations: dict[str, str]
    so_far: str


@dataclass(frozen=True, slots=True)
class Suggestion:
    move: Parley
    translations: dict[str, str]


def answered(exchanges: Iterable[Exchange], rules: Rules) -> list[ParleyTurn]:
    names = tuple(rules.names.values())
    return [
        ParleyTurn(
            place,
            pitch.to,
            pitch.words,
            translations(pitch.words, names),
            answer.decision,
            {} if answer.messages else translations(answer.decision.say, names),
            (answer.cause or answer.status) if answer.stand_in else "",
        )
        for place, pitch, answer in exchanges
    ]


def answering(pitch: Parley, so_far: str, rules: Rules) -> Answering:
    return Answering(pitch.to, pitch.words, translations(pitch.words, tuple(rules.names.values())), so_far)


def suggestions(desk: Desk, who: CreatureId, claim: Heard) -> list[Suggestion]:
    names = tuple(them.character.name for them in desk.creatures.values())
    moves = (
        suggest_pitch(desk, who, claim, it) for it in promising_appeals(desk.creatures[who])[:_SUGGESTED]
    )
    return [Suggestion(move, translations(move.words, names)) for move in moves]
