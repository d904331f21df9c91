"""An API key: read from the environment, and taken out of whatever a server repeats."""

import os
import re
from typing import Any
from urllib.parse import quote

from whisperwood.support.errors import BadInputError

_BLANK = "(the key)"
# Servers show this many characters from each end of a key that they mask.
_SHOWN = 4


def api_key(variable: str | None) -> str:
    if not variable:
        return ""
    key = os.environ.get(variable, "").strip()
    if not key:
        # A key such as "hf_abc", pasted here by mistake, looks like a variable's name and must not be shown.
        named = variable if variable.isupper() else "the variable named in api_key_env"
        raise BadInputError(f"{named} is not set; put the API key in that environment variable")
    if not (key.isascii() and key.isprintable()):
        raise BadInputError(f"{variable} holds characters that no API key has")
    return key


def _is_ordinary(key: str) -> bool:
    """Whether the key is a placeholder such as "none" or "1", which a creature might also happen to say."""
    return len(key) < 8 and (key.isalpha() or key.isdigit() or len(key) < 3)


def out_of_error(key: str, words: str) -> str:
    """Blank the key, however short, and any word that shows one of its ends."""
    if not key:
        return words
    if _is_ordinary(key):
        return re.sub(rf"((?<![^\W_])|(?<=%20)){re.escape(key)}(?![^\W_])", _BLANK, words)

    def blanked(word: re.Match[str]) -> str:
        pieces = [piece for piece in re.split(r"[*…]+|\.{2,}|x{3,}|\.$", word[0]) if len(piece) >= _SHOWN]
        return _BLANK if any(key.startswith(piece) or key.endswith(piece) for piece in pieces) else word[0]

    words = words.replace(key, _BLANK).replace(quote(key, safe=""), _BLANK)
    return re.sub(r"[\w*.…-]+", blanked, words)


def out_of_answer(key: str, value: Any) -> Any:
    """Blank the key in an answer. A placeholder key is blanked only after "Bearer" or "api key"."""
    if isinstance(value, dict):
        return {name: out_of_answer(key, item) for name, item in value.items()}
    if isinstance(value, list):
        return [out_of_answer(key, item) for item in value]
    if not (key and isinstance(value, str)):
        return value
    if _is_ordinary(key):
        return re.sub(rf"((?i:bearer|api.?key)[ :='\"]{{1,4}}){re.escape(key)}(?!\w)", rf"\1{_BLANK}", value)
    return value.replace(key, _BLANK)


def out_of_unfinished(key: str, text: str) -> str:
    """Blank the key in text that is still being written, and hold back an end that may be the start of it."""
    text = str(out_of_answer(key, text))
    starts = () if _is_ordinary(key) else (key[:size] for size in range(len(key) - 1, 0, -1))
    return text.removesuffix(next(filter(text.endswith, starts), ""))
