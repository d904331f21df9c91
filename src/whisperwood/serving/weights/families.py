"""The families of models that are converted and trained, and what llama.cpp must be told of each."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from whisperwood.serving.weights.folders import read_json

Config = dict[str, Any]

USE_GGUF = "use a GGUF build, or a server"


def _need(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(f"{otherwise}; {USE_GGUF}")


def _sizes(config: Config) -> Config:
    return {
        "block_count": config["num_hidden_layers"],
        "context_length": config["max_position_embeddings"],
        "embedding_length": config["hidden_size"],
        "feed_forward_length": config["intermediate_size"],
        "attention.head_count": config["num_attention_heads"],
    }


def rope(config: Config) -> Config:
    """The RoPE settings. transformers 5 keeps in one table what version 4 had under several keys."""
    given = config.get("rope_scaling") or config.get("rope_parameters") or {}
    given = given.get("full_attention") or given
    return {
        "rope_type": given.get("type", "default"),
        "rope_theta": config.get("rope_theta", 10_000),
        **given,
    }


def _rotation(config: Config, width: int, *also: str) -> Config:
    given = rope(config)
    keys: Config = {"rope.dimension_count": width, "rope.freq_base": float(given["rope_theta"])}
    if given["rope_type"] == "linear":
        return keys | {"rope.scaling.type": "linear", "rope.scaling.factor": float(given["factor"])}
    _need(given["rope_type"] in ("default", *also), f"it scales its positions by {given['rope_type']!r}")
    return keys


def _decoder(config: Config, *scalings: str) -> Config:
    width = config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]
    _need(not config.get("use_sliding_window"), "it attends through a sliding window")
    heads = {
        "attention.head_count_kv": config.get("num_key_value_heads") or config["num_attention_heads"],
        "attention.key_length": width,
        "attention.value_length": width,
        "attention.layer_norm_rms_epsilon": float(config["rms_norm_eps"]),
    }
    return _sizes(config) | heads | _rotation(config, width, *scalings)


def _llama(config: Config) -> Config:
    return _decoder(config, "llama3")


def _smollm3(config: Config) -> Config:
    depth, step = config["num_hidden_layers"], config.get("no_rope_layer_interval", 4)
    rotated = config.get("no_rope_layers") or [(layer + 1) % step for layer in range(depth)]
    usual = all(bool(rotated[layer]) == (layer % 4 != 3) for layer in range(depth))
    _need(usual, "llama.cpp leaves just every fourth layer unrotated")
    return _decoder(config)


def _granite(config: Config) -> Config:
    theirs = {"attention.scale": "attention_multiplier", "embedding_scale": "embedding_multiplier"}
    theirs |= {"residual_scale": "residual_multiplier", "logit_scale": "logits_scaling"}
    return _decoder(config) | {ours: float(config.get(key, 1)) for ours, key in theirs.items()}


def _granite4(config: Config) -> Config:
    attends = all(kind in ("attention", "full_attention") for kind in config["layer_types"])
    plain = attends and not config["num_local_experts"] and config.get("position_embedding_type") == "rope"
    _need(plain, "it has Mamba layers or experts")
    return _granite(config) | {"feed_forward_length": config["shared_intermediate_size"]}


def _gemma3(config: Config) -> Config:
    step, kinds = config["sliding_window_pattern"], config.get("layer_types") or []
    if kinds:
        step = [*kinds, "full_attention"].index("full_attention") + 1
    regular = all((kind == "full_attention") == ((at + 1) % step == 0) for at, kind in enumerate(kinds))
    capped = config.get("attn_logit_softcapping") or config.get("final_logit_softcapping")
    usual = regular and not capped and config["query_pre_attn_scalar"] == config["head_dim"]
    _need(usual and not config.get("use_bidirectional_attention"), "it attends unlike the smaller Gemmas")
    near = (config.get("rope_parameters") or {}).get("sliding_attention", {})
    return _decoder(config) | {
        "attention.sliding_window": config["sliding_window"],
        "attention.sliding_window_pattern": step,
        "rope.freq_base_swa": float(near.get("rope_theta", config["rope_local_base_freq"])),
    }


def _neox(config: Config) -> Config:
    share = rope(config).get("partial_rotary_factor", config.get("rotary_pct", 0.25))
    width = int(config["hidden_size"] // config["num_attention_heads"] * share)
    own = {
        "use_parallel_residual": config.get("use_parallel_residual", True),
        "attention.layer_norm_epsilon": float(config["layer_norm_eps"]),
    }
    return (
        _sizes(config)
        | own
        | _rotation({"rope_theta": config.get("rotary_emb_base", 10_000)} | config, width)
    )


def _gpt2(config: Config) -> Config:
    usual = config.get("scale_attn_weights", True) and not config.get("scale_attn_by_inverse_layer_idx")
    _need(usual, "it scales its attention in a way of its own")
    return {
        "block_count": config["n_layer"],
        "context_length": config["n_positions"],
        "embedding_length": config["n_embd"],
        "feed_forward_length": config.get("n_inner") or 4 * config["n_embd"],
        "attention.head_count": config["n_head"],
        "attention.layer_norm_epsilon": float(config["layer_norm_epsilon"]),
    }


class Family(NamedTuple):
    """`arch` is llama.cpp's name for it. `defaults` are transformers', for keys that are left out."""

    title: str
    arch: str
    keys: Callable[[Config], Config]
    activation: str = "silu"
    defaults: Config = {}  # noqa: RUF012


_GEMMA = {"num_attention_heads": 8, "num_key_value_heads": 4, "head_dim": 256, "query_pre_attn_scalar": 256}
_GEMMA |= {"max_position_embeddings": 131_072, "sliding_window": 4096, "sliding_window_pattern": 6}
_GEMMA |= {"rope_theta": 1_000_000, "rope_local_base_freq": 10_000, "vocab_size": 262_208}

# By `model_type`.
FAMILIES = {
    "llama": Family("Llama", "llama", _llama),
    "qwen2": Family("Qwen2", "qwen2", _decoder),
    "qwen3": Family("Qwen3", "qwen3", _decoder, defaults={"head_dim": 128}),
    "gemma3_text": Family("Gemma 3", "gemma3", _gemma3, "gelu", _GEMMA),
    "gemma3": Family("Gemma 3", "gemma3", _gemma3, "gelu", _GEMMA),
    "granite": Family("Granite", "granite", _granite),
    "granitemoehybrid": Family("Granite", "granite", _granite4),
    "smollm3": Family("SmolLM3", "smollm3", _smollm3, defaults={"rope_theta": 2_000_000}),
    "gpt_neox": Family("Pythia", "gptneox", _neox, "gelu"),
    "gpt2": Family("GPT-2", "gpt2", _gpt2, "gelu"),
}
TITLES = ", ".join(dict.fromkeys(family.title for family in FAMILIES.values()))


def describe(folder: Path) -> tuple[Config, Config]:
    """The model's configuration, and its GGUF header. A `ValueError` says why it cannot be converted."""
    config = read_json(folder / "config.json")
    kind = config.get("model_type")
    _need(kind in FAMILIES, f"the families known are {TITLES}, not {kind!r}")
    if packed := config.get("quantization_config") or config.get("quantization"):
        method = packed.get("quant_method") or f"{packed.get('bits')} bits"
        raise ValueError(f"it is already quantised ({method}); give the 16-bit model, or a GGUF build")
    family = FAMILIES[config["model_type"]]
    # A multimodal model keeps its language model's settings under `text_config`.
    config = {"rms_norm_eps": 1e-6} | family.defaults | config | (config.get("text_config") or {})
    named = (config.get(key) for key in ("hidden_activation", "hidden_act", "activation_function"))
    activation = next(filter(None, named), family.activation)
    _need(activation.startswith(family.activation), f"its activation is {activation!r}")
    header = {f"{family.arch}.{key}": value for key, value in family.keys(config).items()}
    return config, {"general.architecture": family.arch} | header
