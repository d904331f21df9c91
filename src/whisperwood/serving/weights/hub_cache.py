"""What Hugging Face's cache on this machine holds of a model, and whether it is intact. Uses no network."""

import hashlib
import re
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path

from filelock import FileLock
from huggingface_hub import constants
from huggingface_hub.file_download import repo_folder_name

from whisperwood.serving.weights.folders import (
    DESCRIPTION,
    INDEX,
    gguf_parts,
    optional_json,
    parts,
    weight_names,
)
from whisperwood.support.errors import BadInputError

# The hub's ETag is a checksum: SHA-256 for a large file, and Git's SHA-1 for a small one.
CHECKSUM = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")


def cache_folder() -> Path:
    return Path(constants.HF_HUB_CACHE)


def repo_folder(repo: str) -> Path:
    return cache_folder() / repo_folder_name(repo_id=repo, repo_type="model")


def _snapshot(repo: str, revision: str) -> Path:
    with suppress(OSError):
        revision = (repo_folder(repo) / "refs" / revision).read_text(encoding="utf-8").strip()
    return repo_folder(repo) / "snapshots" / revision


def _names(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def spelt(file: str, names: Collection[str]) -> str | None:
    """The one of `names` that is `file`, ignoring case, which publishers change and people mistype."""
    return file if file in names else next((name for name in names if name.lower() == file.lower()), None)


def _model_files(repo: str, file: str | None, revision: str) -> list[Path]:
    """Those of the model's files that are here."""
    folder = _snapshot(repo, revision)
    here = _names(folder)
    shards = (name for name in here if re.fullmatch(r"model[^/]*\.safetensors", name))
    wanted = parts(spelt(file, here) or file) if file else [*DESCRIPTION, INDEX, *shards]
    return [folder / name for name in wanted if name in here]


def cached(repo: str, file: str | None, revision: str) -> Path | None:
    """The GGUF `file`, or without one the model's folder, if all of it is here.

    Safetensors are wanted only for converting or training, so there is time to check them. A GGUF build is
    wanted at every start, so it is checked only when it arrives, and by the doctor.
    """
    folder = _snapshot(repo, revision)
    here = _names(folder)
    with suppress(BadInputError):
        if file and (name := spelt(file, here)):
            return gguf_parts(folder / name)[0]
        if not file and here >= {"config.json", "tokenizer.json"} and not damaged(repo, file, revision):
            weight_names(here, optional_json(folder / INDEX), repo)
            return folder
    return None


def damaged(repo: str, file: str | None, revision: str) -> list[Path]:
    """Each file is a link to a blob that is named by its checksum. Windows may have no links to check."""
    links = {link: link.readlink().name for link in _model_files(repo, file, revision) if link.is_symlink()}
    return [
        link
        for link, name in links.items()
        if CHECKSUM.fullmatch(name) and not _matched(link, name, link.stat().st_mtime_ns)
    ]


@cache
def _matched(file: Path, checksum: str, _changed: int) -> bool:
    """Remembered until the file changes, since one start asks several times."""
    return matches(file, checksum)


def matches(file: Path, checksum: str) -> bool:
    if not file.exists():
        return False
    digest = hashlib.sha1(b"blob %d\0" % file.stat().st_size) if len(checksum) == 40 else hashlib.sha256()
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: digest).hexdigest() == checksum


def draft_of(repo: str, name: str) -> Path:
    """Where a partial download is kept. It is named after the file, so a new version leaves no stale one."""
    return repo_folder(repo) / "blobs" / f"{hashlib.sha1(name.encode()).hexdigest()}.incomplete"


def lock_of(repo: str, unfinished: Path) -> FileLock:
    """The same lock that the hub's library holds while it writes an unfinished file of its own."""
    stem = unfinished.name.partition(".")[0]
    return FileLock(cache_folder() / ".locks" / repo_folder(repo).name / f"{stem}.lock")


def clear_litter(repo: str) -> None:
    """The hub's library leaves CHECKSUM.RANDOM.incomplete when it is killed, and never reads it again."""
    for litter in (repo_folder(repo) / "blobs").glob("*.*.incomplete"):
        with suppress(OSError), lock_of(repo, litter).acquire(blocking=False):
            litter.unlink()


def bytes_here(repo: str, file: str | None, revision: str) -> int:
    """The disk space that an interrupted download has already taken."""
    total = 0
    for path in (*_model_files(repo, file, revision), *(repo_folder(repo) / "blobs").glob("*.incomplete")):
        # Another copy of the game may finish the file at this moment.
        with suppress(OSError):
            total += path.stat().st_size
    return total
