"""From an entry to GGUF files on this machine. Each is made once; after that no network is used."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from platformdirs import user_cache_path

from whisperwood.public.errors import BadInputError
from whisperwood.public.home import home
from whisperwood.serving.progress import Progress, Report, silent
from whisperwood.serving.settings import Settings

# Raise it when `convert` changes what it writes.
_FORMAT = "v1"


class ModelFiles(NamedTuple):
    model: Path
    adapter: Path | None = None


def cache_folder() -> Path:
    chosen = os.environ.get("WHISPERWOOD_CACHE")
    return Path(chosen).expanduser().absolute() if chosen else user_cache_path("whisperwood", appauthor=False)


def trained_adapter(base: str) -> Path:
    """Where `whisperwood train` puts its adapter for `base`, and where `trained:` entries look."""
    return home() / "adapters" / Path(base).name


def model_folder(repo: str, report: Report = silent) -> Path:
    """The model's safetensors, configuration and tokenizer, downloaded if need be."""
    from whisperwood.serving import hub

    return hub.download(repo, None, report)


def converted(repo: str) -> Path:
    return cache_folder() / f"{repo.replace('/', '--')}.{_FORMAT}.q8_0.gguf"


def prepare(settings: Settings, report: Report = silent) -> ModelFiles:
    """Download and convert whatever is missing."""
    model = _model(settings, report)
    if not settings.adapter:
        return ModelFiles(model)
    adapter = Path(settings.adapter)
    if not adapter.is_dir():
        return ModelFiles(model, adapter)

    def convert(out: Path) -> None:
        from whisperwood.serving.convert import adapter_to_gguf

        adapter_to_gguf(adapter, model, out)

    # By content, so that a retrained adapter is never mistaken for the old one.
    parts = [file.read_bytes() for file in sorted(adapter.glob("adapter_*"))]
    return ModelFiles(model, _once(_named(adapter, [model.name.encode(), *parts], "lora"), convert))


def _model(settings: Settings, report: Report) -> Path:
    if settings.repo and settings.file:
        from whisperwood.serving import hub

        return hub.download(settings.repo, settings.file, report)
    source = Path(settings.label)
    if not settings.repo and not source.is_dir():
        return source

    def convert(out: Path) -> None:
        from whisperwood.serving.convert import model_to_gguf

        folder = model_folder(settings.repo, report) if settings.repo else source
        model_to_gguf(
            folder, out, lambda done, total: report(Progress(settings.label, "convert", done, total))
        )

    if settings.repo:
        return _once(converted(settings.repo), convert)
    stamps = [
        f"{file} {file.stat().st_size} {file.stat().st_mtime_ns}" for file in sorted(source.glob("*.*"))
    ]
    return _once(_named(source, [os.fsencode(stamp) for stamp in stamps], "q8_0"), convert)


def _named(source: Path, identity: list[bytes], kind: str) -> Path:
    digest = hashlib.sha256(b"\0".join(identity)).hexdigest()[:16]
    return cache_folder() / f"{source.name}.{digest}.{_FORMAT}.{kind}.gguf"


def _once(target: Path, write: Callable[[Path], None]) -> Path:
    """`target` appears whole or not at all, however many copies of the game want it."""
    if target.exists():
        return target
    draft = target.with_suffix(".part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if target.exists():
                return target
            try:
                write(draft)
                with draft.open("rb+") as file:
                    os.fsync(file.fileno())
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInputError(
            f"cannot write to {target.parent}: {error.strerror or 'the disk may be full'}; "
            "WHISPERWOOD_CACHE moves converted models"
        ) from None
    return target
