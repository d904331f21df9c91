"""Naming what went wrong, from the many ways in which servers say it."""

import math
import re
import socket
import ssl
import time
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from whisperwood.public.text import one_line
from whisperwood.serving.exchange import NoReplyError

_CONTEXT = re.compile(r"context[ _](length|size|window)|max_model_len|maximum model length|n_ctx", re.I)
_NO_MODEL = re.compile(
    r"model.{0,200}(not[ _]found|does not exist)|(unknown|invalid|no such|not a valid) model"
    r"|no models loaded",
    re.I,
)
_NO_ENDPOINT = re.compile("unexpected endpoint", re.I)


def fault_of(error: Exception) -> NoReplyError:
    """For a call that got no whole response."""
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


def fault_in(status: int, retry_after: str | None, answer: Any) -> NoReplyError | None:
    """For a response. LM Studio and OpenRouter put their errors inside a 200."""
    error = _error_of(answer)
    if status == 200 and not error:
        if isinstance(answer, dict):
            return None
        return NoReplyError("address", "the answer is not a JSON object, so this is no model's API")
    details = error if isinstance(error, dict) else {"message": error}
    words = one_line(str(details.get("message") or error or "")[:2000], 200)
    clues = f"{words} {details.get('type')} {details.get('code')}"
    http = f"HTTP {status}"
    if status == 200:
        http = "an error inside HTTP 200"
        status = code if isinstance(code := details.get("code"), int) else 500
    said = f"({http}: {words})" if words else f"({http})"

    if status in (401, 403):
        # Its own words are left out: they often quote part of the key.
        return NoReplyError("key", f"the API key is missing or was refused ({http})")
    if status == 402 or "insufficient_quota" in clues:
        return NoReplyError("quota", f"the account is out of credit {said}")
    if status == 429:
        return NoReplyError("busy", f"rate limited {said}", _seconds(retry_after))
    if _CONTEXT.search(clues):
        return NoReplyError("context", f"the prompt and answer do not fit the model's context {said}")
    if _NO_MODEL.search(clues):
        return NoReplyError("model", f"the server has no such model {said}")
    if status in (404, 405) or 300 <= status < 400 or _NO_ENDPOINT.search(clues):
        return NoReplyError("address", f"no chat API was found at this address {said}")
    if status == 503:
        return NoReplyError("loading", f"the server is loading or overloaded {said}", _seconds(retry_after))
    if 400 <= status < 500:
        return NoReplyError("refused", f"the request was refused {said}")
    return NoReplyError("server", f"the server failed {said}", _seconds(retry_after))


def _error_of(answer: Any) -> Any:
    if not isinstance(answer, dict):
        # A page of HTML says nothing that its status does not.
        return None
    if answer.get("object") == "error":
        return answer
    choices = answer.get("choices")
    first = choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}
    return answer.get("error") or answer.get("detail") or first.get("error")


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
