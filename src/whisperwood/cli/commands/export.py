"""`whisperwood export`."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from whisperwood.support.errors import BadInputError


def export(
    games: Annotated[
        list[str],
        typer.Argument(
            metavar="GAME...", help="As `whisperwood games` lists them, or a study's or league's folder."
        ),
    ],
    form: Annotated[
        Literal["chat", "pairs", "prices", "trades", "moves", "stories"] | None,
        typer.Option(
            "--format", case_sensitive=False, help="chat and pairs are JSON Lines, and the others CSV."
        ),
    ] = None,
    prompt: Annotated[
        Literal["terse", "instructed"] | None,
        typer.Option(case_sensitive=False, help="Write chats and pairs in this form, whatever was sent."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write files here. Without --format, all but pairs and stories."),
    ] = None,
    secrets: Annotated[
        bool,
        typer.Option("--secrets", help="Add a game's seed, each whisper's truth, and the Patron's ledger."),
    ] = False,
) -> None:
    """Print saved games or a study as chats to train on, or as CSV."""
    from whisperwood.saves import export as exports
    from whisperwood.saves.chats import is_over
    from whisperwood.saves.store import Save

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    named = list(dict.fromkeys(game.strip() for game in games))
    if folders := [Path(name).expanduser() for name in named if _is_study(name)]:
        if len(folders) < len(named) or form not in (None, "chat") or prompt:
            raise BadInputError("a study gives only its chats, as they were sent; export saved games apart")
        if secrets:
            raise BadInputError(
                "--secrets is for saved games; a study's rows always have `seed` and `counted`"
            )
        _export_studies(folders, out)
        return
    saves = [Save(name) for name in named]
    if form in (None, "chat") and not secrets and not all(map(is_over, saves)):
        print("Until a game is over, the chats of a creature that has a sign are left out.", file=sys.stderr)
    if out is None:
        exports.export(saves, form or "chat", sys.stdout, secrets, prompt)
        return
    forms = [form] if form else exports.USUAL_FORMATS
    print(*exports.export_files(saves, forms, out.expanduser(), secrets, prompt), sep="\n")


def _is_study(name: str) -> bool:
    """Whether `name` is a study's folder. A bare number always means a saved game."""
    if name.isdecimal() or not os.path.isdir(folder := os.path.expanduser(name)):  # noqa: PTH111, PTH112
        return False
    from whisperwood.lab.export import studies_in

    if not studies_in(Path(folder)):
        raise BadInputError(f"{name} holds no study; give the --out of compare, duel, league or improve")
    return True


def _export_studies(folders: list[Path], out: Path | None) -> None:
    from whisperwood.lab.export import export_transcripts, export_transcripts_file

    if out is None:
        export_transcripts(folders, sys.stdout)
    else:
        print(export_transcripts_file(folders, out.expanduser()))
