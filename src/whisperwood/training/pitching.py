"""Does a model hear what is said, answer by its tastes, and retell a tip so that the next can read it?"""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from whisperwood.minds.mind import Mind, Question
from whisperwood.minds.sample import sample_view
from whisperwood.minds.steps.read import heard_text
from whisperwood.minds.steps.say import PLAIN
from whisperwood.phrases.signs import signs_of
from whisperwood.public.cast import CAST, PATRON
from whisperwood.public.judgement import consider
from whisperwood.public.market import MEANINGS, Claim
from whisperwood.public.parley import Acquaintance, ParleyView, Pitch, Retort, Tastes, heard_in
from whisperwood.public.reading import APPEALS, Appeal, Reading
from whisperwood.public.retorts import retort, words_of
from whisperwood.public.view import THE_PATRON, Feeling, Hearsay, Rumour, Sign, Talk, View
from whisperwood.training.asking import NO_ANSWER, StepByStep, answered
from whisperwood.training.probing import morning
from whisperwood.training.sayings import Pitched

# These creatures believe a single teller, so what they then expect shows how they read the story.
_READY_LISTENERS = ("pip", "fenn")


class Hearing(NamedTuple):
    """One model and one line, as `probe --json` prints it. What was not tried is left empty.

    `heard` is the claim or slur that would be judged, and `reading` is all that the model made of the words.
    """

    model: str
    words: str
    heard: str = "none"
    act: str = NO_ANSWER
    reading: str = NO_ANSWER
    appeal: str = ""
    answer: str = ""
    own_words: bool | None = None
    if_liked: str = ""
    if_disliked: str = ""
    retelling: str = ""
    listener: str = ""
    listener_expects: str = ""


def hearing(teller: Mind, listener: Mind | None, line: Pitched, number: int) -> Hearing:
    """Without a `listener`, the words are only read."""
    market, luck = _morning(line, number)
    judge = StepByStep(teller, luck)
    row = Hearing(teller.name, line.words)
    reading = judge.read(words_of(_parley(market, line, Tastes(*APPEALS[:2]))))
    if reading:
        heard = str(heard_in(reading) or "none")
        row = row._replace(heard=heard, act=reading.act, reading=heard_text(reading), appeal=reading.appeal)
    if not listener:
        return row

    appeal = line.appeal or (reading.appeal if reading else "reason")
    other: Appeal = random.Random(luck).choice([it for it in APPEALS if it != appeal])
    liked = teller.decide(Question(_parley(market, line, Tastes(appeal, other)), luck))
    response: Retort = liked.decision
    spoke = answered(liked)
    row = row._replace(answer=response.say, own_words=spoke and PLAIN not in liked.repairs)
    if not line.claim:
        return row

    disliked = retort(_parley(market, line, Tastes(other, appeal)), judge) if spoke else None
    row = row._replace(
        if_liked=response.stance if spoke else NO_ANSWER,
        if_disliked=disliked.stance if disliked else NO_ANSWER,
        listener=listener.name,
        listener_expects="none",
    )
    if not (response.stance == "believes" and isinstance(response.heard, Claim)):
        return row
    rumour = Rumour(THE_PATRON, line.words, response.heard)
    market = replace(market, rumour=rumour, conviction="sure" if response.strength == "sure" else "believes")
    told = teller.decide(Question(market, luck))
    if not answered(told):
        return row
    return row._replace(
        retelling=told.decision.say,
        listener_expects=_expected(listener, market, told.decision.say, told.decision.expects),
    )


def _morning(line: Pitched, number: int) -> Question:
    """A tip goes to a stranger who knows nothing. Anything else goes to a friend with things to tell."""
    if line.good:
        view, luck = morning(line.good, number)
        return Question(replace(view, feelings=()), luck)
    label, dice = line.label, random.Random(f"probe/{number}")
    named = [who for who, it in CAST.items() if who == label.about or it.name.lower() in line.words.lower()]
    able = [who for who in CAST if who not in named] or [who for who in CAST if who != label.about]
    growers = [who for who in able if label.good in (CAST[who].main, CAST[who].side)]
    view = sample_view(dice.choice(growers or able))
    good, meaning = label.good if label.good and growers else view.character.main, dice.choice(MEANINGS)
    sign = Sign(good, dice.choice(signs_of(good, meaning)), None).read_as(meaning)
    return Question(replace(view, rumour=None, sign=sign), dice.getrandbits(31))


def _parley(market: View, line: Pitched, tastes: Tastes) -> ParleyView:
    patron = Acquaintance(PATRON, THE_PATRON, market.regard_for(THE_PATRON))
    others = (
        Acquaintance(who, it.name, grows=(it.main, it.side))
        for who, it in CAST.items()
        if who != market.creature
    )
    # The label is for a scripted mind, which cannot read. It never reaches a prompt.
    return ParleyView(market, tastes, (patron, *others), Pitch(line.words, line.label))


def _expected(listener: Mind, told: View, words: str, claim: Claim | None) -> str:
    """As in the game, speech becomes hearsay only if the speaker expects a price to move."""
    if not (claim and words):
        return "none"
    who = next(who for who in _READY_LISTENERS if who != told.creature)
    name = told.character.name
    view = View(who, CAST[who], 6, told.purse, 0, told.stalls, (Feeling(name, "warm"),))
    view = replace(view, talk=(Talk(claim, (name,)),), hearsay=(Hearsay(name, words),))
    considered = consider(view, StepByStep(listener))
    if not considered.outlook:
        return NO_ANSWER
    return next((str(it.claim) for it in considered.verdicts if it.believed), "none")


def _passes(it: Hearing, line: Pitched) -> dict[str, bool]:
    """The measures that apply to this line, and whether the model met each."""
    label: Reading = line.label
    passes = {}
    if claim := heard_in(label):
        passes["claim heard"] = it.heard == str(claim)
        if isinstance(claim, Claim):
            passes["heard backwards"] = str(claim.opposite) in it.reading
        if line.appeal:
            passes["appeal felt"] = it.appeal == line.appeal and it.heard != "none"
    else:
        passes["taken for no claim"] = it.heard == "none" and it.act != NO_ANSWER
        if label.act.startswith("asks"):
            passes["kind of question"] = it.act == label.act
            passes["question and subject"] = it.reading == heard_text(label)
        elif line.act:
            passes["kind of small talk"] = it.reading == heard_text(label)
    if it.own_words is not None:
        passes["own words"] = it.own_words
    if it.if_liked:
        passes["by its tastes"] = it.if_liked == "believes" and it.if_disliked in ("doubts", "refuses")
        passes["retelling read"] = it.listener_expects == str(claim)
    return passes


def misheard(it: Hearing, line: Pitched) -> bool:
    passes = _passes(it, line)
    of_reading = ("claim heard", "taken for no claim", "question and subject", "kind of small talk")
    return not all(passes.get(measure, True) for measure in of_reading)


def rates(heard: Sequence[Hearing], lines: Sequence[Pitched]) -> dict[str, tuple[int, int]]:
    """For each measure, how many lines met it, and of how many."""
    counts: dict[str, tuple[int, int]] = {}
    for it, line in zip(heard, lines, strict=True):
        for measure, passed in _passes(it, line).items():
            hits, tries = counts.get(measure, (0, 0))
            counts[measure] = hits + passed, tries + 1
    return counts
