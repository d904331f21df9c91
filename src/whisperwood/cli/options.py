"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

RulesOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A TOML file that overrides rule numbers, cast or legends."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
