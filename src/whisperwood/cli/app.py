"""The list of commands. Each imports its machinery only when run, so that `--help` answers at once."""

from typing import Annotated

import typer

from whisperwood.cli.doctor import doctor
from whisperwood.cli.vllm import vllm

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(doctor)
app.command()(vllm)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"whisperwood {version('whisperwood')}")
        raise typer.Exit


@app.callback()
def whisperwood(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A woodland market run by small language models. With no command, it opens the game."""
