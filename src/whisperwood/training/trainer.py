"""The training loop, with one batch of lessons a step and a checkpoint to resume from."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from transformers import AutoTokenizer, logging

from whisperwood.serving.framing import framed
from whisperwood.serving.weights.adapters import WEIGHTS
from whisperwood.serving.weights.folders import chat_template
from whisperwood.support.errors import BadInputError
from whisperwood.support.text import one_line
from whisperwood.training.data.lesson import Lesson, Sheets
from whisperwood.training.optim.lora_model import Hardware, LoraModel
from whisperwood.training.optim.muon import Muon
from whisperwood.training.optim.packing import Pack, Tokens, pack

RANK = 16
_PEAK_RATE = 2e-3
_PEAK_RATE_TRAINING_ON = 1.2e-3
_WARM_UP = 5
_CALIBRATING_SHEETS = 3
_COOLING = 0.5  # the last share of the steps, over which the rate falls to nothing
_AVERAGED = 20  # the saved adapter is a moving average over about this many steps
_SAVE_SECONDS = 45
# To save time, most steps take the softmax over only the commonest tokens and those of the first lessons.
_COMMON_TOKENS = 1500
_EARLY_SHEETS = 25
_WHOLE_VOCABULARY_EVERY = 12


def _pace(step: int, steps: int) -> float:
    """The learning rate as a share of its peak. --steps can change freely until it starts to fall."""
    return min(1.0, (step + 1) / _WARM_UP, (steps - step) / (steps * _COOLING))


class Trainer:
    def __init__(
        self,
        model: Path,
        sheets: Sheets,
        seed: int,
        checkpoint: Path,
        hardware: Hardware,
        start: Path | None = None,
        *,
        boldness: float = 1.0,
        four_bits: bool = False,
    ) -> None:
        """`boldness` scales the learning rate."""
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            self.learner = LoraModel(str(model), RANK, seed, hardware, four_bits=four_bits)
            self._tokenizer = AutoTokenizer.from_pretrained(model)
        except (OSError, ValueError, SafetensorError) as error:
            raise BadInputError(f"{model}: cannot be loaded: {one_line(str(error), 200)}") from None
        if self._tokenizer.eos_token_id is None:
            raise BadInputError(f"{model}: its tokenizer needs an eos_token, to end a reply")
        self._template = chat_template(model)
        self._peak_rate = boldness * (_PEAK_RATE_TRAINING_ON if start else _PEAK_RATE)
        if start:
            try:
                self.learner.take_up(load_file(start / WEIGHTS))
            except (OSError, ValueError, SafetensorError) as error:
                raise BadInputError(f"--start {start}: {one_line(str(error), 200)}") from None
        self._sheets, self._checkpoint = sheets, checkpoint
        self._likely = set(range(min(_COMMON_TOKENS, len(self._tokenizer), self.learner.vocabulary_size)))
        self._likely.update(token for step in range(_EARLY_SHEETS) for token in self._pack(step).tokens)
        # This comes before any checkpoint is read, so that a resumed run is calibrated alike.
        whiteners = self.learner.calibrate([self._pack(step) for step in range(_CALIBRATING_SHEETS)])
        self._muon = Muon(self.learner.weights, whiteners, self.learner.weight_size)
        self._mean = {name: weight.detach().clone() for name, weight in self.learner.weights.items()}
        self.done = self.tokens = 0
        if checkpoint.exists():
            self._resume()

    def _resume(self) -> None:
        try:
            saved = torch.load(self._checkpoint, map_location="cpu", weights_only=True)
            self.done, self.tokens = saved["done"], saved["tokens"]
            for part, tensors in self._tensors().items():
                for name, tensor in tensors.items():
                    tensor.data.copy_(saved[part][name])
        except (RuntimeError, LookupError, EOFError, UnpicklingError):
            raise BadInputError(f"{self._checkpoint} is damaged; start again with --fresh") from None

    def _tensors(self) -> dict[str, dict[str, Any]]:
        return {"weights": self.learner.weights, "momenta": self._muon.momenta, "mean": self._mean}

    def _pack(self, step: int) -> Pack:
        tokenizer, lessons = self._tokenizer, self._sheets(step)
        texts = {lesson.prompt for lesson in lessons}
        prompts = {text: tokenizer.encode(framed(text, self._template)) for text in texts}
        return pack(Tokens(prompts[lesson.prompt], *self._reply(lesson)) for lesson in lessons)

    def _reply(self, lesson: Lesson) -> tuple[list[int], int]:
        """The reply's tokens, and how many at the end are speech."""
        encode = partial(self._tokenizer.encode, add_special_tokens=False)
        tokens = encode(lesson.reply) + [self._tokenizer.eos_token_id] * lesson.whole
        decided, say, _speech = lesson.reply.partition('"say":"')
        return tokens, len(tokens) - len(encode(decided + say)) if say else 0

    def learn(self, steps: int) -> Iterator[float]:
        """Gives the loss at each step."""
        saved = time.monotonic()
        while self.done < steps:
            tree = self._pack(self.done)
            whole = self.done % _WHOLE_VOCABULARY_EVERY == _WHOLE_VOCABULARY_EVERY - 1
            loss = self.learner.loss(
                tree, None if whole else sorted(self._likely.union(tree.answers, tree.tokens))
            )
            loss.backward()
            self._muon.step(self._peak_rate * _pace(self.done, steps))
            self.done += 1
            self.tokens += len(tree.tokens)
            for name, weight in self.learner.weights.items():
                self._mean[name].lerp_(weight.data, 1 / min(_AVERAGED, 1 + self.done // 10))
            if self.done == steps or time.monotonic() - saved > _SAVE_SECONDS:
                self._save()
                saved = time.monotonic()
            yield loss.item()

    def _save(self) -> None:
        draft = self._checkpoint.with_suffix(".part")
        torch.save({"done": self.done, "tokens": self.tokens, **self._tensors()}, draft)
        draft.replace(self._checkpoint)

    def write_adapter(self, folder: Path, base: str, revision: str | None = None) -> None:
        """In PEFT's format, in float16."""
        config = self.learner.model.peft_config["default"]
        config.base_model_name_or_path, config.revision, config.inference_mode = base, revision, True
        config.target_modules = sorted(config.target_modules)
        config.save_pretrained(str(folder))
        halves = {name.replace(".default", ""): mean.half().cpu() for name, mean in self._mean.items()}
        (folder / WEIGHTS).write_bytes(save(halves, {"format": "pt"}))
