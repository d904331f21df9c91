"""From an entry to GGUF files on this machine. Each is made once; after that no network is used."""

import hashlib
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from platformdirs import user_cache_path

from whisperwood.public.errors import BadInputError
from whisperwood.public.home import home
from whisperwood.serving.gguf_header import is_whole
from whisperwood.serving.progress import Progress, Report, silent
from whisperwood.serving.settings import Settings

# Raise it when `convert` changes what it writes.
_FORMAT = "v2"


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


def converted(settings: Settings) -> Path | None:
    """Where this entry's safetensors go as a GGUF file. None if it is a GGUF file already."""
    source = Path(settings.label)
    if settings.file or not (settings.repo or source.is_dir()):
        return None
    identity = [] if settings.repo else [_stamp(file) for file in sorted(source.iterdir()) if file.is_file()]
    if adapter := _peft_folder(settings):
        identity += _contents(adapter)
    name = settings.repo.replace("/", "--") if settings.repo else source.name
    return _named(name, identity, "lean" if settings.lean else "q8_0")


def prepare(settings: Settings, report: Report = silent) -> ModelFiles:
    """Download and convert whatever is missing. An adapter is merged in where it can be, which is faster."""
    source, peft = Path(settings.label), _peft_folder(settings)
    lora = Path(settings.adapter) if settings.adapter and not peft else None

    def convert_model(out: Path) -> None:
        from whisperwood.serving.convert import model_to_gguf

        folder = model_folder(settings.repo, report) if settings.repo else source

        def on_bytes(done: int, total: int) -> None:
            report(Progress(settings.label, "convert", done, total))

        model_to_gguf(folder, out, on_bytes, peft, lean=settings.lean)

    if target := converted(settings):
        return ModelFiles(_once(target, convert_model), lora)
    if settings.repo:
        from whisperwood.serving import hub

        source = hub.download(settings.repo, settings.file, report)
    if peft:
        from whisperwood.serving.convert import adapter_to_gguf

        target = _named(peft.name, [os.fsencode(source.name), *_contents(peft)], "lora")
        lora = _once(target, partial(adapter_to_gguf, peft, source))
    return ModelFiles(source, lora)


def _peft_folder(settings: Settings) -> Path | None:
    return Path(settings.adapter) if settings.adapter and Path(settings.adapter).is_dir() else None


def _stamp(file: Path) -> bytes:
    facts = file.stat()
    return os.fsencode(f"{file} {facts.st_size} {facts.st_mtime_ns}")


def _contents(adapter: Path) -> list[bytes]:
    """An adapter is known by its content, so that a retrained one is never mistaken for the old."""
    try:
        return [
            (adapter / name).read_bytes() for name in ("adapter_config.json", "adapter_model.safetensors")
        ]
    except OSError as error:
        raise BadInputError(f"{error.filename}: {error.strerror}, so this is no PEFT adapter") from None


def _named(name: str, identity: list[bytes], kind: str) -> Path:
    digest = "." + hashlib.sha256(b"\0".join(identity)).hexdigest()[:16] if identity else ""
    return cache_folder() / f"{name}{digest}.{_FORMAT}.{kind}.gguf"


def _once(target: Path, write: Callable[[Path], None]) -> Path:
    """`target` appears whole or not at all, however many copies of the game want it."""
    if is_whole(target):
        return target
    draft = target.with_suffix(".part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if is_whole(target):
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
