"""Making text from a player or a model safe to print."""

import re

# Control codes, lone surrogates, and the marks that reverse the direction of writing.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")

# Every known special token is fenced by angle or square brackets, so look-alikes keep it plain text.
_DEFANGED = str.maketrans({"<": "‹", ">": "›", "[": "(", "]": ")", '"': "'"})


def one_line(text: str, limit: int | None = None) -> str:
    """`text` as one printable line. Accents and emoji survive; terminal escapes do not."""
    return " ".join(_UNPRINTABLE.sub(" ", text).split())[:limit]


def for_prompt(text: str, most_bytes: int | None = None) -> str:
    """`text` as it stands inside a prompt, with as many whole characters as fit in `most_bytes`."""
    return one_line(text).translate(_DEFANGED).encode()[:most_bytes].decode(errors="ignore")


def readable(path: str) -> str:
    """A path as text that can be stored and sent. Python keeps bytes that it cannot decode as surrogates."""
    return path.encode(errors="surrogateescape").decode(errors="replace")
