"""A saved day as rows to train on: chats with their rewards, and pairs of a better reply and a worse."""

from collections.abc import Iterator
from typing import Any, cast

from whisperwood.engine.forks import worth_ahead
from whisperwood.engine.game import Day, EndTurn, Game
from whisperwood.minds.market import by_good, prompt
from whisperwood.minds.market.reply import reply_text
from whisperwood.minds.mind import AnyAnswer, Message
from whisperwood.minds.parley import prompt as parley_prompt
from whisperwood.minds.parley import reply as parley_reply
from whisperwood.minds.prompting import TUNED_FORM, Form
from whisperwood.minds.scripted import RULE_BOUND
from whisperwood.public.cast import CreatureId
from whisperwood.public.market import Claim, Decision
from whisperwood.public.view import THE_PATRON, View
from whisperwood.saves.store import Save
from whisperwood.support.errors import BadInputError
from whisperwood.world.market.fortune import worths
from whisperwood.world.schemes.whispers import is_true
from whisperwood.world.state import World
from whisperwood.world.views import creature_views

Row = dict[str, Any]


def truth(morning: World, claim: Claim) -> str:
    return "true" if is_true(morning, claim) else "bait"


def is_over(save: Save) -> bool:
    return save.dawn(save.days_played() + 1)[0].outcome is not None


def _assistant(text: str) -> Message:
    return {"role": "assistant", "content": text}


def _written(view: View, decision: Decision, form: Form) -> Message:
    return _assistant(reply_text(decision) if form == TUNED_FORM else by_good.reply_text(view, decision))


def _chat(answer: AnyAnswer, form: Form | None, rewritten: list[Message]) -> Row:
    """The chat as it was sent. It is `rewritten` if a `form` is asked for, or if the mind read no prompt."""
    sent = answer.messages and not form
    messages = [*answer.messages, _assistant(answer.raw)] if sent else rewritten
    return {"messages": messages, "model": answer.model, "status": answer.status}


def chats(save: Save, day: Day, form: Form | None) -> Iterator[Row]:
    """Answers that a stand-in gave are left out, since no model wrote them."""
    morning = save.morning(day.number)
    before, after = worths(morning.world), worths(save.dawn(day.number + 1)[0])
    # A parley's prompt names a creature's tastes, which are a puzzle for as long as the game lasts.
    parleys = _parley_chats(morning, form) if day.parleys and is_over(save) else ()
    for row in (*parleys, *_market_chats(save, day, morning.world, form)):
        yield row | {"reward": after[row["creature"]] - before[row["creature"]]}


def _parley_chats(morning: Game, form: Form | None) -> Iterator[Row]:
    tuned = form in (None, TUNED_FORM)
    for (view, _), answer in morning.answered:
        if not answer.stand_in:
            asked = parley_prompt.terse(view) if tuned else parley_prompt.instructed(view)
            reply = parley_reply.reply_text(view, answer.decision, tuned=tuned)
            heard = answer.decision.heard
            yield _chat(answer, form, [{"role": "user", "content": asked}, _assistant(reply)]) | {
                "kind": "parley",
                "creature": view.creature,
                "whisper_truth": truth(morning.world, heard) if isinstance(heard, Claim) else "",
            }


def _market_chats(save: Save, day: Day, morning: World, form: Form | None) -> Iterator[Row]:
    written = form or TUNED_FORM
    for view in creature_views(morning):
        answer, ear = day.answers[view.creature], morning.creatures[cast(CreatureId, view.creature)].ear
        if not answer.stand_in:
            whispered = ear is not None and view.rumour is not None and view.rumour.source == THE_PATRON
            yield _chat(
                answer, form, [*prompt.messages(view, written), _written(view, answer.decision, written)]
            ) | {
                "kind": "market",
                "creature": view.creature,
                "whisper_truth": truth(save.morning(ear.day).world, ear.claim) if ear and whispered else "",
            }


def pairs(save: Save, day: Day, form: Form | None) -> Iterator[Row]:
    """Pair each decision with a built-in mind's. Both are written in one form, so only choices differ."""
    if not is_over(save):
        raise BadInputError(f"game {save.id} is not over, and its pairs would tell what is coming")
    morning, form = save.morning(day.number), form or TUNED_FORM
    morning.step(EndTurn())
    for question in morning.asked:
        view, who = question.view, cast(CreatureId, question.view.creature)
        if (answer := day.answers[who]).stand_in:
            continue
        rival = RULE_BOUND["random" if answer.model == "scripted" else "scripted"].decide(question)
        scored = [(worth_ahead(morning, who, day.answers | {who: it}), it.decision) for it in (answer, rival)]
        (low, worse), (high, better) = sorted(scored, key=lambda pair: pair[0])
        if high > low:
            yield {
                "creature": who,
                "model": answer.model,
                "prompt": list(prompt.messages(view, form)),
                "chosen": [_written(view, better, form)],
                "rejected": [_written(view, worse, form)],
                "margin": high - low,
            }
