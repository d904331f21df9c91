"""What the browser may be sent only once a game is over."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from whisperwood.chronicle.signs import SignRead, signs_read
from whisperwood.chronicle.tells import Tells, tells, usual_tells
from whisperwood.chronicle.tips import Tip
from whisperwood.engine.game import Day
from whisperwood.minds.mind import Answer
from whisperwood.minds.steps.say import PLAIN
from whisperwood.public.cast import CREATURES
from whisperwood.public.market import SAY_LIMIT
from whisperwood.public.parley import Retort
from whisperwood.public.reading import Appeal
from whisperwood.saves.saved_game import SavedGame
from whisperwood.support.errors import BadInputError
from whisperwood.support.text import one_line
from whisperwood.world.schemes.parleys import tastes

# A sandbox game can last thousands of days, so only the latest give its signs and describe its models.
_DAYS_READ = 100
_CLUES = 2


class SealedError(BadInputError):
    """The game is still being played."""


@dataclass(frozen=True, slots=True)
class Riddle:
    """The language model that decided most often for a creature, some of its own lines, and its `tells`."""

    model: str
    clues: list[str]
    tells: Tells


@dataclass(frozen=True, slots=True)
class OpenLedger:
    """`models` lists the models that decided for each creature, the most frequent first.

    `stand_ins` counts the days on which a stand-in decided for it. `answers`, `parleys` and `quarrels` have
    one item for each day. `usual` has each model's usual `Tells`, if they have been measured for them all.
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
    quarrels: list[tuple[Answer[str], ...]]
    signs: list[SignRead]


def require_over(game: SavedGame) -> None:
    if game.world.outcome is None:
        raise SealedError("the ledger opens when the game ends")


def open_ledger(game: SavedGame, tips: list[Tip]) -> OpenLedger:
    require_over(game)
    recent = game.days[-_DAYS_READ:]
    signs = list(signs_read(game.save, recent))
    answers = {who: [day.answers[who] for day in game.days if who in day.answers] for who in CREATURES}
    riddles: dict[str, Riddle] = {who: it for who in CREATURES if (it := _riddle(who, recent, signs))}
    models, usual = sorted({riddle.model for riddle in riddles.values()}), usual_tells()
    comparable = signs and game.save.header.council == "pocket" and all(it in usual for it in models)
    return OpenLedger(
        seed=game.save.header.seed,
        tips=tips,
        models={who: _by_service([it for it in own if not it.stand_in]) for who, own in answers.items()},
        stand_ins={who: sum(it.stand_in for it in own) for who, own in answers.items()},
        riddles=riddles,
        answers=[day.answers for day in game.days],
        parleys=[day.parleys for day in game.days],
        tastes={who: tastes(game.world, who)._asdict() for who in CREATURES},
        usual={model: usual[model] for model in models if comparable},
        quarrels=[day.quarrel for day in game.days],
        signs=signs,
    )


def _riddle(who: str, days: Sequence[Day], signs: Sequence[SignRead]) -> Riddle | None:
    answers = [day.answers[who] for day in days if who in day.answers]
    if not (prompted := [it for it in answers if it.messages and not it.stand_in]):
        return None
    model = _by_service(prompted)[0]
    said = (it.decision.say for it in prompted if it.model == model and PLAIN not in it.repairs)
    lines = list(dict.fromkeys(filter(None, (one_line(words, SAY_LIMIT) for words in said))))
    own = (it for it in signs if (it.who, it.model) == (who, model) and not it.stand_in)
    clues = lines[:: max(1, len(lines) // _CLUES)][:_CLUES]
    return Riddle(model, clues, tells((it.meaning, it.oblique, it.read) for it in own))


def _by_service(answers: list[Answer]) -> list[str]:
    return [model for model, _ in Counter(answer.model for answer in answers).most_common()]
