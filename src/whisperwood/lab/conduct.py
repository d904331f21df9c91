"""A study from start to finish: play what is missing, then write the results and the report."""

from pathlib import Path

from whisperwood.lab.journal import Journal, open_journal
from whisperwood.lab.report import report_html
from whisperwood.lab.results import Results, gather, result_rows
from whisperwood.lab.run import Effort, Watch, play_study
from whisperwood.lab.sheets import replaced, write_csv
from whisperwood.lab.study import Study

REPORT, RESULTS = "report.html", "results.csv"


def conduct(study: Study, effort: Effort, out: Path, watch: Watch) -> tuple[Results, bool]:
    """The results, and whether Ctrl-C cut the run short."""
    with open_journal(study, out) as journal:
        interrupted = False
        try:
            play_study(study, journal, effort, watch)
        except KeyboardInterrupt:
            interrupted = True
            watch.say("Stopped. Reporting on the games finished so far.")
        return publish(study, journal, effort, out), interrupted


def publish(study: Study, journal: Journal, effort: Effort, out: Path | None) -> Results:
    # A run that asked only for so many minutes is whole when they are up.
    wanted = 0 if effort.minutes and not effort.games else effort.seeds
    results = gather(study, journal.rounds(study, effort.seeds), wanted)
    if out:
        with replaced(out / RESULTS) as file:
            write_csv(file, result_rows(study, journal.rounds(study, effort.seeds)))
        with replaced(out / REPORT) as file:
            file.write(report_html(results))
    return results
