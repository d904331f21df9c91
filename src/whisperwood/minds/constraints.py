"""Building blocks for the GBNF grammars and JSON schemas that constrain a model's reply."""

import json
import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

from whisperwood.serving.exchange import Ending

# One piece of a grammar's rule: a literal, a class of characters, or a single sign.
_PIECE = re.compile(r'"(?:\\.|[^"])*"|\[[^]]*\]|\S')
# How a reply ends when its last value is a string. Stopping there saves writing the end token.
CLOSING = '"}'
CLOSED = (Ending(CLOSING),)


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def one_of(texts: Iterable[str]) -> str:
    return f"({' | '.join(map(literal, texts))})"


def told_apart(endings: Collection[str]) -> tuple[Ending, ...]:
    """Each is cut as soon as it can be mistaken for no other. Their starts must occur nowhere else."""

    def cut(ending: str) -> Ending:
        others = [other for other in endings if other != ending]
        starts = (ending[:at] for at in range(1, len(ending)))
        cue = next((it for it in starts if not any(it in other for other in others)), ending)
        return Ending(cue, ending.removeprefix(cue))

    return tuple(map(cut, endings))


def grammar(rules: dict[str, str]) -> str:
    return "".join(f"{name} ::= {rule}\n" for name, rule in rules.items())


# Both kinds of text are ASCII, so a character costs at most one token. Both leave out brackets, so that a
# model cannot spell a special token.
def free_text(most: int, *, colons: bool = True) -> str:
    """A rule for any text of up to `most` characters. It suits a tuned model, which stops by itself."""
    return f"[ !#-9{':' * colons};=?-Z^-z|~]{{0,{most}}}"


def sentence(most: int, first: str = "[A-Z]", *, several: bool = False) -> str:
    """A rule for text that must end as a sentence does. An untuned model rambles until it is stopped."""
    return f"{first} [a-zA-Z0-9 ,'{'.!?:;' * several}-]{{1,{most - 2}}} [.!?]"


@lru_cache(1024)
def between(low: int, high: int) -> str:
    """A rule for the whole numbers from `low` to `high`: 8 to 25 is [8-9] | "1" [0-9] | "2" [0-5]."""
    runs = []
    while low <= high:
        free = 0
        while low % 10 ** (free + 1) == 0 and low + 10 ** (free + 1) - 1 <= high:
            free += 1
        step = 10**free
        start, first = divmod(low // step, 10)
        last = min(9, first + (high + 1 - low) // step - 1)
        runs.append((f'"{start}" ' if start else "") + f"[{first}-{last}]" + " [0-9]" * free)
        low += (last - first + 1) * step
    return f"({' | '.join(runs)})"


def matching(rule: str) -> dict[str, Any]:
    """The schema of the strings that a grammar's `rule` admits. The rule must name no other rule."""
    return {"type": "string", "pattern": f"^({''.join(map(_regex, _PIECE.findall(rule)))})$"}


@lru_cache(1024)
def _regex(piece: str) -> str:
    # llama.cpp misreads the spaces and hyphens that `re.escape` would also escape.
    return re.sub(r"[.?*+|^$()\[\]{}]", r"\\\g<0>", json.loads(piece)) if piece[0] == '"' else piece


def choice(texts: Iterable[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(texts)}


def record(properties: dict[str, Any], optional: Collection[str] = ()) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": [name for name in properties if name not in optional],
        "additionalProperties": False,
    }
