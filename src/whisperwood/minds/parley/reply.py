"""Reading an answer in a parley from a model's text, and writing one as training data."""

import json
import re

from whisperwood.minds.market.claims import read_claim
from whisperwood.minds.market.fields import FIELDS
from whisperwood.minds.reading import Reply, read_line, read_text
from whisperwood.minds.repair.answers import Candidate
from whisperwood.minds.repair.shape import Shape
from whisperwood.minds.repair.spelling import by_spelling, plain
from whisperwood.minds.repair.tree import Node, Notes, Torn
from whisperwood.public.cast import CREATURES
from whisperwood.public.market import SAY_LIMIT
from whisperwood.public.parley import APPEALS, Appeal, Heard, ParleyView, Retort, Slur, Stance, Taste
from whisperwood.support.text import one_line

SHAPE = Shape(
    {
        "heard": "claim hear understood",
        "appeal": "felt tactic",
        "stance": "verdict belief",
        "say": f"answer reply response {FIELDS['say'].spellings}",
    },
    spoken="say",
)

_STANCES: dict[str, Stance] = by_spelling(
    {
        "believes": "believes believe believed accept accepts agree agrees convinced",
        "doubts": "doubts doubt doubted doubtful unsure skeptical sceptical",
        "refuses": "refuses refuse refused reject rejects",
    }
)
_DENIAL = re.compile(r"\b(?:not|never)\b|n['’]t\b")
_SPEECH = re.compile(r'"say"\s*:\s*"((?:[^"\\]|\\.)*)')


def felt(view: ParleyView, appeal: Appeal) -> str:
    """The appeal as a reply words it, such as "fear, which I hate, again".

    This repeats the prompt's facts just before the stance, since a small model cannot look back for them.
    """
    taste = view.tastes.of(appeal)
    return f"{appeal}{'' if taste == 'plain' else f', which I {taste}'}{', again' * view.has_tried(appeal)}"


def heard_as(heard: Heard, *, tuned: bool) -> str:
    """A claim as a reply words it. An untuned model always says "up", so it gets "buy" and "sell" instead."""
    return (
        str(heard)
        if tuned or isinstance(heard, Slur)
        else f"{'buy' if heard.sign > 0 else 'sell'} {heard.good}"
    )


def reply_text(view: ParleyView, response: Retort, *, tuned: bool = True) -> str:
    reply = {
        "heard": heard_as(response.heard, tuned=tuned) if response.heard else "none",
        "appeal": felt(view, response.appeal) if response.heard else response.appeal,
        "stance": response.stance,
        "say": response.say,
    }
    return json.dumps(reply, ensure_ascii=False, separators=(",", ":") if tuned else None)


def parse_parley(text: object) -> Reply[Retort]:
    """Never raises, and never gives a belief that the model did not state."""
    return read_text(text, SHAPE, _read, Retort())


def speech_so_far(text: str) -> str:
    """The spoken part of a reply that is still being written."""
    found = _SPEECH.search(text)
    return one_line(found[1].replace("\\", ""), SAY_LIMIT) if found else ""


def _words(node: Node) -> list[str]:
    whole = isinstance(node, str) and not isinstance(node, Torn)
    return re.findall(r"[a-z]+", plain(str(node))) if whole else []


def _heard(node: Node, notes: Notes) -> Heard | None:
    match _words(node):
        case ["against", who] if who in CREATURES:
            return Slur(who)
        case ["buy" | "sell" as side, good]:
            node = f"{good} {'up' if side == 'buy' else 'down'}"
    return read_claim(node, notes, "heard")


def _read(answer: Candidate) -> Retort | None:
    fields, notes = answer.fields, answer.notes
    say = read_line("say", SAY_LIMIT, fields.get("say"), notes)
    stances = {_STANCES[word] for word in _words(fields.get("stance")) if word in _STANCES}
    if answer.echoed or answer.template:
        notes.append("template-echo")
        return None
    if "heard" not in fields or len(stances) != 1 or _DENIAL.search(str(fields["stance"]).lower()):
        notes.append("no-answer")
        return None
    if not (heard := _heard(fields["heard"], notes)):
        return Retort(say=say)
    words = _words(fields.get("appeal"))
    appeals = [appeal for appeal in APPEALS if appeal in words]
    if len(appeals) != 1:
        notes.append("dropped-appeal")
        return Retort(heard, stance=stances.pop(), say=say)
    taste: Taste = "love" if "love" in words else "hate" if "hate" in words else "plain"
    return Retort(heard, appeals[0], taste, stances.pop(), say)
