"""A game is a log of inputs. It says which questions are pending, and calls no mind itself."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from whisperwood.minds.mind import Answer, ParleyAnswer, ParleyQuestion, Question
from whisperwood.world.day import end_day
from whisperwood.world.luck import hashed
from whisperwood.world.moves import Move, Parley, RefusedError, TaggedMove
from whisperwood.world.patron.acting import check_new_move, make_move
from whisperwood.world.report import Report
from whisperwood.world.schemes.parleys import hear
from whisperwood.world.state import World
from whisperwood.world.views import creature_views, parley_view


@dataclass(frozen=True, slots=True)
class EndTurn:
    """The Patron has no more moves today."""


class Answered(NamedTuple):
    question: Question
    answer: Answer


Input = Move | EndTurn | Answered | ParleyAnswer
# A morning in the order that it went: each parley is followed by its answer, unless that is pending.
Logged = TaggedMove | ParleyAnswer


class Exchange(NamedTuple):
    """`place` is the parley's among that day's moves."""

    place: int
    pitch: Parley
    answer: ParleyAnswer


def exchanges(moves: Iterable[Move], answers: Iterable[ParleyAnswer]) -> list[Exchange]:
    pitches = [(place, move) for place, move in enumerate(moves) if isinstance(move, Parley)]
    return [Exchange(*pitch, answer) for pitch, answer in zip(pitches, answers, strict=False)]


@dataclass(frozen=True, slots=True)
class Day:
    """A finished day's inputs, and what came of them. `answers` holds private thoughts.

    `parleys` has the answer to each parley among the `moves`.
    """

    moves: tuple[TaggedMove, ...]
    answers: dict[str, Answer]
    report: Report
    parleys: tuple[ParleyAnswer, ...] = ()

    @property
    def number(self) -> int:
        return self.report.public.day

    @property
    def exchanges(self) -> list[Exchange]:
        return exchanges(self.moves, self.parleys)

    @property
    def log(self) -> list[Logged]:
        log: list[Logged] = list(self.moves)
        for place, _, answer in reversed(self.exchanges):
            log.insert(place + 1, answer)
        return log


def parley_question(world: World, move: Parley) -> ParleyQuestion:
    turn = len(world.creatures[move.to].parley)
    return ParleyQuestion(
        parley_view(world, move), hashed(world.seed, f"{world.day}/parley/{move.to}/{turn}")
    )


def parleys_asked(dawn: World, log: Iterable[Logged]) -> list[tuple[ParleyQuestion, ParleyAnswer | None]]:
    """Each question that a morning's parleys put, with its answer if it has one yet."""
    game, asked = Game(dawn.copy()), []
    for entry in (*log, None):
        if game.unanswered:
            asked.append(
                (
                    parley_question(game.world, game.unanswered),
                    entry if isinstance(entry, ParleyAnswer) else None,
                )
            )
        if entry:
            game.recall(entry)
    return asked


def questions(world: World) -> list[Question]:
    """What the creatures will be asked if the turn ends now."""
    return [
        Question(view, hashed(world.seed, f"{world.day}/mind/{view.creature}"))
        for view in creature_views(world)
    ]


class Game:
    """It changes `world` in place. `recorded` is the log of what was accepted earlier on that morning.

    `asked` are the market's questions of the day under way or, between days, of the last.
    """

    def __init__(self, world: World, recorded: Iterable[Logged] = ()) -> None:
        self.world = world
        self.log: list[Logged] = []
        self.asked: list[Question] = []
        self.pending: list[Question] = []
        self._answers: dict[str, Answer] = {}
        for entry in recorded:
            self.recall(entry)

    @property
    def moves(self) -> list[Move]:
        return [entry for entry in self.log if not isinstance(entry, ParleyAnswer)]

    @property
    def parleys(self) -> list[ParleyAnswer]:
        return [entry for entry in self.log if isinstance(entry, ParleyAnswer)]

    @property
    def unanswered(self) -> Parley | None:
        """Until its answer comes, the game takes nothing else."""
        return self.log[-1] if self.log and isinstance(self.log[-1], Parley) else None

    def step(self, given: Input) -> Day | None:
        """Take one input, and return the day if that finished it. A RefusedError has changed nothing."""
        if isinstance(given, ParleyAnswer):
            self.recall(given)
            return None
        if isinstance(given, Answered):
            if given.question not in self.pending:
                raise ValueError("that question is not pending")
            self.pending.remove(given.question)
            self._answers[given.question.view.creature] = given.answer
        elif self.world.outcome:
            raise RefusedError("game_over")
        elif self.pending:
            raise RefusedError("turn_over")
        elif self.unanswered:
            raise RefusedError("answering", who=self.world.rules.cast[self.unanswered.to].name)
        elif isinstance(given, EndTurn):
            self.asked = questions(self.world)
            self.pending = list(self.asked)
        else:
            check_new_move(self.world, given)
            self.recall(given)
            return None
        return None if self.pending else self._finish_day()

    def fork(self) -> "Game":
        """The same game at the same step, with the same luck ahead."""
        twin = Game(self.world.copy())
        twin.log, twin.asked, twin.pending = list(self.log), list(self.asked), list(self.pending)
        twin._answers = dict(self._answers)
        return twin

    def recall(self, entry: Logged) -> None:
        """Take what was once accepted, without the checks that only a new move meets."""
        if not isinstance(entry, ParleyAnswer):
            make_move(self.world, entry)
        elif not self.unanswered:
            raise ValueError("no parley is waiting for an answer")
        # A stand-in cannot read, so the words count as never said.
        elif not entry.stand_in:
            hear(self.world, self.unanswered, entry.decision)
        self.log.append(entry)

    def _finish_day(self) -> Day:
        answers: dict[str, Answer] = {who: self._answers[who] for who in self.world.present}
        report = end_day(self.world, {who: answer.decision for who, answer in answers.items()})
        day = Day(tuple(self.moves), answers, report, tuple(self.parleys))
        self.log, self._answers = [], {}
        return day
