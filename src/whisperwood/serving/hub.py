"""Model files, fetched by name from the Hugging Face Hub or found in its cache."""

import errno
import glob
import io
import logging
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub import errors
from huggingface_hub.file_download import repo_folder_name
from huggingface_hub.utils.tqdm import tqdm

from whisperwood.public.errors import BadInputError
from whisperwood.public.files import unknown
from whisperwood.public.text import one_line
from whisperwood.serving.folders import weight_bytes
from whisperwood.serving.progress import Progress, Report, silent

_NEEDED = (
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "chat_template.jinja",
    "model*.safetensors",
)

# Its retries and advice would be printed through the progress bars; failures reach us as exceptions.
logging.getLogger("huggingface_hub").setLevel(logging.ERROR)


def cache_folder() -> Path:
    return Path(hub.constants.HF_HUB_CACHE)


def cached(repo: str, file: str | None) -> Path | None:
    """The GGUF `file`, or without one the model's folder, if it is already here. Uses no network."""
    folder = _snapshot(repo)
    if folder is None:
        return None
    if file:
        here = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
        name = _spelt(file, here)
        return here[name] if name else None
    whole = all((folder / name).exists() for name in ("config.json", "tokenizer.json"))
    shards = [path.name for path in folder.glob("model*.safetensors") if path.exists()]
    count = re.search(r"-of-(\d+)", shards[0]) if shards else None
    return folder if whole and len(shards) >= (int(count[1]) if count else 1) else None


def _snapshot(repo: str) -> Path | None:
    root = cache_folder() / repo_folder_name(repo_id=repo, repo_type="model")
    try:
        return root / "snapshots" / (root / "refs" / "main").read_text(encoding="utf-8").strip()
    except OSError:
        return None


def _spelt(file: str, names: Collection[str]) -> str | None:
    """Publishers change the letter case of a build's name, and people mistype it."""
    return file if file in names else next((name for name in names if name.lower() == file.lower()), None)


def listing(repo: str, file: str | None) -> dict[str, int]:
    """The files to fetch and their sizes, the weights last."""
    with _explained(repo):
        tree = hub.HfApi().list_repo_tree(repo, recursive=bool(file and "/" in file))
        sizes = {entry.path: entry.size for entry in tree if isinstance(entry, hub.RepoFile)}
    builds = [name for name in sizes if name.endswith(".gguf")]
    if file:
        if not (name := _spelt(file, sizes)):
            raise BadInputError(
                f"{repo}: {unknown('file', file, builds) if builds else 'it has no GGUF file'}"
            )
        # A large build comes in numbered parts. llama.cpp is given the first, so that one is fetched last.
        parts = re.sub(r"-00001(-of-\d+\.gguf)$", r"-?????\1", glob.escape(name))
        return {part: sizes[part] for part in sorted(sizes, reverse=True) if fnmatchcase(part, parts)}
    wanted = {name: sizes[name] for pattern in _NEEDED for name in sizes if fnmatchcase(name, pattern)}
    if not any(name.endswith(".safetensors") for name in wanted):
        hint = f"; add file = one of {', '.join(builds[:12])}" if builds else ""
        raise BadInputError(f"{repo}: it has no model.safetensors{hint}")
    return wanted


def download(repo: str, file: str | None, report: Report = silent) -> Path:
    """Like `cached`, fetching what is missing. The hub's cache holds only finished files."""
    if found := cached(repo, file):
        return found
    sizes = listing(repo, file)
    done, total = 0, sum(sizes.values())

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False})  # type: ignore[no-untyped-call]

        def display(self, *args: Any, **options: Any) -> None:
            report(Progress(repo, "download", min(done + int(self.n), total), total))

    for name, size in sizes.items():
        with _explained(repo):
            path = Path(hub.hf_hub_download(repo, name, tqdm_class=Bar))
        done += size
    report(Progress(repo, "download", total, total))
    return path if file else path.parent


def description(repo: str) -> tuple[Path, int]:
    """A folder with the model's configuration and chat template, and the size of weights left unfetched."""
    if folder := cached(repo, None):
        return folder, weight_bytes(folder)
    sizes = listing(repo, None)
    with _explained(repo):
        folder = Path(hub.hf_hub_download(repo, "config.json")).parent
        for name in sizes.keys() & {"tokenizer_config.json", "chat_template.jinja"}:
            hub.hf_hub_download(repo, name)
    return folder, sum(size for name, size in sizes.items() if name.endswith(".safetensors"))


@contextmanager
def _explained(repo: str) -> Iterator[None]:
    try:
        yield
    except errors.GatedRepoError:
        raise BadInputError(f"{repo} is gated: accept its terms on the hub, then set HF_TOKEN") from None
    except errors.RepositoryNotFoundError:
        raise BadInputError(f"{repo}: the hub has no such model, or it is private; check the name") from None
    except errors.HfHubHTTPError as error:
        raise BadInputError(
            f"{repo}: the hub refused the download (HTTP {error.response.status_code})"
        ) from None
    except Exception as error:
        # The hub's HTTP library differs between its releases, and so do the errors.
        if isinstance(error, OSError) and (error.filename or error.errno in (errno.ENOSPC, errno.EFBIG)):
            raise BadInputError(
                f"{repo}: cannot write to {cache_folder()}: {error.strerror}; HF_HOME moves downloads"
            ) from None
        why = one_line(str(error), 160) or type(error).__name__
        raise BadInputError(f"{repo} is not on this machine yet, and the download failed: {why}") from None
