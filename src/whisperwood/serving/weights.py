"""Safetensors as NumPy arrays: a model's weights, a PEFT adapter's, and the two merged."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from whisperwood.public.errors import BadInputError
from whisperwood.serving.folders import read_json

Weights = NDArray[np.float32]

_NOT_WEIGHTS = (".attn.bias", ".attn.masked_bias", ".rotary_emb.inv_freq")


@contextmanager
def blaming(folder: Path) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise BadInputError(f"{folder}: cannot be converted: {error} is missing") from None
    except (ValueError, TypeError, IndexError) as error:
        raise BadInputError(f"{folder}: cannot be converted: {error}") from None


class Adapter:
    """Each of `layers` adds `scale * up @ down` to the weight of that name."""

    def __init__(self, folder: Path) -> None:
        config = read_json(folder / "adapter_config.json")
        with blaming(folder):
            for feature in ("use_dora", "rank_pattern", "alpha_pattern", "modules_to_save"):
                if config.get(feature):
                    raise ValueError(f"{feature} is not supported")
            self.rank: int = config["r"]
            divisor = math.sqrt(self.rank) if config.get("use_rslora") else self.rank
            self.scale: float = config["lora_alpha"] / divisor
            halves: dict[str, dict[str, Weights]] = {}
            for name, tensor in _tensors(folder, "adapter_model.safetensors").items():
                parts = re.fullmatch(r"base_model\.model\.(.+)\.lora_([AB])\.weight", name)
                if not parts:
                    raise ValueError(f"{name} is not a LoRA weight of a linear layer")
                halves.setdefault(f"{parts[1]}.weight", {})[parts[2]] = _array(tensor)
            self.layers = {name: (half["A"], half["B"]) for name, half in halves.items()}


class Model:
    """Tensors are read one at a time, each with its part of `adapter` merged in."""

    def __init__(self, folder: Path, adapter: Path | None = None) -> None:
        self.tensors = _tensors(folder, "model*.safetensors")
        # GPT-2 stores its linear layers input first.
        self._input_first = read_json(folder / "config.json").get("model_type") == "gpt2"
        self._changes: dict[str, tuple[Weights, Weights]] = {}
        if adapter:
            lora = Adapter(adapter)
            for name, (down, up) in lora.layers.items():
                # Some GPT-2 checkpoints leave out this prefix.
                own = name if name in self.tensors else name.removeprefix("transformer.")
                shape = (down.shape[1], len(up)) if self._input_first else (len(up), down.shape[1])
                if own not in self.tensors or self.tensors[own].shape != shape:
                    raise BadInputError(f"{adapter}: it was trained on another model: {name} does not fit")
                self._changes[own] = down, up * np.float32(lora.scale)

    def load(self, name: str) -> Weights:
        weights = _array(self.tensors[name])
        if name in self._changes:
            down, up = self._changes[name]
            weights += down.T @ up.T if self._input_first else up @ down
        return weights


def _tensors(folder: Path, pattern: str) -> dict[str, LocalTensor]:
    files = sorted(folder.glob(pattern))
    if not files:
        raise ValueError(f"it has no {pattern.replace('*', '')}")
    found: dict[str, LocalTensor] = {}
    for file in files:
        with SafetensorsLocal(file) as tensors:
            found |= {name: tensors[name] for name in tensors if not name.endswith(_NOT_WEIGHTS)}
    return found


def _array(tensor: LocalTensor) -> Weights:
    raw = np.asarray(tensor.mmap_bytes())
    if tensor.dtype == "BF16":
        # NumPy has no bfloat16, which is the top half of a float32.
        return (raw.view("<u2").astype(np.uint32) << 16).view(np.float32).reshape(tensor.shape)
    if tensor.dtype not in ("F16", "F32"):
        raise ValueError(f"its weights are {tensor.dtype}, not floating point")
    return raw.view("<f2" if tensor.dtype == "F16" else "<f4").astype(np.float32).reshape(tensor.shape)
