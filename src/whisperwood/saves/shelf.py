"""A short summary of each saved game, for the lists of them."""

from dataclasses import dataclass

from whisperwood.saves.store import Save, SaveError, saved_ids
from whisperwood.world.market.fortune import fortune
from whisperwood.world.state import Outcome


@dataclass(frozen=True, slots=True)
class Summary:
    """`seed` is given only once the game is over. A save that cannot be read has just `id` and `problem`.

    `played` is when the save last changed, in seconds since 1970.
    """

    id: str
    started: str = ""
    difficulty: str = ""
    council: str = ""
    day: int = 0
    last_day: int = 0
    outcome: Outcome | None = None
    fortune: int = 0
    seed: int | None = None
    problem: str = ""
    played: float = 0.0


def shelf() -> list[Summary]:
    """Newest first."""
    return [_summary(game_id) for game_id in reversed(saved_ids())]


def _summary(game_id: str) -> Summary:
    try:
        save = Save(game_id)
        world, _ = save.dawn(save.days_played() + 1)
        played = save.path.stat().st_mtime
    except (SaveError, OSError) as error:
        return Summary(game_id, problem=str(error))
    return Summary(
        id=game_id,
        started=save.header.started,
        difficulty=save.header.difficulty,
        council=save.header.council,
        day=world.day,
        last_day=world.last_day,
        outcome=world.outcome,
        fortune=fortune(world),
        seed=world.seed if world.outcome else None,
        played=played,
    )
