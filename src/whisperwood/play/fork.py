"""What if: play a saved game on from some day with one thing changed, and the same luck."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from whisperwood.minds.council import Council, Seats, Sitting
from whisperwood.play.saves import Save
from whisperwood.play.turn import Day, deal_seats, finish_day, make_moves, questions
from whisperwood.public.errors import BadInputError
from whisperwood.world.moves import Lend, Move, RefusedError, Trade
from whisperwood.world.patron import check_move
from whisperwood.world.state import World


@dataclass(frozen=True, slots=True)
class Forked:
    """One day on both paths. `refused` are the Patron's real moves that the other path did not allow."""

    real: Day
    imagined: Day
    refused: tuple[Move, ...]


def fork(
    save: Save, council: Council, day: int, moves: Sequence[Move] | None = None, swaps: Seats | None = None
) -> Iterator[Forked]:
    """From `day`, with that day's `moves` replaced and the seats in `swaps` given to other entries.

    It is an estimate: the Patron repeats the later moves blindly, in smaller sizes where need be. A creature
    whose question has not changed keeps its recorded answer, so a fork that changes nothing is the game.
    """
    if not 1 <= day <= save.days_played():
        raise BadInputError(f"game {save.id} has no finished day {day}")
    swaps = swaps or {}
    own = set(save.header.seats.values()) <= set(council.minds)
    sitting = Sitting(
        council, {**(save.header.seats if own else deal_seats(council, save.header.seed)), **swaps}
    )
    world, _ = save.dawn(day)
    try:
        for real in list(save.days(first=day)):
            if world.outcome:
                return
            morning, _ = save.dawn(real.number)
            make_moves(morning, real.moves)
            known = [q for q in questions(morning) if q.view.creature not in swaps]

            wanted = moves if moves is not None and real.number == day else real.moves
            refused: list[Move] = []
            made = make_moves(world, _fitted(world, wanted, refused))
            asked = questions(world)
            answers = {q.view.creature: real.answers[q.view.creature] for q in asked if q in known}
            answers |= sitting.ask([question for question in asked if question not in known])
            yield Forked(real, finish_day(world, made, answers), tuple(refused))
    finally:
        sitting.close()


def _fitted(world: World, moves: Sequence[Move], refused: list[Move]) -> Iterator[Move]:
    """Each move at the largest size allowed when its turn comes, or one pebble short would undo a scheme."""
    for move in moves:
        for smaller in _sizes(move):
            try:
                check_move(world, smaller)
            except RefusedError:
                continue
            yield smaller
            break
        else:
            refused.append(move)


def _sizes(move: Move) -> Iterator[Move]:
    if not isinstance(move, Trade | Lend):
        return iter([move])
    size = "qty" if isinstance(move, Trade) else "amount"
    return (move.model_copy(update={size: less}) for less in range(getattr(move, size), 0, -1))
