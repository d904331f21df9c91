"""The exact text around a message, for a tuned model or one with no chat template.

Training and play both use this, so an adapter meets the very tokens it learnt from.
"""

import json

_CHATML = ("<|im_start|>user\n", "<|im_end|>\n<|im_start|>assistant\n")
_PLAIN = ("", "\n")


def frame(chat_template: str | None) -> tuple[str, str]:
    """What goes before and after. The model's own template is passed over: it may add a system turn."""
    return _CHATML if "<|im_start|>" in (chat_template or "") else _PLAIN


def framed(message: str, chat_template: str | None) -> str:
    before, after = frame(chat_template)
    return f"{before}{message}{after}"


def jinja_template(chat_template: str | None) -> str:
    """`framed`, for a server that takes a chat template."""
    before, after = map(json.dumps, frame(chat_template))
    return f"{{{{ {before} + messages[-1]['content'] + {after} }}}}"
