"""Our grammars as regular expressions. No rule leads back to itself, so each can be unfolded into one."""

import json
import re
from collections import deque

PIECE = re.compile(r'"(?:\\.|[^"])*"|\[[^]]*\](?:\{[\d,]+\})?|[a-z][a-z-]*|\S')


def unfolded(grammar):
    rules = dict(line.split(" ::= ") for line in grammar.splitlines())

    def unfold(piece):
        if piece in rules:
            return f"(?:{''.join(map(unfold, PIECE.findall(rules[piece])))})"
        return f"(?:{re.escape(json.loads(piece))})" if piece[0] == '"' else piece

    return re.compile(unfold("root"))


def accepts(grammar, text):
    """The same as matching the unfolded grammar, without the long wait for it to compile."""
    rules = dict(line.split(" ::= ") for line in grammar.splitlines())

    def after(piece, start):
        """Each place in the text at which `piece` can end."""
        if piece in rules:
            return either(deque(PIECE.findall(rules[piece])), {start})
        if piece[0] == '"':
            return [start + len(words)] if text.startswith(words := json.loads(piece), start) else []
        assert piece[0] == "[", f"{piece} is not understood"
        return [end for end in range(start, len(text) + 1) if re.fullmatch(piece, text[start:end])]

    def either(pieces, starts):
        """The same for the alternatives up to the next closing bracket, which it takes from `pieces`."""
        ends, places = set(), starts
        while pieces and (piece := pieces.popleft()) != ")":
            if piece == "|":
                ends, places = ends | places, starts
            elif piece == "(":
                before, places = places, either(pieces, places)
            elif piece == "?":
                places = places | before
            else:
                before, places = places, {end for start in places for end in after(piece, start)}
        return ends | places

    return len(text) in after("root", 0)
