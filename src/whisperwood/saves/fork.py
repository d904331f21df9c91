"""What if: play a saved game on from some day with one thing changed, and the same luck."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass

from whisperwood.councils.council import Council, Sitting
from whisperwood.engine.driver import deal_seats, play_day
from whisperwood.engine.game import Day, Game, parleys_asked, questions
from whisperwood.minds.mind import Answer, Mind, ParleyAnswer, ParleyQuestion, Question
from whisperwood.saves.store import Save
from whisperwood.support.errors import BadInputError
from whisperwood.world.moves import Lend, Move, Trade
from whisperwood.world.patron.acting import allowed
from whisperwood.world.state import World


@dataclass(frozen=True, slots=True)
class Forked:
    """One day on both paths. `refused` are the Patron's real moves that the other path did not allow."""

    real: Day
    imagined: Day
    refused: tuple[Move, ...]

    @property
    def outage(self) -> bool:
        """Whether a question that was put afresh got no reply."""
        real, imagined = ([*day.answers.values(), *day.parleys] for day in (self.real, self.imagined))
        return any(answer.status == "failed" and answer not in real for answer in imagined)


def fork(
    save: Save,
    councils: Callable[[str], Council],
    day: int,
    moves: Sequence[Move] | None = None,
    swaps: Mapping[str, Mind] | None = None,
) -> Iterator[Forked]:
    """From `day`, with that day's `moves` replaced and the seats in `swaps` given to other minds.

    `councils` gives the one to ask, by the name of the one that played a day. It is an estimate: the Patron
    repeats the later moves blindly, in smaller sizes where need be. A creature whose question has not changed
    keeps its recorded answer, so a fork that changes nothing is the game.
    """
    if not 1 <= day <= save.days_played():
        raise BadInputError(f"game {save.id} has no finished day {day}")
    swaps, (world, _) = swaps or {}, save.dawn(day)
    for real in list(save.days(first=day)):
        if world.outcome:
            return
        wanted = moves if moves is not None and real.number == day else real.moves
        refused: list[Move] = []
        dawn, _ = save.dawn(real.number)
        unchanged = world == dawn and tuple(wanted) == real.moves
        unchanged &= not any(exchange.pitch.to in swaps for exchange in real.exchanges)
        game = Game(world, real.log if unchanged else ())
        tenure = save.header.tenure(real.number)
        council = councils(tenure.council)
        own = set(tenure.seats.values()) <= set(council.minds)
        seats = tenure.seats if own else deal_seats(council, save.header.seed)
        asked = [it for it in questions(save.morning(real.number).world) if it.view.creature not in swaps]
        recorded = {question: real.answers[question.view.creature] for question in asked}
        parleys = [it for it in parleys_asked(dawn, real.log) if it[0].view.creature not in swaps]
        with closing(Sitting(council, seats, swaps)) as sitting:
            minds = _Recalling(sitting, recorded, parleys)
            imagined = play_day(game, () if unchanged else _fitted(world, wanted, refused), minds)
        yield Forked(real, imagined, tuple(refused))


@dataclass(frozen=True, slots=True)
class _Recalling:
    """Only a question that is not on record goes to the `sitting`."""

    sitting: Sitting
    recorded: Mapping[Question, Answer]
    parleys: list[tuple[ParleyQuestion, ParleyAnswer | None]]

    def ask(self, questions: Sequence[Question]) -> dict[str, Answer]:
        answers = {it.view.creature: self.recorded[it] for it in questions if it in self.recorded}
        return answers | self.sitting.ask([it for it in questions if it not in self.recorded])

    def parley(self, question: ParleyQuestion) -> ParleyAnswer:
        # After a failure, the same question may be on record twice.
        at = next((at for at, (asked, _) in enumerate(self.parleys) if asked == question), None)
        return (at is not None and self.parleys.pop(at)[1]) or self.sitting.parley(question)


def _fitted(world: World, moves: Sequence[Move], refused: list[Move]) -> Iterator[Move]:
    """Each move at the largest size allowed when its turn comes, or one pebble short would undo a scheme."""
    for move in moves:
        if fitting := next((smaller for smaller in _sizes(move) if allowed(world, smaller)), None):
            yield fitting
        else:
            refused.append(move)


def _sizes(move: Move) -> Iterator[Move]:
    if not isinstance(move, Trade | Lend):
        return iter([move])
    size = "qty" if isinstance(move, Trade) else "amount"
    return (move.model_copy(update={size: less}) for less in range(getattr(move, size), 0, -1))
