"""The lines that `simulate` writes: one a game, and one a decision."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from whisperwood.engine.game import Day, Exchange
from whisperwood.world.market.fortune import worth
from whisperwood.world.state import World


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


def _turn_row(exchange: Exchange) -> dict[str, Any]:
    answer, response = exchange.answer, exchange.answer.decision
    return {
        "words": exchange.pitch.words,
        "heard": str(response.heard or "none"),
        "appeal": response.appeal,
        "stance": response.stance,
        "say": response.say,
        "status": answer.status,
        "seconds": round(answer.seconds, 3),
        "messages": list(answer.messages),
        "raw": answer.raw,
        "reasoning": answer.reasoning,
        "repairs": list(answer.repairs),
        "problem": answer.problem,
        "stand_in": answer.stand_in,
    }


def decision_rows(world: World, day: Day, before: Mapping[str, int]) -> list[dict[str, Any]]:
    """`orders` are the mind's own, before the world trims them. A stand-in's are kept apart.

    `before` is each creature's worth as the day began.
    """
    rows = []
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
                "raw": answer.raw,
                "status": answer.status,
                "orders": [] if answer.stand_in else orders,
                "prompt_tokens": answer.prompt_tokens,
                "completion_tokens": answer.completion_tokens,
                "seconds": round(answer.seconds, 3),
                "expects": str(decision.expects or "none"),
                "say": decision.say,
                "scoffs": decision.scoffs,
                "parley": [_turn_row(it) for it in day.exchanges if it.pitch.to == who],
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
