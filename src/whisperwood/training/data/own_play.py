"""Rejection sampling: a model plays, each of its replies is tried in forks, and the best becomes a lesson."""

from collections.abc import Iterator
from contextlib import suppress
from statistics import fmean

from whisperwood.engine.forks import play_on, worth_ahead
from whisperwood.engine.game import Game, questions
from whisperwood.engine.patrons import new_patron
from whisperwood.minds.market.prompt import terse
from whisperwood.minds.mind import Answer, Mind, Question
from whisperwood.public.cast import CREATURES
from whisperwood.support.errors import BadInputError
from whisperwood.training.data.lesson import Label, Lesson
from whisperwood.world.luck import hashed
from whisperwood.world.moves import RefusedError
from whisperwood.world.opening import new_world
from whisperwood.world.rulebook import load_rules

_SAMPLES = 4
# In pebbles, over the mean of the samples. A smaller lead is mostly luck.
_CLEAR_LEAD = 3


def _samples(mind: Mind, question: Question) -> Iterator[Answer]:
    for number in range(_SAMPLES):
        answer = mind.decide(Question(question.view, hashed(question.luck, f"sample/{number}")))
        if answer.status == "failed":
            raise BadInputError(f"{answer.model} is not answering: {answer.problem}")
        if not answer.stand_in:
            yield answer


def labels_of(mind: Mind, seed: int) -> Iterator[Label]:
    """One for each morning of a game among scripted neighbours. The seat moves with the seed."""
    who = CREATURES[seed % len(CREATURES)]
    game, patron = Game(new_world(load_rules(), seed)), new_patron("whisperer", seed, who)
    while not game.world.outcome:
        for move in patron(game.world):
            with suppress(RefusedError):
                game.step(move)
        today = {}
        for question in (it for it in questions(game.world) if it.view.creature == who):
            if not (answers := list(_samples(mind, question))):
                yield "no decision"
                continue
            worths = [worth_ahead(game, who, {who: it.decision}) for it in answers]
            best = answers[worths.index(max(worths))]
            today[question.view.creature] = best.decision
            clear = max(worths) - fmean(worths) >= _CLEAR_LEAD
            yield Lesson(terse(question.view), best.raw) if clear else "no reply clearly best"
        play_on(game, today)
