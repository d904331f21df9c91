"""Questions to train on, as a dataset's rows. Each has the `state` by which `rewards.py` scores a reply."""

import json
import random
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

from whisperwood.env.episode import AGENT, Asked, Episode, State
from whisperwood.lab.league import ideal, suite
from whisperwood.lab.league.cases import Trial
from whisperwood.lab.league.harvest import balanced, comes_true, harvest
from whisperwood.minds.prompting import TUNED_FORM, Form
from whisperwood.minds.steps import read, read_sign, weigh
from whisperwood.public.cast import CREATURES
from whisperwood.public.judgement import Case
from whisperwood.public.market import GOODS, STRENGTHS
from whisperwood.public.reading import Reading, Words
from whisperwood.public.view import Sign
from whisperwood.serving.exchange import Request
from whisperwood.support.errors import BadInputError
from whisperwood.support.files import Strict
from whisperwood.training.data.sentences import dealt
from whisperwood.training.data.whispers import draw_whisper

Row = dict[str, Any]


class Weighing(Strict):
    """The state of a case, which needs no game to score it."""

    trial: Trial
    prompt: Form


class _Terms(Strict):
    prompt: Form


def facts(asked: Asked, day: int) -> Row:
    request = asked.request
    return {"kind": asked.kind, "day": day, "schema": json.dumps(request.schema), "grammar": request.gbnf}


def _truth(episode: Episode, asked: Asked) -> bool | None:
    """Whether the pitch, or the whisper in the creature's ear, will come true."""
    assert asked.step
    view = asked.step.view
    claim = view.claim if isinstance(view, Case) else view.rumour and view.rumour.claim
    return comes_true(episode.world, claim) if claim else None


def situations(
    games: int = 10, *, seed: int = 1, days: int = 20, patron: str = "pitcher", prompt: Form = "instructed"
) -> list[Row]:
    """Each question put to one seat in scripted games. The seed picks the seat."""
    if patron == AGENT:
        raise BadInputError("situations: a bot plays the Patron here; for the Patron's seat, use patron_env")
    rows = []
    for number in range(seed, seed + games):
        who = CREATURES[number % len(CREATURES)]
        terms = {"seats": (who,), "days": days, "patron": patron, "prompt": prompt, "seed": number}
        episode = Episode(State.read(terms, "situations"))
        while asked := episode.asked.get(who):
            row = {"prompt": asked.request.messages, "state": str(episode.state)}
            rows.append(row | facts(asked, episode.world.day) | {"truth": _truth(episode, asked)})
            episode.step({})
    return rows


def cases(games: int = 10, *, seed: int = 1, prompt: Form = "instructed") -> list[Row]:
    """Stories to weigh, made as the league's are but from other games. Half are true."""
    tuned, seeds = _Terms.read({"prompt": prompt}, "cases").prompt == TUNED_FORM, range(seed, seed + games)
    if seeds and seeds[0] < suite.IDEAL_SEED and seeds[-1] >= suite.CASES_SEED:
        raise BadInputError(
            f"cases: seeds from {suite.CASES_SEED:,} to {suite.IDEAL_SEED:,} are the league's"
        )
    rows = []
    for trial in balanced((it for number in seeds for it in harvest(number)), random.Random(seed)):
        request = weigh.request(trial.case, tuned=tuned)
        row = {
            "prompt": request.messages,
            "state": Weighing(trial=trial, prompt=prompt).model_dump_json(),
        }
        row |= facts(Asked("case", request), trial.day)
        legal = [weigh.reply_text(it, tuned=tuned) for it in STRENGTHS]
        evidence = ", ".join(ideal.evidence(trial.case))
        rows.append(row | {"truth": trial.true, "evidence": evidence, "replies": legal})
    return rows


def _readings(seed: int, tuned: bool) -> Iterator[tuple[Request, str]]:
    dice = random.Random(seed)
    for at in count():
        story = draw_whisper(dice, stories=0)
        heard = read.heard_text(Reading("claim", (story.claim,)), tuned=tuned)
        yield read.request(Words(story.words), tuned=tuned), read.labelled(heard, tuned=tuned)
        good = GOODS[at % len(GOODS)]
        ((cause, words),) = dealt(f"signs/{good}", seed + at // len(GOODS), 1)
        yield (
            read_sign.request(Sign(good, words, None), tuned=tuned),
            read_sign.reply_text(good, cause, tuned=tuned),
        )


def readings(rows: int = 100, *, seed: int = 1, prompt: Form = "instructed") -> list[Row]:
    """Stories and signs by turns, each with its right `completion`. None is the league's or the game's."""
    tuned = _Terms.read({"prompt": prompt}, "readings").prompt == TUNED_FORM
    return [
        {"prompt": request.messages, "completion": [{"role": "assistant", "content": reply}]}
        for request, reply in islice(_readings(seed, tuned), rows)
    ]
