"""Why a download from the Hugging Face Hub failed, and what the user can do about it."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager
from json import JSONDecodeError

from huggingface_hub import errors, get_token

from whisperwood.serving.weights.hub_cache import cache_folder
from whisperwood.support.errors import BadInputError
from whisperwood.support.text import one_line

_LOG_IN = "set HF_TOKEN to a token that may read it"
_NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


@contextmanager
def explained(repo: str, revision: str) -> Iterator[None]:
    try:
        yield
    except BadInputError:
        raise
    except Exception as wrapped:
        # The hub's library wraps some failures in general advice, and keeps the real one as the cause.
        error = (isinstance(wrapped, errors.LocalEntryNotFoundError) and wrapped.__cause__) or wrapped
        cause, cure = _failure(error)
        if isinstance(error, errors.HfHubHTTPError):
            cause, cure = _refusal(error, revision)
            words = f": {_quoted(error.server_message)}" if error.server_message else ""
            cause += f" (HTTP {error.response.status_code}{words})"
        raise BadInputError(f"{repo}: {cause}; {cure}") from None


def _refusal(error: errors.HfHubHTTPError, revision: str) -> tuple[str, str]:
    match error, error.response.status_code:
        case errors.GatedRepoError(), _:
            return "it is gated", f"accept its terms on its page on the hub, await approval, and {_LOG_IN}"
        case errors.RepositoryNotFoundError(), _:
            return "the hub has no such model, or it is private", f"check the name, or {_LOG_IN}"
        case errors.RevisionNotFoundError(), _:
            cure = "give the entry another revision, or unset HF_ENDPOINT if it names a mirror"
            return f"the hub has no revision {revision}", cure
        case (errors.DisabledRepoError(), _) | (_, 410 | 451):
            return "the hub has withdrawn it, or withholds it in your country", "seat another model"
        case (errors.EgressLimitError(), _) | (_, 429):
            return "you have reached the hub's rate limit", "try again later, or set HF_TOKEN to raise it"
        case _, 401 if not get_token():
            return "the hub wants a login for it", f"check the name, or {_LOG_IN}"
        case _, 401:
            cure = "renew HF_TOKEN, or unset it and run `hf auth logout`"
            return "the hub rejects your token, which may have expired", cure
        case _, 403:
            return "the download is forbidden", f"{_LOG_IN}, or ask whether your network blocks the hub"
        case _, 407:
            return "your proxy wants a login", "put it in HTTPS_PROXY"
        case _, status if status >= 500 or status == 408:
            return "the hub is out of order", "try again later"
    return "the hub did not give the file", "check the entry's repo and file, and HF_ENDPOINT if it is set"


def _failure(error: BaseException) -> tuple[str, str]:
    match error:
        case errors.OfflineModeIsEnabled():
            cure = "unset HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE"
            return "it is not on this machine yet, and offline mode is on", cure
        case OSError() if error.filename or error.errno in _NO_ROOM:
            return f"cannot write to {cache_folder()}: {error.strerror}", "HF_HOME moves downloads"
        case errors.HFValidationError():
            return "no model on the hub can have that name", "copy the name from the model's page"
        case errors.FileMetadataError() | JSONDecodeError():
            cure = "sign in to this network, or check HF_ENDPOINT and HTTPS_PROXY"
            return "something other than the hub answered", cure
    # The HTTP library's own message for this would show the token.
    if not re.fullmatch("[ -~]*", get_token() or ""):
        return "your token holds a character that cannot be sent", "paste it into HF_TOKEN again"
    cause = f"the download failed: {_quoted(str(error)) or type(error).__name__}"
    if "certificate" in cause.lower():
        return cause, "if your network inspects HTTPS, point SSL_CERT_FILE at its certificate"
    if "proxy" in (cause + type(error).__name__).lower():
        return cause, "check HTTPS_PROXY and ALL_PROXY"
    return cause, "check your connection, and any proxy or HF_ENDPOINT; the next start goes on from here"


def _quoted(words: str) -> str:
    """A server or a library may repeat the token in its message."""
    token = get_token()
    return one_line(words.replace(token, "***") if token else words, 160)
