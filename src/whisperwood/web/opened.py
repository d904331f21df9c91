"""What the browser may be sent only once a game is over."""

from dataclasses import dataclass

from whisperwood.minds.mind import Answer
from whisperwood.play.ending import Tip, tips
from whisperwood.play.game import Game
from whisperwood.public.cast import CREATURES
from whisperwood.public.errors import BadInputError


class SealedError(BadInputError):
    """The game is still being played."""


@dataclass(frozen=True, slots=True)
class OpenLedger:
    """`models` lists all that played each creature, the longest-serving first. `answers` go by day."""

    seed: int
    tips: list[Tip]
    models: dict[str, list[str]]
    answers: list[dict[str, Answer]]


def require_over(game: Game) -> None:
    if game.world.outcome is None:
        raise SealedError("the ledger opens when the game ends")


def open_ledger(game: Game) -> OpenLedger:
    require_over(game)
    models: dict[str, list[str]] = {}
    for who in CREATURES:
        played = [day.answers[who].model for day in game.days if who in day.answers]
        models[who] = sorted(dict.fromkeys(played), key=played.count, reverse=True)
    return OpenLedger(game.save.header.seed, tips(game.save), models, [day.answers for day in game.days])
