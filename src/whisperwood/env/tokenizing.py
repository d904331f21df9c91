"""A tokenizer with which a trainer sees the same tokens that the game will send."""

from os import PathLike
from typing import Any, get_args

from whisperwood.minds.prompting import TUNED_FORM, Form
from whisperwood.serving.framing import training_template
from whisperwood.support.errors import BadInputError
from whisperwood.support.files import unknown

# The game asks a model not to reason, unless its entry has a `reasoning_effort`.
_NO_THINKING = "{% if enable_thinking is not defined %}{% set enable_thinking = false %}{% endif %}"


def tokenizer_for(model: str | PathLike[str], prompt: Form = "instructed") -> Any:
    """The tokenizer of a hub model or a folder, with a chat template that writes what the game sends it."""
    from transformers import AutoTokenizer

    if prompt not in get_args(Form):
        raise BadInputError(f"tokenizer_for: {unknown('prompt', prompt, get_args(Form))}")
    tokenizer = AutoTokenizer.from_pretrained(model, padding_side="left")
    own = tokenizer.chat_template
    if prompt == TUNED_FORM or not own:
        adds_bos = tokenizer.encode("")[:1] == [tokenizer.bos_token_id]
        tokenizer.chat_template = training_template(own if isinstance(own, str) else None, adds_bos)
    elif "enable_thinking" in own:
        tokenizer.chat_template = _NO_THINKING + own
    return tokenizer
