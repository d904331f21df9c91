"""Reading a reply of any kind from a model's text, and the one-line text fields that all kinds have."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Literal

from whisperwood.minds.mind import D
from whisperwood.minds.repair.answers import Candidate, find_answer
from whisperwood.minds.repair.shape import Shape
from whisperwood.minds.repair.tree import MAX_CHARS, Items, Node, Notes, TooDeepError
from whisperwood.public.market import Decision, Order
from whisperwood.support.text import one_line


@dataclass(frozen=True, slots=True)
class Reply(Generic[D]):
    """What could be read from a model's text.

    `status` is "dropped" when nothing could. `repairs` names each thing that was mended or left out.
    """

    decision: D
    status: Literal["clean", "repaired", "dropped"]
    repairs: tuple[str, ...] = ()

    @property
    def orders(self: "Reply[Decision]") -> tuple[Order, ...]:
        return self.decision.orders


def read_text(text: object, shape: Shape, read: Callable[[Candidate], D | None], nothing: D) -> Reply[D]:
    """Find the answer in `text` and `read` it. If that fails, the decision is `nothing`. It never raises."""
    notes: Notes = []
    try:
        answer = _find(text, shape, notes)
        saved = read(answer) if answer else None
    except TooDeepError:
        return Reply(nothing, "dropped", ("too-deep",))
    except Exception as error:  # A bug in the parser must cost one decision, never the game.
        return Reply(nothing, "dropped", (f"parser-fault:{type(error).__name__}",))
    notes = answer.notes if answer else notes
    if saved is None:
        return Reply(nothing, "dropped", _named(notes))
    return Reply(saved, "repaired" if notes else "clean", _named(notes))


def _find(text: object, shape: Shape, notes: Notes) -> Candidate | None:
    if not isinstance(text, str | bytes | bytearray):
        notes.append("empty" if text is None else "not-text")
    elif len(text) > MAX_CHARS:
        notes.append("too-long")
    elif not (text := text if isinstance(text, str) else text.decode(errors="replace")).strip():
        notes.append("empty")
    elif answer := find_answer(text, shape, notes):
        return answer
    else:
        notes.append("no-answer")
    return None


def _named(notes: Notes) -> tuple[str, ...]:
    """Each note once, with a count for anything that was dropped more than once."""
    counts = Counter(notes).items()
    return tuple(f"{note} x{n}" if n > 1 and note.startswith("dropped-") else note for note, n in counts)


def read_line(name: str, limit: int, node: Node, notes: Notes) -> str:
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
