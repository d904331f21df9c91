"""The way of one reply through the repair layer."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from whisperwood.minds.repair.answers import Candidate, find_answer
from whisperwood.minds.repair.claims import read_claim
from whisperwood.minds.repair.lists import declines, read_orders
from whisperwood.minds.repair.tree import MAX_CHARS, Items, Node, Notes, TooDeepError
from whisperwood.public.market import Decision, Order
from whisperwood.public.text import SAY_LIMIT, THOUGHT_LIMIT, one_line


@dataclass(frozen=True, slots=True)
class Reply:
    """What was saved from a model's text.

    `status` is "dropped" when nothing was. `repairs` names each repair and each drop.
    """

    decision: Decision
    status: Literal["clean", "repaired", "dropped"]
    repairs: tuple[str, ...] = ()

    @property
    def orders(self) -> tuple[Order, ...]:
        return self.decision.orders


def parse_reply(text: object) -> Reply:
    """Read a model's reply. Never raises, and never returns an order that the model did not place."""
    if not isinstance(text, str | bytes | bytearray):
        return _dropped(["empty" if text is None else "not-text"])
    if len(text) > MAX_CHARS:
        return _dropped(["too-long"])
    if not isinstance(text, str):
        text = text.decode(errors="replace")
    if not text.strip():
        return _dropped(["empty"])
    notes: Notes = []
    try:
        answer = find_answer(text, notes)
        return _read(answer) if answer else _dropped([*notes, "no-answer"])
    except TooDeepError:
        return _dropped(["too-deep"])
    except Exception as error:  # A fault here must cost one decision, never the game.
        return _dropped([f"parser-fault:{type(error).__name__}"])


def _read(answer: Candidate) -> Reply:
    fields, notes = answer.fields, answer.notes
    if answer.echoed:
        return _dropped([*notes, "template-echo"])
    if "orders" not in fields:
        notes.append("no-orders")
    decision = Decision(
        orders=read_orders(fields.get("orders", Items()), notes),
        expects=read_claim(fields.get("expects"), notes),
        say=_line(fields.get("say"), "say", SAY_LIMIT, notes),
        thought=_line(fields.get("thought"), "thought", THOUGHT_LIMIT, notes),
    )
    passes = "orders" in fields and declines(fields["orders"])
    if not (decision.orders or passes):
        if answer.template:
            return _dropped([*notes, "template-echo"])
        # A thought alone changes nothing in the wood, so the stand-in does better.
        if not (decision.say or decision.expects):
            return _dropped([*notes, "no-answer"])
    return Reply(decision, "repaired" if notes else "clean", _named(notes))


def _line(node: Node, name: str, limit: int, notes: Notes) -> str:
    if isinstance(node, Items) and all(isinstance(item, str) for item in node):
        notes.append("joined-text")
        node = " ".join(map(str, node))
    if node is None or isinstance(node, str):
        line = one_line(node or "")
        if len(line) > limit:
            notes.append(f"shortened-{name}")
        return line[:limit]
    notes.append(f"dropped-{name}")
    return ""


def _named(notes: Notes) -> tuple[str, ...]:
    """Each name once, with a count for a drop that happened again."""
    counts = Counter(notes).items()
    return tuple(f"{note} x{n}" if n > 1 and note.startswith("dropped-") else note for note, n in counts)


def _dropped(notes: Notes) -> Reply:
    return Reply(Decision(), "dropped", _named(notes))
