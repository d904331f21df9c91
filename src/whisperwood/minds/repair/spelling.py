"""Normalising the many ways in which a model writes a word."""

import re
import unicodedata
from typing import TypeVar

_T = TypeVar("_T")

_LONGEST = 120
_DECORATION = re.compile(r"[^\w|<>/?{}]|_")
_TOKEN_SPACES = str.maketrans({"Ġ": " ", "▁": " ", "Ċ": "\n", "ĉ": "\t", "č": "\r"})
_INVISIBLE = re.compile(r"[\u200b\u200c\u200e\u200f\u2060\ufeff\xad\x00]|\x1b\[[0-9;]{0,20}m")
_BYTE_TOKEN = re.compile(r"<0x([0-7][0-9A-F])>")
_DEBRIS = re.compile(r"(?<=[,{\[])(?:\ufffd|<br ?/?>)++")


def detokenized(text: str) -> str:
    """`text` without the marks that a tokenizer or a terminal left in it."""
    text = _BYTE_TOKEN.sub(lambda token: chr(int(token[1], 16)), text.translate(_TOKEN_SPACES))
    return _DEBRIS.sub(" ", _INVISIBLE.sub("", text))


def plain(text: str) -> str:
    """The text in lower case, with ordinary digits and single spaces, or "" if it is too long for a value."""
    if len(text) > _LONGEST:
        return ""
    return " ".join(unicodedata.normalize("NFKC", detokenized(text)).lower().split())


def fold(text: str) -> str:
    """Make "Unit Price" and "unit_price" equal. Signs such as <, | and ? stay, so "<buy>" is not "buy"."""
    return _DECORATION.sub("", plain(text))


def by_spelling(spellings: dict[_T, str]) -> dict[str, _T]:
    """Invert {meaning: "spelling spelling ..."} into {spelling: meaning}. Spell them as `fold` would."""
    return {word: meaning for meaning, words in spellings.items() for word in words.split()}
