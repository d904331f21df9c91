"""Thinking tonight's quarrel ahead, while the player is still busy with the morning."""

import threading
from collections.abc import Mapping
from concurrent.futures import CancelledError, Future
from contextlib import suppress

from whisperwood.councils.council import Sitting
from whisperwood.engine.game import Game, quarrel_turn, questions
from whisperwood.minds.mind import Answer


class Rehearsal:
    """Waits in the background for the market's `thoughts`, and then asks for each turn that would follow.

    The sitting keeps the answers, so once this is `over` the day can end at once. It never changes the game.
    """

    def __init__(self, game: Game, sitting: Sitting, thoughts: Mapping[str, Future[Answer]]) -> None:
        self._game, self._sitting, self._thoughts = game, sitting, thoughts
        self._abandoned = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    @property
    def over(self) -> bool:
        return not self._thread.is_alive()

    def is_of(self, game: Game, thoughts: Mapping[str, Future[Answer]]) -> bool:
        return (game.world.day, game.log, thoughts) == (self._game.world.day, self._game.log, self._thoughts)

    def abandon(self) -> None:
        self._abandoned = True

    def _run(self) -> None:
        world, lines = self._game.world, list[str]()
        with suppress(CancelledError):
            answers = {who: thought.result() for who, thought in self._thoughts.items()}
            answers |= self._sitting.ask([it for it in questions(world) if it.view.creature not in answers])
            decisions = {who: answer.decision for who, answer in answers.items()}
            while not self._abandoned and (turn := quarrel_turn(world, decisions, lines)):
                lines.append(self._sitting.ask([turn])[turn.view.creature].decision)
