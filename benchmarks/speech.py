"""What creatures say: whether it is whole, their own, true to their orders, and fresh."""

import re

from whisperwood.minds.voices import VOICES
from whisperwood.public.market import GOODS, Decision
from whisperwood.public.view import View

# One seat's mornings in one game.
Spoken = list[tuple[View, Decision]]


def share(hits) -> list[int]:
    hits = list(hits)
    return [sum(map(bool, hits)), len(hits)]


def topics(view: View, say: str) -> list[tuple[str, str]]:
    """What a line is about, if it is word for word one of this creature's own."""
    voice = VOICES[view.character.temperament]
    return [(t, good) for t in voice for good in GOODS for line in voice[t] if line.format(good=good) == say]


def agrees(view: View, decision: Decision) -> bool:
    """One of its own lines, about an order that it placed or a forecast that its orders do not belie."""
    sides = {order.good: order.side for order in decision.orders}
    return any(
        sides.get(good) == topic
        or (topic == "idle" and not sides)
        or (
            f"{good} {topic}" == str(decision.expects) and sides.get(good) != {"up": "sell"}.get(topic, "buy")
        )
        for topic, good in topics(view, decision.say)
    )


def speech(games: list[Spoken]) -> dict[str, list[int]]:
    heard = [pair for game in games for pair in game]
    lines = [[decision.say for _, decision in game] for game in games]
    return {
        "whole sentences": share(re.fullmatch(r"[A-Z]\S* .*[.!?]", decision.say) for _, decision in heard),
        "in its own voice": share(topics(view, decision.say) for view, decision in heard),
        "in its own voice and in line with its orders": share(agrees(*pair) for pair in heard),
        "repeats": share(say in game[:day] for game in lines for day, say in enumerate(game)),
    }
