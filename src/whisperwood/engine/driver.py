"""The day loop. The page, `simulate`, the lab, replay, what-if and the benchmarks all play through it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import Protocol

from whisperwood.bots.roster import Bot
from whisperwood.councils.council import Council, Seats, Sitting
from whisperwood.engine.game import Answered, Day, EndTurn, Game, parley_question
from whisperwood.minds.mind import Answer, ParleyAnswer, ParleyQuestion, Question
from whisperwood.public.parley import TURNS
from whisperwood.support.errors import BadInputError
from whisperwood.world.luck import hashed
from whisperwood.world.moves import Move, Parley, RefusedError
from whisperwood.world.patron.desk import desk
from whisperwood.world.state import World

# Gives the Patron's moves for the morning that the world is in.
Player = Callable[[World], Iterable[Move]]
OnRefusal = Callable[[int, Move, RefusedError], None]


class Minds(Protocol):
    """Whoever answers for the creatures: a `Sitting`, or a record."""

    def ask(self, questions: Sequence[Question]) -> Mapping[str, Answer]:
        """By creature."""

    def parley(self, question: ParleyQuestion) -> ParleyAnswer: ...


def seen_from_desk(bot: Bot) -> Player:
    """A bot is handed the Desk and never the world, so it sees only what a player sees.

    One that has a `follow_up` is shown each answer in a parley, and may say more.
    """
    follow_up = getattr(bot, "follow_up", None)

    def moves(world: World) -> Iterator[Move]:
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


def make_moves(game: Game, moves: Iterable[Move], minds: Minds, on_refusal: OnRefusal | None = None) -> None:
    """Make each move that the rules allow, and have each parley answered."""
    for move in moves:
        try:
            game.step(move)
        except RefusedError as refusal:
            if on_refusal:
                on_refusal(game.world.day, move, refusal)
        if game.unanswered:
            game.step(minds.parley(parley_question(game.world, game.unanswered)))


def play_day(game: Game, moves: Iterable[Move], minds: Minds, on_refusal: OnRefusal | None = None) -> Day:
    make_moves(game, moves, minds, on_refusal)
    day = game.step(EndTurn())
    while day is None:
        pending = list(game.pending)
        answers = minds.ask(pending)
        for question in pending:
            day = game.step(Answered(question, answers[question.view.creature]))
    return day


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
