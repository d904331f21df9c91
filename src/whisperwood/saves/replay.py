"""Playing a saved game again from its seed, moves and raw replies, and checking it against the record."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from whisperwood.engine.game import Answered, Day, EndTurn, Game
from whisperwood.minds.market.reply import parse_reply
from whisperwood.minds.mind import Answer, ParleyAnswer
from whisperwood.minds.parley.reply import parse_parley
from whisperwood.saves.store import Save
from whisperwood.world.moves import RefusedError
from whisperwood.world.opening import new_world
from whisperwood.world.rules import RULES_VERSION
from whisperwood.world.state import World

A = TypeVar("A", Answer, ParleyAnswer)


class DivergedError(Exception):
    """The replay does not match the record."""


def replay(save: Save) -> Iterator[Day]:
    """Each day, once it has matched. No model is loaded."""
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
    parleys = tuple(_reread(answer, parse_parley) for answer in recorded.parleys)
    try:
        game = Game(world, replace(recorded, parleys=parleys).log)
        day = game.step(EndTurn())
    except RefusedError:
        return None
    for question in list(game.pending):
        day = game.step(Answered(question, _reread(recorded.answers[question.view.creature], parse_reply)))
    return day


def _reread(answer: A, parse: Callable[[str], Any]) -> A:
    """A scripted mind or a stand-in leaves no reply to read, so its recorded decision is the input."""
    if answer.stand_in or not answer.raw:
        return answer
    return replace(answer, decision=parse(answer.raw).decision)
