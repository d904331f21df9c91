"""A saved game that is being played. A move can be taken back until the day ends, or a creature answers."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version

from whisperwood.councils.council import Council, Sitting
from whisperwood.engine.driver import answer, deal_seats, play_day
from whisperwood.engine.game import Day, Game, Logged, questions
from whisperwood.minds.mind import Answer, AnyQuestion, OnSpeech
from whisperwood.public.retorts import grounds
from whisperwood.saves.rehearsal import Rehearsal
from whisperwood.saves.store import Header, OvertakenError, Save
from whisperwood.support.errors import BadInputError
from whisperwood.world.luck import secret_seed
from whisperwood.world.moves import Move, RefusedError
from whisperwood.world.opening import new_world
from whisperwood.world.rules import RULES_VERSION, Rules
from whisperwood.world.state import World


def start_save(world: World, council: Council, difficulty: str) -> Save:
    header = Header(
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        version=version("whisperwood"),
        engine=str(RULES_VERSION),
        seed=world.seed,
        difficulty=difficulty,
        council=council.name,
        seats=deal_seats(council, world.seed),
    )
    return Save.create(header, world)


def _binding(game: Game) -> list[object]:
    """What the answers rest on that the player has seen or will see. A stand-in's answer reveals nothing."""
    given = [grounds(it.question.view, it.answer.decision) for it in game.answered if not it.answer.stand_in]
    return [*given, *game.pending]


class SavedGame:
    """Each change is on disk before it is seen, so a failed write loses nothing. Threads may share it.

    Its `Game` is replaced, never changed, so reading `world` and `moves` needs no lock.
    """

    def __init__(self, save: Save) -> None:
        self.save = save
        self.days: list[Day] = []
        self._sitting: Sitting | None = None
        self._rehearsal: Rehearsal | None = None
        self.lock = threading.RLock()
        self.reload()

    @classmethod
    def new(
        cls, rules: Rules, council: Council, difficulty: str = "normal", seed: int | None = None
    ) -> "SavedGame":
        world = new_world(rules, secret_seed() if seed is None else seed)
        game = cls(start_save(world, council, difficulty))
        game.seat(council)
        return game

    @property
    def world(self) -> World:
        """The world this morning, after `moves` have been made."""
        return self._game.world

    @property
    def moves(self) -> list[Move]:
        return self._game.moves

    @property
    def log(self) -> list[Logged]:
        return self._game.log

    @property
    def pending(self) -> list[AnyQuestion]:
        return self._game.pending

    @property
    def seated(self) -> bool:
        return self._sitting is not None

    def reload(self) -> None:
        """Catch up with the save, in case another copy of the game played on or changed the council."""
        with self.lock:
            header = self.save.header
            self.save.reread_header()
            if self.save.header != header:
                self.close()
            self.days = [*self.days, *self.save.days(first=len(self.days) + 1)]
            self._game = self.save.morning(len(self.days) + 1)

    def seat(self, council: Council) -> None:
        """Let `council` decide from now on. A council other than the game's own is dealt its seats afresh."""
        with self.lock:
            header = self.save.header
            if council.name != header.council or not set(header.seats.values()) <= set(council.minds):
                self.save.hand_over(council.name, deal_seats(council, header.seed))
            self.close()
            self._sitting = Sitting(council, self.save.header.seats)

    def make(self, move: Move) -> None:
        """Make and save a move, or raise RefusedError. After a parley, call `answer` to get the reply."""
        with self.lock:
            game = self._game.fork()
            game.step(move)
            self._keep(game)

    def answer(self, on_speech: OnSpeech | None = None) -> None:
        """Get the answer that a move is waiting for. It blocks, but without holding the lock."""
        with self.lock:
            waiting, sitting = self._game, self._sitting
        if not (waiting.pending and sitting):
            return
        answers = sitting.ask(waiting.pending, on_speech)
        with self.lock:
            # If the council has closed meanwhile, the question stays for the next council.
            if self._sitting is sitting and self.pending == waiting.pending:
                game = self._game.fork()
                answer(game, answers)
                self._keep(game)

    def take_back(self, index: int) -> None:
        """Undo a move. This is refused if a later move depends on it, or a creature's answer does."""
        with self.lock:
            if not 0 <= index < len(self.moves):
                raise BadInputError("there is no such move to take back")
            log = self.log
            starts = [at for at, entry in enumerate(log) if not isinstance(entry, Answer)] + [len(log)]
            try:
                game = Game(
                    self.save.dawn(self.world.day)[0], log[: starts[index]] + log[starts[index + 1] :]
                )
            except RefusedError:
                raise RefusedError("rested_on") from None
            if _binding(game) != _binding(self._game):
                raise RefusedError("answered")
            self._keep(game)

    def ponder(self, retry_before: float = 0.0) -> dict[str, bool]:
        """Set the creatures thinking about today, and say only which of them have decided for the market.

        Any quarrel is thought ahead too, but does not show here, since that would give a witness away.
        """
        with self.lock:
            game, sitting = self._game, self._sitting
            if game.world.outcome or sitting is None:
                return {}
            thoughts = sitting.ponder([] if game.pending else questions(game.world), retry_before)
            if not (self._rehearsal and self._rehearsal.is_of(game, thoughts)):
                self._rehearse(Rehearsal(game, sitting, thoughts) if thoughts else None)
            return {
                who: not game.pending and (who not in thoughts or thoughts[who].done())
                for who in game.world.present
            }

    @property
    def rehearsed(self) -> bool:
        """Whether any quarrel is ready too, as of the last `ponder`. This is a secret until the day ends."""
        return self._rehearsal is None or self._rehearsal.over

    def _rehearse(self, rehearsal: Rehearsal | None) -> None:
        if self._rehearsal:
            self._rehearsal.abandon()
        self._rehearsal = rehearsal

    def end_day(self, day: int) -> Day:
        """Blocks while the council thinks. Naming the `day` keeps a double click from ending two."""
        with self.lock:
            if 1 <= day <= len(self.days):
                return self.days[day - 1]
            if self.world.outcome:
                raise RefusedError("game_over")
            if day != self.world.day:
                raise BadInputError(f"it is day {self.world.day}, not day {day}")
            if self._sitting is None:
                raise BadInputError("no council is seated yet")
            self.answer()
            game = self._game.fork()
            finished = play_day(game, (), self._sitting)
            with self._catching_up():
                self.save.keep_day(finished, self.log, game.world)
            self.days, self._game = [*self.days, finished], game
            return finished

    def close(self) -> None:
        self._rehearse(None)
        if self._sitting:
            self._sitting.close()
            self._sitting = None

    def _keep(self, game: Game) -> None:
        with self._catching_up():
            self.save.keep_moves(game.world.day, self.log, game.log)
        self._game = game

    @contextmanager
    def _catching_up(self) -> Iterator[None]:
        try:
            yield
        except OvertakenError:
            self.reload()
            raise
