"""The structured passages of the model's own turn: none from its reasoning, none from a turn it made up."""

import re
from dataclasses import dataclass

from whisperwood.minds.repair import marks
from whisperwood.minds.repair.loose import CALL, Reader
from whisperwood.minds.repair.outline import OPENING, read_outline
from whisperwood.minds.repair.strings import QUOTES, unescaped
from whisperwood.minds.repair.tree import Node, Notes
from whisperwood.minds.repair.words import detokenized

_Q = f"[{QUOTES}]"
_KEY = rf"(?:{_Q} ?[\w$@]|[^\W\d]\w{{0,30}}+{_Q}? ?[:：=]|//|/\*|#)"

_EVENT = re.compile(
    "|".join(
        f"(?P<{name}>{pattern})"
        for name, pattern in {
            "opens": marks.OPENS,
            "closes": marks.CLOSES,
            "ends": marks.TURN_ENDS,
            "user": marks.USER_TURNS,
            "heading": marks.USER_HEADINGS,
            "own": marks.OWN_TURNS,
            "braceless": rf"{_Q}(?i:thought|orders|expects|say){_Q} ?[:：]"
            r"|(?m:^)(?=thought ?[:=][^\n]{0,400}?, ?orders ?[:=]|(?:thought|orders) ?=)",
            "outline": OPENING,
            "comment": r"(?m:^)[ \t]{0,8}(?://|# ?(?=[{\[]))[^\n<]*+"
            r"|/\*(?:[^*<]|\*(?!/))*+|<!--(?:[^-<]|-(?!->))*+",
            "escaped": r"[\[{](?:[\[{ ]|\\{1,4}[nrt]){0,40}+\\{1,7}\"",
            "value": rf"[{{｛]\s*+(?:[{{｛]|{_KEY})|[\[［【]\s*+(?:[{{｛\[\"'“]|//|/\*|#|\w{{1,30}}\()|{CALL}",
        }.items()
    )
)
_AFTER_HEADING = re.compile(rf"{marks.OPENS}|{marks.OWN_TURNS}|{marks.USER_TURNS}|(?P<closes></think>)")
_ESCAPED_RUN = re.compile(rf"(?:(?!{marks.BREAKS})[^\"\\]|\\.)*+", re.DOTALL)
_SPELLED_LAYOUT = re.compile(r'[{,](?:\\[nt]){1,4} {0,16}"\w{1,30}":')
_WORD = re.compile(r"\w")
_WRAPPING = {
    "fences": re.compile(r"(?:```|~~~)\w{0,10}"),
    "special-tokens": re.compile(r"<\|(?:start|channel|constrain)\|>[\w .=]{0,60}|<[^<>\n]{1,40}>"),
}


@dataclass(slots=True)
class Passage:
    """`node` is a string when the passage was JSON escaped once more. `lead` and `tail` are the prose around it."""

    node: Node
    notes: Notes
    lead: str
    tail: str = ""


def _decoded(text: str, notes: Notes) -> str:
    """Undo what happened to the whole text on its way here."""
    decoded = detokenized(text)
    if _SPELLED_LAYOUT.search(decoded):
        decoded = decoded.replace("\\n", "\n").replace("\\t", "\t")
    if "&quot;" in decoded and '"' not in decoded:
        decoded = decoded.replace("&quot;", '"')
    if '""orders""' in decoded:
        decoded = decoded.replace('""', '"')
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


def _read(kind: str | None, text: str, start: int, notes: Notes) -> tuple[Node, int]:
    if kind == "outline":
        return read_outline(text, start, notes)
    if kind == "escaped":
        run = _ESCAPED_RUN.match(text, start)
        assert run
        return unescaped(run[0]), run.end()
    reader = Reader(text, start, notes)
    if kind == "braceless":
        notes.append("brackets")
        return reader.record(), reader.at
    return reader.value(), reader.at


def _still_reasoning(text: str, at: int) -> int | None:
    """Where a lone </think> follows "User:", which shows the heading to be part of the reasoning."""
    found = _AFTER_HEADING.search(text, at)
    return found.start() if found and found["closes"] else None


def passages(text: str, notes: Notes) -> list[Passage]:
    """Walks the text once. A mark inside a well-formed string is only text, since the reader steps over it."""
    text = _decoded(text, notes)
    found: list[Passage] = []
    prose: list[str] = []
    at = 0
    reasoned = spoken = False
    while event := _EVENT.search(text, at):
        kind = event.lastgroup
        prose.append(_prose(text[at : event.start()], notes))
        spoken = spoken or bool(found) or bool(_WORD.search(prose[-1]))
        resume: int | None = event.end()
        if kind == "opens":
            resume = None if found and reasoned else marks.end_of_reasoning(text, event.start())
            notes.append("reasoning" if resume or found else "unfinished-reasoning")
            reasoned = True
        elif kind == "closes":
            # Some templates put the opening tag in the prompt, so all that came before was reasoning.
            notes.append("reasoning")
            found, prose, reasoned, spoken = [], [], True, False
        elif kind == "heading":
            resume = _still_reasoning(text, event.end())
        elif kind == "user" or (kind == "ends" and spoken) or (kind == "own" and found):
            resume = None
        elif kind in ("ends", "own", "comment"):
            notes.append("comments" if kind == "comment" else "special-tokens")
        else:
            own: Notes = []
            node, end = _read(kind, text, event.start(), own)
            lead, prose, resume = "".join(prose), [], max(end, event.start() + 1)
            if found:
                found[-1].tail = lead
            found.append(Passage(node, own, lead))
        if resume is None:
            if kind != "opens":
                notes.append("run-on" if text[event.end() :].strip() else "special-tokens")
            break
        at = resume
    else:
        prose.append(_prose(text[at:], notes))
    if found:
        found[-1].tail = "".join(prose)
    return found
