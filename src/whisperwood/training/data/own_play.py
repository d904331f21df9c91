"""Rejection sampling: a model plays, each of its replies is tried in forks, and the best becomes a lesson."""

from collections.abc import Iterator
from statistics import fmean

from whisperwood.engine.driver import answer, pauses, turns
from whisperwood.engine.forks import worth_ahead
from whisperwood.engine.game import Game
from whisperwood.engine.patrons import new_patron
from whisperwood.minds.mind import AnyAnswer, AnyQuestion, Mind
from whisperwood.public.cast import CREATURES
from whisperwood.public.view import View
from whisperwood.support.errors import BadInputError
from whisperwood.training.data.lesson import Label, Lesson
from whisperwood.world.luck import hashed
from whisperwood.world.opening import new_world
from whisperwood.world.rulebook import load_rules

_SAMPLES = 4
# In pebbles, over the mean of the samples. A smaller lead is mostly luck.
_CLEAR_LEAD = 3


def _samples(mind: Mind, question: AnyQuestion) -> Iterator[AnyAnswer]:
    for number in range(_SAMPLES):
        sample = mind.decide(question._replace(luck=hashed(question.luck, f"sample/{number}")))
        if sample.status == "failed":
            raise BadInputError(f"{sample.model} is not answering: {sample.problem}")
        if not sample.stand_in:
            yield sample


def labels_of(mind: Mind, seed: int) -> Iterator[Label]:
    """One for each of the mind's mornings in a game among scripted neighbours. The seed picks its seat.

    Only the trade is learnt. Reading and weighing are greedy, so their samples would all be the same.
    """
    who, game = CREATURES[seed % len(CREATURES)], Game(new_world(load_rules(), seed))
    for pending in pauses(game, turns(game.world, new_patron("whisperer", seed, who))):
        chosen: dict[str, AnyAnswer] = {}
        for question in (it for it in pending if it.view.creature == who):
            if not isinstance(question.view, View):
                continue
            if not (samples := list(_samples(mind, question))):
                yield "no decision"
                continue
            distinct = {it.decision: it for it in samples}
            tried = {decision: worth_ahead(game, who, {who: it}) for decision, it in distinct.items()}
            worths = [tried[it.decision] for it in samples]
            chosen[who] = best = samples[worths.index(max(worths))]
            prompt = best.messages[-1]["content"]
            clear = max(worths) - fmean(worths) >= _CLEAR_LEAD
            yield Lesson(prompt, best.raw) if clear else "no reply clearly best"
        answer(game, chosen)
