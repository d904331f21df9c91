"""Playing the suite. Each mind has its own journal, so who else is entered changes nothing."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from whisperwood.councils.entrants import Entrant
from whisperwood.lab.league import suite
from whisperwood.lab.league.table import FILES, Standing, write_table
from whisperwood.lab.report.results import Results, gather
from whisperwood.lab.runner import Effort, Watch, play_study
from whisperwood.lab.studies.journal import open_journal
from whisperwood.lab.studies.match import UnansweredError
from whisperwood.lab.studies.recheck import recheck
from whisperwood.lab.studies.study import SCRIPTED, Study
from whisperwood.support.errors import BadInputError
from whisperwood.support.outputs import Outputs
from whisperwood.world.rules import RULES_VERSION


def play_league(
    minds: Sequence[Entrant], effort: Effort, out: Path, watch: Watch, command: str, *, persuade: bool
) -> tuple[list[Standing], dict[str, str]]:
    """The table, best first, and why any mind is missing from it. Part of a suite gives no score."""
    names = [one.name for one in minds]
    for one in minds:
        # The yardstick is at every table, so no model may take its name.
        if names.count(one.name) > 1 or (one.entry and one.name == SCRIPTED):
            raise BadInputError(f"two minds are called {one.name}; give one an entry with another name")
    outputs = Outputs("league", [out / name for name in FILES], receipts=out / ".written")
    standings, missing = [], {}
    for one in minds:
        watch.say(f"Playing {one.name}.")
        folder = out / "games" / _folder_name(one.name)
        try:
            traded = _played(suite.trading(one), replace(effort, games=suite.SEEDS), folder, watch)
            pitched = None
            if persuade and one.entry:
                study = suite.pitching(one)
                pitched = _played(
                    study, replace(effort, games=suite.PITCHING_SEEDS), folder / "as-patron", watch
                )
        except UnansweredError as outage:
            missing[one.name] = outage.problem
        else:
            standings.append(Standing(one.name, traded, pitched))
    standings.sort(key=lambda it: (-it.score.value, it.mind))
    write_table(standings, out, outputs, command)
    return standings, missing


def _folder_name(mind: str) -> str:
    """Safe on any file system, and still one for each name."""
    plain = re.sub(r"[^a-z0-9-]+", "-", mind.lower())[:60]
    return plain if plain == mind else f"{plain}-{hashlib.sha256(ascii(mind).encode()).hexdigest()[:6]}"


def _played(study: Study, effort: Effort, folder: Path, watch: Watch) -> Results:
    with open_journal(study, folder) as journal:
        if journal.version != str(RULES_VERSION):
            raise BadInputError(
                f"{folder} holds games of another suite than {suite.SUITE}; choose a new --out"
            )
        for caution in recheck(study, journal):
            watch.say(caution)
        if outages := play_study(study, journal, effort, watch):
            raise UnansweredError(*next(iter(outages.items())))
        return gather(study, journal.rounds(study))
