"""Checks made before anything is fetched or loaded: that the models can be run, and fit disk and memory."""

import math
import shutil
from collections.abc import Sequence
from pathlib import Path

import psutil

from whisperwood.serving.embedded.footprint import context_bytes, graphics_bytes, prompt_cache_bytes
from whisperwood.serving.embedded.prerequisites import check_runtime
from whisperwood.serving.progress import OnProgress, notice
from whisperwood.serving.settings import Settings
from whisperwood.serving.weights import store
from whisperwood.serving.weights.folders import gguf_bytes, weight_bytes
from whisperwood.serving.weights.revisions import revision_of
from whisperwood.support.container import memory_limit
from whisperwood.support.errors import BadInputError

_GB = 10**9
# Q8_0 takes 34 bytes for every 32 weights, which are two bytes or more each in safetensors.
_CONVERTED_SHARE = 34 / 64
# Q4_0 takes 18, and a little more is allowed for the embeddings, which may stay in eight bits.
_FOUR_BIT_SHARE = 20 / 64
# A loaded model takes this multiple of its weights, because of its working buffers.
_LOADED_SHARE = 1.1
_PROCESS_BYTES = 10**8


def check_capacity(models: Sequence[Settings], report: OnProgress) -> None:
    downloads: dict[str, float] = {}
    conversions: dict[Path, float] = {}
    weights = 0.0
    for settings in models:
        if (target := store.converted(settings)) and not target.exists():
            store.discard_damaged(settings, report)
    # Entries that give their size are inspected later, so that their download is announced without the hub.
    contexts = sum(_context(settings) for settings in models if not settings.gigabytes)
    for settings in models:
        target = store.converted(settings)
        if target and target.exists():
            weights += target.stat().st_size
            continue
        size, missing = _source_size(settings)
        if missing is not None:
            downloads[f"{settings.repo}/{settings.file}" if settings.file else settings.label] = missing
        if target:
            size = conversions[target] = size * (_FOUR_BIT_SHARE if settings.bits == 4 else _CONVERTED_SHARE)
        weights += size
    if downloads:
        check_runtime()
        each = ", ".join(f"{name} ({_in_gb(size)})" for name, size in downloads.items())
        report(notice("", f"Downloading {_in_gb(sum(downloads.values()))}, once: {each}."))
    if downloads or conversions:
        _check_disk(sum(downloads.values()), sum(conversions.values()))
    contexts += sum(_context(settings) for settings in models if settings.gigabytes)
    _check_memory(weights * _LOADED_SHARE + contexts + len(models) * _PROCESS_BYTES, models, report)


def _context(settings: Settings) -> int:
    header = store.vet(settings)
    return sum(context_bytes(header, settings.context_cap)) + prompt_cache_bytes(
        header, settings.cached_tokens
    )


def _source_size(settings: Settings) -> tuple[float, float | None]:
    """The published size of the model in bytes, and how many are still to download, or None if it is here."""
    from whisperwood.serving.weights import hub, hub_cache

    wanted = settings.label, settings.file, revision_of(settings)
    if found := hub_cache.cached(*wanted) if settings.repo else Path(settings.label):
        return weight_bytes(found) if found.is_dir() else gguf_bytes(found), None
    size = settings.gigabytes * _GB if settings.gigabytes else sum(hub.listing(*wanted).values())
    return size, max(0, size - hub_cache.bytes_here(*wanted))


def _check_disk(downloads: float, conversions: float) -> None:
    from whisperwood.serving.weights import hub_cache

    claimed: dict[int, float] = {}
    wants = (
        (hub_cache.cache_folder(), downloads, "HF_HOME"),
        (store.cache_folder(), conversions, "WHISPERWOOD_CACHE"),
    )
    for folder, size, variable in wants:
        nearest = next(parent for parent in (folder, *folder.absolute().parents) if parent.exists())
        disk = nearest.stat().st_dev
        claimed[disk] = claimed.get(disk, 0) + size
        if size and claimed[disk] > (free := shutil.disk_usage(nearest).free):
            raise BadInputError(
                f"the models need {_in_gb(claimed[disk])} of disk, and {folder} has {_in_gb(free)} free; "
                f"make room, or point {variable} at another disk"
            )


def _check_memory(needed: float, models: Sequence[Settings], report: OnProgress) -> None:
    memory = psutil.virtual_memory()
    total = min(memory.total, memory_limit() or memory.total)
    available = min(memory.available, total)
    if needed <= available:
        return
    # Asking about graphics cards loads llama.cpp into this process, so first check that it will not crash.
    check_runtime()
    graphics = 0 if all(settings.gpu is False for settings in models) else graphics_bytes(separate=True)
    if needed > total + graphics:
        raise BadInputError(
            f"the models need about {_in_gb(needed)} of memory, and this machine has "
            f"{_in_gb(total + graphics)}; seat smaller ones, set bits = 4, or serve them on another machine"
        )
    if needed > available + graphics:
        free = _in_gb(available + graphics)
        report(notice("", f"The models need about {_in_gb(needed)} of memory, and only {free} is free."))


def _in_gb(size: float) -> str:
    return f"{size / _GB:.1f} GB" if size >= _GB / 10 else f"{math.ceil(size / 10**6)} MB"
