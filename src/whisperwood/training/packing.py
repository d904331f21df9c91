"""Many lessons as one sequence: a tree of tokens in which a shared beginning is computed once."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple


class Tokens(NamedTuple):
    """A prompt as the model receives it, and all or the start of a reply. Only the reply is learnt."""

    prompt: list[int]
    reply: list[int]


class Pack(NamedTuple):
    """Token `i` stands at `positions[i]` and sees only itself and its ancestors through `parents`.

    After token `asked[k]` the model should write `answers[k]`. Where replies part, `weights` share out 1.
    """

    tokens: list[int]
    positions: list[int]
    parents: list[int]
    asked: list[int]
    answers: list[int]
    weights: list[float]


def pack(lessons: Iterable[Tokens]) -> Pack:
    tree = Pack([], [], [], [], [], [])
    nodes: dict[tuple[int, int], int] = {}
    wanted: Counter[tuple[int, int]] = Counter()
    # Sorted, so that each branch lies in one piece and attention can skip the others.
    for prompt, reply in sorted(lessons):
        whole, parent = prompt + reply, -1
        # Nothing is predicted from the last token, so it is never computed.
        for position, token in enumerate(whole[:-1]):
            if (parent, token) not in nodes:
                nodes[parent, token] = len(tree.tokens)
                tree.tokens.append(token)
                tree.positions.append(position)
                tree.parents.append(parent)
            parent = nodes[parent, token]
            if position + 1 >= len(prompt):
                wanted[parent, whole[position + 1]] += 1
    visits = Counter[int]()
    for (node, _), count in wanted.items():
        visits[node] += count
    for (node, answer), count in wanted.items():
        tree.asked.append(node)
        tree.answers.append(answer)
        tree.weights.append(count / visits[node])
    return tree
