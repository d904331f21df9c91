"""How a trained model does, as deployed, on games and words that it has not seen."""

import json
import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from whisperwood.minds.mind import Answer, Question
from whisperwood.minds.model_mind import ModelMind
from whisperwood.public.view import View
from whisperwood.serving.progress import Tell
from whisperwood.training.asking import SilentModelError, one_by_one
from whisperwood.training.data.filters import legal, objection
from whisperwood.training.data.situations import HELD_OUT, mornings
from whisperwood.training.pitching import hearing, rates
from whisperwood.training.probing import probe
from whisperwood.training.sayings import DEV, read_pitches, read_rumours

_GAMES = 10
_READINGS = ("claim heard", "taken for no claim", "kind of question")


class Mark(NamedTuple):
    what: str
    hits: int
    of: int


def held_out(count: int) -> list[Question]:
    dice, views = random.Random("judging"), mornings(range(HELD_OUT, HELD_OUT + _GAMES))
    return [Question(dice.choice(views), dice.getrandbits(31)) for _ in range(count)]


def valid_json(answer: Answer) -> bool:
    """Each step's reply is one JSON object just as it came, and the orders needed no repair."""
    replies = [answer.raw, *(step.raw for step in answer.steps)]
    try:
        return answer.status == "clean" and all(isinstance(json.loads(raw), dict) for raw in replies)
    except ValueError:
        return False


def valid_and_legal(view: View, answer: Answer) -> bool:
    return valid_json(answer) and legal(view, answer.decision.orders)


def buys_own_harvest(view: View, answer: Answer) -> bool:
    grown = (view.character.main, view.character.side)
    return not answer.stand_in and any(o.side == "buy" and o.good in grown for o in answer.decision.orders)


def sensible(view: View, answer: Answer) -> bool:
    """A creature with nothing to say stays silent, and that is no fault."""
    spoken = replace(answer.decision, say=answer.decision.say or "Nothing.")
    return not answer.stand_in and not objection(view, spoken)


def judge(mind: ModelMind, count: int, tell: Tell) -> list[Mark]:
    questions = held_out(count)
    views = [question.view for question in questions]
    bound = one_by_one(mind.decide, "judging with the grammar", tell)(questions)
    free = one_by_one(partial(mind.ask, grammar=False), "judging without it", tell)(questions)
    sayings = read_rumours(DEV)
    sayings = random.Random(0).sample(sayings, min(count, len(sayings)))
    probed = probe(one_by_one(mind.decide, "judging rumours", tell), sayings)

    lines = read_pitches(DEV)
    lines = random.Random(0).sample(lines, min(count, len(lines)))
    heard = []
    for number, line in enumerate(lines):
        with suppress(SilentModelError):
            heard.append((line, hearing(mind, None, line, number)))
        tell("judging readings", number + 1, len(lines))
    read = rates([it for _, it in heard], [line for line, _ in heard])

    def mark(what: str, passes: Callable[[View, Answer], bool], answers: Sequence[Answer]) -> Mark:
        """A question that got no reply says nothing of the model."""
        hits = [passes(view, it) for view, it in zip(views, answers, strict=True) if it.status != "failed"]
        return Mark(what, sum(hits), len(hits))

    return [
        mark("valid and legal, with the grammar", valid_and_legal, bound),
        mark("sensible, with the grammar", sensible, bound),
        mark("valid JSON, without the grammar", lambda _, answer: valid_json(answer), free),
        mark("buys its own harvest, without the grammar", buys_own_harvest, free),
        Mark("unseen rumours followed", probed.followed, probed.rumours),
        *(Mark(f"unseen words: {what}", *read[what]) for what in _READINGS if what in read),
    ]
