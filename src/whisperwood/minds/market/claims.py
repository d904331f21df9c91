"""Reading a claim, such as "honey up", however the model worded it."""

import re

from whisperwood.minds.market.words import DIRECTION_NAMES, GOOD_NAMES, NOTHING
from whisperwood.minds.repair.spelling import fold, plain
from whisperwood.minds.repair.tree import Items, Node, Notes, Record, Torn
from whisperwood.public.market import Claim

_WORD = re.compile(r"[^\W\d_]+")
_DENIAL = re.compile(r"\b(?:not|no|never|unlikely|doubt)\b|n['’]t\b")


def _words(node: Node) -> str:
    if isinstance(node, Record):
        return " ".join(f"{key} {_words(value)}" for key, value in node.pairs)
    if isinstance(node, Items):
        return " ".join(map(_words, node))
    return "" if node is None or isinstance(node, Torn) else node


def read_claim(node: Node, notes: Notes, field: str = "expects") -> Claim | None:
    """A claim needs exactly one good, exactly one direction and no denial."""
    written = _words(node)
    text = plain(written)
    words = _WORD.findall(text)
    goods = {GOOD_NAMES[word] for word in words if word in GOOD_NAMES and word != "wood"}
    directions = {DIRECTION_NAMES[word] for word in words if word in DIRECTION_NAMES}
    if len(goods) == len(directions) == 1 and not _DENIAL.search(text):
        claim = Claim(goods.pop(), directions.pop())
        if str(claim) != node:
            notes.append(f"{field}-wording")
        return claim
    if (written and not text) or fold(text) not in NOTHING:
        notes.append(f"dropped-{field}")
    return None
