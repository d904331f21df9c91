"""Which passage is the answer, and where in its wrappers the four fields are."""

import re
from dataclasses import dataclass, field

from whisperwood.minds.repair import cues
from whisperwood.minds.repair.orders import parts_named
from whisperwood.minds.repair.passages import Passage, passages
from whisperwood.minds.repair.tree import Items, Node, Notes, Record, strict
from whisperwood.minds.repair.words import REPLY_KEYS, SIDES, fold

Fields = dict[str, Node]

# How many times a reply may have been encoded as a string.
_ENCODINGS = 4

_ENVELOPE = re.compile(
    "arguments|args|parameters|params|input|content|text|final|result|output|data|json"
    "|message|action|actioninput|.*(?:response|reply|answer|decision)"
)
_ASIDE = re.compile(
    "draft|example|default|previous|history|yesterday|tomorrow|last|past|next(?!move|action)|alternat|reject"
    "|consider|option|cancel|open|avoid|possible|potential|schema|format|template|scratch"
)
_BLANK = re.compile(r"<[\w ,'-]{1,80}>")
_PLACEHOLDER = re.compile(r"\.\.\.|…|<[^<]*>|\w+\W? ?\| ?\W?\w.*|string|str|int|integer|number|array")


@dataclass(slots=True)
class Candidate:
    """A passage that may be the answer. `bare` orders stood alone, outside any reply."""

    fields: Fields = field(default_factory=dict)
    notes: Notes = field(default_factory=list)
    bare: bool = False
    lead: str = ""
    tail: str = ""

    @property
    def broke_off(self) -> bool:
        orders = self.fields.get("orders")
        return isinstance(orders, Items) and orders.cut

    @property
    def echoed(self) -> bool:
        """Whether it is a template's own example: "<your thought>" beside orders that look real."""
        lines = [self.fields.get("thought"), self.fields.get("say")]
        return all(isinstance(line, str) and _BLANK.fullmatch(line) for line in lines)

    @property
    def template(self) -> bool:
        return any(_has_placeholder(self.fields.get(name)) for name in ("thought", "orders"))


def _has_placeholder(node: Node) -> bool:
    if isinstance(node, Record):
        return any(_has_placeholder(value) for _, value in node.pairs)
    if isinstance(node, Items):
        # An ellipsis after real orders is only a flourish.
        return any(_has_placeholder(item) for item in node[:1])
    return node is not None and len(node) < 120 and _PLACEHOLDER.fullmatch(node) is not None


def _is_order(node: Node) -> bool:
    if isinstance(node, Record):
        if any(_holds_orders(value) for _, value in node.pairs):
            return False
        named = parts_named(node)
        return len(named) > 2 or named == {"qty", "price"}
    return isinstance(node, str) and fold(node[:20].partition(" ")[0]) in SIDES and " " in node


def _joined(*nodes: Node) -> Items:
    joined = Items()
    for node in nodes:
        joined += node if isinstance(node, Items) else [node]
    return joined


def _field_named(key: str) -> str | None:
    if key.endswith("orders") and key not in SIDES and not _ASIDE.search(key):
        return "orders"
    return REPLY_KEYS.get(key)


def _own_fields(record: Record, notes: Notes) -> Fields:
    fields: Fields = {}
    exact = {key for key, _ in record.pairs}
    loose = Items()  # Orders that fell out of the list through a misplaced bracket.
    by_side = Record()
    previous = None
    for key, value in record.pairs:
        name = _field_named(fold(key))
        if not key and previous == "orders" and isinstance(value, Record | Items):
            loose += _joined(value)
            continue
        previous = name
        if fold(key) in SIDES and isinstance(value, Record | Items):
            by_side.pairs.append((key, value))
        elif name is None or (name != key and name in exact):
            notes.append("extra-keys")
        elif name in fields:
            notes.append("repeated")
        elif not (name == "say" and isinstance(value, Record)):
            fields[name] = value
            if name != key:
                notes.append("key-names")
    if loose:
        fields["orders"] = _joined(fields.get("orders"), loose)
    if by_side.pairs:
        fields.setdefault("orders", by_side)
    return fields


def _unwrap(node: Node, encodings: int, *, bare: bool = True) -> Candidate | None:
    """`bare` says whether orders that no "orders" key introduces count here."""
    if isinstance(node, str):
        encoded = bare and encodings < _ENCODINGS and (":" in node or "[" in node)
        inner = find_answer(node, [], encodings + 1) if encoded else None
        if inner:
            inner.notes.append("double-encoded")
        return inner
    if isinstance(node, Items):
        if bare and any(map(_is_order, node)) and not any(map(_holds_orders, node)):
            return Candidate({"orders": node}, ["bare-orders"], bare=True)
        inners = (_unwrap(item, encodings, bare=bare) for item in node)
        return _choose([inner for inner in inners if inner], ["wrapper"])
    if node is None or ("role", "user") in node.pairs:
        return None
    answer = Candidate()
    answer.fields = _own_fields(node, answer.notes)
    if bare and _is_order(node) and not _holds_orders(node):
        answer.fields["orders"] = Items([node])
        answer.notes = ["bare-orders"]
        answer.bare = "say" not in answer.fields
    orders = answer.fields.get("orders")
    if isinstance(orders, Record) and _holds_orders(orders):
        del answer.fields["orders"]
    if "orders" not in answer.fields:
        _look_inside(node, answer, encodings)
    return answer if answer.fields else None


def _holds_orders(node: Node) -> bool:
    return isinstance(node, Record) and any(fold(key) == "orders" for key, _ in node.pairs)


def _look_inside(record: Record, answer: Candidate, encodings: int) -> None:
    for key, value in record.pairs:
        name = fold(key)
        if not key or _ASIDE.search(name) or REPLY_KEYS.get(name) == "thought":
            continue
        if isinstance(value, str) and name in REPLY_KEYS and "thought" in answer.fields:
            continue  # Speech, whatever it quotes.
        inner = _unwrap(value, encodings, bare=_ENVELOPE.fullmatch(name) is not None)
        if inner and ("orders" in inner.fields or not answer.fields):
            answer.fields |= inner.fields
            answer.notes = [note for note in answer.notes if note != "extra-keys"] + ["wrapper", *inner.notes]
            answer.bare = inner.bare
            if "orders" in inner.fields:
                return


def _absorb(last: Candidate, piece: Candidate) -> None:
    if last.bare and piece.bare:
        orders = last.fields["orders"]
        assert isinstance(orders, Items)
        orders += _joined(piece.fields["orders"])
        orders.cut = True  # Nothing closes such a list, so a repeat in it is a loop.
    else:
        last.fields |= piece.fields
    last.bare |= piece.bare
    last.notes += ["split-reply", *piece.notes]
    last.tail = piece.tail


def _merge(answers: list[Candidate]) -> list[Candidate]:
    """Join neighbours that are pieces of one reply: an object for each field, or one for each order."""
    merged: list[Candidate] = []
    for answer in answers:
        last = merged[-1] if merged and cues.continues(answer.lead) else None
        if last and ((last.bare and answer.bare) or last.fields.keys().isdisjoint(answer.fields)):
            _absorb(last, answer)
        elif last and last.broke_off and not (answer.bare or answer.broke_off):
            answer.notes.append("repeated")
            merged[-1] = answer  # The model started over.
        else:
            merged.append(answer)
    return merged


def _standing(answer: Candidate, first: Candidate) -> tuple[int, ...]:
    in_json = "yaml" not in answer.notes[:1]
    return (
        "orders" in answer.fields or "say" in answer.fields,
        not answer.template,
        in_json and answer is first and cues.continues(answer.lead),
        not answer.bare,
        in_json,
        cues.conviction(answer.lead, answer.tail),
    )


def _choose(answers: list[Candidate], notes: Notes) -> Candidate | None:
    """The first of the likeliest: what a model writes after its answer is it failing to stop."""
    answers = _merge(answers)
    meant = [answer for answer in answers if not cues.is_draft(answer.lead, answer.tail, bare=answer.bare)]
    if len(meant) < len(answers):
        notes.append("draft")
    if not meant:
        return None
    chosen = max(meant, key=lambda answer: _standing(answer, answers[0]))
    if len(meant) > 1:
        template = any(answer.template for answer in meant if answer is not chosen)
        notes.append("template-echo" if template else "repeated")
    chosen.notes = [*chosen.notes, *notes]
    return chosen


def _answer_in(passage: Passage, encodings: int) -> Candidate | None:
    answer = _unwrap(passage.node, encodings)
    if answer:
        answer.notes = passage.notes + answer.notes
        answer.lead, answer.tail = passage.lead, passage.tail
    return answer


def find_answer(text: str, notes: Notes, encodings: int = 0) -> Candidate | None:
    """The answer in `text`, with its own notes. If there is none, `notes` may say why."""
    try:
        node = strict(text)
    except ValueError:
        answers = (_answer_in(passage, encodings) for passage in passages(text, notes))
        chosen = _choose([answer for answer in answers if answer], notes)
        if chosen and not chosen.notes:
            chosen.notes.append("syntax")
        return chosen
    if node == []:
        return Candidate({"orders": node}, ["bare-orders"], bare=True)
    return _unwrap(node, encodings)
