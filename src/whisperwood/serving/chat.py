"""The OpenAI chat protocol: the request that every server takes, and the text in its answer."""

import re
from typing import Any

from whisperwood.serving.exchange import Completion, NoReplyError, Request
from whisperwood.serving.settings import Settings

# Reasoning that a server has left in the content: a think block, or harmony's analysis channel.
_THINKING = re.compile(r"\s*(<think>|(<\|channel\|>)?analysis)")
_DONE_THINKING = re.compile(r"</think>|assistantfinal|<\|channel\|>final")


def chat_body(settings: Settings, request: Request) -> dict[str, Any]:
    body: dict[str, Any] = {
        "model": settings.label,
        "messages": [{"role": "user", "content": request.message}],
        "seed": request.seed,
        "max_tokens": request.max_tokens,
    }
    if request.schema:
        schema = {"name": "reply", "strict": True, "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    return body | settings.sampling()


def completion_in(answer: dict[str, Any]) -> Completion:
    """Only `content` is read: a draft in the reasoning is no reply."""
    try:
        choice = answer["choices"][0]
        message, cut_short = choice["message"], choice.get("finish_reason") == "length"
        text = message.get("content") or ""
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part.get("type") == "text")
        # A lone surrogate is valid in JSON, but could not be saved.
        text = text.encode(errors="replace").decode()
        set_apart = bool(message.get("reasoning") or message.get("reasoning_content"))
    except (LookupError, TypeError, AttributeError):
        raise NoReplyError("empty", "the answer holds no chat message") from None
    done_thinking = bool(_DONE_THINKING.search(text))
    if cut_short and (not text.strip() or (_THINKING.match(text) and not done_thinking)):
        raise NoReplyError("reasoning", "null content: the model ran out of tokens while still reasoning")
    if not text.strip():
        raise NoReplyError("empty", "the reply's content is null or empty")
    usage = answer.get("usage")
    counts = _count(usage, "prompt_tokens"), _count(usage, "completion_tokens")
    return Completion(text, *counts, cut_short, reasoned=set_apart or done_thinking)


def _count(usage: object, key: str) -> int:
    count = usage.get(key) if isinstance(usage, dict) else 0
    return count if isinstance(count, int) and 0 <= count < 2**31 else 0
