"""Safetensors to GGUF, without PyTorch: the models in `families`, and their PEFT adapters."""

import math
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Kind

from whisperwood.serving.weights.families import FAMILIES, TITLES, Config, describe, rope
from whisperwood.serving.weights.gguf_header import read_header
from whisperwood.serving.weights.tensors import Adapter, Checkpoint, Weights, blaming, plain_name
from whisperwood.serving.weights.vocabulary import vocabulary
from whisperwood.support.errors import BadInputError

_ARCHITECTURES = {name: arch for arch, name in gguf.MODEL_ARCH_NAMES.items()}
_BLOCK = 32


# "lean" is between the other two: only the matrices that tolerate it best are in four bits.
Precision = Literal["q8_0", "lean", "q4_0"]


class _Tensor(NamedTuple):
    shape: tuple[int, ...]
    load: Callable[[], Weights]


class _Layout:
    """How the tensors of the model with this GGUF `header` are named and ordered in llama.cpp."""

    def __init__(self, header: Config) -> None:
        self.arch = arch = str(header.get("general.architecture"))
        if all(arch != family.arch for family in FAMILIES.values()):
            raise ValueError(f"adapters are converted for {TITLES}, not {arch!r}; give a GGUF LoRA")
        self.width = header[f"{arch}.embedding_length"]
        self._heads = header[f"{arch}.attention.head_count"]
        self._key_heads = header.get(f"{arch}.attention.head_count_kv") or self._heads
        self._names = gguf.get_tensor_name_map(_ARCHITECTURES[arch], header[f"{arch}.block_count"])

    def names(self, theirs: str) -> list[str]:
        """llama.cpp's names for a tensor: several if its rows are split among them, none if it is unknown."""
        name = plain_name(theirs).replace("shared_mlp.output_linear", "mlp.down_proj")
        if (fused := "shared_mlp.input_linear") in name:
            return [
                ours
                for half in ("gate", "up")
                for ours in self.names(name.replace(fused, f"mlp.{half}_proj"))
            ]
        for prefix in ("model.", "transformer.", "gpt_neox.", ""):
            if ours := self._names.get_name(prefix + name, try_suffixes=(".weight", ".bias")):
                return [ours]
        return []

    def transposed(self, name: str) -> bool:
        """GPT-2 stores its linear layers input first."""
        return self.arch == "gpt2" and name.startswith("blk.")

    def tolerates_four_bits(self, name: str) -> bool:
        """Whether this tensor tolerates four bits. Attention and the feed-forward outputs do not."""
        return ".ffn_gate." in name or ".ffn_up." in name or (self.arch, name) == ("gpt2", "output.weight")

    def arranged(self, name: str, names: list[str], rows: Weights) -> Weights:
        """The part of `rows` that is `name` among `names`, as llama.cpp wants it."""
        rows = np.split(rows, len(names))[names.index(name)]
        heads = self._heads if ".attn_q." in name else self._key_heads if ".attn_k." in name else 0
        if heads and self.arch in ("llama", "granite", "smollm3"):
            # llama.cpp's RoPE rotates neighbouring pairs, where transformers rotates two halves.
            return rows.reshape(heads, 2, -1, *rows.shape[1:]).swapaxes(1, 2).reshape(rows.shape)
        if self.arch == "gptneox" and ".attn_qkv." in name:
            # llama.cpp wants all queries, then keys, then values, where transformers goes head by head.
            return rows.reshape(self._heads, 3, -1, *rows.shape[1:]).swapaxes(0, 1).reshape(rows.shape)
        # Gemma stores each norm weight minus one.
        return rows + np.float32(1) if self.arch == "gemma3" and name.endswith("norm.weight") else rows


def check_model(folder: Path, adapter: Path | None, where: Path | str, *, weights: bool) -> Config:
    """Refuse a model that cannot be converted, checking its `weights` too if told to. Returns its header."""
    with blaming(where):
        config, header = describe(folder)
        rows = config["vocab_size"]
        if adapter:
            lora = _fitting(adapter, header, only_lora=False)
            rows = max([rows, *(own.shape[0] for name, own in lora.whole.items() if "layers." not in name)])
        if weights:
            model = Checkpoint(folder, adapter, only_lora=False)
            _planned(model, _Layout(header))
            rows = model.tensors[model.embeddings].shape[0]
        vocabulary(folder, adapter, config, rows)
    return header


def check_adapter(adapter: Path, header: Config) -> None:
    """Refuse an adapter that cannot go beside the GGUF model with this `header`."""
    _fitting(adapter, header, only_lora=True)


def _fitting(folder: Path, header: Config, *, only_lora: bool) -> Adapter:
    with blaming(folder):
        layout, adapter = _Layout(header), Adapter(folder, only_lora=only_lora)
    for name, (down, up) in adapter.layers.items():
        if not layout.names(name) or layout.width not in (down.shape[1], len(up)):
            raise BadInputError(f"{folder}: it was trained on another model: {name} does not fit")
    return adapter


def model_to_gguf(
    folder: Path,
    out: Path,
    on_bytes: Callable[[int, int], None] | None = None,
    adapter: Path | None = None,
    *,
    precision: Precision = "q8_0",
) -> None:
    """Write the model in `folder`, one tensor in memory at a time, with `adapter` merged in."""
    with blaming(folder):
        config, header = describe(folder)
        layout, model = _Layout(header), Checkpoint(folder, adapter, only_lora=False)
        tensors = _planned(model, layout)
        header |= vocabulary(folder, adapter, config, tensors["token_embd.weight"].shape[0])
        if layout.arch == "gptneox" or (layout.arch == "gpt2" and "output.weight" not in tensors):
            tensors |= _steadier_head(tensors)
        if layout.arch == "gptneox":
            tensors |= _steadier_keys(tensors, header)
        if rope(config)["rope_type"] == "llama3":
            factors = _rope_factors(rope(config), header["llama.rope.dimension_count"])
            tensors["rope_freqs.weight"] = _Tensor(factors.shape, lambda: factors)
        with closing(gguf.GGUFWriter(out, header.pop("general.architecture"))) as writer:
            writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
            writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
            for key, value in header.items():
                kind_of = (
                    gguf.GGUFValueType.UINT32 if type(value) is int else gguf.GGUFValueType.get_type(value)
                )
                writer.add_key_value(key, value, kind_of)
            kinds, sizes = {}, {}
            # Tied embeddings are read whole for every token, so they too are worth storing in four bits.
            blocks = ("blk.",) if "output.weight" in tensors else ("blk.", "token_embd.")
            for name, (shape, _) in tensors.items():
                narrow = precision != "q8_0" and layout.tolerates_four_bits(name)
                narrow |= precision == "q4_0" and name.startswith(blocks)
                kinds[name] = kind = _storage(name, shape, narrow)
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


def _planned(model: Checkpoint, layout: _Layout) -> dict[str, _Tensor]:
    def planned(name: str, names: list[str], theirs: str) -> _Tensor:
        rows, *rest = shape = model.tensors[theirs].shape
        if layout.transposed(name):
            return _Tensor(shape[::-1], lambda: model.load(theirs).T)
        return _Tensor((rows // len(names), *rest), lambda: layout.arranged(name, names, model.load(theirs)))

    tensors: dict[str, _Tensor] = {}
    for theirs in sorted(model.tensors):
        if not (names := layout.names(theirs)):
            raise ValueError(
                f"{theirs} is no part of the language model in config.json; save that model alone"
            )
        tensors |= {name: planned(name, names, theirs) for name in names}
    return tensors


def _rope_factors(scaling: Config, width: int) -> Weights:
    """Llama 3's RoPE scaling divides low frequencies by `factor`, keeps high ones, and blends the rest."""
    waves = 2 * np.pi * scaling["rope_theta"] ** (np.arange(0, width, 2) / width)
    turns = scaling["original_max_position_embeddings"] / waves
    speed = np.interp(
        turns, (scaling["low_freq_factor"], scaling["high_freq_factor"]), (1 / scaling["factor"], 1)
    )
    return np.asarray(1 / speed, np.float32)


def _steadier_head(tensors: dict[str, _Tensor]) -> dict[str, _Tensor]:
    """An equivalent head and final norm that lose less to quantisation.

    GPT-2's last norm scales a few channels tenfold, and all its logits share a huge offset, as do Pythia's.
    The scale is moved into the head, and the offset is removed. Neither changes the probabilities.
    """
    words = tensors.get("output.weight", tensors["token_embd.weight"])
    gain, bias = tensors["output_norm.weight"], tensors["output_norm.bias"]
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
        header = describe(base)[1] if base.is_dir() else read_header(base)
        layout, adapter = _Layout(header), _fitting(folder, header, only_lora=True)
        with closing(gguf.GGUFWriter(out, layout.arch)) as writer:
            writer.add_type(gguf.GGUFType.ADAPTER)
            writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
            # The layers are scaled already, and an alpha of 0 tells llama.cpp not to scale them.
            writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, 0)
            for theirs, (down, up) in adapter.layers.items():
                for name in (names := layout.names(theirs)):
                    writer.add_tensor(f"{name}.lora_a", down)
                    writer.add_tensor(
                        f"{name}.lora_b", np.ascontiguousarray(layout.arranged(name, names, up))
                    )
            writer.write_header_to_file()
            writer.write_kv_data_to_file()
            writer.write_tensors_to_file()


def _storage(name: str, shape: tuple[int, ...], four_bits: bool) -> Kind:
    if len(shape) == 1 or name == "position_embd.weight":
        return Kind.F32
    if shape[-1] % _BLOCK:
        return Kind.F16
    return Kind.Q4_0 if four_bits else Kind.Q8_0


def _steadier_keys(tensors: dict[str, _Tensor], header: Config) -> dict[str, _Tensor]:
    """Zero the huge bias in the unrotated part of Pythia's keys. Softmax cancels it, but not its rounding."""

    def unbiased(bias: _Tensor) -> Weights:
        parts = bias.load().reshape(3, header["gptneox.attention.head_count"], -1).copy()
        parts[1, :, header["gptneox.rope.dimension_count"] :] = 0
        return parts.ravel()

    biases = {name: bias for name, bias in tensors.items() if name.endswith("attn_qkv.bias")}
    return {name: bias._replace(load=partial(unbiased, bias)) for name, bias in biases.items()}
