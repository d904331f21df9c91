"""What the scripted temperaments think and say. The tuned models were trained on the same lines."""

import random
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from whisperwood.phrases import stock_whispers
from whisperwood.public.market import CLAIMS, GOODS, SAY_LIMIT, Direction, Good, Order
from whisperwood.public.temperaments import Belief, cashes_in, defies, order_at
from whisperwood.public.view import View
from whisperwood.support.files import packaged_toml
from whisperwood.support.patterns import choose

# What a whisper says of a good. Naming the cause teaches a small model more than the direction alone.
Sense = Literal["dear", "cheap", "scarce", "plentiful", "popular", "unwanted"]

SENSES: dict[Sense, Direction] = {
    "dear": "up",
    "cheap": "down",
    "scarce": "up",
    "plentiful": "down",
    "popular": "up",
    "unwanted": "down",
}


class Phrasebook(NamedTuple):
    """Lines by temperament and occasion: market talk, and answers to the Patron or a neighbour."""

    voices: dict[str, dict[str, list[str]]]
    answers: dict[str, dict[str, list[str]]]


# Scripted minds keep to fixed lines, which the page can translate.
VOICES, ANSWERS = STOCK = Phrasebook(packaged_toml("minds/voices.toml"), packaged_toml("minds/answers.toml"))

_STOCK_LINES = {
    *(line for claim in CLAIMS for line in stock_whispers(claim)),
    *(line.format(good=good) for it in VOICES.values() for line in it["up"] + it["down"] for good in GOODS),
}
_TAGS = "|".join(re.escape(tag) for lines in ANSWERS.values() for tag in lines.get("retells", ()))
_FIRST_SENTENCE = re.compile(rf"([^.!?]{{15,65}}?)(?:{_TAGS}|[.!?]|$)")


def concern(view: View, belief: Belief | None) -> Good | None:
    """The good that today's thought is about."""
    claim = belief.claim if belief else cashes_in(view, belief) or defies(view, belief)
    return claim.good if claim else None


def _plan(view: View, belief: Belief | None, good: Good) -> str:
    """The reason and the plan. "hold" means to sell only dear, and "avoid" to buy only what is lacking."""
    order = order_at(next(stall for stall in view.stalls if stall.good == good), view, belief)
    side = order and order.side
    if belief:
        reason = "I believe it" if belief.source == "whisper" else f"The {belief.source} is {belief.claim}"
        bold, meek = ("buy", "hold") if belief.claim.direction == "up" else ("sell", "avoid")
        return f"{reason}: {bold if side == bold else meek} {good}."
    if news := cashes_in(view, belief):
        return f"The news is {news}: sell {good}."
    return f"The talk is {defies(view, belief)}. I defy it{f': sell {good}' * (side == 'sell')}."


def think(view: View, belief: Belief | None, sense: Sense | None = None) -> str:
    """The thought: what was heard, whether it is believed, and the plan.

    A model trained on this has settled all three before it writes an order.
    """
    steps = []
    if view.rumour:
        claim = view.rumour.claim
        steps.append(f"I hear {claim.good} will be {sense or ('dear' if claim.sign > 0 else 'cheap')}.")
        if not belief or belief.source != "whisper":
            steps.append("I doubt it.")
    if good := concern(view, belief):
        steps.append(_plan(view, belief, good))
    return " ".join(steps) or "A plain day."


def pick_line(lines: Sequence[str], luck: int) -> str:
    line = lines[luck % len(lines)]
    return choose(random.Random(f"{luck}{line}"), line) if "(" in line else line


def _led_by(start: str, line: str) -> str:
    said = f"{start[0].upper()}{start[1:]} {line}"
    return said if len(said) <= SAY_LIMIT else line


def echo(topic: str, line: str) -> str:
    return _led_by(f"{topic}?", line) if topic else line


def words_behind(view: View, belief: Belief) -> str:
    if belief.source == "whisper" and view.rumour:
        return view.rumour.words
    return view.hearsay[0].words if belief.source == "talk" and view.hearsay else ""


def first_sentence(words: str) -> str:
    """A scripted mind cannot summarise, so it retells a story's first sentence, unless it is a stock line."""
    found = words not in _STOCK_LINES and _FIRST_SENTENCE.match(words)
    return found[1].rstrip() if found else ""


def speak(
    view: View,
    belief: Belief | None,
    orders: tuple[Order, ...],
    luck: int,
    gist: str = "",
    topic: str = "",
    *,
    book: Phrasebook = STOCK,
) -> str:
    """A believer retells the story's `gist`, a scoffer quotes its `topic`, and others mention an order."""
    temperament = view.character.temperament
    voice, answers = book.voices[temperament], book.answers[temperament]
    if belief:
        line = pick_line(voice[belief.claim.direction], luck).format(good=belief.claim.good)
        return _led_by(gist + pick_line(answers["retells"], luck), line) if gist else line
    if right := view.proved_right:
        return pick_line(answers["gloats"], luck).format(who=right.over, good=right.good)
    if story := defies(view, belief):
        return echo(
            topic, pick_line(answers["scoffs"], luck).format(who=view.hearsay[0].teller, good=story.good)
        )
    if not orders:
        return pick_line(voice["idle"], luck)
    luck, which = divmod(luck, len(orders))
    return pick_line(voice[orders[which].side], luck).format(good=orders[which].good)
