"""Playing the league's suite. Each mind has its own folder, so its score does not depend on the others."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from whisperwood.councils.entrants import Entrant
from whisperwood.lab.command import extend
from whisperwood.lab.league import cases, replies, suite
from whisperwood.lab.league.discernment import of_model, of_yardstick
from whisperwood.lab.league.table import FILES, Standing, Table, write_table
from whisperwood.lab.league.yardsticks import YARDSTICKS, league_entrant
from whisperwood.lab.report.results import Results, gather
from whisperwood.lab.runner import SERVED_LANES, Effort, Watch
from whisperwood.lab.studies.journal import FILE, games_in, open_journal, recorded_identity
from whisperwood.lab.studies.match import UnansweredError
from whisperwood.lab.studies.record import GameRecord
from whisperwood.lab.studies.study import SCRIPTED, VERSION, Study
from whisperwood.support.errors import BadInputError
from whisperwood.support.outputs import Outputs

_AS_PATRON = "as-patron"


class Parts(NamedTuple):
    """What is measured. With `quick`, a model is given only a sample of the cases."""

    quick: bool
    profit: bool
    persuade: bool


def play_league(
    minds: Sequence[Entrant],
    effort: Effort,
    out: Path,
    watch: Watch,
    command: str,
    parts: Parts,
) -> tuple[Table, list[str]]:
    """The table of every mind that has a figure in `out`, and what is left unplayed.

    With no `minds`, the yardsticks play. A folder of an earlier suite is only reported.
    """
    outputs = Outputs("league", [out / name for name in FILES], receipts=out / ".written")
    name = _suite_in(out)
    if name == suite.SUITE:
        minds = minds or [league_entrant(it) for it in YARDSTICKS]
    else:
        watch.say(
            f"{out} holds {name}, which is reported as it stands. For {suite.SUITE}, choose a new --out."
        )
    names, lacking = [one.name for one in minds], []
    for one in minds:
        # The scripted mind is the baseline at every table, so no model may take a yardstick's name.
        if names.count(one.name) > 1 or (one.entry and one.name in YARDSTICKS):
            raise BadInputError(f"two minds are called {one.name}; give one an entry with another name")
    for one in minds if name == suite.SUITE else ():
        watch.say(f"Playing {one.name}.")
        if why := _enter(one, effort, out / "games" / _folder_name(one.name), watch, parts):
            lacking.append(f"{one.name} has {why}. The same command plays on.")
    table = Table(name, sorted(_standings(out, name), key=lambda it: it.rank))
    if name != suite.SUITE:
        listed = [it.mind for it in table.standings]
        lacking = [f"{it} cannot be added to {name}." for it in names if it not in listed]
    earlier = [it.mind for it in table.standings if it.mind not in names]
    write_table(table, out, outputs, command, earlier)
    return table, lacking


def _suite_in(out: Path) -> str:
    versions = {recorded_identity(it.parent).get(VERSION) for it in out.glob(f"games/*/{FILE}")} - {None}
    found = {suite.SUITES.get(str(version), "") for version in versions}
    if "" in found or len(found) > 1:
        raise BadInputError(f"{out} holds games of another suite than {suite.SUITE}; choose a new --out")
    return found.pop() if found else suite.SUITE


def _enter(one: Entrant, effort: Effort, folder: Path, watch: Watch, parts: Parts) -> str:
    """Says which figure is lacking, if a server failed."""
    lanes = effort.at_once or (SERVED_LANES if one.entry and one.entry.url else 1)
    try:
        replies.put_cases(one, cases.sample() if parts.quick else cases.every_trial(), folder, lanes, watch)
    except UnansweredError as outage:
        return f"no score, for want of replies: {outage.problem}"
    if parts.profit and (why := _play(suite.trading(one), replace(effort, games=suite.SEEDS), folder, watch)):
        return f"no score for profit, for want of replies: {why}"
    if parts.persuade and one.entry:
        pitching = replace(effort, games=suite.PITCHING_SEEDS)
        if why := _play(suite.pitching(one), pitching, folder / _AS_PATRON, watch):
            return f"no persuasion, for want of replies: {why}"
    return ""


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


def _standings(out: Path, name: str) -> Iterator[Standing]:
    """Standings are read from the folder alone, so an earlier score needs neither model nor server."""
    for folder in (it for it in out.glob("games/*") if it.is_dir()):
        traded = _finished(folder, suite.trading, suite.SEEDS)
        pitched = _finished(folder / _AS_PATRON, suite.pitched_to, suite.PITCHING_SEEDS)
        if name != suite.SUITE and traded:
            yield Standing(traded.study.title, traded, pitched)
        elif kept := replies.recorded(folder):
            heading = kept.heading
            if heading.suite != name:
                raise BadInputError(f"{folder} holds the cases of {heading.suite}; choose a new --out")
            if beliefs := of_model(kept) if heading.model else of_yardstick(YARDSTICKS[heading.mind]):
                yield Standing(heading.mind, traded, pitched, beliefs, heading)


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
