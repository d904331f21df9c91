"""Our grammars as regular expressions. No rule leads back to itself, so each can be unfolded into one."""

import json
import re

PIECE = re.compile(r'"(?:\\.|[^"])*"|\[[^]]*\]|[a-z][a-z-]*|\S')


def unfolded(grammar):
    rules = dict(line.split(" ::= ") for line in grammar.splitlines())

    def unfold(piece):
        if piece in rules:
            return f"(?:{''.join(map(unfold, PIECE.findall(rules[piece])))})"
        return f"(?:{re.escape(json.loads(piece))})" if piece[0] == '"' else piece

    return re.compile(unfold("root"))
