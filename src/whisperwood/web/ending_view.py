"""What the browser may be sent only once a game is over."""

from collections import Counter
from dataclasses import dataclass

from whisperwood.chronicle.tells import Tells, tells, usual_tells
from whisperwood.chronicle.tips import Tip
from whisperwood.engine.game import questions
from whisperwood.minds.mind import Answer, Question
from whisperwood.public.cast import CREATURES
from whisperwood.public.market import SAY_LIMIT
from whisperwood.public.parley import Retort
from whisperwood.public.reading import Appeal
from whisperwood.saves.saved_game import SavedGame
from whisperwood.support.errors import BadInputError
from whisperwood.support.text import one_line
from whisperwood.world.schemes.parleys import tastes

# A sandbox game can last thousands of days, so only the latest are used to describe its models.
_DAYS_READ = 100


class SealedError(BadInputError):
    """The game is still being played."""


@dataclass(frozen=True, slots=True)
class Riddle:
    """The language model that decided most often for a creature, and some of that model's own lines."""

    model: str
    clues: list[str]
    tells: Tells


@dataclass(frozen=True, slots=True)
class OpenLedger:
    """`models` lists the models that decided for each creature, the most frequent first.

    `stand_ins` counts the days on which a stand-in decided for it. `answers` and `parleys` have one item for
    each day. `usual` has each model's usual `Tells`, if they have been measured for all the models.
    """

    seed: int
    tips: list[Tip]
    models: dict[str, list[str]]
    stand_ins: dict[str, int]
    riddles: dict[str, Riddle]
    answers: list[dict[str, Answer]]
    parleys: list[tuple[Answer[Retort], ...]]
    tastes: dict[str, dict[str, Appeal]]
    usual: dict[str, Tells]


def require_over(game: SavedGame) -> None:
    if game.world.outcome is None:
        raise SealedError("the ledger opens when the game ends")


def open_ledger(game: SavedGame, tips: list[Tip]) -> OpenLedger:
    require_over(game)
    decided, parleys = [day.answers for day in game.days], [day.parleys for day in game.days]
    ledger = OpenLedger(game.save.header.seed, tips, {}, {}, {}, decided, parleys, {}, {})
    for who in CREATURES:
        ledger.tastes[who] = tastes(game.world, who)._asdict()
        answers = [day.answers[who] for day in game.days if who in day.answers]
        own = [answer for answer in answers if not answer.stand_in]
        ledger.models[who], ledger.stand_ins[who] = _by_service(own), len(answers) - len(own)
    ledger.riddles.update(_riddles(game))
    models, usual = {riddle.model for riddle in ledger.riddles.values()}, usual_tells()
    if game.save.header.council == "pocket" and models == usual.keys():
        ledger.usual.update(usual)
    return ledger


def _riddles(game: SavedGame) -> dict[str, Riddle]:
    prompted: dict[str, list[tuple[Question, Answer]]] = {}
    for day in game.days[-_DAYS_READ:]:
        if any(answer.messages for answer in day.answers.values()):
            for question in questions(game.save.morning(day.number).world):
                if (answer := day.answers[question.view.creature]).messages and not answer.stand_in:
                    prompted.setdefault(question.view.creature, []).append((question, answer))
    models = {who: _by_service([answer for _, answer in own])[0] for who, own in prompted.items()}
    seats = {who: [it for it in own if it[1].model == models[who]] for who, own in prompted.items()}
    riddles = {}
    for who, found in tells(seats).items():
        said = (one_line(answer.decision.say, SAY_LIMIT) for _, answer in seats[who])
        lines = list(dict.fromkeys(filter(None, said)))
        riddles[who] = Riddle(models[who], lines[:: max(1, len(lines) // 3)][:3], found)
    return riddles


def _by_service(answers: list[Answer]) -> list[str]:
    return [model for model, _ in Counter(answer.model for answer in answers).most_common()]
