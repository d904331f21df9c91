"""Whether each of the trainer's tricks reaches a score sooner than the same run without it.

python benchmarks/tricks.py [--base MODEL] [--parts PART ...]

The score is the loss on held-out lessons. Muon gets two thirds of the steps that AdamW gets.
"""

import argparse
import json
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, AutoTokenizer

from whisperwood.serving.framing import framed
from whisperwood.serving.weights.folders import chat_template
from whisperwood.serving.weights.store import model_folder
from whisperwood.training import trainer
from whisperwood.training.data.situations import HELD_OUT, mornings
from whisperwood.training.data.teachers import scripted_sheets
from whisperwood.training.optim import lora_model
from whisperwood.training.optim.lora_model import Hardware, best_hardware
from whisperwood.training.recipe import Recipe

PARTS = ("adam", "muon", "whitening", "packing", "int8")
TAUGHT, UNSEEN = (
    scripted_sheets(Recipe("", "scripted", "none", 1, 5, seed), mornings(range(seed, seed + 5)))
    for seed in (0, HELD_OUT)
)
JUDGED_SHEETS = 3
# What whitening gains depends on the base. Each has its steps with it, and without.
WHITENED_AND_NOT = {
    "EleutherAI/pythia-160m": (54, 82),
    "openai-community/gpt2": (54, 72),
    "HuggingFaceTB/SmolLM2-135M-Instruct": (100, 130),
}


class AdamW:
    """PyTorch's own, where the trainer has Muon, and on the same schedule."""

    def __init__(self, weights: dict, peak: float) -> None:
        self._adam, self._scale = torch.optim.AdamW(weights.values()), peak / trainer._PEAK_RATE
        self.momenta = {}

    def step(self, rate: float) -> None:
        self._adam.param_groups[0]["lr"] = rate * self._scale
        self._adam.step()
        self._adam.zero_grad()


def run(base: Path, name: str, steps: int, hardware: Hardware, *, whiten=True, adam=0.0) -> None:
    unwhitened = patch.object(lora_model, "Whitener", lambda sample: lambda rows: rows)
    with tempfile.TemporaryDirectory() as folder, nullcontext() if whiten else unwhitened:
        learner = trainer.Trainer(base, TAUGHT, 0, Path(folder, "state.pt"), hardware)
        if adam:
            learner._muon = AdamW(learner.learner.weights, adam)
        started = time.process_time()
        list(learner.learn(steps))
        seconds = time.process_time() - started
    learner._sheets = UNSEEN
    with torch.no_grad():
        loss = (
            sum(learner.learner.loss(learner._pack(at)).item() for at in range(JUDGED_SHEETS)) / JUDGED_SHEETS
        )
    print(
        json.dumps({"run": name, "steps": steps, "seconds": round(seconds), "loss": round(loss, 3)}),
        flush=True,
    )


def plain_peft(base: Path, steps: int) -> None:
    """The same lessons, one to a row. Packing changes only what a step costs, so only that is timed."""
    tokenizer, template = AutoTokenizer.from_pretrained(base), chat_template(base)
    dtype = torch.bfloat16 if best_hardware().precision == "bfloat16" else torch.float32
    model = AutoModelForCausalLM.from_pretrained(base, dtype=dtype)
    top = list(range(model.config.num_hidden_layers))[-lora_model._ADAPTED_LAYERS :]
    targets = sorted({name.rpartition(".")[2] for name, _ in model.named_modules() if name.endswith("_proj")})
    model = get_peft_model(model, LoraConfig(r=trainer.RANK, target_modules=targets, layers_to_transform=top))
    adam = torch.optim.AdamW(weight for weight in model.parameters() if weight.requires_grad)
    started = time.process_time()
    for step in range(steps):
        for lesson in TAUGHT(step):
            prompt, reply = tokenizer.encode(framed(lesson.prompt, template)), tokenizer.encode(lesson.reply)
            logits = model(torch.tensor([prompt + reply[:-1]]), logits_to_keep=len(reply)).logits
            torch.nn.functional.cross_entropy(logits[0].float(), torch.tensor(reply)).backward()
        adam.step()
        adam.zero_grad()
    print(json.dumps({"run": "plain PEFT", "steps": steps, "seconds": round(time.process_time() - started)}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="of Llama's family")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    given = parser.parse_args()
    base, best = model_folder(given.base), best_hardware()
    if "adam" in given.parts:
        for peak in (1e-3, 3e-3):
            run(base, f"AdamW at {peak}", 54, best, whiten=False, adam=peak)
    if "muon" in given.parts:
        run(base, "Muon", 36, best, whiten=False)
    if "whitening" in given.parts:
        for name, (fewer, more) in WHITENED_AND_NOT.items():
            run(model_folder(name), f"{name}, whitened", fewer, best)
            run(model_folder(name), name, more, best, whiten=False)
    if "packing" in given.parts:
        plain_peft(base, 2)
    if "int8" in given.parts:
        for precision in ("float32", "int8"):
            run(base, precision, 3, Hardware("cpu", precision))


if __name__ == "__main__":
    main()
