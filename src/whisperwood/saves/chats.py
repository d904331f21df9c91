"""A saved day as rows to train on: chats with their rewards, and pairs of a better reply and a worse."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

from whisperwood.engine.forks import worth_ahead
from whisperwood.engine.game import Day, EndTurn
from whisperwood.minds.market import by_good, prompt
from whisperwood.minds.market.reply import reply_text
from whisperwood.minds.market.rewriting import shortened
from whisperwood.minds.mind import Answer, AnyAnswer, Message, Question, Status
from whisperwood.minds.prompting import TUNED_FORM, Form
from whisperwood.minds.scripted import RULE_BOUND
from whisperwood.minds.steps import read, say, weigh
from whisperwood.public.cast import CreatureId
from whisperwood.public.judgement import as_traded
from whisperwood.public.market import Claim, Decision
from whisperwood.public.parley import ParleyView, Retort
from whisperwood.public.reading import Reading
from whisperwood.public.retorts import case_in, words_of
from whisperwood.public.speech import Cue
from whisperwood.public.trading import trade, with_routine
from whisperwood.public.view import THE_PATRON, View
from whisperwood.saves.store import Save
from whisperwood.serving.exchange import Request
from whisperwood.support.errors import BadInputError
from whisperwood.world.market.fortune import worths
from whisperwood.world.schemes.whispers import is_true
from whisperwood.world.state import World

Row = dict[str, Any]

# The key that marks a row which would give a secret away while the game lasts.
TELLING = "telling"


class Exchange(NamedTuple):
    kind: str
    prompt: str
    reply: str
    status: Status
    earlier: Sequence[Message] = ()


def exchanges(answer: AnyAnswer, kind: str) -> list[Exchange]:
    """Every request behind a model's answer, in order. The one that decided is of this `kind`."""
    steps = [Exchange(it.kind, it.prompt, it.raw, it.status, it.earlier) for it in answer.steps]
    for asked in answer.messages[-1:]:
        decided = Exchange(kind, asked["content"], answer.raw, answer.status, answer.messages[:-1])
        if any(it.prompt == decided.prompt for it in steps):
            return [it._replace(kind=kind) if it.prompt == decided.prompt else it for it in steps]
        steps.insert(sum(it.kind != "say" for it in steps), decided)
    return steps


def truth(morning: World, claim: Claim) -> str:
    return "true" if is_true(morning, claim) else "bait"


def is_over(save: Save) -> bool:
    return save.dawn(save.days_played() + 1)[0].outcome is not None


def _assistant(text: str) -> Message:
    return {"role": "assistant", "content": text}


def _written(view: View, decision: Decision, form: Form) -> str:
    return (
        reply_text(shortened(view, decision), view)
        if form == TUNED_FORM
        else by_good.reply_text(view, decision)
    )


def _rewritten(view: View | ParleyView | Cue, decision: Any, form: Form) -> tuple[Request, str]:
    """The request and the reply that would have given this decision."""
    tuned = form == TUNED_FORM
    if isinstance(view, View):
        view = as_traded(view, decision)
        return Request(prompt.messages(view, form)[-1]["content"], 0, 0), _written(view, decision, form)
    if isinstance(view, Cue):
        return say.request(view, 0, tuned=tuned), say.reply_text(decision, tuned=tuned)
    response: Retort = decision
    if response.heard:
        case, strength = case_in(view, response.heard, response.appeal), response.strength or response.stance
        return weigh.request(case, tuned=tuned), weigh.reply_text(strength, tuned=tuned)
    reply = read.reply_text(response.reading or Reading(), view.neighbours, tuned=tuned)
    return read.request(words_of(view), tuned=tuned), reply


def _whisper_truth(save: Save, morning: World, view: View | ParleyView | Cue, decision: Any) -> str:
    if isinstance(view, ParleyView):
        return truth(morning, decision.heard) if isinstance(decision.heard, Claim) else ""
    ear = morning.creatures[cast(CreatureId, view.creature)].ear
    if isinstance(view, View) and ear and view.rumour and view.rumour.source == THE_PATRON:
        return truth(save.morning(ear.day).world, ear.claim)
    return ""


def chats(save: Save, day: Day, form: Form | None) -> Iterator[Row]:
    """Each request as it was sent. If a `form` is asked for, or none was sent, each decision is rewritten.

    Answers that a stand-in gave are left out, since no model wrote them.
    """
    morning = save.morning(day.number).world
    before, after = worths(morning), worths(save.dawn(day.number + 1)[0])
    for (view, _), answer in save.answered(day):
        kind = "market" if isinstance(view, View) else "quarrel" if isinstance(view, Cue) else "parley"
        # A parley's prompt names a creature's tastes, which are a puzzle for as long as the game lasts.
        if answer.stand_in or (kind == "parley" and not is_over(save)):
            continue
        if answer.messages and not form:
            sent = exchanges(answer, kind)
        else:
            request, reply = _rewritten(view, answer.decision, form or TUNED_FORM)
            sent = [Exchange(kind, request.message, reply, answer.status, request.messages[:-1])]
        whisper_truth = _whisper_truth(save, morning, view, answer.decision)
        for it in (it for it in sent if it.status != "failed"):
            yield {
                "creature": view.creature,
                "model": answer.model,
                "status": it.status,
                "messages": [*it.earlier, {"role": "user", "content": it.prompt}, _assistant(it.reply)],
                "kind": it.kind,
                "reward": after[view.creature] - before[view.creature],
                "whisper_truth": whisper_truth if it.kind == kind else "",
                TELLING: morning.creatures[view.creature].seen is not None,
            }


def _rival(question: Question, answer: Answer) -> Decision:
    """A built-in mind's orders on the same conclusions, so that one prompt fits both replies."""
    view, own = as_traded(question.view, answer.decision), answer.decision
    if answer.model == "scripted" or not view.outlook:
        other = RULE_BOUND["random" if answer.model == "scripted" else "scripted"].decide(question).decision
    else:
        other = with_routine(view, trade(view, view.outlook))
    return replace(own, orders=other.orders) if view.outlook else other


def pairs(save: Save, day: Day, form: Form | None) -> Iterator[Row]:
    """Pair each decision with a built-in mind's. Both are written in one form, so only choices differ."""
    if not is_over(save):
        raise BadInputError(f"game {save.id} is not over, and its pairs would tell what is coming")
    morning, form = save.morning(day.number), form or TUNED_FORM
    morning.step(EndTurn())
    for question in morning.asked:
        who = cast(CreatureId, question.view.creature)
        if (answer := day.answers[who]).stand_in:
            continue
        view = as_traded(question.view, answer.decision)
        scored = [
            (worth_ahead(morning, who, day.answers | {who: replace(answer, decision=it)}), it)
            for it in (answer.decision, _rival(question, answer))
        ]
        (low, worse), (high, better) = sorted(scored, key=lambda pair: pair[0])
        if high > low:
            yield {
                "creature": who,
                "model": answer.model,
                "prompt": list(prompt.messages(view, form)),
                "chosen": [_assistant(_written(view, better, form))],
                "rejected": [_assistant(_written(view, worse, form))],
                "margin": high - low,
            }
