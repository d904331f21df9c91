"""One day's turn: ask the council, then let the world play it out."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from whisperwood.minds.council import Council, Seats, Sitting
from whisperwood.minds.mind import Answer, Question
from whisperwood.patrons.bots import Bot
from whisperwood.world.day import end_day
from whisperwood.world.desk import desk
from whisperwood.world.luck import hashed
from whisperwood.world.moves import Move, RefusedError, TaggedMove
from whisperwood.world.patron import make_move
from whisperwood.world.report import Report
from whisperwood.world.state import World
from whisperwood.world.views import creature_views

# Gives the Patron's moves for the morning that the world is in.
Player = Callable[[World], Iterable[Move]]
OnRefusal = Callable[[int, Move, RefusedError], None]


@dataclass(frozen=True, slots=True)
class Day:
    """What went into a day and what came of it. `answers` holds private thoughts."""

    moves: tuple[TaggedMove, ...]
    answers: dict[str, Answer]
    report: Report

    @property
    def number(self) -> int:
        return self.report.public.day


def seen_from_desk(bot: Bot) -> Player:
    """A bot is handed the Desk and never the world, so it sees only what a player sees."""
    return lambda world: bot(desk(world))


def deal_seats(council: Council, seed: int) -> dict[str, str]:
    return council.deal(hashed(seed, "seats"))


def questions(world: World) -> list[Question]:
    """All that leaves the world for the minds."""
    return [
        Question(view, hashed(world.seed, f"{world.day}/mind/{view.creature}"))
        for view in creature_views(world)
    ]


def make_moves(world: World, moves: Iterable[Move], on_refusal: OnRefusal | None = None) -> list[Move]:
    """Make each move that the rules allow, and return those."""
    made = []
    for move in moves:
        try:
            make_move(world, move)
        except RefusedError as refusal:
            if on_refusal:
                on_refusal(world.day, move, refusal)
        else:
            made.append(move)
    return made


def finish_day(world: World, moves: Iterable[Move], answers: Mapping[str, Answer]) -> Day:
    """`moves` are those already made in `world` today."""
    report = end_day(world, {who: answer.decision for who, answer in answers.items()})
    return Day(tuple(moves), dict(answers), report)


def play_out(
    world: World,
    council: Council,
    player: Player | None = None,
    seats: Seats | None = None,
    on_refusal: OnRefusal | None = None,
) -> Iterator[Day]:
    """Play `world` to its end, a day at a time, keeping no history."""
    sitting = Sitting(council, seats or deal_seats(council, world.seed))
    try:
        while world.outcome is None:
            moves = make_moves(world, player(world), on_refusal) if player else []
            yield finish_day(world, moves, sitting.ask(questions(world)))
    finally:
        sitting.close()
