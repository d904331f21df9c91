"""What the steps' replies share: each is a JSON object of one or two short strings."""

import json
import re

from whisperwood.minds.constraints import literal
from whisperwood.minds.market.fields import FIELDS
from whisperwood.minds.repair.shape import Shape
from whisperwood.minds.repair.spelling import plain
from whisperwood.minds.repair.tree import Node, Torn

SHAPE = Shape(
    {
        "heard": "claim hear understood reading meaning",
        "appeal": "felt tactic",
        "stance": "verdict belief strength",
        "say": f"answer reply response {FIELDS['say'].spellings}",
    },
    spoken="say",
)

CLOSE = literal('"}')
DENIAL = re.compile(r"\b(?:not|never)\b|n['’]t\b")


def reply_text(tuned: bool = True, **fields: str) -> str:
    """A tuned model writes its JSON without spaces."""
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":") if tuned else None)


def opening(key: str, tuned: bool) -> str:
    """The grammar's rule for a reply up to its first value."""
    return literal(reply_text(tuned, **{key: ""}).removesuffix('"}'))


def words_in(node: Node) -> list[str]:
    """None, unless the node is a whole string."""
    whole = isinstance(node, str) and not isinstance(node, Torn)
    return re.findall(r"[^\W_]+", plain(str(node))) if whole else []
