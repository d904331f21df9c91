"""Playing a saved game again from its seed, moves and raw replies, and checking it against the record."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from whisperwood.engine.driver import play_day
from whisperwood.engine.game import Day, Game, Recalled
from whisperwood.minds.kinds import kind_of
from whisperwood.minds.mind import AnyAnswer, AnyQuestion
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


def _played_again(world: World, recorded: Day) -> Day | None:
    if set(world.present) != set(recorded.answers):
        return None
    try:
        return play_day(Game(world), map(Recalled, recorded.moves), _Rereading(recorded), _give_up)
    except RefusedError:
        return None


def _give_up(day: int, move: Move, refusal: RefusedError) -> None:
    raise refusal


class _Rereading:
    """Gives a day's recorded answers in their order, with each model's reply parsed again."""

    def __init__(self, day: Day) -> None:
        self._answers = iter(day.every_answer)

    def ask(self, questions: Sequence[AnyQuestion]) -> dict[str, AnyAnswer]:
        return {it.view.creature: _reread(it, next(self._answers)) for it in questions}


def _reread(question: AnyQuestion, answer: AnyAnswer) -> AnyAnswer:
    """Only a market reply is parsed again. What came of any other step is an input, as it was recorded."""
    if answer.stand_in or not (answer.raw and isinstance(question.view, View)):
        return answer
    read = kind_of(question).parse(question.view, answer.raw).decision
    decision = replace(answer.decision, orders=read.orders, expects=read.expects, scoffs=read.scoffs)
    return replace(answer, decision=replace(decision, say=read.say or decision.say))
