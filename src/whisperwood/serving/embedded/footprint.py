"""The memory that a model takes, estimated from its GGUF header, and how much of it fits on a GPU."""

from itertools import accumulate
from pathlib import Path
from typing import Any

from whisperwood.serving.weights.gguf_header import read_header, tensor_bytes

# Left free on each card, for llama.cpp's working buffers and the desktop.
_RESERVE = 2**30
_MOST_PROMPT_CACHE = 2**30


def context_tokens(header: dict[str, Any], cap: int) -> int:
    return min(cap, header.get(f"{header.get('general.architecture')}.context_length") or cap)


def context_bytes(header: dict[str, Any], cap: int) -> list[int]:
    """The size of each block's KV cache: a key and a value for every head and token, in 16 bits."""
    arch = header.get("general.architecture")

    def told(key: str, block: int) -> int:
        value = header.get(f"{arch}.{key}") or 0
        return int(value[block % len(value)] if isinstance(value, tuple) else value)

    def cache(block: int) -> int:
        heads = told("attention.head_count", block)
        usual = told("embedding_length", block) // (heads or 1)
        width = sum(told(f"attention.{half}_length", block) or usual for half in ("key", "value"))
        if f"{arch}.attention.head_count_kv" in header:
            heads = told("attention.head_count_kv", block)
        return 2 * heads * width * context_tokens(header, cap)

    return [cache(block) for block in range(told("block_count", 0))]


def prompt_cache_bytes(header: dict[str, Any], tokens: int) -> int:
    """The memory in which llama.cpp keeps earlier prompts, so as not to read their starts again."""
    return min(sum(context_bytes(header, 1)) * tokens, _MOST_PROMPT_CACHE)


def layer_bytes(model: Path, cap: int) -> list[int]:
    """Each layer's size, in llama.cpp's order of offloading: the head, then the blocks from the last."""
    tensors = tensor_bytes(model)
    blocks = [
        cache + sum(size for name, size in tensors.items() if name.startswith(f"blk.{block}."))
        for block, cache in enumerate(context_bytes(read_header(model), cap))
    ]
    return [tensors.get("output.weight") or tensors.get("token_embd.weight", 0), *reversed(blocks)]


def graphics_bytes(*, separate: bool) -> int:
    """Free GPU memory for layers. With `separate`, cards that share the machine's memory are left out."""
    import xllamacpp

    kinds, devices = xllamacpp.ggml_backend_dev_type, xllamacpp.get_device_info()
    cards = [device for device in devices if device["type"] == kinds.GGML_BACKEND_DEVICE_TYPE_GPU]
    if separate:
        cards = [card for card in cards if not card["name"].startswith(("MTL", "Metal"))]
    elif not cards:
        cards = [device for device in devices if device["type"] == kinds.GGML_BACKEND_DEVICE_TYPE_IGPU]
    return sum(max(0, card["memory_free"] - _RESERVE) for card in cards)


def layers_within(layers: list[int], free: int) -> int:
    return sum(taken < free for taken in accumulate(layers))
