"""Telling whether a model is the same one that played a study's earlier games."""

import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path

from whisperwood.minds.entry import Entry
from whisperwood.serving.weights.adapters import CONFIG, WEIGHTS
from whisperwood.serving.weights.folders import DESCRIPTION, parts

_SHIPPED = Path(str(files("whisperwood.minds")), "adapters").resolve()
_DATED_KEYS = (
    "url name repo file path adapter lean context gigabytes vllm temperature max_tokens stop "
    "reasoning_effort extra prompt template grammar"
)


def fingerprint(entry: Entry) -> object:
    """An entry's settings and the hashes of its files, so that a copied or moved model is still the same."""
    ignored = {"timeout", "api_key_env", "path", "adapter"}
    found = [file for path in (entry.path, entry.adapter) if path for file in _played_files(Path(path))]
    digests = [_sha256(file, file.stat().st_mtime_ns) for file in found if file.is_file()]
    return entry.model_dump(mode="json", exclude=ignored, exclude_defaults=True), digests


def _played_files(path: Path) -> list[Path]:
    if path.is_dir():
        return [*sorted(path.glob("*.safetensors")), *(path / name for name in (CONFIG, *DESCRIPTION))]
    return [path.with_name(name) for name in parts(path.name)]


@cache
def _sha256(path: Path, _modified: int) -> str:
    """Weights can be gigabytes, so a run reads each version of a file once."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def dated_fingerprint(entry: Entry) -> object:
    """The fingerprint that older studies recorded: each file's size and date, or a shipped adapter's hash."""
    weights = Path(entry.adapter or "", WEIGHTS).resolve()
    if weights.parent.parent == _SHIPPED and weights.exists():
        return dated_fingerprint(entry.model_copy(update={"adapter": None})), _sha256(weights, 0)
    paths = [Path(path) for path in (entry.path, entry.adapter) if path]
    found = [file for path in paths for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
    stats = [file.stat() for file in found if file.suffix in (".safetensors", ".gguf") and file.exists()]
    settings = entry.model_dump(mode="json", include=set(_DATED_KEYS.split()))
    return settings, [(stat.st_size, stat.st_mtime_ns) for stat in stats]
