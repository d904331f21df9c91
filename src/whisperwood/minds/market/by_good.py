"""An untuned model's reply, which is a choice put good by good. Asked for a list, a small one gives none.

Each good's standing is in a key that the grammar writes, so it is the last thing read before choosing.
"""

import json
from typing import Any

from whisperwood.minds.constraints import between, grammar, literal, one_of, record, sentence
from whisperwood.minds.market.grammar import EXPECTS, choices, reply_schema, scoff_rule
from whisperwood.minds.market.prompt import stall_key
from whisperwood.public.market import CLAIMS, SAY_LIMIT, Claim, Decision
from whisperwood.public.view import Stall, View

_THOUGHT = 50


def _reading(claim: Claim) -> str:
    return f"I hear that {claim.good} will go {claim.direction}"


def reply_text(view: View, decision: Decision) -> str:
    """Any mind's decision in this form, with the thought that this form would lead up to it by."""
    heard = decision.expects or (
        view.rumour.claim if view.rumour else view.talk[0].claim if view.talk else None
    )
    thought = "I should trade as usual."
    if heard and (view.rumour or view.hearsay):
        thought = f"{_reading(heard)}, {'and I believe' if decision.expects else 'but I doubt'} it."
    placed = {it.good: f"{it.side} {it.qty} at {it.price}" for it in reversed(decision.orders)}
    orders = {stall_key(stall): placed.get(stall.good, "wait") for stall in view.stalls}
    reply = {"thought": thought, "orders": orders, "expects": str(decision.expects or "none")}
    scoffs = {"scoffs": decision.scoffs} if decision.scoffs else {}
    return json.dumps(reply | scoffs | {"say": decision.say}, ensure_ascii=False)


def gbnf(view: View) -> str:
    """A model that has heard something first says what, and whether it believes. `expects` keeps to that."""
    rules: dict[str, str] = {
        stall.good: " | ".join(
            [
                '"wait"',
                *(
                    f'"{side} " {between(1, limits.most)} " at " {between(limits.lowest, limits.highest)}'
                    for side, limits in choices(view, stall)
                ),
            ]
        )
        for stall in view.stalls
    }
    keys = (literal(f'"{stall_key(stall)}": "') + f" {stall.good} " for stall in view.stalls)
    orders = literal('", ').join(keys)
    # Left to begin as it likes, a small model muses on its feelings.
    thoughts = [f'"I should " {sentence(_THOUGHT, first="[a-z]")} orders {EXPECTS}']
    if view.rumour or view.hearsay:
        readings = {claim: _reading(claim) for claim in CLAIMS}
        doubts = one_of(
            [*(f"{reading}, but I doubt it." for reading in readings.values()), "I hear idle talk."]
        )
        thoughts = [f'"{reading}, and I believe it." orders "{claim}"' for claim, reading in readings.items()]
        thoughts.append(f'{doubts} orders "none" {scoff_rule(view, " ")}')
    start, say = literal('{"thought": "'), literal('", "say": "')
    rules |= {
        "root": f'{start} decision {say} {sentence(SAY_LIMIT - 20)} "\\"}}"',
        "decision": " | ".join(thoughts),
        "orders": literal('", "orders": {') + orders + literal('"}, "expects": "'),
    }
    return grammar(rules)


def _pattern(view: View, stall: Stall) -> dict[str, Any]:
    orders = (
        f"|{side} {between(1, most, regex=True)} at {between(lowest, highest, regex=True)}"
        for side, (most, lowest, highest) in choices(view, stall)
    )
    return {"type": "string", "pattern": f"^(wait{''.join(orders)})$"}


def json_schema(view: View) -> dict[str, Any]:
    return reply_schema(view, record({stall_key(stall): _pattern(view, stall) for stall in view.stalls}))
