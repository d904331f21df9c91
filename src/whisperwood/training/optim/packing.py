"""Many lessons as one sequence: a tree of tokens in which a shared beginning is computed once."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

# Many speeches are equally right, so their loss is noisy. At full weight it would outweigh the orders.
_SPEECH_WEIGHT = 0.6


class Tokens(NamedTuple):
    """A prompt as the model receives it, and all or the start of a reply. Only the reply is learnt.

    The last `spoken` tokens of the reply are speech.
    """

    prompt: list[int]
    reply: list[int]
    spoken: int = 0


class Pack(NamedTuple):
    """Token `i` stands at `positions[i]` and sees only itself and its ancestors through `parents`.

    After token `asked[k]` the model should write `answers[k]`. Replies that diverge share a weight.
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
    speech: set[int] = set()
    # Sorting keeps each branch contiguous, so that attention can skip the others.
    for prompt, reply, spoken in sorted(lessons):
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
            if position + 1 >= len(whole) - spoken:
                speech.add(parent)
    visits = Counter[int]()
    for (node, _), count in wanted.items():
        visits[node] += count
    for (node, answer), count in wanted.items():
        tree.asked.append(node)
        tree.answers.append(answer)
        tree.weights.append(count / visits[node] * (_SPEECH_WEIGHT if node in speech else 1))
    return tree
