"""`whisperwood simulate`: play games without the page."""

import json
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whisperwood.cli.councils import CouncilOption, open_with_progress, shown_progress
from whisperwood.cli.options import JsonOption, RulesOption
from whisperwood.cli.tables import print_day
from whisperwood.support.errors import BadInputError
from whisperwood.support.text import one_line

if TYPE_CHECKING:
    from whisperwood.bots.model_patron import PatronReply
    from whisperwood.councils.council import Council
    from whisperwood.engine.driver import Player
    from whisperwood.engine.game import Day
    from whisperwood.serving.exchange import NoReplyError
    from whisperwood.support.outputs import Outputs
    from whisperwood.world.moves import Move, RefusedError
    from whisperwood.world.rules import Rules
    from whisperwood.world.state import World

_BOTS = (
    "idle (the default), random, schemer, silent, insider, liar, lender, shorter, greedy, whisperer, "
    "pitcher, or a model as COUNCIL:ENTRY."
)


def simulate(
    council: CouncilOption = "pocket",
    seed: Annotated[int, typer.Option(metavar="N", help="The first game's seed.")] = 1,
    games: Annotated[int, typer.Option(metavar="N", help="How many games, on the seeds that follow.")] = 1,
    days: Annotated[
        int | None, typer.Option(metavar="N", help="Days in a game: usually 20, at most 10,000.")
    ] = None,
    patron: Annotated[str | None, typer.Option(metavar="BOT", help=_BOTS)] = None,
    moves: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The Patron's moves, in JSON Lines.")
    ] = None,
    deck: Annotated[
        str, typer.Option(metavar="ID,ID", help="Legends to put on top of the deck, in order.")
    ] = "",
    difficulty: Annotated[str, typer.Option(metavar="D", help="gentle, normal, hard or sandbox.")] = "normal",
    rules: RulesOption = None,
    traces: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each decision here as a line of JSON.")
    ] = None,
    save: Annotated[bool, typer.Option("--save", help="Keep each game among the saved games.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Play games without the page, with a bot or a file of moves as the Patron."""
    from whisperwood.engine.driver import play_out
    from whisperwood.engine.traces import day_row, decision_rows
    from whisperwood.world.opening import new_world
    from whisperwood.world.rulebook import load_rules

    if games < 1:
        raise BadInputError(f"--games: must be at least 1, not {games}")
    chosen = load_rules(difficulty, rules, days, deck.split(",") if deck else ())
    open_players = _players(patron, moves, chosen)
    outputs = _claim_traces(traces, council, (chosen, seed), patron, moves, games) if traces else None
    problems: dict[str, str] = {}
    with ExitStack() as stack:
        minds = stack.enter_context(open_with_progress(council))
        trace_file = stack.enter_context(outputs.stream(traces)) if outputs and traces else None
        player_for = open_players(stack)
        for game_seed in range(seed, seed + games):
            world, rows, stand_ins = new_world(chosen, game_seed), [], 0
            dawn = world.copy()
            played = play_out(
                world, minds, player_for(game_seed), on_refusal=_tell_refusal if moves else None
            )
            for day in _saving(played, world, minds, difficulty.lower()) if save else played:
                stand_ins += _tell_stand_ins(day, problems)
                if trace_file:
                    trace_file.writelines(json.dumps(row) + "\n" for row in decision_rows(world, day, dawn))
                    trace_file.flush()
                    dawn = world.copy()
                if as_json:
                    rows.append(day_row(day))
                elif games == 1:
                    print_day(day, chosen.names)
            ending = {"seed": game_seed, "outcome": world.outcome, "fortune": day.report.fortune}
            if as_json:
                print(json.dumps(ending | {"stand_ins": stand_ins, "days": rows}), flush=True)
            else:
                label = f"; the scripted stand-in made {stand_ins} of the decisions" if stand_ins else ""
                print(
                    "Seed {seed}: {outcome}, with a fortune of {fortune}".format(**ending) + label, flush=True
                )


def _players(
    bot: str | None, file: Path | None, rules: "Rules"
) -> Callable[[ExitStack], Callable[[int], "Player"]]:
    """Check the Patron before any model is loaded. The result opens it later, and makes one for each seed."""
    from whisperwood.engine.moves_file import read_moves
    from whisperwood.engine.patrons import patron_model, players

    if file is None:

        def opened(stack: ExitStack) -> Callable[[int], "Player"]:
            with shown_progress() as report:
                return players(bot or "idle", stack, _tell_silence, report)

        patron_model(bot or "idle")
        return opened
    if bot:
        raise BadInputError("give --patron or --moves, not both")
    planned = read_moves(file)
    if late := [day for day in planned if day > rules.days]:
        _say(f"{file}: the game ends on day {rules.days}, so moves from day {min(late)} on are not made")
    return lambda stack: lambda seed: lambda world: planned.get(world.day, [])


def _claim_traces(
    path: Path, council: str, terms: tuple["Rules", int], bot: str | None, moves: Path | None, games: int
) -> "Outputs":
    """Only a run that will reproduce old traces may overwrite them, and no run with a model is sure to."""
    from whisperwood.councils.file import read_council
    from whisperwood.engine.patrons import patron_model
    from whisperwood.support.files import read_text
    from whisperwood.support.outputs import Outputs

    file = read_council(council)
    run = (
        uuid.uuid4()
        if file.in_play() or patron_model(bot or "idle")
        else (file.seats, (*terms, bot), moves and read_text(moves))
    )
    return Outputs(f"simulate {run}", [path], games)


def _saving(days: Iterator["Day"], world: "World", council: "Council", difficulty: str) -> Iterator["Day"]:
    from whisperwood.saves.saved_game import start_save

    save = start_save(world, council, difficulty)
    _say(f"Saving as game {save.id}.")
    for day in days:
        save.keep_day(day, [], world)
        yield day


def _tell_refusal(day: int, move: "Move", refusal: "RefusedError") -> None:
    _say(f"Day {day}: {move.move} refused. {refusal}")


def _tell_silence(reply: "PatronReply | NoReplyError") -> None:
    if isinstance(reply, Exception) or reply.status == "dropped":
        _say(f"The Patron makes no move: {reply if isinstance(reply, Exception) else 'an unreadable reply'}")


def _tell_stand_ins(day: "Day", problems: dict[str, str]) -> int:
    """Count the day's stand-ins. A model's problem is printed only when it changes, not every day."""
    stood_in = [answer for answer in day.every_answer if answer.stand_in]
    for answer in stood_in:
        if problems.get(answer.model) != answer.problem:
            problems[answer.model] = answer.problem
            _say(f"Day {day.number}: the scripted mind stands in for {answer.model}: {answer.problem}")
    return len(stood_in)


def _say(message: str) -> None:
    print(one_line(message), file=sys.stderr)
