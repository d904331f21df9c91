"""The child process that holds one model, so that a fault in native code cannot end the game.

It reads one line of JSON, prints how many layers it gives the GPU and then its address, and lives until its
standard input closes. The system closes that pipe however the parent dies.
"""

import json
import math
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Any

from whisperwood.serving.embedded.footprint import graphics_bytes, layers_within

_SHORT_CONTEXT = 512


def _end_with_parent() -> None:
    sys.stdin.buffer.read()
    os._exit(0)


def _in_utf8(path: str) -> str:
    """xllamacpp encodes a path as UTF-8, whatever the locale. On Linux a name may be any bytes at all."""
    with suppress(UnicodeDecodeError):
        return os.fsencode(path).decode()
    folder, name = os.path.split(os.fsencode(path))
    # The parts of a split build find each other by name, so the name is kept if it can be.
    with suppress(UnicodeDecodeError):
        return f"/proc/self/fd/{os.open(folder, os.O_RDONLY)}/{name.decode()}"
    return f"/proc/self/fd/{os.open(path, os.O_RDONLY)}"


def _parameters(llama: Any, orders: dict[str, Any], on_gpu: int) -> Any:
    params = llama.CommonParams()
    params.model.path = _in_utf8(orders["model"])
    if orders["adapter"]:
        params.lora_adapters = [llama.CommonAdapterLoraInfo(_in_utf8(orders["adapter"]), 1.0)]
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [orders["key"]]
    params.ui = False
    params.endpoint_slots = False
    params.offline = True
    params.verbosity = 1  # errors only
    params.n_ctx = orders["context"]
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = orders["threads"]
    params.n_threads_http = 2
    # The default would grow to 8 GB.
    params.cache_ram_mib = math.ceil(orders["prompt_cache"] / 2**20)
    # llama.cpp's own fitting needs a buffer that xllamacpp does not pass, and would offload every layer.
    params.fit_params = False
    params.n_gpu_layers = on_gpu
    # A card that is too full may fail only when it is first used, and that should count as failing to load.
    params.warmup = bool(on_gpu)
    if not orders["large"]:
        # Do not mmap: a mapped file gets no huge pages, and stays in memory beside the repacked weights.
        params.load_mode = llama.llama_load_mode.LLAMA_LOAD_MODE_NONE
    if not on_gpu:
        # Select no device at all, or llama.cpp would still hand large batches to a card.
        params.split_mode, params.main_gpu = llama.llama_split_mode.LLAMA_SPLIT_MODE_NONE, -1
    if not (on_gpu and orders["large"]):
        # A prompt can be interrupted only between batches.
        params.n_batch = params.n_ubatch = 64
        # Flash attention's rounding varies with batching, so a reply would depend on what was cached.
        params.flash_attn_type = llama.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    if not on_gpu and orders["context"] <= _SHORT_CONTEXT:
        # Plain attention always covers 256 tokens, which is wasteful on short prompts. On the CPU, a batch
        # this small gets the flash attention that goes token by token, and so always rounds alike.
        params.n_batch = params.n_ubatch = 48
        params.flash_attn_type = llama.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_ENABLED
    return params


def main() -> None:
    # Ctrl-C reaches the whole process group, and it is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    orders = json.loads(sys.stdin.buffer.readline())
    watcher = threading.Thread(target=_end_with_parent, daemon=True)
    watcher.start()
    # Native code may print, so the address gets a pipe to itself.
    to_parent = os.dup(1)
    os.dup2(2, 1)
    # Limit OpenMP's busy-waiting. On a loaded machine, long spins make a model many times slower.
    os.environ.setdefault("GOMP_SPINCOUNT", "2000")
    import xllamacpp

    on_gpu = layers_within(orders["layers"], graphics_bytes(separate=False)) if orders["layers"] else 0
    os.write(to_parent, f"{on_gpu}\n".encode())
    try:
        server = xllamacpp.Server(_parameters(xllamacpp, orders, on_gpu))
    except RuntimeError:
        os._exit(1)  # llama.cpp has already said why
    os.write(to_parent, f"{server.listening_address}\n".encode())
    watcher.join()


if __name__ == "__main__":
    main()
