"""The HTTP API behind the page. A route must keep working once it is released, so add few."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Path, Query, Request
from pydantic import Field

from whisperwood.phrases import catalogue
from whisperwood.public.cast import CreatureId
from whisperwood.public.market import MAX_QTY, Claim, Direction, Good
from whisperwood.public.parley import Slur
from whisperwood.saves.shelf import Summary, shelf
from whisperwood.support.errors import BadInputError
from whisperwood.support.files import Strict, unknown
from whisperwood.web import game_view
from whisperwood.web.app_state import AppState
from whisperwood.web.councils import Standing
from whisperwood.web.ending_view import OpenLedger, open_ledger, require_over
from whisperwood.web.open_game import OpenGame
from whisperwood.web.parley_view import Questions, Suggestion, questions, suggestions
from whisperwood.web.readings import Hearing, Spoken
from whisperwood.web.replies import AsciiJson, Problem, problem, refusal
from whisperwood.web.what_if import Imagined
from whisperwood.world.moves import Lend, RefusedError, TaggedMove, Trade, TradeKind
from whisperwood.world.patron.acting import objection
from whisperwood.world.patron.advice import suggest_loan, suggest_trade
from whisperwood.world.patron.desk import Desk, desk
from whisperwood.world.patron.preview import Preview, preview

# The largest whole number that a browser holds exactly.
MAX_SEED = 2**53 - 1
MAX_DAY = 1_000_000

api = APIRouter(prefix="/api", default_response_class=AsciiJson)


def _app(request: Request) -> AppState:
    app: AppState = request.app.state.whisperwood
    return app


App = Annotated[AppState, Depends(_app)]


def _opened(app: App, game: str) -> OpenGame:
    return app.open_game(game)


TheGame = Annotated[OpenGame, Depends(_opened)]
ADay = Annotated[int, Path(ge=1, le=MAX_DAY)]


class Choice(Strict):
    council: str


class NewGame(Choice):
    difficulty: str = "normal"
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] | None = None


class Proposal(Strict):
    move: TaggedMove


class Speech(Strict):
    move: Annotated[Spoken, Field(discriminator="move")]


@dataclass(frozen=True, slots=True)
class Level:
    days: int
    debt: int


@dataclass(frozen=True, slots=True)
class Foreseen:
    preview: Preview


@dataclass(frozen=True, slots=True)
class Declined:
    refusal: Problem


@api.get("/phrases/{language}")
def phrases(language: Literal["en", "fr"]) -> dict[str, str]:
    return catalogue(language)


@api.get("/councils")
def councils(app: App) -> list[Standing]:
    return app.councils.standings()


@api.post("/councils")
def call_council(app: App, choice: Choice) -> Standing:
    return app.councils.call(choice.council)


@api.get("/difficulties")
def difficulties(app: App) -> dict[str, Level]:
    return {name: Level(rules.days, rules.patron.debt) for name, rules in app.rules.items()}


@api.get("/games")
def saved_games() -> list[Summary]:
    return shelf()


@api.post("/games")
def new_game(app: App, wish: NewGame) -> game_view.State:
    if wish.difficulty not in app.rules:
        raise BadInputError(unknown("difficulty", wish.difficulty, app.rules))
    return app.begin(wish.difficulty, wish.council, wish.seed).state()


@api.get("/games/{game}")
def state(opened: TheGame) -> game_view.State:
    return opened.state()


@api.delete("/games/{game}")
def delete_game(app: App, game: str) -> list[Summary]:
    app.delete(game)
    return shelf()


@api.get("/games/{game}/pulse")
def pulse(opened: TheGame) -> game_view.Pulse:
    return opened.pulse()


@api.put("/games/{game}/council")
def seat_council(opened: TheGame, choice: Choice) -> game_view.State:
    opened.seat(choice.council)
    return opened.state()


@api.get("/games/{game}/health")
def health(opened: TheGame) -> game_view.Health:
    return game_view.health(opened.game.days)


@api.get("/games/{game}/advice/trade")
def advise_trade(
    opened: TheGame, move: TradeKind, good: Good, qty: Annotated[int | None, Query(ge=1, le=MAX_QTY)] = None
) -> Trade:
    return suggest_trade(opened.game.world, move, good, qty)


@api.get("/games/{game}/advice/loan")
def advise_loan(opened: TheGame, to: CreatureId) -> Lend:
    return suggest_loan(opened.game.world, to)


@api.get("/games/{game}/advice/pitches")
def advise_pitches(
    opened: TheGame,
    to: CreatureId,
    good: Good = "honey",
    claim: Direction = "up",
    against: CreatureId | None = None,
) -> list[Suggestion] | Declined:
    """Three suggested pitches for a claim or a slur, each with a different appeal."""
    if against == to:
        raise BadInputError("against: a slur is on another creature")
    world = opened.game.world
    suggested = suggestions(desk(world), to, Slur(against) if against else Claim(good, claim))
    why = objection(world, suggested[0].move)
    return Declined(refusal(why)) if why else suggested


@api.get("/games/{game}/advice/questions")
def advise_questions(opened: TheGame, to: CreatureId) -> Questions | Declined:
    """Suggested questions and small talk. They are declined if the creature will not talk at all."""
    world = opened.game.world
    suggested = questions(desk(world), to)
    why = objection(world, suggested.headings["news"][0].move)
    return Declined(refusal(why)) if why else suggested


@api.post("/games/{game}/reading")
def read_words(opened: TheGame, speech: Speech) -> Hearing | Declined:
    """How the words of a parley, a whisper or a paid rumour will be read. Asking changes nothing."""
    if why := objection(opened.game.world, speech.move):
        return Declined(refusal(why))
    return opened.hear(speech.move) or Declined(problem("the council is not ready", "plan.unseated"))


@api.post("/games/{game}/preview")
def preview_move(opened: TheGame, proposal: Proposal) -> Foreseen | Declined:
    try:
        return Foreseen(preview(opened.game.world, proposal.move))
    except RefusedError as error:
        return Declined(refusal(error))


@api.post("/games/{game}/moves")
def make_move(opened: TheGame, revision: str, proposal: Proposal, wait: bool = True) -> game_view.State:
    """Without `wait`, this returns early, and the pulse shows a parley's answer as it is written."""
    opened.make(proposal.move, revision, wait)
    return opened.state()


@api.delete("/games/{game}/moves/{index}")
def take_back(opened: TheGame, revision: str, index: int) -> game_view.State:
    opened.take_back(index, revision)
    return opened.state()


@api.get("/games/{game}/days")
def past_days(opened: TheGame, after: Annotated[int, Query(ge=0, le=MAX_DAY)] = 0) -> list[game_view.PastDay]:
    return [
        game_view.past_day(evening, opened.game.save.rules) for evening in opened.chronicle.evenings[after:]
    ]


@api.put("/games/{game}/days/{day}")
def end_day(opened: TheGame, day: ADay) -> game_view.State:
    """Safe to repeat. Until every creature has decided, the state that comes back is still that day's."""
    opened.end_day(day)
    return opened.state()


@api.get("/games/{game}/desks/{day}")
def past_desk(opened: TheGame, day: ADay) -> Desk:
    """The desk at dawn, before any move."""
    if day > len(opened.game.days) + 1:
        raise BadInputError(f"day {day} has not dawned")
    return desk(opened.game.save.dawn(day)[0])


@api.get("/games/{game}/ledger")
def ledger(opened: TheGame) -> OpenLedger:
    return open_ledger(opened.game, opened.chronicle.tips)


@api.post("/games/{game}/days/{day}/without/{move}")
def what_if(opened: TheGame, day: ADay, move: Annotated[int, Path(ge=0)], choice: Choice) -> Imagined:
    """Play the game again without one move. Each request plays a little more, until it is `done`."""
    require_over(opened.game)
    return opened.what_if.without(day, move, choice.council)
