"""Safetensors as NumPy arrays: a model's weights, a PEFT adapter's, and the two merged."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from whisperwood.serving.weights.adapters import MERGE_IT, WEIGHTS, adapter_config
from whisperwood.serving.weights.folders import INDEX, optional_json, read_json, weight_files
from whisperwood.support.errors import BadInputError

Weights = NDArray[np.float32]

HEAD = "lm_head.weight"

# Tensors to skip: masks and RoPE tables in older saves, vision components, and PEFT's spare copies.
_UNUSED = re.compile(
    r"\.(attn|attention)\.(masked_)?bias$|\.inv_freq$|vision_tower\.|multi_modal_projector\.|\.original_module\."
)
_EMBEDDINGS = ("embed_tokens.weight", "embed_in.weight", "wte.weight")


@contextmanager
def blaming(where: Path | str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise BadInputError(f"{where}: cannot be converted: {error} is missing") from None
    except (ValueError, TypeError, IndexError, AttributeError, ZeroDivisionError, re.error) as error:
        raise BadInputError(f"{where}: cannot be converted: {error}") from None


def plain_name(name: str) -> str:
    """A tensor's name without its wrappers, which differ between checkpoints, adapters and versions."""
    name = re.sub(r"^((model|transformer|language_model|gpt_neox)\.)+", "", name)
    return re.sub(r"\.(base_layer|modules_to_save)\.", ".", name).replace("embed_out.", "lm_head.")


class Adapter:
    """Each of `layers` adds `up @ down` to the weight of that name. Each of `whole` replaces one."""

    def __init__(self, folder: Path, *, only_lora: bool) -> None:
        config = adapter_config(folder)
        self.layers: dict[str, tuple[Weights, Weights]] = {}
        self.whole: dict[str, LocalTensor] = {}
        with blaming(folder):
            saved = _tensors(folder / WEIGHTS)
            tensors = {name.removeprefix("base_model.model."): saved[name] for name in saved}
            for name, tensor in tensors.items():
                if name.endswith(".lora_A.weight"):
                    layer = name.removesuffix(".lora_A.weight")
                    up = _array(tensors[f"{layer}.lora_B.weight"])
                    up *= np.float32(_scale(config, layer, rank=up.shape[1]))
                    self.layers[plain_name(f"{layer}.weight")] = _array(tensor), up
                elif "lora_" not in name and name.endswith((".weight", ".bias")) and not only_lora:
                    self.whole[plain_name(name)] = tensor
                elif not name.endswith(".lora_B.weight"):
                    raise ValueError(f"{name} is no LoRA weight of a linear layer; {MERGE_IT}")
            if not (self.layers or self.whole):
                raise ValueError("the adapter holds no weights; save it again")


def _scale(config: dict[str, Any], layer: str, rank: int) -> float:
    own = (config.get("alpha_pattern") or {}).items()
    alpha = next(
        (alpha for key, alpha in own if re.fullmatch(rf"(.*\.)?({key})", layer)), config["lora_alpha"]
    )
    return float(alpha / (math.sqrt(rank) if config.get("use_rslora") else rank))


class Checkpoint:
    """Tensors are read one at a time, each with its part of `adapter` merged in.

    Unless `only_lora`, the adapter may also replace tensors, add tokens, or untie the head.
    """

    def __init__(self, folder: Path, adapter: Path | None = None, *, only_lora: bool = True) -> None:
        config, files = read_json(folder / "config.json"), weight_files(folder)
        places = optional_json(folder / INDEX).get("weight_map", {}) if len(files) > 1 else {}
        self.tensors = {
            name: tensor
            for file in files
            for name, tensor in _tensors(file).items()
            if places.get(name, file.name) == file.name
        }
        # GPT-2 stores its linear layers input first.
        self._input_first = config.get("model_type") == "gpt2"
        self._changes: dict[str, tuple[Weights, Weights]] = {}
        names = {plain_name(name): name for name in self.tensors}
        self.embeddings = next((names[name] for name in _EMBEDDINGS if name in names), "")
        if not self.embeddings or (HEAD not in names and config.get("tie_word_embeddings") is False):
            raise ValueError("it lacks its embeddings or its head; save it as a causal language model")
        if not adapter:
            return
        lora = Adapter(adapter, only_lora=only_lora)
        if not only_lora and HEAD not in names and {HEAD, *_EMBEDDINGS} & {*lora.whole, *lora.layers}:
            names[HEAD], self.tensors[HEAD] = HEAD, self.tensors[self.embeddings]

        def fitted(name: str, shape: tuple[int, ...]) -> str:
            # A vocabulary may have grown.
            skip = name in lora.whole and name in (HEAD, *_EMBEDDINGS)
            if name not in names or self.tensors[names[name]].shape[skip:] != shape[skip:]:
                raise BadInputError(f"{adapter}: it was trained on another model: {name} does not fit")
            return names[name]

        for name, tensor in lora.whole.items():
            self.tensors[fitted(name, tensor.shape)] = tensor
        for name, (down, up) in lora.layers.items():
            shape = (down.shape[1], len(up)) if self._transposed(name) else (len(up), down.shape[1])
            self._changes[fitted(name, shape)] = down, up

    def _transposed(self, name: str) -> bool:
        return self._input_first and name != HEAD

    def load(self, name: str) -> Weights:
        weights = _array(self.tensors[name])
        if name in self._changes:
            down, up = self._changes[name]
            weights += down.T @ up.T if self._transposed(name) else up @ down
        return weights


def _tensors(file: Path) -> dict[str, LocalTensor]:
    try:
        with SafetensorsLocal(file) as tensors:
            if any(
                own.data_range.offset + own.data_range.size > file.stat().st_size for own in tensors.values()
            ):
                raise ValueError
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ValueError(f"{file.name} is damaged or cut short; download or save it again") from None
    used = {name: tensor for name, tensor in tensors.items() if not _UNUSED.search(name)}
    if odd := {tensor.dtype for tensor in used.values()} - {"BF16", "F16", "F32"}:
        raise ValueError(f"it is already quantised ({min(odd)}); give the 16-bit model, or a GGUF build")
    return used


def _array(tensor: LocalTensor) -> Weights:
    raw = np.asarray(tensor.mmap_bytes())
    if tensor.dtype == "BF16":
        # NumPy has no bfloat16, which is the top half of a float32.
        return (raw.view("<u2").astype(np.uint32) << 16).view(np.float32).reshape(tensor.shape)
    return raw.view("<f2" if tensor.dtype == "F16" else "<f4").astype(np.float32).reshape(tensor.shape)
