"""The OpenAI chat protocol: the request that every server takes, and the text in its answer."""

import json
import re
from typing import Any

from whisperwood.serving.exchange import BlankReplyError, Completion, NoReplyError, OnText, Request
from whisperwood.serving.remote.keys import out_of_answer, out_of_unfinished
from whisperwood.serving.settings import Settings
from whisperwood.support.text import readable

# Reasoning that a server has left in the content: a think block, or an analysis or thought channel.
_THINKING = re.compile(r"\s*(<think>|(<\|channel\|>)?analysis|(<\|channel>)?thought\r?\n)")
_DONE_THINKING = re.compile(r"</think>|assistantfinal|<\|channel\|>final|<channel\|>")


def chat_body(settings: Settings, request: Request) -> dict[str, Any]:
    body: dict[str, Any] = {
        "model": readable(settings.label),
        "messages": request.messages,
        "seed": request.seed,
        "max_tokens": request.max_tokens,
        "stream": False,
    }
    if request.schema:
        schema = {"name": "reply", "strict": True, "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    return body | settings.sampling(request.greedy)


def streaming(body: dict[str, Any], *, usage: bool = True) -> dict[str, Any]:
    """The same request, answered as it is written. Most servers then count tokens only if asked to."""
    return body | {"stream": True} | ({"stream_options": {"include_usage": True}} if usage else {})


class ChatStream:
    """Gathers the events of a streamed answer. `watch` is shown the reply, and never the reasoning."""

    def __init__(self, watch: OnText | None, key: str = "") -> None:
        self._watch, self._key = watch, key
        self._text = self._reasoning = ""
        self._finish = self._usage = None
        self._begun = False

    def take(self, event: dict[str, Any]) -> None:
        self._begun, self._usage = True, event.get("usage") or self._usage
        try:
            choice = (event.get("choices") or [{}])[0]
            more = choice.get("delta") or choice.get("message") or {}
            self._finish = choice.get("finish_reason") or self._finish
            self._reasoning += _reasoning_in(more)
            self._text += (piece := _text_in(more))
        except (LookupError, TypeError, AttributeError):
            raise NoReplyError("cut off", "the streamed answer is garbled") from None
        # Some templates open the reasoning in the prompt, so only text that starts as a reply does is shown.
        reply = _DONE_THINKING.split(self._text)[-1].removeprefix("<|message|>") if piece else ""
        if self._watch and reply.lstrip().startswith(("{", "```")):
            self._watch(out_of_unfinished(self._key, reply.encode(errors="replace").decode()))

    def answer(self, last: dict[str, Any]) -> dict[str, Any]:
        """The answer as it would have come unstreamed. Without any event, `last` is that already."""
        if not self._begun:
            return last
        if self._finish == "error" or not (self._finish or _is_one_object(self._text)):
            raise NoReplyError("cut off", "the stream ended before the answer was whole")
        message = out_of_answer(self._key, {"content": self._text, "reasoning": self._reasoning})
        return {"choices": [{"message": message, "finish_reason": self._finish}], "usage": self._usage}


def _text_in(message: dict[str, Any]) -> Any:
    text = message.get("content") or ""
    if isinstance(text, list):
        return "".join(part["text"] for part in text if part.get("type") == "text")
    return text


def _reasoning_in(message: dict[str, Any]) -> str:
    reasoning = message.get("reasoning") or message.get("reasoning_content") or ""
    return reasoning if isinstance(reasoning, str) else json.dumps(reasoning)


def completion_in(answer: dict[str, Any], body: dict[str, Any]) -> Completion:
    """Read the server's answer to the request `body`. A draft inside the reasoning is not a reply."""
    try:
        choice = answer["choices"][0]
        message, cut_short = choice["message"], choice.get("finish_reason") == "length"
        text, reasoning = _text_in(message), _reasoning_in(message)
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
    apart = reasoning.encode(errors="replace").decode()
    return Completion(text, *counts, cut_short, reasoned=bool(reasoning) or done_thinking, reasoning=apart)


def _is_one_object(text: Any) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except (ValueError, TypeError, RecursionError):
        return False


def _count(usage: object, key: str) -> int:
    count = usage.get(key) if isinstance(usage, dict) else 0
    return count if isinstance(count, int) and 0 <= count < 2**31 else 0
