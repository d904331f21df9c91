"""What the steps' replies share: each is a JSON object of one or two short strings."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from typing import TypeVar

from whisperwood.minds.constraints import (
    CLOSED,
    CLOSING,
    choice,
    grammar,
    literal,
    one_of,
    record,
    told_apart,
)
from whisperwood.minds.market.fields import FIELDS
from whisperwood.minds.repair.answers import Candidate
from whisperwood.minds.repair.shape import Shape
from whisperwood.minds.repair.spelling import plain
from whisperwood.minds.repair.tree import Node, Torn
from whisperwood.serving.exchange import Request, Turns

T = TypeVar("T")

SHAPE = Shape(
    {
        "heard": "claim hear intent understood reading meaning",
        "appeal": "felt tactic",
        "stance": "verdict belief strength",
        "say": f"answer reply response {FIELDS['say'].spellings}",
    },
    spoken="say",
)

# No worked example is shorter.
_EXAMPLE_TOKENS = 28

DENIAL = re.compile(r"\b(?:not|never)\b|n['’]t\b")


def reply_text(tuned: bool = True, **fields: str) -> str:
    """A tuned model writes its JSON without spaces."""
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":") if tuned else None)


def briefed(briefing: str, examples: Sequence[tuple[str, str]]) -> Turns:
    """Worked examples as earlier turns, which a small model follows far better than a list in its prompt."""
    (asked, answered), *rest = examples
    return (f"{briefing}\n\n{asked}", answered), *rest


def making_room(examples: Turns, message: str, spare_tokens: int) -> Turns:
    """A long message takes the place of the last examples, so that the request still fits a small context."""
    # Two plain letters take about a token at most, and any other byte may take one.
    tokens = len(re.sub(rb"[a-z ]{2}", b".", message.encode()))
    dropped = math.ceil(max(0, tokens - spare_tokens) / _EXAMPLE_TOKENS)
    # The first one holds the briefing.
    return examples[: max(1, len(examples) - dropped)]


def constrained(
    request: Request, key: str, rule: str, examples: Turns = (), *, tuned: bool, **rules: str
) -> Request:
    """The request, with a grammar for an object whose first `key` is followed by what `rule` admits.

    Only an untuned model is shown the `examples`.
    """
    request = request._replace(earlier=() if tuned else examples)
    opening = reply_text(tuned, **{key: ""}).removesuffix(CLOSING)
    root = f"{literal(opening)} {rule} {literal(CLOSING)}"
    return request._replace(gbnf=grammar({"root": root} | rules), opening=opening, endings=CLOSED)


def chosen(request: Request, key: str, choices: Sequence[str], examples: Turns, *, tuned: bool) -> Request:
    """The request, for an object whose only value is one of `choices`."""
    asked = constrained(request, key, one_of(choices), examples, tuned=tuned)
    return asked._replace(
        schema=record({key: choice(choices)}), endings=told_apart([it + CLOSING for it in choices])
    )


def words_in(node: Node) -> list[str]:
    """None, unless the node is a whole string."""
    whole = isinstance(node, str) and not isinstance(node, Torn)
    return re.findall(r"[^\W_]+", plain(str(node))) if whole else []


def sole_value(answer: Candidate, field: str, spellings: Mapping[str, T]) -> T | None:
    """The one value that a field's words spell. There is none if they spell several, or deny it."""
    node = answer.fields.get(field)
    values = {spellings[word] for word in words_in(node) if word in spellings}
    if len(values) != 1 or DENIAL.search(str(node).lower()):
        answer.notes.append("no-answer")
        return None
    return values.pop()
