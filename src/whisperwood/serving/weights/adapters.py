"""Reading a PEFT adapter's folder: whether the adapter is supported, and which model it is for."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from whisperwood.serving.settings import locate
from whisperwood.serving.weights.folders import optional_json, read_json, refuse_pointer
from whisperwood.support.errors import BadInputError

CONFIG, WEIGHTS = "adapter_config.json", "adapter_model.safetensors"
MERGE_IT = "merge it into its base with PEFT's merge_and_unload(), save that, and give it as path"

# Any other initialisation, such as PiSSA, OLoRA or LoftQ, also rewrites the base's weights.
_PLAIN_STARTS = (None, True, False, "gaussian", "eva", "orthogonal", "mica", "nora")
# With any of these options, an adapter cannot be applied by just adding to the base's weights.
_VARIANTS = ("use_dora", "use_qalora", "use_bdlora", "arrow_config", "kasa_config", "layer_replication")


def adapter_config(folder: Path) -> dict[str, Any]:
    """Read the configuration, and refuse any adapter that would not play here as it was trained."""
    if not (folder / CONFIG).exists():
        raise BadInputError(f"{folder}: it has no {CONFIG}, so this is no PEFT adapter")
    config = read_json(folder / CONFIG)
    if (folder / "adapters.safetensors").exists() and "peft_type" not in config:
        raise BadInputError(
            f"{folder}: this adapter is from mlx-lm, and only PEFT's are read; merge it into its base with "
            "`mlx_lm.fuse --model BASE --adapter-path ADAPTER --dequantize`, and give the result as path"
        )
    if (kind := config.get("peft_type", "LORA")) != "LORA":
        raise BadInputError(f"{folder}: only PEFT's LoRA adapters are read (peft_type is {kind}); {MERGE_IT}")
    if config.get("alora_invocation_tokens") or config.get("invocation_string"):
        raise BadInputError(
            f"{folder}: an activated LoRA (aLoRA) acts only after its invocation tokens, so it cannot be "
            "merged; serve it, and give its url"
        )
    if (start := config.get("init_lora_weights")) not in _PLAIN_STARTS:
        raise BadInputError(
            f"{folder}: the adapter was trained on a base that {start!r} had rewritten; {MERGE_IT}"
        )
    if variant := next((key for key in _VARIANTS if config.get(key)), None):
        raise BadInputError(f"{folder}: an adapter with {variant} is not read; {MERGE_IT}")
    if not (folder / WEIGHTS).exists():
        raise BadInputError(f"{folder}: it has no {WEIGHTS}; save it again with PEFT, as safetensors")
    refuse_pointer(folder / WEIGHTS)
    return config


def learnt_four_bits(adapter: Path) -> bool:
    return optional_json(adapter / "recipe.json").get("four_bits") is True


def local_base(adapter: Path, base: str, others: Iterable[Path]) -> Path | None:
    """Find a base on disk. A relative path starts where the trainer ran, most often above the adapter."""
    places = (locate(base, start) for start in (adapter, *adapter.parents, *others))
    return next((place.resolve() for place in places if (place / "config.json").exists()), None)
