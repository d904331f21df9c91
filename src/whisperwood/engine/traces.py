"""The JSON rows that `simulate` writes: one for each day, and one for each decision."""

import json
from dataclasses import asdict
from typing import Any

from pydantic import TypeAdapter

from whisperwood.engine.game import Day, Game
from whisperwood.minds.mind import Answer, AnyAnswer
from whisperwood.public.market import CLAIMS
from whisperwood.public.parley import Retort
from whisperwood.public.view import View
from whisperwood.world.market.fortune import worth, worths
from whisperwood.world.said import quarrel_in
from whisperwood.world.state import World
from whisperwood.world.views import creature_views

_VIEW = TypeAdapter(View)
# What a prompt can show. The rest of a view includes labels that only a scripted mind is given.
_SHOWN = {
    *("creature", "character", "day", "days_left", "purse", "borrowed", "stalls", "healer"),
    *("feelings", "news", "rumour", "hearsay", "conviction", "proved_right"),
    *("sign", "records", "testimony", "outlook"),
}


def view_text(view: View) -> str:
    """JSON in a string, since table loaders such as Arrow refuse a list that mixes words and numbers."""
    shown = _VIEW.dump_python(view, include=_SHOWN)
    if view.sign:
        shown["sign"] = [view.sign.good, view.sign.words, None, view.sign.fresh]
    if view.rumour and not view.conviction:
        shown["rumour"] = [view.rumour.source, view.rumour.words]
    return json.dumps(shown, separators=(",", ":"))


def read_view(text: str) -> View:
    """Raises ValueError unless `view_text` wrote it."""
    match shown := json.loads(text):
        case {"rumour": [source, words]}:
            # No prompt shows the claim that was left out, so any claim will do.
            shown["rumour"] = [source, words, CLAIMS[0]]
    return _VIEW.validate_python(shown)


def day_row(day: Day) -> dict[str, Any]:
    report, public = day.report, day.report.public
    return {
        "day": public.day,
        "prices": {good: quote.price for good, quote in public.quotes.items()},
        "volumes": {good: quote.volume for good, quote in public.quotes.items()},
        "between_creatures": report.between_creatures,
        "legend": public.landed.id if public.landed else None,
        "heat": report.heat,
        "gini": round(report.gini, 4),
    }


def _turn_row(words: str, answer: Answer[Retort]) -> dict[str, Any]:
    response = answer.decision
    return {
        "words": words,
        "heard": str(response.heard or "none"),
        "act": response.act,
        "appeal": response.appeal,
        "stance": response.stance,
        "strength": response.strength or "",
        "say": response.say,
        **_how(answer),
        "steps": [asdict(step) for step in answer.steps],
    }


def _how(answer: AnyAnswer) -> dict[str, Any]:
    """How a turn of a parley or a quarrel came about."""
    return {
        "status": answer.status,
        "seconds": round(answer.seconds, 3),
        "messages": list(answer.messages),
        "raw": answer.raw,
        "reasoning": answer.reasoning,
        "repairs": list(answer.repairs),
        "problem": answer.problem,
        "stand_in": answer.stand_in,
    }


def decision_rows(world: World, day: Day, dawn: World) -> list[dict[str, Any]]:
    """`orders` are the mind's own, before the world trims them. A stand-in's are in `stand_in_orders`.

    `dawn` is a copy of the world as the day began, which this changes.
    """
    before, signs = worths(dawn), {who: it.seen for who, it in dawn.creatures.items()}
    # Only a model's row has a view, and rebuilding the views means playing the morning again.
    prompted = any(answer.messages for answer in day.answers.values())
    views = {it.creature: it for it in creature_views(Game(dawn, day.log).world)} if prompted else {}
    rows, quarrel = [], quarrel_in(day.report.said)
    turns = list(zip(quarrel[1:], day.quarrel, strict=True))
    parleys = list(zip((it for it in day.report.said if it.kind == "pitch"), day.parleys, strict=True))
    for who, creature in world.creatures.items():
        if who not in day.answers:
            continue
        answer = day.answers[who]
        decision = answer.decision
        orders = [asdict(order) for order in decision.orders]
        rows.append(
            {
                "seed": world.seed,
                "day": day.number,
                "creature": who,
                "model": answer.model,
                "messages": list(answer.messages),
                "view": view_text(views[who]) if answer.messages else "",
                "raw": answer.raw,
                "status": answer.status,
                "orders": [] if answer.stand_in else orders,
                "prompt_tokens": answer.prompt_tokens,
                "completion_tokens": answer.completion_tokens,
                "seconds": round(answer.seconds, 3),
                "expects": str(decision.expects or "none"),
                "say": decision.say,
                "scoffs": decision.scoffs,
                "parley": [_turn_row(pitch.words, turn) for pitch, turn in parleys if who in pitch.hearers],
                "sign": {"words": seen.words} if (seen := signs[who]) else None,
                "reads": decision.reads or "",
                "verdicts": [asdict(it) | {"claim": str(it.claim)} for it in decision.verdicts],
                "quarrel": [it.words for it in quarrel if it.speaker == who],
                "quarrel_turns": [_how(turn) for said, turn in turns if said.speaker == who],
                "steps": [asdict(step) for step in answer.steps],
                "thought": decision.thought,
                "reasoning": answer.reasoning,
                "reward": worth(world, who) - before[who],
                "repairs": list(answer.repairs),
                "problem": answer.problem,
                "stand_in": answer.stand_in,
                "stand_in_orders": orders if answer.stand_in else [],
                "notes": [asdict(note) for note in creature.notes if note.day == day.number],
            }
        )
    return rows
