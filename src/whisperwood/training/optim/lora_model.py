"""A base model with a LoRA adapter, and its loss on one pack of lessons."""

import warnings
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from statistics import median
from typing import Any, Literal, NamedTuple

import gguf
import numpy as np
import torch
from peft import LoraConfig, get_peft_model
from peft.tuners.lora import LoraLayer
from transformers import AutoConfig, AutoModelForCausalLM
from transformers.pytorch_utils import Conv1D

from whisperwood.training.optim import attention, int8, neox
from whisperwood.training.optim.packing import Pack
from whisperwood.training.optim.whitening import Whitener

_ADAPTED_LAYERS = 16
_SAMPLED_ROWS = 800


def _adapted(layer: Any, frozen: Callable[[Any], Any], inputs: Any) -> Any:
    """PEFT's LoRA forward pass, but adding in place, which saves a sixth of a step on a CPU."""
    rows = inputs.squeeze(0).to(layer.base_layer.weight.dtype)
    down, up = layer.lora_A["default"].weight, layer.lora_B["default"].weight
    thin = rows @ down.T.to(rows.dtype) * layer.scaling["default"]
    return frozen(rows).addmm_(thin, up.T.to(rows.dtype))


def _frozen(layer: Any, in_integers: bool) -> Callable[[Any], Any]:
    weight = layer.weight if isinstance(layer, Conv1D) else layer.weight.T
    product: Callable[[Any], Any] = (
        int8.Int8Weight(weight.detach()) if in_integers else lambda rows: rows @ weight
    )
    return product if layer.bias is None else lambda rows: product(rows).add_(layer.bias)


def _round_to_four_bits(layer: Any) -> None:
    """Rounds the weights exactly as llama.cpp's Q4_0 does."""
    kind = gguf.GGMLQuantizationType.Q4_0
    rows = (layer.weight.T if isinstance(layer, Conv1D) else layer.weight).detach()
    if rows.shape[1] % gguf.GGML_QUANT_SIZES[kind][0] == 0:
        packed = gguf.quantize(rows.contiguous().cpu().numpy(), kind)
        rows.copy_(torch.from_numpy(gguf.dequantize(packed, kind)))


def _rewire(body: Any, linear: set[str], in_integers: bool) -> None:
    for name, layer in body.named_modules():
        if isinstance(layer, LoraLayer):
            adapted = partial(_adapted, layer, _frozen(layer.base_layer, in_integers))
            layer.forward = lambda inputs, adapted=adapted: adapted(inputs)[None]
        elif name.rpartition(".")[2] in linear:
            plain = _frozen(layer, in_integers)
            layer.forward = lambda inputs, plain=plain, to=layer.weight.dtype: plain(
                inputs.squeeze(0).to(to)
            )[None]


class Hardware(NamedTuple):
    device: str
    precision: Literal["bfloat16", "float32", "int8"]


def best_hardware() -> Hardware:
    """A GPU if there is one, and the lowest precision that the device supports natively."""
    if torch.cuda.is_available():
        return Hardware("cuda", "bfloat16" if torch.cuda.is_bf16_supported(False) else "float32")
    if torch.backends.mps.is_available():
        return Hardware("mps", "float32")
    if getattr(torch.cpu, "_is_avx512_bf16_supported", bool)():
        return Hardware("cpu", "bfloat16")
    return Hardware("cpu", "int8" if int8.available() else "float32")


class LoraModel:
    def __init__(
        self, base: str, rank: int, seed: int, hardware: Hardware, *, four_bits: bool = False
    ) -> None:
        self.device = hardware.device
        self.dtype = torch.bfloat16 if hardware.precision == "bfloat16" else torch.float32
        config = AutoConfig.from_pretrained(base)
        if config.model_type == "gpt2" and config.activation_function == "gelu_new":
            config.activation_function = "gelu_pytorch_tanh"  # the same function, but faster
        model = AutoModelForCausalLM.from_pretrained(
            base, config=config, dtype=torch.float32, attn_implementation=attention.NAME
        ).to(self.device)
        self._free_rows = neox.steady(model) if config.model_type == "gpt_neox" else None
        config = config.get_text_config()
        head = model.get_output_embeddings().weight.detach()
        self.vocabulary_size = len(head)
        # Centring changes no probability, and keeps GPT-2's logits (near -100) within bfloat16's precision.
        self._head = ((head - head.mean(0)) / getattr(config, "logits_scaling", 1)).to(self.dtype)
        self._body = getattr(model.base_model, "language_model", model.base_model)
        linear, sizes = set(), []
        for name, layer in self._body.named_modules():
            # Embeddings and norms stay in float32, and with them the residual stream.
            if isinstance(layer, torch.nn.Linear | Conv1D):
                sizes.append(layer.weight.detach().std().item())
                if four_bits:
                    _round_to_four_bits(layer)
                layer.to(self.dtype)
                linear.add(name.rpartition(".")[2])
        self.weight_size = median(sizes)
        torch.manual_seed(seed)
        depth = config.num_hidden_layers
        lora = LoraConfig(
            r=rank,
            lora_alpha=2 * rank,
            target_modules=sorted(linear),
            exclude_modules=None if self._body is model.base_model else r".*vision_tower\..*",
            # Adapting only the top layers spares the backward pass through the others.
            layers_to_transform=list(range(max(0, depth - _ADAPTED_LAYERS), depth)),
            task_type="CAUSAL_LM",
        )
        with warnings.catch_warnings(action="ignore"):  # PEFT warns of GPT-2's transposed weights
            self.model = get_peft_model(model, lora).eval()
        _rewire(self._body, linear, hardware.precision == "int8")
        self.weights = {
            name: weight for name, weight in self.model.named_parameters() if weight.requires_grad
        }
        for name, weight in self.weights.items():
            if "query_key_value.lora_B" in name:
                weight.register_hook(lambda gradient, name=name: self._free(name, gradient.T).T)

    def _free(self, name: str, rows: Any) -> Any:
        """`rows` with zeros in the columns that training must leave as they are."""
        held = self._free_rows is not None and "query_key_value.lora_B" in name
        return rows * self._free_rows if held else rows

    def take_up(self, adapter: dict[str, Any]) -> None:
        """Begin from these weights, named as in a PEFT file."""
        ours = {name.replace(".default", ""): weight for name, weight in self.weights.items()}
        if {name: w.shape for name, w in ours.items()} != {name: w.shape for name, w in adapter.items()}:
            raise ValueError("it was not made by `whisperwood train` for this base")
        for name, weight in ours.items():
            weight.data.copy_(adapter[name])

    def calibrate(self, trees: list[Pack]) -> dict[str, Whitener]:
        """Sample each adapted layer's inputs and gradients, and give a whitener for each of `weights`."""
        seen = defaultdict(list)
        every = max(1, sum(len(tree.tokens) for tree in trees) // _SAMPLED_ROWS)

        def watch(name: str, _layer: Any, inputs: Any, output: Any) -> None:
            rows = torch.nn.functional.normalize(inputs[0][0, ::every].detach(), dim=1)
            seen[f"{name}.lora_A.default.weight"].append(rows)
            gradients = seen[f"{name}.lora_B.default.weight"]
            output.register_hook(lambda gradient: gradients.append(gradient[0, ::every].clone()))

        layers = {name: layer for name, layer in self.model.named_modules() if isinstance(layer, LoraLayer)}
        hooks = [layer.register_forward_hook(partial(watch, name)) for name, layer in layers.items()]
        for tree in trees:
            self.loss(tree).backward()
        for hook in hooks:
            hook.remove()
        self.model.zero_grad()
        whiteners = {name: Whitener(self._free(name, torch.cat(seen.pop(name)))) for name in self.weights}
        for name, weight in self.weights.items():
            # A new adapter adds nothing yet, so its random half may as well start out whitened.
            if "lora_A" in name and not self.weights[name.replace("lora_A", "lora_B")].any():
                weight.data = whiteners[name](weight.data)
        return whiteners

    def logits(self, tree: Pack, among: list[int] | None = None) -> Any:
        """One row for each of `tree.asked`, over the whole vocabulary or only the tokens `among`."""
        padding = -len(tree.tokens) % 32
        tokens, positions = (
            torch.tensor([row + [0] * padding], device=self.device) for row in (tree.tokens, tree.positions)
        )
        with torch.autocast(self.device, self.dtype, enabled=self.dtype != torch.float32):
            hidden = self._body(
                input_ids=tokens,
                position_ids=positions,
                attention_mask=torch.empty(1, 1, 0, 0, device=self.device),
                blocks=cache(
                    partial(attention.blocks, tree.parents + [-1] * padding, self.device, self.dtype)
                ),
                use_cache=False,
            ).last_hidden_state[0]
        head = self._head if among is None else self._head[among]
        return (hidden[tree.asked].to(self.dtype) @ head.T).float()

    def loss(self, tree: Pack, among: list[int] | None = None) -> Any:
        """The mean cross-entropy of the replies' tokens. `among` must be sorted and hold every answer."""
        answers = tree.answers if among is None else np.searchsorted(among, tree.answers).tolist()
        surprise = torch.nn.functional.cross_entropy(
            self.logits(tree, among), torch.tensor(answers, device=self.device), reduction="none"
        )
        weights = torch.tensor(tree.weights, device=self.device)
        return (surprise * weights).sum() / weights.sum()
