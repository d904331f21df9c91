"""What a decision is worth: it is played in forks of the game, beside others that meet the same luck."""

from collections.abc import Mapping
from statistics import fmean

from whisperwood.engine.game import Answered, EndTurn, Game
from whisperwood.minds.mind import Answer
from whisperwood.minds.scripted import scripted_decision
from whisperwood.public.cast import CreatureId
from whisperwood.public.market import Decision
from whisperwood.world.luck import hashed
from whisperwood.world.market.fortune import worth

# Long enough for a tip to be judged. On the day itself, every bet only loses the spread.
DAYS_AHEAD = 5
_DRAWS = 4


def worth_ahead(morning: Game, who: CreatureId, today: Mapping[str, Decision]) -> float:
    """Its mean worth over a few draws of the luck, some days on from a `morning` whose moves are made."""
    return fmean(_played_on(morning, who, today, draw) for draw in range(_DRAWS))


def _played_on(morning: Game, who: CreatureId, today: Mapping[str, Decision], draw: int) -> int:
    game = morning.fork()
    world, until = game.world, game.world.day + DAYS_AHEAD
    world.seed = hashed(world.seed, f"fork/{draw}")
    while not world.outcome and world.day <= until:
        play_on(game, today)
        today = {}
    return worth(world, who)


def play_on(game: Game, today: Mapping[str, Decision]) -> None:
    """Finish the day. Whatever `today` leaves open, the scripted mind decides."""
    game.step(EndTurn())
    for question in list(game.pending):
        decision = today.get(question.view.creature) or scripted_decision(question)
        game.step(Answered(question, Answer(decision, "")))
