"""Pieces of the grammars and JSON schemas that hold a model to a reply's form."""

import json
from collections.abc import Iterable
from typing import Any


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def one_of(texts: Iterable[str]) -> str:
    return f"({' | '.join(map(literal, texts))})"


def grammar(rules: dict[str, str]) -> str:
    return "".join(f"{name} ::= {rule}\n" for name, rule in rules.items())


# Both are ASCII, so no character costs more than a token, with no brackets, so none spells a special one.
def free_text(most: int, *, colons: bool = True) -> str:
    """For a tuned model, which stops by itself."""
    return f"[ !#-9{':' * colons};=?-Z^-z|~]{{0,{most}}}"


def sentence(most: int, first: str = "[A-Z]", *, several: bool = False) -> str:
    """For an untuned model, which rambles until it is stopped."""
    return f"{first} [a-zA-Z0-9 ,'{'.!?' * several}-]{{1,{most - 2}}} [.!?]"


def between(low: int, high: int, *, regex: bool = False) -> str:
    """The whole numbers from `low` to `high`, as runs that differ in one digit and what follows it."""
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
    numbers = f"({' | '.join(runs)})"
    return numbers.replace('"', "").replace(" ", "") if regex else numbers


def choice(texts: Iterable[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(texts)}


def record(properties: dict[str, Any]) -> dict[str, Any]:
    """With only keywords that vLLM, llama.cpp and OpenAI's strict mode share."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
