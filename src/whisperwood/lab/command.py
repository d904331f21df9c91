"""A study from start to finish: play what is missing, then write the results and the report."""

import csv
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from whisperwood.lab.report.html import report_html
from whisperwood.lab.report.results import Results, gather, result_rows
from whisperwood.lab.report.wording import counted
from whisperwood.lab.runner import Effort, Watch, play_study
from whisperwood.lab.studies.journal import FILE, Journal, open_journal, recorded_identity
from whisperwood.lab.studies.match import UnansweredError
from whisperwood.lab.studies.recheck import recheck
from whisperwood.lab.studies.study import LINEUP, VERSION, Study
from whisperwood.support.outputs import Outputs
from whisperwood.support.sheets import write_csv

REPORT, RESULTS = "report.html", "results.csv"

# The receipts are kept in the study's own folder, so that it can be continued on another machine.
_RECEIPTS = ".written"

# From this version of the rules on, studies measure belief by a mind's trades, not by what it says that it
# expects. The earliest studies recorded a hash in place of a version number.
_BELIEF_BY_TRADES = 3
# From this one on, they count true and false pitches apart.
_PITCHES_BY_TRUTH = 5

WHOLE, LACKING, INTERRUPTED = 0, 1, 130


def run_study(study: Study, effort: Effort, out: Path, watch: Watch, command: str) -> tuple[Results, int]:
    """The results of every game in the folder, and the command's exit status."""
    paths = [out / RESULTS, out / REPORT]
    if not (out / FILE).is_file() or not (out / FILE).stat().st_size:
        # Refuse to overwrite a report whose games are gone, since it could not be made again.
        Outputs("a new study", paths)
    study = _as_recorded(study, out)
    with open_journal(study, out) as journal:
        if not (out / _RECEIPTS).exists():
            _adopt(paths, out / _RECEIPTS, watch)
        outputs = Outputs("study", paths, receipts=out / _RECEIPTS)
        notes: list[str] = []
        try:
            outages = extend(study, journal, effort, watch, notes)
            status = LACKING if outages else WHOLE
        except KeyboardInterrupt:
            outages, status = {}, INTERRUPTED
            watch.say("Stopped. Reporting on the games finished so far.")
        finished = journal.finished(study.tables, study.seeds(effort.seeds))
        if journal.version != study.terms.version:
            status = LACKING if finished < effort.seeds else WHOLE
        # A run that was given only --minutes is complete when the time is up.
        elif finished < effort.seeds and (effort.games or not effort.minutes):
            notes.append(
                f"This run is partial: {finished:,} of {counted(effort.seeds, 'seed')} were finished. "
                "The same command continues it."
            )
        study = study.with_alone(lambda table: bool(journal.seeds([table])))
        results = replace(gather(study, journal.rounds(study)), notes=tuple(notes), outages=outages)
        publish(results, journal, out, outputs, command)
        return results, status


def _as_recorded(study: Study, out: Path) -> Study:
    """A built-in council can change between versions, so read an older study's line-up from its results."""
    recorded = recorded_identity(out)
    if recorded.get(VERSION) == study.terms.version:
        return study
    with suppress(OSError, ValueError, KeyError, csv.Error), (out / RESULTS).open(encoding="utf-8") as file:
        older = study.among({row["mind"]: row["model"] for row in csv.DictReader(file, restval="")})
        if older.models.keys() & study.models and recorded[LINEUP] == older.identity()[LINEUP]:
            return older
    return study


def _since(journal: Journal, version: int) -> bool:
    return journal.version.isdecimal() and int(journal.version) >= version


def _adopt(paths: list[Path], receipts: Path, watch: Watch) -> None:
    """Without receipts there is no telling whether the user edited these files, so keep copies of them."""
    copies = {path: path.with_stem(f"{path.stem}-earlier") for path in paths if path.is_file()}
    outputs = Outputs("study", copies.values(), receipts=receipts)
    for path, copy in copies.items():
        shutil.copy2(path, copy)
        watch.say(f"Kept a copy of {path} as {copy.name}.")
    receipts.touch()
    for path in copies:
        outputs.own(path)


def extend(study: Study, journal: Journal, effort: Effort, watch: Watch, notes: list[str]) -> dict[str, str]:
    """Play the missing games, unless the rules or a model may have changed since the earlier ones.

    Returns why each model that got no reply failed, and adds any cautions to `notes`.
    """
    if journal.version != study.terms.version:
        notes.append(
            "These games were played by another version of Whisperwood, and its rules or models may "
            "differ, so none can be added. To play more, choose a new --out."
        )
        if not _since(journal, _BELIEF_BY_TRADES):
            notes.append(
                "In them, whispers and talk count as followed by what a mind expected, not its orders."
            )
        return {}
    try:
        notes.extend(recheck(study, journal))
    except UnansweredError as outage:
        notes.append(f"{outage.mind} could not be asked whether it is still the model that played here.")
        if journal.finished(study.tables, study.seeds(effort.seeds)) < effort.seeds:
            return {outage.mind: outage.problem}
    return play_study(study, journal, effort, watch)


def publish(results: Results, journal: Journal, out: Path, outputs: Outputs, command: str = "") -> None:
    with outputs.open(out / RESULTS) as table, outputs.open(out / REPORT) as page:
        parleys, by_truth = _since(journal, _BELIEF_BY_TRADES), _since(journal, _PITCHES_BY_TRUTH)
        rounds = journal.rounds(results.study)
        write_csv(table, result_rows(results.study, rounds, parleys=parleys, by_truth=by_truth))
        page.write(report_html(results, journal.version, command))
