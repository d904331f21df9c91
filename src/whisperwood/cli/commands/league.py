"""`whisperwood league`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from whisperwood.cli import studies
from whisperwood.cli.options import JsonOption
from whisperwood.support.text import one_line


def league(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="For the table. Games left there are not played again.")
    ],
    minds: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[MIND]...", help="Any minds that duel takes. By default, scripted and random."
        ),
    ] = None,
    persuade: Annotated[
        bool, typer.Option("--persuade", help="Also score each model as the Patron.")
    ] = False,
    jobs: studies.Jobs = 1,
    ray: studies.Ray = None,
    at_once: studies.AtOnce = None,
    as_json: JsonOption = False,
) -> None:
    """Score minds on a frozen suite, so that scores from anywhere can be compared."""
    from whisperwood.councils.entrants import entrant
    from whisperwood.councils.file import MODEL_FREE
    from whisperwood.lab.command import INTERRUPTED, LACKING, WHOLE
    from whisperwood.lab.league import table
    from whisperwood.lab.league.play import play_league
    from whisperwood.lab.runner import Effort

    named, effort = list(dict.fromkeys(minds or MODEL_FREE)), Effort(None, None, jobs, ray, at_once)
    entrants, command = [*map(entrant, named)], studies.command("league", *named, persuade=persuade)
    try:
        with studies.watched() as watch:
            standings, lacking = play_league(
                entrants, effort, out.expanduser(), watch, command, persuade=persuade
            )
    except KeyboardInterrupt:
        print("\nStopped. The same command plays the rest.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    print((table.as_json if as_json else table.as_markdown)(standings), end="")
    for line in lacking:
        print(one_line(f"{line} The same command plays on."), file=sys.stderr)
    raise typer.Exit(LACKING if lacking else WHOLE)
