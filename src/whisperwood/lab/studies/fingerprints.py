"""Telling whether a model is the same one that played a study's earlier games."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from whisperwood.minds.entry import Entry
from whisperwood.serving.progress import silent
from whisperwood.serving.weights.adapters import CONFIG
from whisperwood.serving.weights.folders import DESCRIPTION, parts
from whisperwood.serving.weights.store import prepare


def fingerprint(entry: Entry) -> object:
    """An entry's settings and the hashes of its files, so that a copied or moved model is still the same."""
    ignored = {"timeout", "api_key_env", "path", "adapter"}
    found = [file for path in (entry.path, entry.adapter) if path for file in _played_files(Path(path))]
    digests = [_sha256(file, file.stat().st_mtime_ns) for file in found if file.is_file()]
    return entry.model_dump(mode="json", exclude=ignored, exclude_defaults=True), digests


def described(entry: Entry) -> dict[str, Any]:
    """What a reader needs in order to play the same model. It names no folder and no address."""
    found = [file for path in (entry.path, entry.adapter) if path for file in _played_files(Path(path))]
    found += [] if entry.url else [prepare(entry, silent).model]
    return {
        "name": Path(entry.path).name if entry.path else entry.label,
        "served": bool(entry.url),
        "prompt": entry.prompt,
        "market": entry.market,
        "grammar": entry.grammar,
        "files": [
            {"name": file.name, "sha256": _sha256(file, file.stat().st_mtime_ns)}
            for file in dict.fromkeys(found)
            if file.is_file()
        ],
    }


def _played_files(path: Path) -> list[Path]:
    if path.is_dir():
        return [*sorted(path.glob("*.safetensors")), *(path / name for name in (CONFIG, *DESCRIPTION))]
    return [path.with_name(name) for name in parts(path.name)]


@cache
def _sha256(path: Path, _modified: int) -> str:
    """Weights can be gigabytes, so a run reads each version of a file once."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
