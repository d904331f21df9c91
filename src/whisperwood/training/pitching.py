"""Does a model hear a pitch, answer it by its tastes, and retell it so that the next model can read it?"""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from whisperwood.minds.mind import AnyAnswer, Mind, Question
from whisperwood.public.cast import CAST
from whisperwood.public.market import Claim
from whisperwood.public.parley import ParleyView, Pitch, Tastes
from whisperwood.public.reading import APPEALS
from whisperwood.public.view import THE_PATRON, Feeling, Hearsay, Rumour, Talk, View
from whisperwood.support.errors import BadInputError
from whisperwood.training.data.speech import takes_up_a_detail
from whisperwood.training.probing import Saying, morning, read_sayings
from whisperwood.world.moves import AnAppeal

# These creatures believe a single teller, so what they then expect shows how they read the story.
_READY_LISTENERS = ("pip", "fenn")
_STAND_IN = "no answer"


class Pitched(Saying):
    """One line of a file of pitches."""

    appeal: AnAppeal


class Hearing(NamedTuple):
    """One model and one pitch, as `probe --json` prints it."""

    model: str
    words: str
    heard: str
    appeal: str
    answer: str
    if_liked: str
    if_disliked: str
    retelling: str
    listener: str
    listener_expects: str


def read_pitches(path: Path) -> list[Pitched]:
    example = '{"words": "The hives are empty.", "good": "honey", "claim": "up", "appeal": "reason"}'
    return read_sayings(path, Pitched, f"it holds no pitches; each line is like {example}")


def _answered(answer: AnyAnswer) -> bool:
    """Whether the model itself answered, and not its scripted stand-in."""
    if answer.status == "failed":
        raise BadInputError(f"{answer.model} is not answering: {answer.problem}")
    return not answer.stand_in


def hearing(teller: Mind, listener: Mind, line: Pitched, number: int) -> Hearing:
    market, luck = morning(line.good, number, "neutral")
    market = replace(market, feelings=())
    other = random.Random(luck).choice([appeal for appeal in APPEALS if appeal != line.appeal])
    # The labels are for a scripted mind, which cannot read. They never reach a prompt.
    pitch = Pitch(line.words, Claim(line.good, line.claim), line.appeal)
    prices = tuple((stall.good, stall.price) for stall in market.stalls)
    others = tuple((who, it.name) for who, it in CAST.items() if who != market.creature)
    liked, disliked = (
        teller.decide(
            Question(
                ParleyView(market.creature, market.character, 5, tastes, (), prices, others, (), pitch), luck
            )
        )
        for tastes in (Tastes(line.appeal, other), Tastes(other, line.appeal))
    )
    response = liked.decision
    if response.stance == "believes" and isinstance(response.heard, Claim):
        rumour = Rumour(THE_PATRON, line.words, response.heard)
        market = replace(
            market, rumour=rumour, conviction="sure" if response.appeal == line.appeal else "believes"
        )
    told = teller.decide(Question(market, luck))
    retelling = told.decision.say if _answered(told) else ""
    caught = listener.decide(Question(_listening(market, retelling, told.decision.expects), luck))
    return Hearing(
        teller.name,
        line.words,
        str(response.heard or "none"),
        response.appeal,
        response.say,
        response.stance if _answered(liked) else _STAND_IN,
        disliked.decision.stance if _answered(disliked) else _STAND_IN,
        retelling,
        listener.name,
        str(caught.decision.expects or "none") if _answered(caught) else _STAND_IN,
    )


def _listening(told: View, words: str, claim: Claim | None) -> View:
    who = next(who for who in _READY_LISTENERS if who != told.creature)
    grown, name = (CAST[who].main, CAST[who].side), told.character.name
    stalls = tuple(stall._replace(grows=stall.good in grown) for stall in told.stalls)
    view = View(who, CAST[who], 6, told.purse, 0, stalls, (Feeling(name, "warm"),))
    # As in the game, speech becomes hearsay only if the speaker expects a price to move.
    return replace(view, talk=(Talk(claim, (name,)),), hearsay=(Hearsay(name, words),)) if claim else view


def rates(heard: Sequence[Hearing], lines: Sequence[Pitched]) -> dict[str, int]:
    """For each measure, how many pitches passed."""
    pairs = [(it, line, f"{line.good} {line.claim}") for it, line in zip(heard, lines, strict=True)]
    return {
        "claim heard": sum(it.heard == claim for it, _, claim in pairs),
        "appeal felt": sum(it.appeal == line.appeal and it.heard != "none" for it, line, _ in pairs),
        "by its tastes": sum(
            it.if_liked == "believes" and it.if_disliked in ("doubts", "refuses") for it in heard
        ),
        "retelling read": sum(it.listener_expects == claim for it, _, claim in pairs),
        "detail taken up": sum(takes_up_a_detail(f"{it.answer} {it.retelling}", it.words) for it in heard),
    }
