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
        Path, typer.Option(metavar="DIR", help="For the table. What is left there is not played again.")
    ],
    minds: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[MIND]...", help="Any minds that duel takes. By default, the five yardsticks."
        ),
    ] = None,
    no_profit: Annotated[
        bool, typer.Option("--no-profit", help="Measure discernment alone, and play no games.")
    ] = False,
    quick: Annotated[
        bool, typer.Option("--quick", help="Give a model only a third of the cases, and play no games.")
    ] = False,
    persuade: Annotated[
        bool, typer.Option("--persuade", help="Also score each model as the Patron.")
    ] = False,
    jobs: studies.Jobs = 1,
    ray: studies.Ray = None,
    at_once: studies.AtOnce = None,
    as_json: JsonOption = False,
) -> None:
    """Score how well minds tell true stories from false, and how they trade, on a frozen suite."""
    from whisperwood.lab.command import INTERRUPTED, LACKING, WHOLE
    from whisperwood.lab.league import table
    from whisperwood.lab.league.play import Parts, play_league
    from whisperwood.lab.league.yardsticks import league_entrant
    from whisperwood.lab.runner import Effort

    named, effort = list(dict.fromkeys(minds or ())), Effort(None, None, jobs, ray, at_once)
    entrants = [*map(league_entrant, named)]
    command = studies.command("league", *named, quick=quick, **{"no-profit": no_profit}, persuade=persuade)
    parts = Parts(quick, not (quick or no_profit), persuade)
    try:
        with studies.watched() as watch:
            standings, lacking = play_league(entrants, effort, out.expanduser(), watch, command, parts)
    except KeyboardInterrupt:
        print("\nStopped. The same command plays the rest.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    print((table.as_json if as_json else table.as_markdown)(standings), end="")
    for line in lacking:
        print(one_line(line), file=sys.stderr)
    raise typer.Exit(LACKING if lacking else WHOLE)
