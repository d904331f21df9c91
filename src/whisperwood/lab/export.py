"""A study's transcripts, as chats to read or to train on."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TextIO

from whisperwood.lab.studies.journal import FILE, games_in, recorded_identity
from whisperwood.saves.export import FORMATS, claim_files
from whisperwood.support.errors import BadInputError

# Where a study, `improve` and `league` keep their games.
_PLACES = ("", "duel/", "games/*/", "games/*/as-patron/")


def studies_in(folder: Path) -> list[Path]:
    return sorted(journal.parent for place in _PLACES for journal in folder.glob(place + FILE))


def export_transcripts(folders: Sequence[Path], file: TextIO) -> None:
    for folder in map(Path.resolve, folders):
        lines = 0
        for study in studies_in(folder):
            name = (folder.name / study.relative_to(folder)).as_posix()
            for match, game in games_in(study):
                for line in game.transcript:
                    row = {"study": name, **match._asdict(), **asdict(line)}
                    turns = {"user": row.pop("prompt"), "assistant": row.pop("reply")}
                    row["messages"] = [{"role": role, "content": text} for role, text in turns.items()]
                    file.write(json.dumps(row) + "\n")
                    lines += 1
        if not lines:
            raise BadInputError(f"{folder} holds no transcripts: no model played there, or none were kept")


def export_transcripts_file(folders: Sequence[Path], out: Path) -> Path:
    """Write the transcripts to a file in `out`, replacing only an earlier export of the same studies."""
    studies = [study for folder in folders for study in studies_in(folder.resolve())]
    named = [(str(it), recorded_identity(it)) for it in map(Path.resolve, folders)]
    games = sum(1 for study in studies for _ in games_in(study))
    path = out / FORMATS["chat"].file
    with claim_files([path], f"export {named}", games).open(path) as file:
        export_transcripts(folders, file)
    return path
