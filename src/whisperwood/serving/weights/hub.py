"""Model files, fetched by name from the Hugging Face Hub into its cache."""

import io
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

import huggingface_hub as hub
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers, hf_raise_for_status, paginate  # type: ignore[attr-defined]
from huggingface_hub.utils.tqdm import tqdm

from whisperwood.serving.progress import OnProgress, Progress, silent
from whisperwood.serving.weights import hub_cache
from whisperwood.serving.weights.folders import (
    DESCRIPTION,
    INDEX,
    need_all,
    optional_json,
    parts,
    weight_bytes,
    weight_names,
)
from whisperwood.serving.weights.gguf_header import header_in
from whisperwood.serving.weights.hub_cache import CHECKSUM, cached, matches, spelt
from whisperwood.serving.weights.refusals import explained
from whisperwood.serving.weights.revisions import default_revision
from whisperwood.support.errors import BadInputError
from whisperwood.support.files import unknown

_HEADER_BYTES = 2**18

# The library's warnings would be printed through the progress bars, and failures raise exceptions anyway.
logging.getLogger("huggingface_hub").setLevel(logging.ERROR)


def listing(repo: str, file: str | None, revision: str) -> dict[str, int]:
    """The files to fetch and their sizes, the weights last."""
    # `HfApi.list_repo_tree` has no timeout, and would wait for ever on a network that swallows the request.
    url = f"{hub.constants.ENDPOINT}/api/models/{repo}/tree/{quote(revision, safe='')}"
    with explained(repo, revision):
        options = {"recursive": bool(file and "/" in file)}
        tree = paginate(url, options, build_hf_headers(), hub.constants.HF_HUB_DOWNLOAD_TIMEOUT)
        sizes = {entry["path"]: entry["size"] for entry in tree if entry["type"] == "file"}
    builds = [name for name in sizes if name.endswith(".gguf")]
    if file:
        if not (name := spelt(file, sizes)):
            raise BadInputError(
                f"{repo}: {unknown('file', file, builds) if builds else 'it has no GGUF; leave file out'}"
            )
        need_all(parts(name), sizes, repo)
        # A large build comes in numbered parts. llama.cpp is given the first, so that one is fetched last.
        return {part: sizes[part] for part in reversed(parts(name))}
    index = {}
    if INDEX in sizes and "model.safetensors" not in sizes:
        index = optional_json(_fetch(repo, INDEX, revision))
    return {name: sizes[name] for name in (*DESCRIPTION, *weight_names(sizes, index, repo)) if name in sizes}


def _fetch(repo: str, name: str, revision: str, on_bytes: Callable[[int], None] = lambda _: None) -> Path:
    """`hf_hub_download` neither resumes nor verifies, so we fetch the blob and it only makes the links."""

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False})  # type: ignore[no-untyped-call]

        def display(self, *args: Any, **options: Any) -> None:
            on_bytes(int(self.n))

    draft, root = hub_cache.draft_of(repo, name), hub_cache.repo_folder(repo)
    with explained(repo, revision):
        url = hub.hf_hub_url(repo, name, revision=revision)
        facts = hub.get_hf_file_metadata(url, retry_on_errors=True)
        checksum, size = facts.etag or "", facts.size or 0
        # A mirror may give no checksum, and the hub sends files over 50 GB only by its own protocol, Xet.
        if not (CHECKSUM.fullmatch(checksum) and 0 < size <= hub.constants.MAX_HTTP_DOWNLOAD_SIZE):
            return Path(hub.hf_hub_download(repo, name, revision=revision, tqdm_class=Bar))
        blob, file = root / "blobs" / checksum, root / "snapshots" / str(facts.commit_hash) / name
        with hub_cache.lock_of(repo, draft):
            if fetched := not (matches(file, checksum) or matches(blob, checksum)):
                if not any(_arrives_intact(url, draft, checksum, size, Bar) for _attempt in range(2)):
                    raise BadInputError(
                        f"{repo}: {name} arrived damaged twice, by its checksum; try another network, "
                        "unset HF_ENDPOINT if it names a mirror, or point HF_HOME at another disk"
                    )
                draft.replace(blob)
                file.unlink(missing_ok=True)
            draft.unlink(missing_ok=True)
            file = Path(hub.hf_hub_download(repo, name, revision=revision))
            # Where links cannot be made, as is usual on Windows, the blob was copied and is now spare.
            if fetched and not file.is_symlink():
                blob.unlink(missing_ok=True)
    return file


def _arrives_intact(url: str, draft: Path, checksum: str, size: int, bar: type[tqdm]) -> bool:
    """Adds to whatever an earlier start left in `draft`, and removes it if the whole proves damaged."""
    draft.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("ab") as file:
        if (done := file.tell()) < size:
            http_get(
                url, file, resume_size=done, headers=build_hf_headers(), expected_size=size, tqdm_class=bar
            )
    if not matches(draft, checksum):
        draft.unlink()
    return draft.exists()


def download(repo: str, file: str | None, report: OnProgress = silent, revision: str | None = None) -> Path:
    """The GGUF `file`, or without one the model's folder. What is missing or damaged is fetched."""
    revision = revision or default_revision(repo)
    hub_cache.clear_litter(repo)
    if found := cached(repo, file, revision):
        return found
    sizes = listing(repo, file, revision)
    done, total = 0, sum(sizes.values())

    def on_bytes(fetched: int) -> None:
        report(Progress(repo, "download", done + min(fetched, size), total))

    for name, size in sizes.items():
        path = _fetch(repo, name, revision, on_bytes)
        done += size
    report(Progress(repo, "download", total, total))
    return path if file else path.parent


def description(repo: str, revision: str | None = None) -> tuple[Path, int]:
    """A folder with the model's configuration and tokenizer, and the size of weights left unfetched."""
    revision = revision or default_revision(repo)
    if folder := cached(repo, None, revision):
        return folder, weight_bytes(folder)
    sizes = listing(repo, None, revision)
    if "config.json" not in sizes:
        raise BadInputError(f"{repo}: it has no config.json, so it is no transformers model; name another")
    files = [_fetch(repo, name, revision) for name in DESCRIPTION if name in sizes]
    return files[0].parent, sum(size for name, size in sizes.items() if name not in DESCRIPTION)


def header(repo: str, file: str, revision: str) -> dict[str, Any]:
    """The start of a GGUF build's header, without the rest of the file."""
    *_, first = listing(repo, file, revision)
    asking = build_hf_headers() | {"Range": f"bytes=0-{_HEADER_BYTES - 1}"}
    url, seconds = hub.hf_hub_url(repo, first, revision=revision), hub.constants.HF_HUB_DOWNLOAD_TIMEOUT
    with (
        explained(repo, revision),
        hub.get_session().stream(
            "GET", url, headers=asking, follow_redirects=True, timeout=seconds
        ) as answer,
    ):
        hf_raise_for_status(answer)
        return header_in(next(answer.iter_bytes(_HEADER_BYTES), b""))
