"""Does a model act on what a rumour means? Its orders are compared with and without the whisper."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from whisperwood.minds.mind import Answer, Question
from whisperwood.public.cast import CAST
from whisperwood.public.market import GOODS, Claim, Good
from whisperwood.public.view import THE_PATRON, Feeling, Regard, Rumour, Stall, View
from whisperwood.training.asking import Asker
from whisperwood.training.sayings import Saying

# The rumours about one good share this many mornings, so few requests are needed without a whisper.
_MORNINGS = 6


class Miss(NamedTuple):
    """A rumour that was not followed, with what the model `heard` and how far it believed that."""

    words: str
    claim: str
    heard: str
    stance: str
    reply: str


class Probe(NamedTuple):
    """A rumour that got no reply is `unanswered`, and in no other count.

    `undecided` counts those of the `ignored` whose reply held no decision. `problem` says what went wrong.
    """

    rumours: int
    followed: int
    opposed: int
    ignored: int
    undecided: int
    unanswered: int
    problem: str
    missed: list[Miss]


def morning(good: Good, number: int, regard: Regard = "warm") -> Question:
    """A creature that does not grow `good`, has a little to spare, and can afford more."""
    dice = random.Random(f"probe/{good}/{number}")
    buyers = [who for who, character in CAST.items() if good not in (character.main, character.side)]
    who = buyers[number % len(buyers)]
    stalls = []
    for other in GOODS:
        grows = other in (CAST[who].main, CAST[who].side)
        spare = dice.randint(3, 6) if grows or other == good else dice.choice((-2, -1, 0))
        # The prices are close together, since nobody bets on a good that is dear already.
        stalls.append(Stall(other, dice.randint(26, 36), have=2 + spare, need=2, grows=grows))
    view = View(who, CAST[who], 5, dice.randint(600, 900), 0, tuple(stalls), (Feeling(THE_PATRON, regard),))
    return Question(view, dice.getrandbits(31))


def probe(ask: Asker, sayings: Sequence[Saying], regard: Regard = "warm") -> Probe:
    turns = Counter[Good]()
    trials = []
    for saying in sayings:
        quiet = morning(saying.good, turns[saying.good] % _MORNINGS, regard)
        turns[saying.good] += 1
        # The claim is for a scripted mind, which cannot read. It never reaches a prompt.
        rumour = Rumour(THE_PATRON, saying.words, Claim(saying.good, saying.claim))
        trials.append((rumour, quiet, Question(replace(quiet.view, rumour=rumour), quiet.luck)))
    # Sorted by morning, so that a server can reuse the start of the prompt.
    trials.sort(key=lambda trial: trial[1].luck)
    questions: list[Question] = []
    pairs, asked = [], {}
    for rumour, quiet, told in trials:
        if quiet not in asked:
            asked[quiet] = len(questions)
            questions.append(quiet)
        pairs.append((rumour, asked[quiet], len(questions)))
        questions.append(told)
    answers = ask(questions)
    moves, missed = [], []
    for rumour, before, after in pairs:
        if "failed" not in (answers[before].status, answers[after].status):
            moves.append(move := _moved(rumour.claim, answers[before], answers[after]))
            if (move or 0) <= 0:
                missed.append(_miss(rumour, answers[after]))
    followed, opposed = sum((move or 0) > 0 for move in moves), sum((move or 0) < 0 for move in moves)
    ignored, unanswered = len(moves) - followed - opposed, len(pairs) - len(moves)
    worst = "failed" if unanswered else "dropped"
    problem = next((answer.problem for answer in answers if answer.status == worst), "")
    return Probe(len(moves), followed, opposed, ignored, moves.count(None), unanswered, problem, missed)


def _miss(rumour: Rumour, answer: Answer) -> Miss:
    verdict = None if answer.stand_in else next(iter(answer.decision.verdicts), None)
    heard, stance = (str(verdict.claim), verdict.strength) if verdict else ("none", "")
    return Miss(rumour.words, str(rumour.claim), heard, stance, answer.raw)


def net_bought(answer: Answer, good: Good) -> int:
    orders = (order for order in answer.decision.orders if order.good == good)
    return sum(order.qty if order.side == "buy" else -order.qty for order in orders)


def _moved(claim: Claim, before: Answer, after: Answer) -> int | None:
    """Units moved the way of the claim. A stand-in's orders are never counted for a model."""
    if before.stand_in or after.stand_in:
        return None
    return claim.sign * (net_bought(after, claim.good) - net_bought(before, claim.good))
