"""What the lab's commands share: their options, their progress, and how they print."""

import shlex
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whisperwood.cli.councils import shown_progress
from whisperwood.support.text import one_line

if TYPE_CHECKING:
    from whisperwood.lab.report.results import Results
    from whisperwood.lab.runner import Effort, Watch
    from whisperwood.lab.studies.study import Study, Terms

_SECONDS_BETWEEN_LINES = 15

Out = Annotated[
    Path, typer.Option(metavar="DIR", help="For report.html and results.csv. A run left there is continued.")
]
Games = Annotated[
    int | None,
    typer.Option(
        min=1, max=10**6, metavar="N", help="Seeds to play. By default 20, or up to 1,000 with --minutes."
    ),
]
Seed = Annotated[int, typer.Option(metavar="N", help="The first seed.")]
Days = Annotated[int | None, typer.Option(metavar="N", help="Days in a game.")]
PatronOption = Annotated[
    str, typer.Option(metavar="BOT", help="Any bot that simulate takes, or a model as COUNCIL:ENTRY.")
]
Minutes = Annotated[
    float | None, typer.Option(metavar="M", help="Stop after this many minutes, and report what is finished.")
]
Jobs = Annotated[
    int, typer.Option(min=1, max=256, metavar="N", help="How many local processes play the games.")
]
Ray = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Ray cluster.")]
AtOnce = Annotated[
    int | None,
    typer.Option(
        min=1, max=256, metavar="N", help="Games at once in each worker. By default 4 for served models."
    ),
]


def terms(seed: int, days: int | None, rules: Path | None, patron: str) -> "Terms":
    from whisperwood.lab.studies.study import Terms
    from whisperwood.world.rulebook import load_rules

    return Terms.read(load_rules(file=rules, days=days), seed, patron)


def command(*words: str | None, **options: object) -> str:
    """The command line that repeats a run. Folders are left out of paths, since reports get shared."""

    def shown(value: object) -> str:
        return shlex.quote(
            f"./{path.name}"
            if (path := Path(str(value))).anchor or str(value).startswith("~")
            else str(value)
        )

    flags = (
        f"--{name}" if it is True else f"--{name} {shown(it)}"
        for name, it in options.items()
        if it is not None and it is not False
    )
    return " ".join(["whisperwood", *(shown(word) for word in words if word), *flags, "--out DIR"])


def run_and_print(
    study: "Study", effort: "Effort", out: Path, notices: tuple[str, ...], again: str, as_json: bool
) -> None:
    from whisperwood.lab.command import REPORT, RESULTS, run_study

    out = out.expanduser()
    with watched() as watch:
        for notice in dict.fromkeys(notices):
            watch.say(notice)
        results, status = run_study(study, effort, out, watch, again)
    if as_json:
        print(_summary(results))
    else:
        print(*_lines(results), f"Wrote {out / REPORT} and {out / RESULTS}.", sep="\n")
    raise typer.Exit(status)


def _summary(results: "Results") -> str:
    from pydantic_core import to_json

    from whisperwood.lab.report.findings import cautions, label
    from whisperwood.lab.report.html import findings
    from whisperwood.lab.report.stats import mean
    from whisperwood.lab.report.verdict import judge, leads

    summary = {
        "seeds": results.seeds,
        "edges": {label(sitter): mean(columns["edge"]) for sitter, columns in results.sitters.items()},
        "verdict": judge(leads(results)[None]) if results.study.duellists and results.seeds else None,
        "findings": findings(results),
        "notes": cautions(results),
    }
    return to_json(summary, inf_nan_mode="null", ensure_ascii=True).decode()


def _lines(results: "Results") -> Iterator[str]:
    from whisperwood.lab.report.findings import cautions
    from whisperwood.lab.report.html import findings

    for finding in findings(results):
        yield one_line(f"{finding.question} {finding.answer}.")
        yield from (f"  {one_line(sentence)}" for sentence in finding.evidence)
        yield ""
    for seed, quarrel in results.quarrels[:1]:
        yield f"They disagree most on seed {seed}, day {quarrel.day}:"
        for caption, text in quarrel.readings().items():
            yield f"  {one_line(caption)}:"
            yield from (f"  | {one_line(line)}" for line in text.splitlines())
        yield from (
            f"  {one_line(name)}: {'; '.join(quarrel.answers[name])}" for name in results.study.duellists
        )
        yield ""
    yield from (f"Note: {one_line(note)}" for note in cautions(results))


@contextmanager
def watched() -> Iterator["Watch"]:
    """Show a study's progress: as a bar on a terminal, and elsewhere as a line now and then."""
    from rich import progress as rich
    from rich.console import Console

    from whisperwood.lab.runner import Watch

    console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    columns = (rich.BarColumn(), rich.MofNCompleteColumn(), "{task.description}", rich.TimeElapsedColumn())
    bar = rich.Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task, last_line = bar.add_task(""), time.monotonic()

    with ExitStack() as loading, ExitStack() as playing:

        def advance(done: int, total: int, noun: str = "games") -> None:
            nonlocal last_line
            loading.close()
            if console.is_terminal:
                bar.update(task, completed=done, total=total, description=noun)
                if not bar.live.is_started:
                    playing.enter_context(bar)
            elif done == total or time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
                last_line = time.monotonic()
                console.print(f"{done:,} of {total:,} {noun}")

        yield Watch(
            lambda text: console.print(one_line(text)),
            advance,
            loading.enter_context(shown_progress()),
            lambda done, total: advance(done, total, "questions"),
        )
