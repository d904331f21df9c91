"""Models and adapters of random weights, small enough to convert and load in a moment."""

import json

import numpy as np
from safetensors.numpy import load_file, save_file

WIDTH, INNER, LAYERS, RANK = 64, 96, 2, 4
SPECIAL = ("<|endoftext|>", "<|im_start|>", "<|im_end|>")
CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def _linear_layers(family):
    """Each one's name, outputs and inputs."""
    if family == "gpt2":
        sizes = {"attn.c_attn": (3 * WIDTH, WIDTH), "attn.c_proj": (WIDTH, WIDTH)}
        sizes |= {"mlp.c_fc": (INNER, WIDTH), "mlp.c_proj": (WIDTH, INNER)}
    else:
        sizes = {f"self_attn.{name}_proj": (WIDTH if name in "qo" else WIDTH // 2, WIDTH) for name in "qkvo"}
        sizes |= {f"mlp.{name}_proj": (INNER, WIDTH) for name in ("gate", "up")}
        sizes |= {"mlp.down_proj": (WIDTH, INNER)}
    stem = "transformer.h" if family == "gpt2" else "model.layers"
    return [(f"{stem}.{layer}.{name}", *size) for layer in range(LAYERS) for name, size in sizes.items()]


def _tokenizer():
    """One token a byte, and a few for pairs of letters."""
    shown = [*range(33, 127), *range(161, 173), *range(174, 256)]
    merges = [[first, second] for first in "Ġaeiou" for second in "abcdefghilmnoprstuw"]
    tokens = [*SPECIAL, *map(chr, [*shown, *range(256, 512 - len(shown))]), *map("".join, merges)]
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    return {
        "version": "1.0",
        "added_tokens": [{"id": n, "content": t, "special": True} | flags for n, t in enumerate(SPECIAL)],
        "pre_tokenizer": byte_level,
        "decoder": byte_level,
        "model": {"type": "BPE", "vocab": {token: n for n, token in enumerate(tokens)}, "merges": merges},
    }


def _write_json(folder, **files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in files.items():
        (folder / f"{name}.json").write_text(json.dumps(table), encoding="utf-8")


def tiny_model(folder, family="llama", template=CHATML):
    """A Hugging Face model folder. `family` is llama, qwen2 or gpt2."""
    dice, tokenizer = np.random.default_rng(1), _tokenizer()
    words = len(tokenizer["model"]["vocab"])
    config = {"model_type": family, "vocab_size": words, "bos_token_id": 0, "eos_token_id": 2}
    shapes = {}
    for name, outputs, inputs in _linear_layers(family):
        shapes[f"{name}.weight"] = (inputs, outputs) if family == "gpt2" else (outputs, inputs)
        if family == "gpt2" or (family == "qwen2" and name.endswith(("q_proj", "k_proj", "v_proj"))):
            shapes[f"{name}.bias"] = (outputs,)
    if family == "gpt2":
        config |= {"n_embd": WIDTH, "n_inner": INNER, "n_layer": LAYERS, "n_head": 2, "n_positions": 2048}
        config |= {"layer_norm_epsilon": 1e-5}
        norms = ["transformer.ln_f", *(f"transformer.h.{n}.ln_{k}" for n in range(LAYERS) for k in (1, 2))]
        shapes |= {"transformer.wte.weight": (words, WIDTH), "transformer.wpe.weight": (2048, WIDTH)}
        shapes |= {f"{name}.bias": (WIDTH,) for name in norms}
    else:
        config |= {"hidden_size": WIDTH, "intermediate_size": INNER, "num_hidden_layers": LAYERS}
        config |= {"num_attention_heads": 2, "num_key_value_heads": 1, "max_position_embeddings": 4096}
        config |= {"rms_norm_eps": 1e-5, "rope_theta": 10_000, "tie_word_embeddings": True}
        kinds = ("input", "post_attention")
        norms = ["model.norm", *(f"model.layers.{n}.{k}_layernorm" for n in range(LAYERS) for k in kinds)]
        shapes |= {"model.embed_tokens.weight": (words, WIDTH)}
    weights = {name: dice.normal(0, 0.15, shape).astype(np.float32) for name, shape in shapes.items()}
    weights |= {f"{name}.weight": np.ones(WIDTH, np.float32) for name in norms}
    options = {"eos_token": "<|im_end|>"} | ({"chat_template": template} if template else {})
    _write_json(folder, config=config, tokenizer=tokenizer, tokenizer_config=options)
    save_file(weights, folder / "model.safetensors", metadata={"format": "pt"})
    return folder


def reciting_model(folder, pieces, template):
    """A model that answers anything with `pieces`, a token each, and then ends."""
    tiny_model(folder, template=template)
    config, tokenizer = (
        json.loads((folder / f"{name}.json").read_bytes()) for name in ("config", "tokenizer")
    )
    first = config["vocab_size"]
    tokenizer["model"]["vocab"] |= {text.replace(" ", "Ġ"): first + n for n, text in enumerate(pieces)}
    config |= {"vocab_size": first + len(pieces), "tie_word_embeddings": False}
    # Its layers do nothing, so each token's embedding points straight at the next one.
    weights = {
        name: array * ("norm" in name) for name, array in load_file(folder / "model.safetensors").items()
    }
    axes = np.eye(WIDTH, dtype=np.float32)
    head = np.zeros((config["vocab_size"], WIDTH), np.float32)
    head[[*range(first, first + len(pieces)), config["eos_token_id"]]] = 10 * axes[: len(pieces) + 1]
    weights["model.embed_tokens.weight"] = axes[[0] * first + list(range(1, len(pieces) + 1))]
    _write_json(folder, config=config, tokenizer=tokenizer)
    save_file(weights | {"lm_head.weight": head}, folder / "model.safetensors")
    return folder


def tiny_adapter(folder, base, family="llama", seed=2):
    """A PEFT folder for the `tiny_model` at `base`, strong enough to change its mind."""
    dice, layers = np.random.default_rng(seed), _linear_layers(family)
    weights = {
        f"base_model.model.{name}.lora_{half}.weight": dice.normal(0, 0.15, shape).astype(np.float32)
        for name, outputs, inputs in layers
        for half, shape in (("A", (RANK, inputs)), ("B", (outputs, RANK)))
    }
    config = {"peft_type": "LORA", "r": RANK, "lora_alpha": 2 * RANK, "base_model_name_or_path": str(base)}
    config |= {"target_modules": sorted({name.rpartition(".")[2] for name, *_ in layers})}
    _write_json(folder, adapter_config=config | {"fan_in_fan_out": family == "gpt2"})
    save_file(weights, folder / "adapter_model.safetensors")
    return folder
