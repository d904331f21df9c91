"""Finding the JSON-like passages of a reply, except in reasoning or in turns that the model made up."""

import re
from dataclasses import dataclass
from functools import cache

from whisperwood.minds.repair import cues, marks
from whisperwood.minds.repair.loose import CALL, ESCAPED, Reader
from whisperwood.minds.repair.outline import opening, read_outline
from whisperwood.minds.repair.shape import Shape
from whisperwood.minds.repair.spelling import detokenized
from whisperwood.minds.repair.strings import QUOTE
from whisperwood.minds.repair.tree import Node, Notes

_KEY = rf"(?:{QUOTE} ?[\w$@]|[^\W\d]\w{{0,30}}+{QUOTE}? ?[:：=]|//|/\*|#)"

_AFTER_HEADING = re.compile(
    rf"{marks.OPENS}|{marks.OWN_TURNS}|{marks.USER_TURNS}|{marks.TURN_ENDS}|(?P<closes>{marks.CLOSES})"
)
_SPELLED_LAYOUT = re.compile(r'[{,](?:\\[nt]){1,4} {0,16}"\w{1,30}":')
_BLANK_TO_END = re.compile(r"\s*+\Z")
_WORD = re.compile(r"\w")
_WRAPPING = {
    "fences": re.compile(r"(?:```|~~~)\w{0,10}"),
    "special-tokens": re.compile(r"<\|(?:start|channel|constrain)\|>[\w .=]{0,60}|<[^<>\n]{1,40}>"),
}


@dataclass(slots=True)
class Passage:
    """A parsed passage, the repairs that it needed, and the prose before and after it."""

    node: Node
    notes: Notes
    lead: str
    tail: str = ""


@cache
def _events(shape: Shape) -> re.Pattern[str]:
    first, second, *_ = shape.fields
    patterns = {
        "opens": marks.OPENS,
        "closes": marks.CLOSES,
        "final": marks.FINAL_CHANNEL,
        "ends": marks.TURN_ENDS,
        "user": marks.USER_TURNS,
        "heading": marks.USER_HEADINGS,
        "later": marks.LATER_HEADINGS,
        "own": marks.OWN_TURNS,
        "braceless": rf"{QUOTE}(?i:{'|'.join(shape.fields)}){QUOTE} ?[:：]"
        rf"|(?m:^)(?={first} ?[:=][^\n]{{0,400}}?, ?{second} ?[:=]"
        rf"|(?:{'|'.join(shape.leading)}) ?=)",
        "outline": opening(shape),
        "comment": r"(?m:^)[ \t]{0,8}(?://|# ?(?=[{\[]))[^\n<]*+"
        r"|/\*(?:[^*<]|\*(?!/))*+|<!--(?:[^-<]|-(?!->))*+",
        "value": rf"[{{｛]\s*+(?:[{{｛]|{_KEY})|[\[［【]\s*+(?:[{{｛\[\"'“]|//|/\*|#|\w{{1,30}}\()"
        rf"|{CALL}|{ESCAPED}",
    }
    return re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in patterns.items()))


def _decoded(text: str, notes: Notes) -> str:
    """Undo damage to the whole text, such as leftover tokenizer marks and HTML escaping."""
    decoded = detokenized(text)
    if _SPELLED_LAYOUT.search(decoded):
        decoded = decoded.replace("\\n", "\n").replace("\\t", "\t")
    if "&lt;" in decoded or ("&quot;" in decoded and '"' not in decoded):
        decoded = decoded.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", '"')
    if decoded != text:
        notes.append("detokenizer")
    return decoded


def _prose(text: str, notes: Notes) -> str:
    for name, pattern in _WRAPPING.items():
        text, count = pattern.subn("", text)
        if count:
            notes.append(name)
    if text.strip():
        notes.append("prose" if _WORD.search(text) else "stray-text")
    return text


def _read(kind: str | None, text: str, start: int, shape: Shape, notes: Notes) -> tuple[Node, int]:
    if kind == "outline":
        return read_outline(text, start, shape, notes)
    reader = Reader(text, start, shape, notes)
    if kind == "braceless":
        notes.append("brackets")
        return reader.record(), reader.at
    return reader.value(), reader.at


def _still_reasoning(text: str, at: int) -> int | None:
    """Where a closing tag such as </think> follows a heading, which was then only part of the reasoning."""
    found = _AFTER_HEADING.search(text, at)
    return found.start() if found and found["closes"] else None


class _Walk:
    """One pass over the text. Marks inside a well-formed string are ignored, since `Reader` consumes them."""

    def __init__(self, text: str, shape: Shape, notes: Notes) -> None:
        self.shape = shape
        self.text = text
        self.notes = notes
        self.found: list[Passage] = []
        self.prose: list[str] = []
        self.spoken = False
        self.reasoned = False
        self.in_final = False

    def run(self) -> list[Passage]:
        at: int | None = 0
        while at is not None:
            event = _events(self.shape).search(self.text, at)
            self.prose.append(_prose(self.text[at : event.start() if event else None], self.notes))
            self.spoken |= bool(self.found or _WORD.search(self.prose[-1]))
            at = self._after(event) if event else None
        self._take_prose()
        if marks.BARE_CHANNEL.match(self.text) and not self.reasoned:
            return self._after_bare_reasoning()
        return self.found

    def _after_bare_reasoning(self) -> list[Passage]:
        """This reasoning has no end mark, so any passage but one that ends the text may be a draft."""
        ending = [passage for passage in self.found[-1:] if not _WORD.search(passage.tail)]
        self.notes.append("reasoning" if ending else "unfinished-reasoning")
        return ending

    def _after(self, event: re.Match[str]) -> int | None:
        """Handle one mark or passage. Returns where to continue, or None if the model's own turn is over."""
        match event.lastgroup:
            case "opens":
                return self._skip_reasoning(event)
            case "final" if self.in_final and self.found:
                return self._run_on(event)
            case "closes" if self.reasoned and _BLANK_TO_END.match(self.text, event.end()):
                self.notes.append("special-tokens")
            case "closes" | "final":
                # Some templates put the opening tag in the prompt, so all that came before was reasoning.
                self.notes.append("reasoning" if self.spoken else "special-tokens")
                self.found, self.prose, self.spoken, self.reasoned = [], [], False, True
                self.in_final = event.lastgroup == "final"
            case "later" if not (self.found or cues.passes(self.prose[-1])):
                self.prose.append(_prose(event[0], self.notes))
            case "heading" | "later":
                return _still_reasoning(self.text, event.end()) or self._run_on(event)
            case "ends" if not self.spoken:
                self.notes.append("special-tokens")
            case "own" if not self.found:
                self.notes.append("special-tokens")
            case "user" | "ends" | "own":
                return self._run_on(event)
            case "comment":
                self.notes.append("comments")
            case kind:
                mended: Notes = []
                node, end = _read(kind, self.text, event.start(), self.shape, mended)
                self.found.append(Passage(node, mended, self._take_prose()))
                return max(end, event.start() + 1)
        return event.end()

    def _skip_reasoning(self, event: re.Match[str]) -> int | None:
        answered = self.found and self.reasoned
        end = None if answered else marks.end_of_reasoning(self.text, event.start())
        self.notes.append("reasoning" if end or self.found else "unfinished-reasoning")
        self.reasoned = True
        return end

    def _run_on(self, event: re.Match[str]) -> int | None:
        self.notes.append("special-tokens" if _BLANK_TO_END.match(self.text, event.end()) else "run-on")
        return None

    def _take_prose(self) -> str:
        prose, self.prose = "".join(self.prose), []
        if self.found:
            self.found[-1].tail = prose
        return prose


def passages(text: str, shape: Shape, notes: Notes) -> list[Passage]:
    return _Walk(_decoded(text, notes), shape, notes).run()
