"""The reward for training: what an answer is worth, found by playing on from it in copies of the game."""

from collections.abc import Mapping
from statistics import fmean

from whisperwood.engine.driver import answer, pauses, turns
from whisperwood.engine.game import Game
from whisperwood.minds.mind import AnyAnswer
from whisperwood.public.cast import CreatureId
from whisperwood.world.luck import hashed
from whisperwood.world.market.fortune import worth

# This is long enough for a tip to come true. Judged on its own day, every trade would just lose the spread.
_DAYS_AHEAD = 5
_DRAWS = 4


def worth_ahead(game: Game, who: CreatureId, answers: Mapping[str, AnyAnswer]) -> float:
    """The creature's mean worth some days on, if the pending round gets `answers`.

    The scripted mind decides all else, and the Patron makes no more moves. Each call draws the same few
    futures, so two answers to one question differ only by their own merit.
    """
    return fmean(_played_on(game.fork(), who, answers, draw) for draw in range(_DRAWS))


def _played_on(game: Game, who: CreatureId, answers: Mapping[str, AnyAnswer], draw: int) -> int:
    world, last_day = game.world, game.world.day + _DAYS_AHEAD
    world.seed = hashed(world.seed, f"fork/{draw}")
    answer(game, answers)
    for _ in pauses(game, turns(world, last_day=last_day)):
        answer(game, {})
    return worth(world, who)
