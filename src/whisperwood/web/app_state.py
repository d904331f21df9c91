"""All that one running copy of the game holds: its rules, its councils and its open games."""

import threading
from pathlib import Path

from whisperwood.saves.saved_game import SavedGame
from whisperwood.saves.store import Save, delete_save, require_saved
from whisperwood.web.councils import Councils
from whisperwood.web.open_game import OpenGame
from whisperwood.web.story import STORY_SEED
from whisperwood.world.rulebook import difficulties, load_rules


class AppState:
    """The first of the `councils` is the default. `rules_file` overrides the rules of each new game."""

    def __init__(self, councils: Councils, rules_file: Path | None = None) -> None:
        self.councils = councils
        self.rules = {name: load_rules(name, rules_file) for name in difficulties()}
        self._games: dict[str, OpenGame] = {}
        self._lock = threading.Lock()

    def begin(self, difficulty: str, council: str, seed: int | None) -> OpenGame:
        if seed is None and difficulty == "story":
            seed = STORY_SEED
        game = SavedGame.new(self.rules[difficulty], self.councils.require(council), difficulty, seed)
        with self._lock:
            return self._games.setdefault(game.save.id, OpenGame(game, self.councils))

    def open_game(self, game_id: str) -> OpenGame:
        with self._lock:
            # Another copy of the game may have deleted one that is open here.
            require_saved(game_id)
            if game_id not in self._games:
                self._games[game_id] = OpenGame(SavedGame(Save(game_id)), self.councils)
            return self._games[game_id]

    def delete(self, game_id: str) -> None:
        with self._lock:
            delete_save(game_id)
            if game := self._games.pop(game_id, None):
                game.close()

    def close(self) -> None:
        with self._lock:
            for game in self._games.values():
                game.close()
        self.councils.close()
