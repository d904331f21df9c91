"""What the browser is sent of a parley: the words and the answer, and never the prompt or the model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from whisperwood.engine.game import Logged, answers_by_move
from whisperwood.minds.steps.say import PLAIN
from whisperwood.minds.translation import speech_translations, translations
from whisperwood.public.cast import CreatureId
from whisperwood.public.parley import Heard, ParleyView, Retort
from whisperwood.world.moves import Parley
from whisperwood.world.patron.advice import promising_appeals, suggest_pitch
from whisperwood.world.patron.desk import Desk
from whisperwood.world.patron.questions import all_questions, apt_questions
from whisperwood.world.rules import Rules
from whisperwood.world.said import Utterance

_SUGGESTED = 3


@dataclass(frozen=True, slots=True)
class ParleyTurn:
    """`move` is the parley's place among the day's moves. Only built-in lines have translations.

    `failure` is the kind of thing that went wrong, if a stand-in answered. `lets_go` is a story that the
    creature believed earlier today, and gave up because of this turn. If the answer is `plain`, the model's
    own words strayed from what it had to say, and plain ones were said in their place.
    """

    move: int
    to: str
    words: str
    words_translated: dict[str, str]
    response: Retort
    translations: dict[str, str]
    failure: str
    lets_go: Heard | None
    plain: bool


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


@dataclass(frozen=True, slots=True)
class Questions:
    """A few that are `apt` just now, and all of them by heading."""

    apt: list[Suggestion]
    headings: dict[str, list[Suggestion]]


def answered(log: Iterable[Logged], said: Sequence[Utterance], rules: Rules) -> list[ParleyTurn]:
    """One day's turns. Only the `log` says whether an answer was a model's, a script's or a stand-in's."""
    names, answers = tuple(rules.names.values()), answers_by_move(log)
    meanings = {it.id: it.meaning for it in said}
    let_go = {it.source: meanings.get(ousted) for it in said for ousted in it.ousts}
    return [
        ParleyTurn(
            pitch.move,
            pitch.hearers[0],
            pitch.words,
            translations(pitch.words, names),
            answer.decision,
            speech_translations(answer.decision.say, answer, names),
            answer.failure,
            let_go.get(pitch.id),
            PLAIN in answer.repairs,
        )
        for pitch in said
        if pitch.move is not None and (answer := answers.get(pitch.move))
    ]


def answering(view: ParleyView, so_far: str, rules: Rules) -> Answering:
    words = view.pitch.words
    return Answering(view.creature, words, translations(words, tuple(rules.names.values())), so_far)


def suggestions(desk: Desk, who: CreatureId, claim: Heard) -> list[Suggestion]:
    appeals = promising_appeals(desk.creatures[who])[:_SUGGESTED]
    return _translated(desk, (suggest_pitch(desk, who, claim, it) for it in appeals))


def questions(desk: Desk, who: CreatureId) -> Questions:
    headings = {heading: _translated(desk, moves) for heading, moves in all_questions(desk, who).items()}
    return Questions(_translated(desk, apt_questions(desk, who)[:_SUGGESTED]), headings)


def _translated(desk: Desk, moves: Iterable[Parley]) -> list[Suggestion]:
    names = tuple(them.character.name for them in desk.creatures.values())
    return [Suggestion(move, translations(move.words, names)) for move in moves]
