"""Choosing the passage that is the answer, and finding its fields inside any wrapper objects."""

import re
from dataclasses import dataclass, field

from whisperwood.minds.repair import cues
from whisperwood.minds.repair.passages import Passage, passages
from whisperwood.minds.repair.shape import Shape
from whisperwood.minds.repair.spelling import fold
from whisperwood.minds.repair.tree import Items, Node, Notes, Record, strict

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
    """A passage that may be the answer. It is `bare` if it has only list items, with no reply around them."""

    shape: Shape
    fields: Fields = field(default_factory=dict)
    notes: Notes = field(default_factory=list)
    bare: bool = False
    lead: str = ""
    tail: str = ""

    @property
    def broke_off(self) -> bool:
        items = self.fields.get(self.shape.listed)
        return isinstance(items, Items) and items.cut

    @property
    def echoed(self) -> bool:
        """Whether the model copied a format example, with blanks such as "<your thought>" for its words."""
        lines = [self.fields.get(self.shape.private or self.shape.spoken), self.fields.get(self.shape.spoken)]
        return all(isinstance(line, str) and _BLANK.fullmatch(line) for line in lines)

    @property
    def template(self) -> bool:
        return any(_has_placeholder(self.fields.get(name)) for name in self.shape.leading)


def _has_placeholder(node: Node) -> bool:
    if isinstance(node, Record):
        return any(_has_placeholder(value) for _, value in node.pairs)
    if isinstance(node, Items):
        # Only the first item is checked, since "..." after real items does not make the reply a template.
        return any(_has_placeholder(item) for item in node[:1])
    return node is not None and len(node) < 120 and _PLACEHOLDER.fullmatch(node) is not None


def _is_item(node: Node, shape: Shape) -> bool:
    if isinstance(node, Record):
        return not any(_holds_list(value, shape) for _, value in node.pairs) and shape.is_item(node)
    return isinstance(node, str) and fold(node[:20].partition(" ")[0]) in shape.verbs and " " in node


def _bare(items: Node, shape: Shape) -> Candidate:
    return Candidate(shape, {shape.listed: items}, [f"bare-{shape.listed}"], bare=True)


def _joined(*nodes: Node) -> Items:
    joined = Items()
    for node in nodes:
        joined += node if isinstance(node, Items) else [node]
    return joined


def _field_named(key: str, shape: Shape) -> str | None:
    if shape.listed and key.endswith(shape.listed) and key not in shape.verbs and not _ASIDE.search(key):
        return shape.listed
    return shape.names.get(key)


def _own_fields(record: Record, shape: Shape, notes: Notes) -> Fields:
    fields: Fields = {}
    exact = {key for key, _ in record.pairs}
    loose = Items()  # Items that fell out of the list through a misplaced bracket.
    by_verb = Record()
    previous = None
    for key, value in record.pairs:
        name = _field_named(fold(key), shape)
        if not key and previous == shape.listed and isinstance(value, Record | Items):
            loose += _joined(value)
            continue
        previous = name
        if fold(key) in shape.verbs and isinstance(value, Record | Items):
            by_verb.pairs.append((key, value))
        elif name is None or (name != key and name in exact):
            notes.append("extra-keys")
        elif name in fields:
            notes.append("repeated")
        elif not (name == shape.spoken and isinstance(value, Record)):
            fields[name] = value
            if name != key:
                notes.append("key-names")
    if loose:
        fields[shape.listed] = _joined(fields.get(shape.listed), loose)
    if by_verb.pairs:
        fields.setdefault(shape.listed, by_verb)
    return fields


def _unwrap(node: Node, shape: Shape, encodings: int, *, bare: bool = True) -> Candidate | None:
    """Find the reply inside `node`. `bare` says whether list items count here without their field's key."""
    if isinstance(node, str):
        encoded = bare and encodings < _ENCODINGS and (":" in node or "[" in node)
        inner = find_answer(node, shape, [], encodings + 1) if encoded else None
        if inner:
            inner.notes.append("double-encoded")
        return inner
    if isinstance(node, Items):
        if (
            bare
            and any(_is_item(it, shape) for it in node)
            and not any(_holds_list(it, shape) for it in node)
        ):
            return _bare(node, shape)
        inners = (_unwrap(item, shape, encodings, bare=bare) for item in node)
        return _choose([inner for inner in inners if inner], ["wrapper"])
    if node is None or ("role", "user") in node.pairs:
        return None
    answer = Candidate(shape)
    answer.fields = _own_fields(node, shape, answer.notes)
    if bare and _is_item(node, shape) and not _holds_list(node, shape):
        answer.fields[shape.listed] = Items([node])
        answer.notes = [f"bare-{shape.listed}"]
        answer.bare = shape.spoken not in answer.fields
    items = answer.fields.get(shape.listed)
    if isinstance(items, Record) and _holds_list(items, shape):
        del answer.fields[shape.listed]
    if shape.listed not in answer.fields:
        _look_inside(node, answer, encodings)
    return answer if answer.fields else None


def _holds_list(node: Node, shape: Shape) -> bool:
    return isinstance(node, Record) and any(fold(key) == shape.listed for key, _ in node.pairs)


def _look_inside(record: Record, answer: Candidate, encodings: int) -> None:
    shape = answer.shape
    for key, value in record.pairs:
        name = fold(key)
        if not key or _ASIDE.search(name) or shape.names.get(name) == shape.private:
            continue
        if isinstance(value, str) and name in shape.names and shape.private in answer.fields:
            continue  # This is speech, so any JSON in it is only being quoted.
        inner = _unwrap(value, shape, encodings, bare=_ENVELOPE.fullmatch(name) is not None)
        if inner and (shape.listed in inner.fields or not answer.fields):
            answer.fields |= inner.fields
            answer.notes = [note for note in answer.notes if note != "extra-keys"] + ["wrapper", *inner.notes]
            answer.bare = inner.bare
            if shape.listed in inner.fields:
                return


def _absorb(last: Candidate, piece: Candidate) -> None:
    if last.bare and piece.bare:
        items = last.fields[last.shape.listed]
        assert isinstance(items, Items)
        items += _joined(piece.fields[last.shape.listed])
        items.cut = True  # The list has no closing bracket, so repeats are treated as a loop.
    else:
        last.fields |= piece.fields
    last.bare |= piece.bare
    last.notes += ["split-reply", *piece.notes]
    last.tail = piece.tail


def _merge(answers: list[Candidate]) -> list[Candidate]:
    """Join neighbours that are pieces of one reply: an object for each field, or one for each item."""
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
    """A sort key for how likely a candidate is to be the answer, with the strongest evidence first."""
    in_json = "yaml" not in answer.notes[:1]
    return (
        answer.shape.listed in answer.fields or answer.shape.spoken in answer.fields,
        not answer.template,
        in_json and answer is first and cues.continues(answer.lead),
        not answer.bare,
        in_json,
        cues.conviction(answer.lead, answer.tail),
    )


def _choose(answers: list[Candidate], notes: Notes) -> Candidate | None:
    """Pick the likeliest candidate. The first wins a tie, since models often ramble on after their answer."""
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


def _answer_in(passage: Passage, shape: Shape, encodings: int) -> Candidate | None:
    answer = _unwrap(passage.node, shape, encodings)
    if answer:
        answer.notes = passage.notes + answer.notes
        answer.lead, answer.tail = passage.lead, passage.tail
    return answer


def find_answer(text: str, shape: Shape, notes: Notes, encodings: int = 0) -> Candidate | None:
    """The answer in `text`, with its own notes. If there is none, the reason may be added to `notes`."""
    try:
        node = strict(text)
    except ValueError:
        answers = (_answer_in(passage, shape, encodings) for passage in passages(text, shape, notes))
        chosen = _choose([answer for answer in answers if answer], notes)
        if chosen and not chosen.notes:
            chosen.notes.append("syntax")
        return chosen
    if node == [] and shape.listed:
        return _bare(node, shape)
    return _unwrap(node, shape, encodings)
