"""A game is a log of inputs. It says which questions are pending, and calls no mind itself."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from whisperwood.minds.mind import Answer, AnyAnswer, AnyQuestion, Question
from whisperwood.public.market import Decision
from whisperwood.public.parley import Retort
from whisperwood.public.speech import Cue
from whisperwood.world.day import end_day
from whisperwood.world.luck import hashed
from whisperwood.world.moves import Move, Parley, RefusedError, TaggedMove
from whisperwood.world.patron.acting import check_new_move, make_move
from whisperwood.world.report import Report
from whisperwood.world.schemes import quarrels
from whisperwood.world.schemes.parleys import hear
from whisperwood.world.state import World
from whisperwood.world.views import creature_views, parley_view


@dataclass(frozen=True, slots=True)
class EndTurn:
    """The Patron has no more moves today."""


class Answered(NamedTuple):
    question: AnyQuestion
    answer: AnyAnswer


class Recalled(NamedTuple):
    """A move from a save. It was accepted once, so it skips the checks that apply only to new moves."""

    move: Move


Input = Move | Recalled | EndTurn | Answered
# An entry in a morning's log. A move that asked a question is followed by its answer, once that has come.
Logged = TaggedMove | Answer[Retort]


def answers_by_move(log: Iterable[Logged]) -> dict[int, Answer[Retort]]:
    """A morning's answers. Each is keyed by the index, among the moves, of the move that asked for it."""
    answers, place = {}, -1
    for entry in log:
        if isinstance(entry, Answer):
            answers[place] = entry
        else:
            place += 1
    return answers


@dataclass(frozen=True, slots=True)
class Day:
    """A finished day's inputs, and what came of them. `answers` are the market's, and hold private thoughts.

    `parleys` has the answer to each parley among the `moves`, and `quarrel` each turn after the market.
    """

    moves: tuple[TaggedMove, ...]
    answers: dict[str, Answer]
    report: Report
    parleys: tuple[Answer[Retort], ...] = ()
    quarrel: tuple[Answer[str], ...] = ()

    @property
    def number(self) -> int:
        return self.report.public.day

    @property
    def every_answer(self) -> list[AnyAnswer]:
        """In the order in which the questions were put."""
        return [*self.parleys, *self.answers.values(), *self.quarrel]

    @property
    def log(self) -> list[Logged]:
        parleys = iter(self.parleys)
        turns = ((move, next(parleys)) if isinstance(move, Parley) else (move,) for move in self.moves)
        return [entry for turn in turns for entry in turn]


def questions(world: World) -> list[Question]:
    """What the creatures will be asked if the turn ends now."""
    return [
        Question(view, hashed(world.seed, f"{world.day}/mind/{view.creature}"))
        for view in creature_views(world)
    ]


def quarrel_turn(
    world: World, decisions: Mapping[str, Decision], lines: Sequence[str]
) -> Question[Cue] | None:
    """What is asked next once the market has decided, if there is a quarrel and `lines` have not ended it."""
    if len(lines) < len(quarrels.TURNS) and (quarrel := quarrels.find(world, decisions)):
        luck = hashed(world.seed, f"{world.day}/quarrel/{len(lines)}")
        return Question(quarrels.cue(world, quarrel, decisions, lines), luck)
    return None


class Game:
    """It changes `world` in place. `recorded` is the log of what was accepted earlier on that morning.

    Questions come in rounds, with at most one for each creature. While any is `pending`, the game takes only
    answers. `answered` has today's so far. `asked` has the market's questions, of the day under way or else
    of the day last `finished`.
    """

    finished: Day

    def __init__(self, world: World, recorded: Iterable[Logged] = ()) -> None:
        self.world = world
        self.log: list[Logged] = []
        self.asked: list[Question] = []
        self.pending: list[AnyQuestion] = []
        self.answered: list[Answered] = []
        self._round: dict[str, Answered] = {}
        self._settle: _Settle = Game._hold_market
        self._market: dict[str, Answer] = {}
        self._quarrel: tuple[Answer[str], ...] = ()
        for entry in recorded:
            self.recall(entry)

    @property
    def moves(self) -> list[Move]:
        return [entry for entry in self.log if not isinstance(entry, Answer)]

    def step(self, given: Input) -> None:
        """Take one input. If this raises RefusedError, the game is unchanged."""
        if isinstance(given, Answered):
            self._take(given)
        elif self.world.outcome:
            raise RefusedError("game_over")
        elif self.pending and self._settle is not Game._hear:
            raise RefusedError("turn_over")
        elif self.pending:
            raise RefusedError("answering", who=self.pending[0].view.character.name)
        elif isinstance(given, EndTurn):
            self.asked = questions(self.world)
            self._ask(self.asked, Game._hold_market)
        elif isinstance(given, Recalled):
            self._make(given.move)
        else:
            check_new_move(self.world, given)
            self._make(given)

    def recall(self, entry: Logged) -> None:
        self.step(Answered(self.pending[0], entry) if isinstance(entry, Answer) else Recalled(entry))

    def fork(self) -> "Game":
        """The same game at the same step, with the same luck ahead."""
        twin = copy.copy(self)
        twin.world, twin.log, twin._round = self.world.copy(), list(self.log), dict(self._round)
        twin.pending, twin.answered = list(self.pending), list(self.answered)
        return twin

    def _make(self, move: Move) -> None:
        world = self.world
        make_move(world, move, len(self.moves))
        self.log.append(move)
        if isinstance(move, Parley):
            luck = hashed(world.seed, f"{world.day}/parley/{move.to}/{len(world.creatures[move.to].parley)}")
            self._ask([Question(parley_view(world, move), luck)], Game._hear)

    def _ask(self, round_: Iterable[AnyQuestion], settle: "_Settle") -> None:
        """Open a round. `settle` is given its answers once all are in, and may open the next."""
        self.pending, self._round, self._settle = list(round_), {}, settle
        if not self.pending:
            settle(self, {})

    def _take(self, given: Answered) -> None:
        if given.question not in self.pending:
            raise ValueError("that question is not pending")
        self.pending.remove(given.question)
        self.answered.append(given)
        self._round[given.question.view.creature] = given
        if not self.pending:
            self._settle(self, self._round)

    def _hear(self, round_: Mapping[str, Answered]) -> None:
        ((question, answer),) = round_.values()
        hear(self.world, question.view, len(self.moves) - 1, None if answer.stand_in else answer.decision)
        self.log.append(answer)

    def _hold_market(self, round_: Mapping[str, Answered]) -> None:
        self._market, self._quarrel = {who: round_[who].answer for who in self.world.present}, ()
        self._go_on_quarrelling({})

    def _go_on_quarrelling(self, round_: Mapping[str, Answered]) -> None:
        """Each turn of a quarrel is a round, since it answers the last. With none left, the day ends."""
        self._quarrel += tuple(it.answer for it in round_.values())
        world, lines = self.world, [it.decision for it in self._quarrel]
        decisions = {who: answer.decision for who, answer in self._market.items()}
        if turn := quarrel_turn(world, decisions, lines):
            self._ask([turn], Game._go_on_quarrelling)
            return
        report, parleys = end_day(world, decisions, lines), tuple(answers_by_move(self.log).values())
        self.finished = Day(tuple(self.moves), self._market, report, parleys, self._quarrel)
        self.log, self.answered = [], []


_Settle = Callable[[Game, Mapping[str, Answered]], None]
