"""The list of commands. Each imports what it needs only when it runs, so that `--help` answers at once."""

from typing import Annotated

import typer

from whisperwood.cli.commands.bench import bench
from whisperwood.cli.commands.compare import compare
from whisperwood.cli.commands.doctor import doctor
from whisperwood.cli.commands.duel import duel
from whisperwood.cli.commands.export import export
from whisperwood.cli.commands.games import games, replay
from whisperwood.cli.commands.improve import improve
from whisperwood.cli.commands.league import league
from whisperwood.cli.commands.legends import legends
from whisperwood.cli.commands.play import play
from whisperwood.cli.commands.probe import probe
from whisperwood.cli.commands.simulate import simulate
from whisperwood.cli.commands.train import train
from whisperwood.cli.commands.vllm import vllm
from whisperwood.cli.commands.whatif import whatif

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(play)
app.command()(simulate)
app.command()(legends)
app.command()(games)
app.command()(replay)
app.command()(whatif)
app.command()(export)
app.command()(compare)
app.command()(duel)
app.command()(league)
app.command()(doctor)
app.command()(vllm)
app.command()(probe)
app.command()(train)
app.command()(improve)
app.command()(bench)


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
