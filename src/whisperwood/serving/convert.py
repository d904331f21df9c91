"""Safetensors to GGUF, without PyTorch: Llama, Qwen2 and GPT-2 models, and their PEFT adapters."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Kind
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from whisperwood.public.errors import BadInputError
from whisperwood.serving.gguf_header import read_header
from whisperwood.serving.vocabulary import read_json, write_vocabulary

Weights = NDArray[np.float32]

_FAMILIES = {"llama": gguf.MODEL_ARCH.LLAMA, "qwen2": gguf.MODEL_ARCH.QWEN2, "gpt2": gguf.MODEL_ARCH.GPT2}
_NOT_WEIGHTS = (".attn.bias", ".attn.masked_bias", ".rotary_emb.inv_freq")
_MAX_LAYERS = 256
_Q8_BLOCK = 32


class _Layout:
    """How one model's tensors are named and ordered in llama.cpp."""

    def __init__(self, family: object, heads: int, key_heads: int | None, source: Path) -> None:
        if family not in _FAMILIES:
            raise BadInputError(
                f"{source}: only Llama, Qwen2 and GPT-2 models are converted, not {family!r}; use a GGUF build"
            )
        self.family = str(family)
        self.heads, self.key_heads = heads, key_heads or heads
        self._names = gguf.get_tensor_name_map(_FAMILIES[self.family], _MAX_LAYERS)

    @classmethod
    def of(cls, model: Path) -> "_Layout":
        if model.is_dir():
            config = read_json(model / "config.json")
            heads = config.get("num_attention_heads") or config.get("n_head", 0)
            return cls(config.get("model_type"), heads, config.get("num_key_value_heads"), model)
        header = read_header(model)
        family = header.get("general.architecture")
        heads = header.get(f"{family}.attention.head_count", 0)
        return cls(family, heads, header.get(f"{family}.attention.head_count_kv"), model)

    def name(self, theirs: str) -> str:
        prefixes = ("", "transformer.") if self.family == "gpt2" else ("",)
        for prefix in prefixes:
            if ours := self._names.get_name(prefix + theirs, try_suffixes=(".weight", ".bias")):
                return ours
        raise ValueError(f"unknown tensor {theirs}")

    def transposed(self, name: str) -> bool:
        """GPT-2 stores its linear layers input first."""
        return self.family == "gpt2" and name.startswith("blk.")

    def reorder(self, name: str, rows: Weights) -> Weights:
        """For Llama, llama.cpp rotates neighbouring pairs where transformers rotates two halves."""
        heads = self.heads if ".attn_q." in name else self.key_heads if ".attn_k." in name else 0
        if self.family != "llama" or not heads:
            return rows
        return rows.reshape(heads, 2, -1, *rows.shape[1:]).swapaxes(1, 2).reshape(rows.shape)


def model_to_gguf(folder: Path, out: Path, on_bytes: Callable[[int, int], None] | None = None) -> None:
    """Write the model in `folder` as Q8_0, one tensor in memory at a time."""
    with _blaming(folder):
        layout, config = _Layout.of(folder), read_json(folder / "config.json")
        tensors = {layout.name(name): tensor for name, tensor in _tensors(folder, "model*.safetensors")}
        with closing(gguf.GGUFWriter(out, layout.family)) as writer:
            writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
            writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
            _write_sizes(writer, layout, config)
            write_vocabulary(writer, folder, config)
            kinds = {}
            for name, tensor in tensors.items():
                shape = tensor.shape[::-1] if layout.transposed(name) else tensor.shape
                kinds[name] = kind = _storage(name, shape)
                block, block_bytes = gguf.GGML_QUANT_SIZES[kind]
                size = math.prod(shape) // block * block_bytes
                writer.add_tensor_info(name, shape, np.dtype(np.float32), size, raw_dtype=kind)
            writer.write_header_to_file()
            writer.write_kv_data_to_file()
            writer.write_ti_data_to_file()
            done, total = 0, sum(tensor.data_range.size for tensor in tensors.values())
            for name, tensor in tensors.items():
                weights = _load(tensor).T if layout.transposed(name) else layout.reorder(name, _load(tensor))
                writer.write_tensor_data(gguf.quantize(np.ascontiguousarray(weights), kinds[name]))
                done += tensor.data_range.size
                if on_bytes:
                    on_bytes(done, total)


def adapter_to_gguf(folder: Path, base: Path, out: Path) -> None:
    """Write the PEFT adapter in `folder` as a GGUF LoRA. `base` is its model, as a folder or a GGUF file."""
    with _blaming(folder):
        layout, config = _Layout.of(base), read_json(folder / "adapter_config.json")
        for feature in ("use_dora", "rank_pattern", "alpha_pattern", "modules_to_save"):
            if config.get(feature):
                raise ValueError(f"{feature} is not supported")
        # llama.cpp always divides alpha by the rank; rank-stabilised LoRA divides by its root.
        alpha = config["lora_alpha"] * (math.sqrt(config["r"]) if config.get("use_rslora") else 1)
        with closing(gguf.GGUFWriter(out, layout.family)) as writer:
            writer.add_type(gguf.GGUFType.ADAPTER)
            writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
            writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, alpha)
            for theirs, tensor in _tensors(folder, "adapter_model.safetensors"):
                parts = re.fullmatch(r"base_model\.model\.(.+)\.lora_([AB])\.weight", theirs)
                if not parts:
                    raise ValueError(f"{theirs} is not a LoRA weight of a linear layer")
                name = layout.name(f"{parts[1]}.weight")
                weights = layout.reorder(name, _load(tensor)) if parts[2] == "B" else _load(tensor)
                writer.add_tensor(f"{name}.lora_{parts[2].lower()}", np.ascontiguousarray(weights))
            writer.write_header_to_file()
            writer.write_kv_data_to_file()
            writer.write_tensors_to_file()


@contextmanager
def _blaming(folder: Path) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise BadInputError(f"{folder}: cannot be converted: {error} is missing") from None
    except (ValueError, TypeError, IndexError) as error:
        raise BadInputError(f"{folder}: cannot be converted: {error}") from None


def _tensors(folder: Path, pattern: str) -> Iterator[tuple[str, LocalTensor]]:
    files = sorted(folder.glob(pattern))
    if not files:
        raise ValueError(f"it has no {pattern.replace('*', '')}")
    for file in files:
        with SafetensorsLocal(file) as tensors:
            yield from ((name, tensors[name]) for name in tensors if not name.endswith(_NOT_WEIGHTS))


def _load(tensor: LocalTensor) -> Weights:
    raw = np.asarray(tensor.mmap_bytes())
    if tensor.dtype == "BF16":
        # NumPy has no bfloat16, which is the top half of a float32.
        return (raw.view("<u2").astype(np.uint32) << 16).view(np.float32).reshape(tensor.shape)
    if tensor.dtype not in ("F16", "F32"):
        raise ValueError(f"its weights are {tensor.dtype}, not floating point")
    return raw.view("<f2" if tensor.dtype == "F16" else "<f4").astype(np.float32).reshape(tensor.shape)


def _storage(name: str, shape: tuple[int, ...]) -> Kind:
    if len(shape) == 1 or name == "position_embd.weight":
        return Kind.F32
    return Kind.F16 if shape[-1] % _Q8_BLOCK else Kind.Q8_0


def _write_sizes(writer: gguf.GGUFWriter, layout: _Layout, config: dict[str, Any]) -> None:
    writer.add_head_count(layout.heads)
    if layout.family == "gpt2":
        writer.add_block_count(config["n_layer"])
        writer.add_context_length(config["n_positions"])
        writer.add_embedding_length(config["n_embd"])
        writer.add_feed_forward_length(config.get("n_inner") or 4 * config["n_embd"])
        writer.add_layer_norm_eps(config["layer_norm_epsilon"])
        return
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    if rope.get("rope_type", rope.get("type", "default")) != "default":
        raise ValueError("it scales its positions (RoPE); use a GGUF build")
    head_size = config.get("head_dim") or config["hidden_size"] // layout.heads
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count_kv(layout.key_heads)
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_rope_freq_base(float(rope.get("rope_theta") or config.get("rope_theta", 10_000)))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
