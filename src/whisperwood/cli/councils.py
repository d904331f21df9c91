"""Opening a council from a command, with its progress on standard error."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from whisperwood.serving.progress import OnProgress, Progress
from whisperwood.support.text import one_line

if TYPE_CHECKING:
    from whisperwood.councils.council import Council

COUNCILS = "pocket, untuned, grand, scripted, random, or a TOML file."
CouncilOption = Annotated[str, typer.Option(metavar="C", help=COUNCILS)]

_DOING = {"download": "downloading", "convert": "converting", "load": "loading", "ready": "ready"}


def open_with_progress(name_or_path: str) -> "Council":
    from whisperwood.councils.seating import open_council

    with shown_progress() as report:
        return open_council(name_or_path, report)


@contextmanager
def shown_progress() -> Iterator[OnProgress]:
    """Show a progress bar for each model on a terminal. Elsewhere, print a line when a long stage begins."""
    from rich import progress as rich
    from rich.console import Console

    console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    bars = rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TextColumn("{task.fields[amount]}"),
        console=console,
        transient=True,
        redirect_stdout=False,
    )
    tasks: dict[tuple[str, str], rich.TaskID] = {}
    loading: set[str] = set()
    lock = threading.Lock()

    def report(step: Progress) -> None:
        if step.stage == "notice":
            console.print(one_line(step.text))
            return
        with lock:
            if (step.model, step.stage) not in tasks:
                line = f"{one_line(step.model)}: {_DOING[step.stage]}"
                for (model, _), earlier in tasks.items():
                    if model == step.model:
                        bars.update(earlier, visible=False)
                total = 1 if step.stage == "ready" else None
                tasks[step.model, step.stage] = bars.add_task(
                    line, total=total, completed=total or 0, amount=""
                )
                if console.is_terminal:
                    bars.start()
                elif step.total:
                    console.print(f"{line} {step.total / 1e6:.0f} MB")
            if step.stage == "load":
                loading.add(step.model)
            elif step.stage == "ready":
                loading.discard(step.model)
                if not loading and console.is_terminal:
                    bars.stop()
            if step.total:
                amount = f"{step.done / 1e6:.0f} of {step.total / 1e6:.0f} MB"
                bars.update(
                    tasks[step.model, step.stage], completed=step.done, total=step.total, amount=amount
                )

    try:
        yield report
    finally:
        if console.is_terminal:
            bars.stop()
