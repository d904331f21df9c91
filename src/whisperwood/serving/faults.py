"""Classifying a failed call, from the many ways in which servers report an error."""

import html
import math
import re
import socket
import ssl
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from whisperwood.serving.exchange import NoReplyError
from whisperwood.support.text import one_line

_CONTEXT = re.compile(r"context[ _](length|size|window)|max_model_len|maximum model length|n_ctx", re.I)
_NO_MODEL = re.compile(
    r"model.{0,200}(not[ _]found|does not exist)|(unknown|invalid|no such|not a valid) model"
    r"|no models loaded",
    re.I,
)
_NO_CREDIT = re.compile(r"\b(credits?|billing|balance|funds|quota|payment)\b", re.I)
_NO_ENDPOINT = re.compile("unexpected endpoint", re.I)
_MISFIT = re.compile(r"json_validate_failed|failed_generation|failed to (generate|validate) json", re.I)
_LIMIT_REACHED = re.compile(r"(max_tokens|output limit).{0,40} reached", re.I)
_MARKUP = re.compile(r"<(style|script)\b.*?(</\1>|\Z)|<[^<>]*>", re.I | re.S)
# The keys that hold an error's message. Other keys may only echo the request.
_WORDY = ("error", "errors", "loc", "title", "message", "msg", "detail", "details", "metadata", "raw")


def fault_of(error: Exception) -> NoReplyError:
    """The fault for a call that got no complete response."""
    if not isinstance(error, httpx.ConnectError | httpx.ProxyError | httpx.InvalidURL):
        return NoReplyError("cut off", "the connection broke before the answer was whole")
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, socket.gaierror):
            return NoReplyError("unreachable", "the host's name is not known")
        if isinstance(cause, ssl.SSLError):
            return NoReplyError("address", f"the secure connection failed ({cause.reason})")
        cause = cause.__cause__ or cause.__context__
    return NoReplyError("unreachable", "connection refused: nothing is listening there")


def fault_in(
    status: int, retry_after: str | None, answer: Any, without_key: Callable[[str], str]
) -> NoReplyError | None:
    """The fault in a response, if it has one. LM Studio and OpenRouter report errors with a status of 200."""
    error = _error_of(answer)
    if status == 200 and not error:
        if isinstance(answer, dict):
            return None
        if isinstance(answer, str) and answer.lstrip().startswith("data:"):
            return NoReplyError("address", "the server streams its answer, though it is asked not to")
        return NoReplyError("address", "the answer is not a JSON object, so this is no model's API")
    details = error if isinstance(error, dict) else {}
    whole = _words(error) or _words(answer)
    clues = f"{whole[:2000]} {details.get('type')} {details.get('code')}"
    words = one_line(without_key(whole)[:2000], 240)
    http = f"HTTP {status}"
    if status == 200:
        http = "an error inside HTTP 200"
        status = code if isinstance(code := details.get("code"), int) else 500
    said = f"({http}: {words})" if words else f"({http})"

    if status in (401, 403):
        return NoReplyError("key", f"the API key is missing or was refused {said}")
    # A plain rate limit (429) often advertises a paid plan, so talk of credit counts only in a 400.
    if status == 402 or "insufficient_quota" in clues or (status == 400 and _NO_CREDIT.search(clues)):
        return NoReplyError("quota", f"the account is out of credit {said}")
    if status == 429:
        return NoReplyError("busy", f"rate limited {said}", _seconds(retry_after))
    if _MISFIT.search(clues):
        return NoReplyError("misfit", f"the server threw away a reply that did not fit the schema {said}")
    if _LIMIT_REACHED.search(clues):
        return NoReplyError("reasoning", f"the model ran out of tokens while still reasoning {said}")
    if _CONTEXT.search(clues):
        return NoReplyError("context", f"the prompt and answer do not fit the model's context {said}")
    if _NO_MODEL.search(clues):
        return NoReplyError("model", f"the server has no such model {said}")
    if status in (404, 405) or 300 <= status < 400 or _NO_ENDPOINT.search(clues):
        return NoReplyError("address", f"no chat API was found at this address {said}")
    if status == 503:
        return NoReplyError("loading", f"the server is loading or overloaded {said}", _seconds(retry_after))
    # These four (timeout, conflict, too early, cancelled) do not mean that the request itself is bad.
    if 400 <= status < 500 and status not in (408, 409, 425, 499):
        return NoReplyError("refused", f"the request was refused {said}")
    return NoReplyError("server", f"the server failed {said}", _seconds(retry_after))


def _error_of(answer: Any) -> Any:
    if isinstance(answer, list) and answer:
        answer = answer[0]
    if not isinstance(answer, dict):
        return None
    choices = answer.get("choices")
    if answer.get("object") == "error" or (choices is None and (answer.get("message") or answer.get("msg"))):
        return answer
    first = choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}
    return answer.get("error") or answer.get("errors") or answer.get("detail") or first.get("error")


def _words(error: Any, depth: int = 8) -> str:
    """An error's message, whether the error is text, an HTML page, or nested lists and objects."""
    if isinstance(error, str):
        return html.unescape(_MARKUP.sub(" ", error)) if error.lstrip().startswith("<") else error
    if isinstance(error, dict):
        error = [error[key] for key in _WORDY if error.get(key)] or list(error.values())
    parts = [_words(part, depth - 1) for part in error] if isinstance(error, list) and depth else []
    return ": ".join(dict.fromkeys(filter(None, parts)))


def _seconds(retry_after: str | None) -> float:
    """Retry-After is a number of seconds, or a date."""
    if not retry_after:
        return 0.0
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
        except (ValueError, OverflowError):
            return 0.0
    return max(0.0, seconds) if math.isfinite(seconds) else 0.0
