"""Safetensors to GGUF, without PyTorch: Llama, Qwen2 and GPT-2 models, and their PEFT adapters."""

import math
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Kind

from whisperwood.public.errors import BadInputError
from whisperwood.serving.folders import read_json
from whisperwood.serving.gguf_header import read_header
from whisperwood.serving.vocabulary import write_vocabulary
from whisperwood.serving.weights import Adapter, Model, Weights, blaming

_FAMILIES = {"llama": gguf.MODEL_ARCH.LLAMA, "qwen2": gguf.MODEL_ARCH.QWEN2, "gpt2": gguf.MODEL_ARCH.GPT2}
_MAX_LAYERS = 256
_BLOCK = 32


class _Tensor(NamedTuple):
    shape: tuple[int, ...]
    load: Callable[[], Weights]


class _Layout:
    """How one model's tensors are named and ordered in llama.cpp."""

    def __init__(self, family: object, heads: int, key_heads: int | None, source: Path) -> None:
        if family not in _FAMILIES:
            raise BadInputError(
                f"{source}: only Llama, Qwen2 and GPT-2 are converted, not {family!r}; use a GGUF build"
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

    def hardy(self, name: str) -> bool:
        """Whether four bits change its model's odds but little. docs/speed.md has the figures."""
        return ".ffn_gate." in name or ".ffn_up." in name or (self.family, name) == ("gpt2", "output.weight")

    def reorder(self, name: str, rows: Weights) -> Weights:
        """For Llama, llama.cpp rotates neighbouring pairs where transformers rotates two halves."""
        heads = self.heads if ".attn_q." in name else self.key_heads if ".attn_k." in name else 0
        if self.family != "llama" or not heads:
            return rows
        return rows.reshape(heads, 2, -1, *rows.shape[1:]).swapaxes(1, 2).reshape(rows.shape)


def model_to_gguf(
    folder: Path,
    out: Path,
    on_bytes: Callable[[int, int], None] | None = None,
    adapter: Path | None = None,
    *,
    lean: bool = False,
) -> None:
    """Write the model in `folder` as Q8_0, one tensor in memory at a time, with `adapter` merged in.

    A `lean` one has its hardiest matrices in four bits.
    """
    with blaming(folder):
        layout, config = _Layout.of(folder), read_json(folder / "config.json")
        tensors = _planned(Model(folder, adapter), layout)
        if layout.family == "gpt2" and "output.weight" not in tensors:
            tensors |= _steadier_head(tensors)
        with closing(gguf.GGUFWriter(out, layout.family)) as writer:
            writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
            writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
            _write_sizes(writer, layout, config)
            write_vocabulary(writer, folder, config)
            kinds, sizes = {}, {}
            for name, (shape, _) in tensors.items():
                kinds[name] = kind = _storage(name, shape, lean and layout.hardy(name))
                block, block_bytes = gguf.GGML_QUANT_SIZES[kind]
                sizes[name] = math.prod(shape) // block * block_bytes
                writer.add_tensor_info(name, shape, np.dtype(np.float32), sizes[name], raw_dtype=kind)
            writer.write_header_to_file()
            writer.write_kv_data_to_file()
            writer.write_ti_data_to_file()
            done, total = 0, sum(sizes.values())
            for name, (_, load) in tensors.items():
                writer.write_tensor_data(gguf.quantize(np.ascontiguousarray(load()), kinds[name]))
                done += sizes[name]
                if on_bytes:
                    on_bytes(done, total)


def _planned(model: Model, layout: _Layout) -> dict[str, _Tensor]:
    def planned(name: str, theirs: str) -> _Tensor:
        shape = model.tensors[theirs].shape
        if layout.transposed(name):
            return _Tensor(shape[::-1], lambda: model.load(theirs).T)
        return _Tensor(shape, lambda: layout.reorder(name, model.load(theirs)))

    return {(name := layout.name(theirs)): planned(name, theirs) for theirs in model.tensors}


def _steadier_head(tensors: dict[str, _Tensor]) -> dict[str, _Tensor]:
    """The same odds from numbers that bear rounding.

    GPT-2's last norm stretches a few channels tenfold, and all its logits share a huge offset. The stretch
    is moved into the head, and the offset is taken out.
    """
    words, gain, bias = (
        tensors[name] for name in ("token_embd.weight", "output_norm.weight", "output_norm.bias")
    )
    stretch = np.maximum(np.abs(gain.load()), 1)

    def head() -> Weights:
        rows = words.load()
        rows -= rows.mean(axis=0, dtype=np.float64)
        rows *= stretch
        return rows

    return {
        "output.weight": _Tensor(words.shape, head),
        "output_norm.weight": _Tensor(gain.shape, lambda: np.divide(gain.load(), stretch)),
        "output_norm.bias": _Tensor(bias.shape, lambda: np.divide(bias.load(), stretch)),
    }


def adapter_to_gguf(folder: Path, base: Path, out: Path) -> None:
    """Write the PEFT adapter in `folder` as a GGUF LoRA. `base` is its model, as a folder or a GGUF file."""
    with blaming(folder):
        layout, adapter = _Layout.of(base), Adapter(folder)
        with closing(gguf.GGUFWriter(out, layout.family)) as writer:
            writer.add_type(gguf.GGUFType.ADAPTER)
            writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
            # llama.cpp divides this by the rank.
            writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, adapter.scale * adapter.rank)
            for theirs, (down, up) in adapter.layers.items():
                name = layout.name(theirs)
                writer.add_tensor(f"{name}.lora_a", down)
                writer.add_tensor(f"{name}.lora_b", np.ascontiguousarray(layout.reorder(name, up)))
            writer.write_header_to_file()
            writer.write_kv_data_to_file()
            writer.write_tensors_to_file()


def _storage(name: str, shape: tuple[int, ...], four_bits: bool) -> Kind:
    if len(shape) == 1 or name == "position_embd.weight":
        return Kind.F32
    if shape[-1] % _BLOCK:
        return Kind.F16
    return Kind.Q4_0 if four_bits else Kind.Q8_0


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
