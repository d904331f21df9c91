"""A forgiving reader of JSON and Python literals. It mends the punctuation and never touches a value."""

import re

from whisperwood.minds.repair.marks import BREAK, BREAKS
from whisperwood.minds.repair.shape import Shape
from whisperwood.minds.repair.spelling import fold
from whisperwood.minds.repair.strings import QUOTE, QUOTED_KEY, QUOTES, Place, read_string, unescaped
from whisperwood.minds.repair.tree import MAX_DEPTH, Items, Node, Notes, Number, Record, TooDeepError, Torn

CALL = r"\((?=\s*+\w{1,30} ?=)"
ESCAPED = r'[\[{](?:[\[{ ]|\\{1,4}[nrt]){0,40}+\\{1,7}"'

_BRACES, _BRACKETS = "{｛", "[［【("
_END_BRACES, _END_BRACKETS = "}｝)", "]］】"

_SPACE = re.compile(r"\s*+")
_COMMAS = re.compile(r"(?:[,，;；、。]|(?<=\")\.(?=\s))[\s,，;；、]*+")
_COMMENT = re.compile(r"//|#|--(?= )|/\*|<!--|\((?=[^\W\d][\w ]{0,60}+\))")
_EOL = r"(?=\n)"
_COMMENT_ENDS = {
    opener: re.compile(rf"{closer}|(?={BREAKS})|\Z")
    for opener, closer in {"//": _EOL, "#": _EOL, "--": _EOL, "/*": r"\*/", "<!--": "-->", "(": r"\)"}.items()
}
_STOP = re.compile(rf"\Z|```|</\w|{BREAKS}")
_ESCAPED_RUN = re.compile(rf'(?={ESCAPED})(?:(?!{BREAKS})[^"\\]|\\.)*+', re.DOTALL)
_CALL = re.compile(rf"[\w.]{{0,40}}{CALL}")
_BARE_KEY = re.compile(rf"(?P<name>[^\W\d][\w -]{{0,30}}+){QUOTE}? ?[:：=]")
_MISQUOTED_KEY = re.compile(
    rf"{QUOTE}(?P<name>\w{{1,30}})(?:[:：](?:{QUOTE}(?= ))?"
    rf"|{QUOTE},? (?=[\d\[]|{QUOTE}\w{{1,30}}{QUOTE}[,}}]))"
)
# A comma between digits stays in the value: "1,000" must not become 1.
_BARE_END = re.compile(
    rf"(?P<aside>\([^()\n]{{0,40}}\))|(?<!\d),|,(?!\d)|[，;；、\n{{}}｛｝\[\]］】)]|//|/\*|(?<=[\s\d])#|<!--|\Z"
    rf"|{QUOTE}\w{{1,30}}{QUOTE} ?[:：]|(?<= )(?P<name>\w{{1,30}}+)[:=]|```|{BREAKS}"
)
_NUMBER = re.compile(r"-?\d++(?:\.\d++)?")
_MORE_ITEMS = re.compile(r"[\s,]*+[{\]]")
_MORE_OF_PARENT = re.compile(rf"[\s,]*+(?:\}}|{QUOTE}?\w{{1,30}}{QUOTE}? ?:)")


class Reader:
    """Parses `text` forwards from the position `at`, and adds the name of each repair to `notes`."""

    def __init__(self, text: str, at: int, shape: Shape, notes: Notes) -> None:
        self.shape = shape
        self.text = text
        self.at = at
        self.notes = notes
        self._new_line = False

    def value(self, depth: int = 0, place: Place = "text") -> Node:
        if depth > MAX_DEPTH:
            raise TooDeepError
        self._skip_blanks()
        if _STOP.match(self.text, self.at):
            return Torn()
        sign = self.text[self.at]
        if run := _ESCAPED_RUN.match(self.text, self.at):
            self.at = run.end()
            return unescaped(run[0])
        if call := _CALL.match(self.text, self.at):
            self.notes.append("python-literals")
            self.at = call.end()
            return self.record(depth, listed=place == "item")
        if sign in _BRACES:
            self._step()
            return self.record(depth, listed=place == "item")
        if sign in _BRACKETS:
            self._step()
            return self._items(depth)
        if sign in QUOTES:
            string, self.at = read_string(self.text, self.at, place, self.shape, self.notes)
            return string
        return self._bare()

    def record(self, depth: int = 0, *, listed: bool = False) -> Record:
        """The pairs that follow an opening brace, or the place where one is missing."""
        record = Record()
        while self._advance(first=not record.pairs):
            sign = self.text[self.at]
            if sign in _END_BRACES:
                self._step()
                return record
            if sign in _END_BRACKETS:
                self.notes.append("brackets")
                if listed:
                    return record
                self._step()
            elif sign in _BRACES and not record.pairs:
                return self._doubled(depth, listed)
            elif sign in _BRACES and (listed or self._starts_over()):
                self.notes.append("brackets")
                return record
            elif key := self._key():
                if listed and key["name"] in self.shape.trailing and self._ends_reply(key.end()):
                    self.notes.append("brackets")
                    return record
                self._pair(record, key, depth)
            elif self._new_line and sign.isalpha() and record.pairs:
                self.notes.append("brackets")
                if isinstance(last := record.pairs[-1][1], Number):
                    # The prose may be a server's notice that it cut the reply short.
                    record.pairs[-1] = (record.pairs[-1][0], Torn(last))
                return record
            else:
                self._stray(record, depth)
        return record

    def _items(self, depth: int) -> Items:
        items = Items()
        while self._advance(first=not items):
            sign = self.text[self.at]
            if sign in _END_BRACKETS or sign == ")":
                self._step()
                return items
            if sign in _END_BRACES:
                self.notes.append("brackets")
                more = _MORE_ITEMS.match(self.text, self.at + 1)
                if more or _MORE_OF_PARENT.match(self.text, self.at + 1):
                    self._step()
                if not more:
                    return items
            elif key := QUOTED_KEY.match(self.text, self.at) or _BARE_KEY.match(self.text, self.at):
                self.notes.append("brackets")
                if not self.shape.is_item_key(key["name"]):
                    return items
                items.append(self.record(depth + 1, listed=True))
            elif sign in _BRACES and self._starts_over(*self.shape.leading) and depth:
                break
            else:
                start = self.at
                item = self.value(depth + 1, "item")
                if sign.isalpha() and _is_prose(item, self.shape):
                    self.at = start
                    break
                self.at = max(self.at, start + 1)
                items.append(item)
        items.cut = True
        return items

    def _pair(self, record: Record, key: re.Match[str], depth: int) -> None:
        name = key["name"].strip()
        if not key[0].startswith('"') or not key[0].endswith(":"):
            self.notes.append(_key_repair(key[0]))
        self.at = key.end()
        record.pairs.append(
            (name, self.value(depth + 1, "field" if self.shape.is_item_key(name) else "text"))
        )

    def _stray(self, record: Record, depth: int) -> None:
        start = self.at
        stray = self.value(depth + 1, "item")
        self.at = max(self.at, start + 1)
        self.notes.append("stray-text")
        if self.text[start].isdigit() and record.pairs and isinstance(record.pairs[-1][1], Number):
            # In `"price": 3, 5` it is unclear which price was meant, so neither is kept.
            record.pairs[-1] = (record.pairs[-1][0], None)
        record.pairs.append(("", stray))

    def _doubled(self, depth: int, listed: bool) -> Record:
        if depth >= MAX_DEPTH:
            raise TooDeepError
        self.notes.append("doubled-braces")
        self._step()
        record = self.record(depth + 1, listed=listed)
        self._skip_blanks()
        if self.text.startswith("}", self.at):
            self._step()
        elif self.text.startswith(",", self.at) and any(
            self.shape.is_item_key(name) for name, _ in record.pairs
        ):
            # Braces where a list was meant: {{item}, {item}}.
            return record if listed else Record([("", record), *(("", item) for item in self._items(depth))])
        return record

    def _bare(self) -> Node:
        start = self.at
        end = next(
            found
            for found in _BARE_END.finditer(self.text, start)
            if not found["aside"] and (not found["name"] or self.shape.is_key(found["name"]))
        )
        self.at = end.start()
        word = self.text[start : self.at].strip()
        self._skip_space()
        if end[0] in ("{", "[") or _STOP.match(self.text, self.at):
            return Torn(word)
        self.at = end.start()
        if _NUMBER.fullmatch(word):
            return Number(word)
        if word not in ("null", "true", "false"):
            self.notes.append("python-literals" if word in ("None", "True", "False") else "unquoted")
        return None if word in ("null", "None") else word.rstrip(QUOTES)

    def _key(self) -> re.Match[str] | None:
        found = QUOTED_KEY.match(self.text, self.at) or _BARE_KEY.match(self.text, self.at)
        if found:
            prose = self._new_line and " " in found["name"].strip() and found.re is _BARE_KEY
            return None if prose and not self.shape.is_key(found["name"]) else found
        found = _MISQUOTED_KEY.match(self.text, self.at)
        if found and self.shape.is_key(found["name"]):
            self.notes.append("quotes")
            return found
        return None

    def _starts_over(self, *names: str) -> bool:
        """Whether the brace here opens a whole new reply."""
        space = _SPACE.match(self.text, self.at + 1)
        assert space
        key = QUOTED_KEY.match(self.text, space.end())
        return key is not None and (key["name"] in names if names else fold(key["name"]) in self.shape.names)

    def _ends_reply(self, at: int) -> bool:
        """Whether no list closes soon after `at`, so that a key here is the reply's and not an item's."""
        return "]" not in self.text[at : at + 400]

    def _step(self) -> None:
        if not self.text[self.at].isascii():
            self.notes.append("full-width")
        self.at += 1

    def _skip_space(self) -> None:
        space = _SPACE.match(self.text, self.at)
        assert space
        self._new_line |= "\n" in space[0]
        if not space[0].isascii():
            self.notes.append("odd-spaces")
        self.at = space.end()

    def _skip_blanks(self) -> None:
        self._skip_space()
        while (opener := _COMMENT.match(self.text, self.at)) and not BREAK.match(self.text, self.at):
            self.notes.append("comments")
            end = _COMMENT_ENDS[opener[0]].search(self.text, opener.end())
            assert end
            self.at = end.end()
            self._skip_space()

    def _advance(self, *, first: bool) -> bool:
        """Move to the next member. False if the text breaks off first."""
        self._new_line = False
        self._skip_blanks()
        commas = ""
        while found := _COMMAS.match(self.text, self.at):
            commas += found[0].strip()
            self._new_line |= "\n" in found[0]
            self.at = found.end()
            self._skip_blanks()
        if _STOP.match(self.text, self.at):
            self.notes.append("truncated")
            return False
        expected = "" if first or self.text[self.at] in _END_BRACES + _END_BRACKETS else ","
        if commas != expected:
            self.notes.append("commas" if commas.isascii() else "full-width")
        return True


def _key_repair(key: str) -> str:
    if not (key[0] + key[-1]).isascii():
        return "full-width"
    return "python-literals" if key[-1] == "=" else "single-quotes" if key[0] == "'" else "unquoted"


def _is_prose(item: Node, shape: Shape) -> bool:
    """Whether unquoted words are prose after a list that was never closed, rather than one of its items."""
    words = item.split(maxsplit=1) if isinstance(item, str) else []
    return len(words) > 1 and fold(words[0]) not in shape.verbs
