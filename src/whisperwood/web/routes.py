"""The HTTP API behind the page. A released route keeps working, so add sparingly."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Path, Query, Request
from pydantic import Field

from whisperwood.play.shelf import shelf
from whisperwood.public.cast import CreatureId
from whisperwood.public.errors import BadInputError
from whisperwood.public.files import Strict, unknown
from whisperwood.public.market import MAX_QTY, Good
from whisperwood.public.phrases import catalogue
from whisperwood.web import shown
from whisperwood.web.house import House
from whisperwood.web.opened import open_ledger, require_over
from whisperwood.web.replies import Reply, refusal
from whisperwood.web.table import Table, ready_council
from whisperwood.world.advice import suggest_loan, suggest_trade
from whisperwood.world.desk import desk
from whisperwood.world.moves import RefusedError, TaggedMove, TradeKind
from whisperwood.world.preview import preview

# The largest whole number that a browser holds exactly.
MAX_SEED = 2**53 - 1
MAX_DAY = 1_000_000

api = APIRouter(prefix="/api")


def _house(request: Request) -> House:
    house: House = request.app.state.house
    return house


TheHouse = Annotated[House, Depends(_house)]


def _table(house: TheHouse, game: str) -> Table:
    return house.table(game)


TheTable = Annotated[Table, Depends(_table)]
ADay = Annotated[int, Path(ge=1, le=MAX_DAY)]


class Choice(Strict):
    council: str


class NewGame(Choice):
    difficulty: str = "normal"
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] | None = None


class Proposal(Strict):
    move: TaggedMove


@api.get("/phrases/{language}")
def phrases(language: Literal["en", "fr"]) -> Reply:
    return Reply(catalogue(language))


@api.get("/councils")
def councils(house: TheHouse) -> Reply:
    return Reply(house.councils.standings())


@api.post("/councils")
def call_council(house: TheHouse, choice: Choice) -> Reply:
    return Reply(house.councils.call(choice.council))


@api.get("/difficulties")
def difficulties(house: TheHouse) -> Reply:
    return Reply({name: {"days": r.days, "debt": r.patron.debt} for name, r in house.rules.items()})


@api.get("/games")
def saved_games() -> Reply:
    return Reply(shelf())


@api.post("/games")
def new_game(house: TheHouse, wish: NewGame) -> Reply:
    if wish.difficulty not in house.rules:
        raise BadInputError(unknown("difficulty", wish.difficulty, house.rules))
    return Reply(house.begin(wish.difficulty, wish.council, wish.seed).state())


@api.get("/games/{game}")
def state(table: TheTable) -> Reply:
    return Reply(table.state())


@api.delete("/games/{game}")
def delete_game(house: TheHouse, game: str) -> Reply:
    house.delete(game)
    return Reply(shelf())


@api.get("/games/{game}/pulse")
def pulse(table: TheTable) -> Reply:
    return Reply(table.pulse(catch_up=True))


@api.put("/games/{game}/council")
def seat_council(table: TheTable, choice: Choice) -> Reply:
    table.seat(choice.council)
    return Reply(table.state())


@api.get("/games/{game}/health")
def health(table: TheTable) -> Reply:
    return Reply(shown.health(table.game.days))


@api.get("/games/{game}/advice/trade")
def advise_trade(
    table: TheTable, move: TradeKind, good: Good, qty: Annotated[int | None, Query(ge=1, le=MAX_QTY)] = None
) -> Reply:
    return Reply(suggest_trade(table.game.world, move, good, qty))


@api.get("/games/{game}/advice/loan")
def advise_loan(table: TheTable, to: CreatureId) -> Reply:
    return Reply(suggest_loan(table.game.world, to))


@api.post("/games/{game}/preview")
def preview_move(table: TheTable, proposal: Proposal) -> Reply:
    try:
        return Reply({"preview": preview(table.game.world, proposal.move)})
    except RefusedError as error:
        return Reply({"refusal": refusal(error)})


@api.post("/games/{game}/moves")
def make_move(table: TheTable, revision: str, proposal: Proposal) -> Reply:
    table.make(proposal.move, revision)
    return Reply(table.state())


@api.delete("/games/{game}/moves/{index}")
def take_back(table: TheTable, revision: str, index: int) -> Reply:
    table.take_back(index, revision)
    return Reply(table.state())


@api.get("/games/{game}/days")
def past_days(table: TheTable, after: Annotated[int, Query(ge=0, le=MAX_DAY)] = 0) -> Reply:
    return Reply([shown.past_day(day, table.game.save.rules) for day in table.game.days[after:]])


@api.put("/games/{game}/days/{day}")
def end_day(table: TheTable, day: ADay) -> Reply:
    """Safe to repeat. Until every creature has decided, the state that comes back is still that day's."""
    table.end_day(day)
    return Reply(table.state())


@api.get("/games/{game}/desks/{day}")
def past_desk(table: TheTable, day: ADay) -> Reply:
    """The desk at dawn, before any move."""
    if day > len(table.game.days) + 1:
        raise BadInputError(f"day {day} has not dawned")
    return Reply(desk(table.game.save.dawn(day)[0]))


@api.get("/games/{game}/ledger")
def ledger(table: TheTable) -> Reply:
    return Reply(open_ledger(table.game))


@api.post("/games/{game}/days/{day}/without/{move}")
def what_if(
    house: TheHouse, table: TheTable, day: ADay, move: Annotated[int, Path(ge=0)], choice: Choice
) -> Reply:
    """Ask again until it is `done`."""
    require_over(table.game)
    return Reply(table.what_if.without(day, move, ready_council(house.councils, choice.council)))
