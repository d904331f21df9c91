"""Playing the league's suite. Each mind has its own journal, so its score does not depend on the others."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from whisperwood.councils.entrants import Entrant
from whisperwood.lab.command import extend
from whisperwood.lab.league import suite
from whisperwood.lab.league.table import FILES, Standing, write_table
from whisperwood.lab.report.results import Results, gather
from whisperwood.lab.runner import Effort, Watch
from whisperwood.lab.studies.journal import FILE, games_in, open_journal, recorded_identity
from whisperwood.lab.studies.record import GameRecord
from whisperwood.lab.studies.study import SCRIPTED, VERSION, Study
from whisperwood.support.errors import BadInputError
from whisperwood.support.outputs import Outputs

_AS_PATRON = "as-patron"


def play_league(
    minds: Sequence[Entrant], effort: Effort, out: Path, watch: Watch, command: str, *, persuade: bool
) -> tuple[list[Standing], list[str]]:
    """The table of every mind that has finished the suite in `out`, best first, and what is left unplayed."""
    names = [one.name for one in minds]
    for one in minds:
        # The scripted mind is the baseline at every table, so no model may take its name.
        if names.count(one.name) > 1 or (one.entry and one.name == SCRIPTED):
            raise BadInputError(f"two minds are called {one.name}; give one an entry with another name")
    outputs = Outputs("league", [out / name for name in FILES], receipts=out / ".written")
    for journal in out.glob(f"games/*/{FILE}"):
        if recorded_identity(journal.parent).get(VERSION) not in (None, suite.RULES_VERSION):
            raise BadInputError(f"{out} holds games of another suite than {suite.SUITE}; choose a new --out")
    lacking = []
    for one in minds:
        watch.say(f"Playing {one.name}.")
        folder = out / "games" / _folder_name(one.name)
        if why := _play(suite.trading(one), replace(effort, games=suite.SEEDS), folder, watch):
            lacking.append(f"{one.name} has no score, for want of replies: {why}.")
        elif persuade and one.entry:
            pitching = replace(effort, games=suite.PITCHING_SEEDS)
            if why := _play(suite.pitching(one), pitching, folder / _AS_PATRON, watch):
                lacking.append(f"{one.name} has no persuasion, for want of replies: {why}.")
    standings = sorted(_standings(out), key=lambda it: (-it.score.value, it.mind))
    write_table(standings, out, outputs, command, [it.mind for it in standings if it.mind not in names])
    return standings, lacking


def _folder_name(mind: str) -> str:
    """A name that is safe on any file system, and different for each mind."""
    plain = re.sub(r"[^a-z0-9-]+", "-", mind.lower())[:60]
    return plain if plain == mind else f"{plain}-{hashlib.sha256(ascii(mind).encode()).hexdigest()[:6]}"


def _play(study: Study, effort: Effort, folder: Path, watch: Watch) -> str:
    """Plays the games that `folder` lacks. Gives the server's problem if some stay unplayed."""
    with open_journal(study, folder) as journal:
        notes: list[str] = []
        outages = extend(study, journal, effort, watch, notes)
    for note in notes:
        watch.say(note)
    return next(iter(outages.values()), "")


def _standings(out: Path) -> Iterator[Standing]:
    """Standings are read from the journals alone, so an earlier score needs neither model nor server."""
    for folder in (journal.parent for journal in out.glob(f"games/*/{FILE}")):
        if traded := _finished(folder, suite.trading, suite.SEEDS):
            pitched = _finished(folder / _AS_PATRON, suite.pitched_to, suite.PITCHING_SEEDS)
            yield Standing(traded.study.title, traded, pitched)


def _finished(folder: Path, study_of: Callable[[Entrant], Study], seeds: int) -> Results | None:
    """Each of the league's studies has the scripted table, and at most one more, named for its mind."""
    rounds: dict[int, dict[str, GameRecord]] = {}
    for match, game in games_in(folder) if recorded_identity(folder) else ():
        rounds.setdefault(match.seed, {})[match.table] = game
    mind = next((table for games in rounds.values() for table in games if table != SCRIPTED), SCRIPTED)
    study = study_of(Entrant(mind))
    whole = [(seed, games) for seed, games in rounds.items() if games.keys() == study.tables.keys()]
    # If a model has finished no game, its folder holds only the scripted table.
    unplayed = mind == SCRIPTED and folder.name != SCRIPTED
    return gather(study, whole) if len(whole) == seeds and not unplayed else None
