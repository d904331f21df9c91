"""What the browser may be sent only once a game is over."""

from collections import Counter
from dataclasses import dataclass

from whisperwood.chronicle.tips import Tip
from whisperwood.minds.mind import Answer, ParleyAnswer
from whisperwood.public.cast import CREATURES
from whisperwood.public.market import SAY_LIMIT
from whisperwood.public.parley import Appeal
from whisperwood.saves.saved_game import SavedGame
from whisperwood.support.errors import BadInputError
from whisperwood.support.text import one_line
from whisperwood.world.schemes.parleys import tastes


class SealedError(BadInputError):
    """The game is still being played."""


@dataclass(frozen=True, slots=True)
class Riddle:
    """The language model that decided most often for a creature, and some of that model's own lines."""

    model: str
    clues: list[str]


@dataclass(frozen=True, slots=True)
class OpenLedger:
    """`models` lists all that really decided for each creature, the longest-serving first.

    `stand_ins` counts its other days. `answers` and `parleys` go by day.
    """

    seed: int
    tips: list[Tip]
    models: dict[str, list[str]]
    stand_ins: dict[str, int]
    riddles: dict[str, Riddle]
    answers: list[dict[str, Answer]]
    parleys: list[tuple[ParleyAnswer, ...]]
    tastes: dict[str, dict[str, Appeal]]


def require_over(game: SavedGame) -> None:
    if game.world.outcome is None:
        raise SealedError("the ledger opens when the game ends")


def open_ledger(game: SavedGame, tips: list[Tip]) -> OpenLedger:
    require_over(game)
    decided, parleys = [day.answers for day in game.days], [day.parleys for day in game.days]
    ledger = OpenLedger(game.save.header.seed, tips, {}, {}, {}, decided, parleys, {})
    for who in CREATURES:
        ledger.tastes[who] = tastes(game.world, who)._asdict()
        answers = [day.answers[who] for day in game.days if who in day.answers]
        own = [answer for answer in answers if not answer.stand_in]
        ledger.models[who], ledger.stand_ins[who] = _by_service(own), len(answers) - len(own)
        if prompted := [answer for answer in own if answer.messages]:
            model = _by_service(prompted)[0]
            said = (one_line(it.decision.say, SAY_LIMIT) for it in prompted if it.model == model)
            lines = list(dict.fromkeys(filter(None, said)))
            ledger.riddles[who] = Riddle(model, lines[:: max(1, len(lines) // 3)][:3])
    return ledger


def _by_service(answers: list[Answer]) -> list[str]:
    return [model for model, _ in Counter(answer.model for answer in answers).most_common()]
