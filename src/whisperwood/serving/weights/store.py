"""From an entry to GGUF files on this machine. Each is made once; after that no network is used."""

import hashlib
import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from filelock import FileLock
from platformdirs import user_cache_path

from whisperwood.serving.progress import OnProgress, Progress, notice, silent
from whisperwood.serving.settings import Settings
from whisperwood.serving.weights.adapters import CONFIG, WEIGHTS, adapter_config, learnt_four_bits
from whisperwood.serving.weights.folders import TOKENIZER, gguf_parts
from whisperwood.serving.weights.gguf_header import is_whole, read_header
from whisperwood.serving.weights.revisions import default_revision, revision_of
from whisperwood.support.errors import BadInputError
from whisperwood.support.home import home

if TYPE_CHECKING:
    from whisperwood.serving.weights.convert import Precision

# Increase this when `convert` changes what it writes, so that cached files are made again.
_FORMAT = "v3"


class ModelFiles(NamedTuple):
    model: Path
    adapter: Path | None = None


def cache_folder() -> Path:
    chosen = os.environ.get("WHISPERWOOD_CACHE")
    return Path(chosen).expanduser().absolute() if chosen else user_cache_path("whisperwood", appauthor=False)


def trained_adapter(base: str) -> Path:
    """Where `whisperwood train` puts its adapter for `base`, and where `trained:` entries look."""
    return home() / "adapters" / Path(base).name


def model_folder(repo: str, report: OnProgress = silent, revision: str | None = None) -> Path:
    """The model's safetensors, configuration and tokenizer, downloaded if need be."""
    from whisperwood.serving.weights import hub

    return hub.download(repo, None, report, revision)


def converted(settings: Settings) -> Path | None:
    """Where this entry's safetensors go as a GGUF file. None if it is a GGUF file already."""
    source = Path(settings.label)
    if settings.file or not (settings.repo or source.is_dir()):
        return None
    identity = [] if settings.repo else [_stamp(file) for file in sorted(source.iterdir()) if file.is_file()]
    if settings.repo and (revision := revision_of(settings)) != default_revision(settings.repo):
        identity.append(revision.encode())
    if adapter := _merged(settings):
        identity += _contents(adapter)
    name = settings.repo.replace("/", "--") if settings.repo else source.name
    return _named(name, identity, _precision(settings))


def discard_damaged(settings: Settings, report: OnProgress) -> None:
    """Remove downloads that fail their checksums, and what was converted from them, to be made again."""
    if not settings.repo:
        return
    from whisperwood.serving.weights import hub_cache

    hub_cache.clear_litter(settings.repo)
    for link in hub_cache.damaged(settings.repo, settings.file, revision_of(settings)):
        report(notice("", f"{settings.repo}: {link.name} is damaged, so it is downloaded again."))
        made = re.escape(settings.repo.replace("/", "--")) + rf"(\.[0-9a-f]{{16}})?\.{_FORMAT}\.\w+\.gguf"
        for file in cache_folder().glob("*.gguf"):
            if re.fullmatch(made, file.name):
                file.unlink(missing_ok=True)
        link.unlink(missing_ok=True)


def vet(settings: Settings) -> dict[str, Any]:
    """Refuse an unusable model before its weights are fetched, where possible. Returns its GGUF header."""
    target, peft = converted(settings), _peft_folder(settings)
    if settings.adapter and not peft:
        _need_kind(read_header(Path(settings.adapter)), "adapter", settings.adapter)
    if target and is_whole(target):
        return read_header(target)
    from whisperwood.serving.weights import convert, hub, hub_cache

    label, revision = settings.label, revision_of(settings)
    here = hub_cache.cached(label, settings.file, revision) if settings.repo else Path(label)
    if target:
        try:
            folder = here or hub.description(label, revision)[0]
            return convert.check_model(folder, peft, label, weights=bool(here))
        except BadInputError as error:
            # The base may come from the adapter's configuration and not from the user, so say that.
            of_base = peft and str(error).startswith(label)
            hint = f" (it is the base of the adapter {peft}; repo or path, with adapter, names another)"
            raise BadInputError(f"{error}{hint if of_base else ''}") from None
    header = read_header(gguf_parts(here)[0]) if here else hub.header(label, str(settings.file), revision)
    _need_kind(header, "model", settings.file or label)
    if peft:
        convert.check_adapter(peft, header)
    return header


def _need_kind(header: dict[str, Any], wanted: str, name: str) -> None:
    kind = header.get("general.type", "model") if header else "no GGUF file"
    if kind != wanted:
        raise BadInputError(f"{name}: a GGUF {wanted} is wanted here, not: {kind}; name another file")


def prepare(settings: Settings, report: OnProgress = silent) -> ModelFiles:
    """Download and convert whatever is missing. An adapter is merged in where it can be, which is faster."""
    source, peft = Path(settings.label), _peft_folder(settings)
    lora = Path(settings.adapter) if settings.adapter and not peft else None

    def convert_model(out: Path) -> None:
        from whisperwood.serving.weights.convert import model_to_gguf

        folder = model_folder(settings.repo, report, revision_of(settings)) if settings.repo else source

        def on_bytes(done: int, total: int) -> None:
            report(Progress(settings.label, "convert", done, total))

        model_to_gguf(folder, out, on_bytes, _merged(settings), precision=_precision(settings))

    if target := converted(settings):
        source = _once(target, convert_model)
    elif settings.repo:
        from whisperwood.serving.weights import hub

        source = hub.download(settings.repo, settings.file, report, revision_of(settings))
    if peft and not (target and _merged(settings)):
        from whisperwood.serving.weights.convert import adapter_to_gguf

        target = _named(peft.name, [os.fsencode(source.name), *_contents(peft)], "lora")
        lora = _once(target, partial(adapter_to_gguf, peft, source))
    return ModelFiles(source, lora)


def _peft_folder(settings: Settings) -> Path | None:
    return Path(settings.adapter) if settings.adapter and Path(settings.adapter).is_dir() else None


def _precision(settings: Settings) -> "Precision":
    """A `lean` model goes wholly to four bits only under an adapter that was trained to correct that."""
    if settings.bits == 4 or (settings.lean and _corrects_rounding(settings)):
        return "q4_0"
    return "lean" if settings.lean else "q8_0"


def _corrects_rounding(settings: Settings) -> bool:
    peft = _peft_folder(settings)
    return bool(peft and learnt_four_bits(peft))


def _merged(settings: Settings) -> Path | None:
    """The adapter to merge in. One trained on four bits is kept apart: merging would change the rounding."""
    return None if _precision(settings) == "q4_0" and _corrects_rounding(settings) else _peft_folder(settings)


def _stamp(file: Path) -> bytes:
    facts = file.stat()
    return os.fsencode(f"{file} {facts.st_size} {facts.st_mtime_ns}")


def _contents(adapter: Path) -> list[bytes]:
    """An adapter is known by its content, so that a retrained one is never mistaken for the old."""
    adapter_config(adapter)
    names = (CONFIG, WEIGHTS, *TOKENIZER)
    return [(adapter / name).read_bytes() for name in names if (adapter / name).exists()]


def _named(name: str, identity: list[bytes], kind: str) -> Path:
    digest = "." + hashlib.sha256(b"\0".join(identity)).hexdigest()[:16] if identity else ""
    return cache_folder() / f"{name}{digest}.{_FORMAT}.{kind}.gguf"


def _once(target: Path, write: Callable[[Path], None]) -> Path:
    """Write `target` atomically if it is missing, and only once, however many copies of the game want it."""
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
