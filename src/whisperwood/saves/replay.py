"""Playing a saved game again from its seed, moves and raw replies, and checking it against the record."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from whisperwood.engine.driver import play_day
from whisperwood.engine.game import Day, Game, Recalled
from whisperwood.minds.kinds import kind_of
from whisperwood.minds.mind import Answer, AnyAnswer, AnyQuestion, Question, StepName
from whisperwood.minds.steps import read, read_sign, weigh
from whisperwood.minds.thinking import UNSAID
from whisperwood.public.judgement import settled
from whisperwood.public.market import Strength
from whisperwood.public.parley import ParleyView, Retort
from whisperwood.public.retorts import STANCE_OF, words_of
from whisperwood.public.speech import Cue
from whisperwood.public.view import View
from whisperwood.saves.store import Save
from whisperwood.world.moves import Move, RefusedError
from whisperwood.world.opening import new_world
from whisperwood.world.rules import RULES_VERSION
from whisperwood.world.state import World


class DivergedError(Exception):
    """The replay does not match the record."""


def replay(save: Save) -> Iterator[Day]:
    """Yield each day after checking that it matches the record. No model is loaded."""
    world = new_world(save.rules, save.header.seed)
    for recorded in save.days():
        if _played_again(world, recorded) == recorded and world == save.dawn(recorded.number + 1)[0]:
            yield recorded
            continue
        cause = (
            "the rules are unchanged, so the save was altered or a reply is now read differently"
            if save.header.engine == str(RULES_VERSION)
            else "the rules have changed since it was begun"
        )
        raise DivergedError(
            f"Game {save.id} plays differently on day {recorded.number}: {cause}. "
            "It still opens and continues from its stored state."
        )


class _MismatchError(Exception):
    """The record cannot be played as it stands."""


def _played_again(world: World, recorded: Day) -> Day | None:
    if set(world.present) != set(recorded.answers):
        return None
    try:
        return play_day(Game(world), map(Recalled, recorded.moves), _Rereading(recorded), _give_up)
    except _MismatchError:
        return None


def _give_up(day: int, move: Move, refusal: RefusedError) -> None:
    raise _MismatchError


class _Rereading:
    """Gives a day's recorded answers, with each model's reply parsed again."""

    def __init__(self, day: Day) -> None:
        self._market, self._parleys, self._quarrel = day.answers, iter(day.parleys), iter(day.quarrel)

    def ask(self, questions: Sequence[AnyQuestion]) -> dict[str, AnyAnswer]:
        return {it.view.creature: self._answer(it) for it in questions}

    def _answer(self, question: AnyQuestion) -> AnyAnswer:
        view = question.view
        if isinstance(view, View):
            return _at_market(question, self._market[view.creature])
        if isinstance(view, Cue):
            if said := next(self._quarrel, None):
                return said
        elif (answer := next(self._parleys, None)) and _borne_out(view, answer):
            return answer
        raise _MismatchError


def _replies(answer: AnyAnswer, kind: StepName) -> list[str]:
    return [it.raw for it in answer.steps if it.kind == kind and it.status in ("clean", "repaired")]


def _strengths(answer: AnyAnswer) -> list[Strength]:
    return [weigh.parse(None, raw).decision for raw in _replies(answer, "weigh")]


def _borne_out(view: ParleyView, answer: Answer[Retort]) -> bool:
    """Whether the model's replies give the recorded reading and stance. Its speech is taken as recorded."""
    response = answer.decision
    if answer.stand_in or not answer.steps:
        return True
    stances = [STANCE_OF[it] for it in _strengths(answer)[:1]]
    reading = read.parse(words_of(view), answer.steps[0].raw).decision
    return reading == response.reading and (not response.heard or stances == [response.stance])


def _at_market(question: Question, answer: Answer) -> Answer:
    """A line that another step gave, or that was left unsaid, is taken as recorded."""
    view, decision = question.view, answer.decision
    if answer.stand_in or not answer.raw:
        return answer
    signs = [read_sign.parse(None, raw).decision for raw in _replies(answer, "sign")]
    strengths = [it.strength for it in decision.verdicts[len(settled(view)) :]]
    if answer.steps and (signs != [decision.reads] * bool(decision.reads) or strengths != _strengths(answer)):
        raise _MismatchError
    traded = kind_of(question).parse(view, answer.raw).decision
    decision = replace(decision, orders=traded.orders, expects=traded.expects, scoffs=traded.scoffs)
    own_line = traded.say and UNSAID not in answer.repairs
    return replace(answer, decision=replace(decision, say=traded.say if own_line else decision.say))
