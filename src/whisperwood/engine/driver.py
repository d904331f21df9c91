"""The game loop. `pauses` feeds a game its inputs, and all code that plays a game goes through it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain
from typing import Protocol

from whisperwood.bots.roster import Bot
from whisperwood.councils.council import Council, Seats, Sitting
from whisperwood.engine.game import Answered, Day, EndTurn, Game, Recalled
from whisperwood.minds.mind import AnyAnswer, AnyQuestion
from whisperwood.minds.scripted import SCRIPTED
from whisperwood.public.parley import TURNS
from whisperwood.support.errors import BadInputError
from whisperwood.world.luck import hashed
from whisperwood.world.moves import Move, Parley, RefusedError
from whisperwood.world.patron.desk import desk
from whisperwood.world.state import World

# Gives the Patron's moves for the morning that the world is in.
Player = Callable[[World], Iterable[Move]]
OnRefusal = Callable[[int, Move, RefusedError], None]
Steps = Iterable[Move | Recalled | EndTurn]


class Minds(Protocol):
    """A source of the creatures' answers: either a `Sitting` of minds, or the record of a saved game."""

    def ask(self, questions: Sequence[AnyQuestion]) -> Mapping[str, AnyAnswer]:
        """The answer to each question, by creature."""


def seen_from_desk(bot: Bot) -> Player:
    """A bot is handed the Desk and never the world, so it sees only what a player sees.

    One that has `questions` puts them first, and plans with their answers on its Desk. One that has a
    `follow_up` is shown each answer in a parley that it planned, and may say more.
    """
    questions, follow_up = getattr(bot, "questions", None), getattr(bot, "follow_up", None)

    def moves(world: World) -> Iterator[Move]:
        if callable(questions):
            yield from _checked(questions(desk(world)))
        for move in _checked(bot(desk(world))):
            yield move
            if follow_up and isinstance(move, Parley):
                for _ in range(TURNS - 1):
                    if not (more := follow_up(desk(world), move)):
                        break
                    yield from _checked([more])

    return moves


def _checked(moves: Iterable[Move] | Move | None) -> list[Move]:
    if moves is None or isinstance(moves, Move):
        raise BadInputError("a Patron should return a list of moves, or yield them")
    listed = list(moves)
    if strays := [move for move in listed if not isinstance(move, Move)]:
        raise BadInputError(f"a Patron gave {type(strays[0]).__name__}, which is not a move")
    return listed


def deal_seats(council: Council, seed: int) -> dict[str, str]:
    return council.deal(hashed(seed, "seats"))


def pauses(game: Game, steps: Steps, on_refusal: OnRefusal | None = None) -> Iterator[list[AnyQuestion]]:
    """Take each allowed step. Pause at each round of questions, for the caller to `answer`."""
    ahead = iter(steps)
    while True:
        if game.pending:
            yield list(game.pending)
        elif (step := next(ahead, None)) is None:
            return
        else:
            try:
                game.step(step)
            except RefusedError as refusal:
                if isinstance(step, EndTurn):
                    raise
                if on_refusal:
                    on_refusal(game.world.day, step.move if isinstance(step, Recalled) else step, refusal)


def answer(game: Game, answers: Mapping[str, AnyAnswer]) -> None:
    """Answer the pending round. The scripted mind answers for any creature that is not in `answers`."""
    for question in list(game.pending):
        game.step(Answered(question, answers.get(question.view.creature) or SCRIPTED.decide(question)))


def turns(world: World, player: Player | None = None, last_day: float = float("inf")) -> Steps:
    """The Patron's steps from this morning on. Each day's are chosen only when that day has come."""
    while not world.outcome and world.day <= last_day:
        yield from player(world) if player else ()
        yield EndTurn()


def make_moves(game: Game, steps: Steps, minds: Minds, on_refusal: OnRefusal | None = None) -> None:
    for pending in pauses(game, steps, on_refusal):
        answer(game, minds.ask(pending))


def play_day(game: Game, moves: Steps, minds: Minds, on_refusal: OnRefusal | None = None) -> Day:
    make_moves(game, chain(moves, [EndTurn()]), minds, on_refusal)
    return game.finished


def play_out(
    world: World,
    council: Council,
    player: Player | None = None,
    seats: Seats | None = None,
    on_refusal: OnRefusal | None = None,
) -> Iterator[Day]:
    """Play `world` to its end, a day at a time, keeping no history."""
    game = Game(world)
    with closing(Sitting(council, seats or deal_seats(council, world.seed))) as sitting:
        while world.outcome is None:
            yield play_day(game, player(world) if player else (), sitting, on_refusal)
