"""Reading a reply written as "key: value" lines: YAML, Markdown, or a mixture that no YAML parser accepts."""

import re

from whisperwood.minds.repair.loose import Reader
from whisperwood.minds.repair.marks import BREAKS
from whisperwood.minds.repair.shape import Shape
from whisperwood.minds.repair.spelling import fold
from whisperwood.minds.repair.strings import QUOTES
from whisperwood.minds.repair.tree import Items, Node, Notes, Record, Torn

_LINE = re.compile(
    r"(?P<indent>[ \t]*+)(?P<bullet>(?:[-*•]|\d{1,2}[.)])(?:[ \t]++|(?=\r?\n)))?"
    r"(?:(?:#{1,4} (?=[A-Z]\w{2,8}:))?[*\"']{0,2}"
    r"(?P<key>[^\W\d][\w ]{0,30}+)[*\"']{0,2} ?[:：]\*{0,2}[ \t]*+)?"
)
_LINE_END = re.compile(rf"\n|\Z|{BREAKS}")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//)")
_NEXT_PAIR = re.compile(r"[,，; ] ?(\w{1,30}+) ?[:：=]")


def opening(shape: Shape) -> str:
    """A pattern for the start of an outline's first line."""
    heading = (
        rf"(?:(?:[-*]|#{{1,4}}) )?\*{{0,2}}(?i:{'|'.join(shape.fields)}|{shape.headings})\*{{0,2}} ?[:：]"
    )
    return rf"(?m:^)(?=[ \t]{{0,8}}(?:{heading}|{shape.item_lines}))"


def _scalar(words: str) -> str:
    return _COMMENT.split(words, maxsplit=1)[0].strip().rstrip(",").strip(QUOTES)


def _speech(words: str) -> str:
    words = words.strip().rstrip(",")
    if words in ("|", ">", "|-", ">-", "null", "~"):
        return ""
    return words[1:-1] if len(words) > 1 and words[0] in QUOTES and words[-1] in QUOTES else words


class _Outline:
    def __init__(self, text: str, at: int, shape: Shape, notes: Notes) -> None:
        self.shape = shape
        self.text = text
        self.at = at
        self.notes = notes
        self.fields: dict[str, Node] = {}
        self.section = ""
        self.margin = 0
        self.item: Record | None = None

    def read(self) -> Record:
        while self.at < len(self.text):
            line = _LINE.match(self.text, self.at)
            assert line
            start = self.at
            if not self._take(line):
                self.at = start
                break
            if not self.text.startswith("\n", self.at):
                break
            self.at += 1
        return Record(list(self.fields.items()))

    def _take(self, line: re.Match[str]) -> bool:
        """Read up to the end of this line. False if it is no part of the outline."""
        key, indent = line["key"] or "", len(line["indent"])
        name, listed = self.shape.names.get(fold(key)), self.shape.listed
        inside = bool(self.section) and indent > self.margin
        if name and not (inside and (self.section != listed or key not in self.shape.trailing)):
            if name in self.fields:
                return False
            self.section, self.margin = name, indent
            self.fields[name] = self._list(line) if name == listed else _speech(self._rest(line.end()))
            return True
        if listed and not self.section:
            self.section, self.margin, self.fields[listed] = listed, indent, Items()
        items = self.fields[listed] if listed and self.section == listed else None
        sign = self.text[line.end() : line.end() + 1]
        if not key and not line["bullet"] and sign in ("\n", "\r", "#", ""):
            self._rest(line.end())
        elif isinstance(items, Items) and (inside or not key or self.shape.is_item_key(key)):
            return self._item_line(items, line, inside)
        elif inside:
            words, so_far = self._rest(line.start()), self.fields.get(self.section)
            if isinstance(so_far, str) and len(so_far) < 1000:
                self.fields[self.section] = f"{so_far} {words.strip()}"
        elif key and " " not in key and sign not in ("{", "[") and listed not in self.fields:
            self.section, self.margin = "other", indent
            self._rest(line.end())
        else:
            return False
        return True

    def _list(self, line: re.Match[str]) -> Node:
        if self.text.startswith(("[", "{"), line.end()):
            return self._flow(line.end())
        return self._value(self._rest(line.end())) or Items()

    def _item_line(self, items: Items, line: re.Match[str], inside: bool) -> bool:
        key = line["key"]
        if line["bullet"] or not key:
            self.item = None
        if key:
            if self.item is None:
                self.item = Record()
                items.append(self.item)
            parts = [key, *_NEXT_PAIR.split(_COMMENT.split(self._rest(line.end()), maxsplit=1)[0])]
            self.item.pairs += zip(parts[::2], map(_scalar, parts[1::2]), strict=True)
            self.item.pairs[-1] = (parts[-2], self._value(parts[-1]))
        elif self.text.startswith(("[", "{"), line.end()) and (line["bullet"] or inside or not items):
            items.append(self._flow(line.end()))
        elif line["bullet"] or inside:
            if phrase := self._value(self._rest(line.end())):
                items.append(phrase)
        elif self.text.startswith("```", line.end()) and not items:
            self._rest(line.end())
        else:
            return False
        return True

    def _flow(self, start: int) -> Node:
        reader = Reader(self.text, start, self.shape, self.notes)
        node = reader.value(1, "item")
        self._rest(reader.at)
        return node

    def _value(self, words: str) -> str:
        """A YAML value has no closing mark, so a number that ends the text may have been cut short."""
        if self.at == len(self.text) and words[-1:].isdigit():
            self.notes.append("truncated")
            return Torn(words)
        return _scalar(words)

    def _rest(self, start: int) -> str:
        end = _LINE_END.search(self.text, start)
        assert end
        self.at = end.start()
        return self.text[start : self.at]


def read_outline(text: str, at: int, shape: Shape, notes: Notes) -> tuple[Record, int]:
    """The outline whose first line starts at `at`, and the position after it."""
    notes.append("yaml")
    outline = _Outline(text, at, shape, notes)
    return outline.read(), outline.at
