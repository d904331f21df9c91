"""A study's transcripts, as chats to read or to train on."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TextIO

from whisperwood.lab.studies.journal import games_in
from whisperwood.support.errors import BadInputError


def export_transcripts(folders: Sequence[Path], file: TextIO) -> None:
    for folder in folders:
        lines = 0
        for match, game in games_in(folder):
            for line in game.transcript:
                row = {"study": folder.resolve().name, **match._asdict(), **asdict(line)}
                turns = {"user": row.pop("prompt"), "assistant": row.pop("reply")}
                row["messages"] = [{"role": role, "content": text} for role, text in turns.items()]
                file.write(json.dumps(row) + "\n")
                lines += 1
        if not lines:
            raise BadInputError(f"{folder} holds no transcripts: no model played there, or none were kept")
