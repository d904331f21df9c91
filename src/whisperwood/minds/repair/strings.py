"""Where a badly quoted string ends. What follows a quote decides whether it is the closing one."""

import re
from typing import Literal

from whisperwood.minds.repair.marks import BREAK, BREAKS
from whisperwood.minds.repair.shape import Shape
from whisperwood.minds.repair.tree import Notes, Torn

# "text" may hold anything, "field" is one part of a listed item, and "item" is a member of a list.
Place = Literal["text", "field", "item"]

QUOTES = "\"'“”‘’＂「」`"
_DOUBLE = '"“”＂「」'
_SINGLE = "'‘’"
QUOTE = f"[{QUOTES}]"

QUOTED_KEY = re.compile(rf"{QUOTE}(?P<name> ?[\w$@][^{QUOTES}\n,:{{}}\[\]]{{0,60}}){QUOTE}\s*+[:：=]")
_BARE_KEY = re.compile(rf"(?P<name>\w{{1,30}}){QUOTE}? ?[:：=]")
_GAP = re.compile(r"\s*+(?P<comma>(?:[,，;；、。]|\.(?=\s))*+)\s*+")
_LAST_WORD = re.compile(rf"(?:{QUOTE}\w{{0,30}}{QUOTE}?\s*+)?\Z")
_COMMENT = re.compile(r"//|/\*|#|<!--|\.\.\.")

_WELL_FORMED = {
    quote: re.compile(rf"(?P<body>(?:[^{quote}\\\n]|\\.)*+)(?:(?P<closed>{quote})|\\?\Z)") for quote in "\"'"
}
_EVENT = re.compile(rf"(?P<mark>{BREAKS})|\\.|{QUOTE}|[{{}}\n]", re.DOTALL)
_INNER_KEY = re.compile(rf"\s*+(?P<quote>{QUOTE})\w{{1,30}}{QUOTE} ?:")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}


def unescaped(text: str) -> str:
    """An unknown escape stands for its own letter."""
    text = _ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else _ESCAPED.get(m[2], m[2]), text)
    # Joins the two halves of an escaped emoji.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _closes(text: str, after: int, place: Place, shape: Shape) -> bool:
    gap = _GAP.match(text, after)
    assert gap
    at, spaced = gap.end(), bool(gap[0])
    if _LAST_WORD.match(text, at) or text[at] in "}]｝］】" or text.startswith("```", at):
        return True
    if text[at] == ")":
        return place != "text" or text[at + 1 : at + 2] in ("", "\n", "]", "<", "`")
    if QUOTED_KEY.match(text, at) or BREAK.match(text, at) or (spaced and _COMMENT.match(text, at)):
        return True
    if place != "text" and (gap["comma"] or "\n" in gap[0] or (spaced and text[at] in QUOTES)):
        return True
    if gap["comma"] and text[at] in QUOTES:
        at += 1
    key = _BARE_KEY.match(text, at) if spaced else None
    return key is not None and (shape.is_key(key["name"]) or "\n" in gap[0])


def _opens_next_key(text: str, start: int, at: int, shape: Shape) -> bool:
    key = QUOTED_KEY.match(text, at)
    before = text[max(start, at - 40) : at].rstrip(" \t")
    return key is not None and shape.is_key(key["name"]) and before.endswith(tuple(",，.!?\n"))


def read_string(text: str, start: int, place: Place, shape: Shape, notes: Notes) -> tuple[str, int]:
    """The string whose opening quote is at `start`, and the position after it."""
    quote = text[start]
    if quote in "\"'" and text.startswith(quote * 3, start):
        notes.append("python-literals")
        end = text.find(quote * 3, start + 3)
        if end >= 0 and not BREAK.search(text, start, end):
            return unescaped(text[start + 3 : end]), end + 3
    if quote != '"':
        notes.append("single-quotes" if quote in "'`" else "full-width")
    whole = _WELL_FORMED[quote].match(text, start + 1) if quote in _WELL_FORMED else None
    if whole and whole["closed"] and _closes(text, whole.end(), place, shape):
        return unescaped(whole["body"]), whole.end()
    if whole and not whole["closed"] and place == "text":
        # The string is well formed until the text ends, so nothing inside it is read as structure.
        notes.append("truncated")
        return Torn(unescaped(BREAK.split(whole["body"], maxsplit=1)[0])), len(text)
    return _read_broken(text, start + 1, place, shape, notes)


def _read_broken(text: str, start: int, place: Place, shape: Shape, notes: Notes) -> tuple[str, int]:
    quote = text[start - 1]
    family = _DOUBLE if quote in _DOUBLE else _SINGLE if quote in _SINGLE else quote
    nested = 0  # Depth of JSON quoted inside the string. Its quotes do not end the string.
    end = len(text)
    for event in _EVENT.finditer(text, start):
        sign, at = event[0], event.start()
        if event["mark"] or (sign == "\n" and place == "field"):
            end = at
            break
        if sign == "{":
            inner = _INNER_KEY.match(text, at + 1)
            nested += bool(nested or (inner and inner["quote"] in family))
        elif nested:
            nested -= sign == "}"
        elif (sign == "}" and place == "field") or (
            sign in QUOTES and _opens_next_key(text, start, at, shape)
        ):
            notes.append("quotes")
            return unescaped(text[start:at].rstrip().rstrip(",，" + QUOTES)), at
        elif (sign in family or (place == "field" and sign in QUOTES)) and _closes(
            text, at + 1, place, shape
        ):
            if quote == '"':
                notes.append("quotes")
            return unescaped(text[start:at]), at + 1
    notes.append("truncated")
    return Torn(unescaped(text[start:end])), end
