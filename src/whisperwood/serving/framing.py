"""The exact text around a message, for a tuned model or one with no chat template.

Training and play both use this, so that an adapter is given the same tokens that it was trained on.
"""

import json
from pathlib import Path

from whisperwood.serving.weights.folders import (
    ONE_OF_SEVERAL,
    chat_template,
    first_token,
    optional_json,
    tokenizer_and_template,
)

_CHATML = ("<|im_start|>user\n", "<|im_end|>\n<|im_start|>assistant\n")
_PLAIN = ("", "\n")
_OURS = "{# The frame in which Whisperwood plays this model. #}"


def frame(template: str | None) -> tuple[str, str]:
    """The text before and after a message. The model's own template is not used: it may add a system turn."""
    template = template or ""
    # Adapters for a model with several templates have all learnt the plain frame.
    return _CHATML if "<|im_start|>" in template and not template.startswith(ONE_OF_SEVERAL) else _PLAIN


def training_template(template: str | None, adds_bos: bool) -> str:
    """The frame as a chat template for trainers: it also writes the reply, and ends it as `train` does."""
    before, after = map(json.dumps, frame(template))
    turn = f"m['content'] + eos_token if m['role'] == 'assistant' else {before} + m['content'] + {after}"
    return _OURS + "{{ bos_token }}" * adds_bos + "{% for m in messages %}{{ " + turn + " }}{% endfor %}"


def learnt_own_template(folder: Path) -> bool:
    """Whether a trainer such as TRL's saved this folder, and so trained on the model's own chat template."""
    return (folder / "training_args.bin").exists() and not (chat_template(folder) or _OURS).startswith(_OURS)


def framed(message: str, template: str | None) -> str:
    before, after = frame(template)
    return f"{before}{message}{after}"


def jinja_template(model: Path, adapter: Path | None = None) -> str:
    """A Jinja chat template that gives the same text as `framed`, for a server that takes a template."""
    folder, template = tokenizer_and_template(model, adapter)
    before, after = map(json.dumps, frame(template))
    # In training, the tokenizer adds the model's BOS token. vLLM leaves that to the template.
    first = "{{ bos_token }}" if first_token(optional_json(folder / "tokenizer.json")) else ""
    return f"{first}{{{{ {before} + messages[-1]['content'] + {after} }}}}"
