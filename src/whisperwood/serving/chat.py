"""The OpenAI chat protocol: the request that every server takes, and the text in its answer."""

import json
import re
from typing import Any

from whisperwood.serving.exchange import BlankReplyError, Completion, NoReplyError, Request
from whisperwood.serving.settings import Settings
from whisperwood.support.text import readable

# Reasoning that a server has left in the content: a think block, or an analysis or thought channel.
_THINKING = re.compile(r"\s*(<think>|(<\|channel\|>)?analysis|(<\|channel>)?thought\r?\n)")
_DONE_THINKING = re.compile(r"</think>|assistantfinal|<\|channel\|>final|<channel\|>")


def chat_body(settings: Settings, request: Request) -> dict[str, Any]:
    body: dict[str, Any] = {
        "model": readable(settings.label),
        "messages": [{"role": "user", "content": request.message}],
        "seed": request.seed,
        "max_tokens": request.max_tokens,
        "stream": False,
    }
    if request.schema:
        schema = {"name": "reply", "strict": True, "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    return body | settings.sampling(request.greedy)


def completion_in(answer: dict[str, Any], body: dict[str, Any]) -> Completion:
    """Read the server's answer to the request `body`. A draft inside the reasoning is not a reply."""
    try:
        choice = answer["choices"][0]
        message, cut_short = choice["message"], choice.get("finish_reason") == "length"
        text = message.get("content") or ""
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part.get("type") == "text")
        reasoning = message.get("reasoning") or message.get("reasoning_content")
        # A model that is constrained from its first token cannot write the tag that ends its reasoning, so
        # the server returns its whole reply as reasoning.
        held = "response_format" in body or "structured_outputs" in body
        if held and not (text.strip() or cut_short) and _is_one_object(reasoning):
            text = reasoning
        # A lone surrogate is valid in JSON, but could not be saved.
        text = text.encode(errors="replace").decode()
    except (LookupError, TypeError, AttributeError):
        raise NoReplyError("empty", "the answer holds no chat message") from None
    done_thinking = bool(_DONE_THINKING.search(text))
    if cut_short and (not text.strip() or (_THINKING.match(text) and not done_thinking)):
        raise NoReplyError("reasoning", "null content: the model ran out of tokens while still reasoning")
    if not text.strip():
        beside = ", and what is in reasoning_content is no finished reply" if reasoning else ""
        raise BlankReplyError("empty", f"the reply's content is null or empty{beside}")
    usage = answer.get("usage")
    counts = _count(usage, "prompt_tokens"), _count(usage, "completion_tokens")
    apart = reasoning.encode(errors="replace").decode() if isinstance(reasoning, str) else ""
    return Completion(text, *counts, cut_short, reasoned=bool(reasoning) or done_thinking, reasoning=apart)


def _is_one_object(text: Any) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except (ValueError, TypeError, RecursionError):
        return False


def _count(usage: object, key: str) -> int:
    count = usage.get(key) if isinstance(usage, dict) else 0
    return count if isinstance(count, int) and 0 <= count < 2**31 else 0
