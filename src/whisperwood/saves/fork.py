"""What if: play a saved game on from some day with one thing changed, and the same luck."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass

from whisperwood.councils.council import Council, Sitting
from whisperwood.engine.driver import Steps, deal_seats, play_day
from whisperwood.engine.game import Answered, Day, Game, Recalled
from whisperwood.minds.mind import Answer, AnyAnswer, AnyQuestion, Mind
from whisperwood.saves.store import Save
from whisperwood.support.errors import BadInputError
from whisperwood.world.moves import Lend, Move, Trade
from whisperwood.world.patron.acting import allowed, check_move
from whisperwood.world.state import World


@dataclass(frozen=True, slots=True)
class Forked:
    """One day as it was played, and in the fork. `refused` are the real moves that the fork did not allow."""

    real: Day
    imagined: Day
    refused: tuple[Move, ...]

    @property
    def outage(self) -> bool:
        """Whether a model failed to answer in the fork. Failures copied from the real game do not count."""
        return any(
            it.status == "failed" and it not in self.real.every_answer for it in self.imagined.every_answer
        )


def fork(
    save: Save,
    councils: Callable[[str], Council],
    day: int,
    moves: Sequence[Move] | None = None,
    swaps: Mapping[str, Mind] | None = None,
) -> Iterator[Forked]:
    """Play on from `day`, with that day's `moves` replaced and the seats in `swaps` given to other minds.

    `councils` takes the name of the council that played a day, and returns the council to ask now. The result
    is an estimate: the Patron repeats the later moves whatever happens, in smaller sizes if need be. An
    unchanged question keeps its recorded answer, so a fork that changes nothing repeats the game exactly.
    """
    if not 1 <= day <= save.days_played():
        raise BadInputError(f"game {save.id} has no finished day {day}")
    swaps, (world, _) = swaps or {}, save.dawn(day)
    for real in list(save.days(first=day)):
        if world.outcome:
            return
        wanted = moves if moves is not None and real.number == day else real.moves
        refused: list[Move] = []
        tenure = save.header.tenure(real.number)
        council = councils(tenure.council)
        own = set(tenure.seats.values()) <= set(council.minds)
        seats = tenure.seats if own else deal_seats(council, save.header.seed)
        recorded = [it for it in save.answered(real) if it.question.view.creature not in swaps]
        steps = _fitted(world, wanted, _outdated(save, real), refused)
        with closing(Sitting(council, seats, swaps)) as sitting:
            imagined = play_day(Game(world), steps, _Recalling(sitting, recorded))
        yield Forked(real, imagined, tuple(refused))


@dataclass(frozen=True, slots=True)
class _Recalling:
    """Gives the recorded answer to a question if there is one, and otherwise asks the `sitting`."""

    sitting: Sitting
    recorded: list[Answered]

    def ask(self, questions: Sequence[AnyQuestion]) -> dict[str, AnyAnswer]:
        answers = {}
        for question in questions:
            if known := next((it for it in self.recorded if it.question == question), None):
                # Each is used once: a parley that failed and was said again put the same question twice.
                self.recorded.remove(known)
                answers[question.view.creature] = known.answer
        return answers | self.sitting.ask([it for it in questions if it.view.creature not in answers])


def _outdated(save: Save, day: Day) -> list[Move]:
    """The day's moves that an earlier version accepted, and that this one would refuse as new moves."""
    game, outdated = Game(save.dawn(day.number)[0]), []
    for entry in day.log:
        if not (isinstance(entry, Answer) or allowed(game.world, entry)):
            outdated.append(entry)
        game.recall(entry)
    return outdated


def _fitted(world: World, moves: Sequence[Move], outdated: Sequence[Move], refused: list[Move]) -> Steps:
    """Each move at the largest size allowed, so that being one pebble short does not undo a whole scheme."""
    for move in moves:
        if move in outdated and allowed(world, move, check_move):
            yield Recalled(move)
        elif fitting := next((smaller for smaller in _sizes(move) if allowed(world, smaller)), None):
            yield fitting
        else:
            refused.append(move)


def _sizes(move: Move) -> Iterator[Move]:
    if not isinstance(move, Trade | Lend):
        return iter([move])
    size = "qty" if isinstance(move, Trade) else "amount"
    return (move.model_copy(update={size: less}) for less in range(getattr(move, size), 0, -1))
