"""An adapter as vLLM can serve it: beside its base as a LoRA, or else merged into a copy of the base."""

import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from safetensors.numpy import save

from whisperwood.serving.weights.adapters import CONFIG
from whisperwood.serving.weights.folders import TOKENIZER, read_json
from whisperwood.serving.weights.tensors import HEAD, Adapter, Checkpoint, blaming, plain_name

# Each file's name, and a function that makes its bytes on demand, or returns None if there is no such file.
Files = dict[str, Callable[[], bytes | None]]

_LORA_RANKS = (8, 16, 32, 64, 128, 256, 320, 512)


def lora_rank(adapter: Path, family: str | None) -> int | None:
    """The least `--max-lora-rank` that admits this adapter, or None if vLLM cannot apply it as a LoRA."""
    replaces_weights = Adapter(adapter, only_lora=False).whole
    with blaming(adapter):
        config = read_json(adapter / CONFIG)
        if replaces_weights or config.get("modules_to_save") or family == "gpt2":
            return None
        rank = max([config["r"], *(config.get("rank_pattern") or {}).values()])
        return next((choice for choice in _LORA_RANKS if choice >= rank), None)


def own_tokenizer(adapter: Path) -> Files:
    """The tokenizer that the adapter was trained with, if it brings one."""
    names = TOKENIZER if (adapter / "tokenizer.json").exists() else ()
    return {name: partial(_copied, lambda: adapter, name) for name in names}


def merged(base: Callable[[], Path], adapter: Path) -> Files:
    """The files of the base model with `adapter` merged in. Calling `base` may download the model."""

    @cache
    def model() -> Checkpoint:
        with blaming(base()):
            return Checkpoint(base(), adapter, only_lora=False)

    @cache
    def weights() -> bytes:
        tensors = {name: model().load(name).astype("float16") for name in model().tensors}
        return save(tensors, metadata={"format": "pt"})

    def config() -> bytes:
        """The adapter may have added tokens, or given the model a head of its own."""
        tensors = model().tensors
        grown = {"vocab_size": tensors[model().embeddings].shape[0]}
        untied = {"tie_word_embeddings": False} if HEAD in map(plain_name, tensors) else {}
        return json.dumps(read_json(base() / "config.json") | grown | untied, indent=2).encode()

    tokenizer = own_tokenizer(adapter) or {name: partial(_copied, base, name) for name in TOKENIZER}
    return tokenizer | {"model.safetensors": weights, "config.json": config}


def _copied(folder: Callable[[], Path], name: str) -> bytes | None:
    file = folder() / name
    return file.read_bytes() if file.exists() else None
