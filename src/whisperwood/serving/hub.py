"""Model files, fetched by name from the Hugging Face Hub or found in its cache."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub import errors
from huggingface_hub.utils.tqdm import tqdm

from whisperwood.public.errors import BadInputError
from whisperwood.public.files import unknown
from whisperwood.public.text import one_line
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
    names = (
        [file] if file else ["model.safetensors", "tokenizer.json", "tokenizer_config.json", "config.json"]
    )
    found = [hub.try_to_load_from_cache(repo, name) for name in names]
    if not all(isinstance(path, str) for path in found):
        return None
    return Path(str(found[0])) if file else Path(str(found[0])).parent


def listing(repo: str, file: str | None) -> dict[str, int]:
    """The files to fetch and their sizes, the weights last."""
    with _explained(repo):
        tree = hub.HfApi().list_repo_tree(repo, recursive=bool(file and "/" in file))
        sizes = {entry.path: entry.size for entry in tree if isinstance(entry, hub.RepoFile)}
    builds = [name for name in sizes if name.endswith(".gguf")]
    if file:
        if file not in sizes:
            raise BadInputError(
                f"{repo}: {unknown('file', file, builds) if builds else 'it has no GGUF file'}"
            )
        return {file: sizes[file]}
    wanted = {name: sizes[name] for pattern in _NEEDED for name in sizes if fnmatch(name, pattern)}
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
        if isinstance(error, OSError) and error.filename:
            raise BadInputError(f"{repo}: cannot write {error.filename}: {error.strerror}") from None
        why = one_line(str(error), 160) or type(error).__name__
        raise BadInputError(f"{repo} is not on this machine yet, and the download failed: {why}") from None
