"""The reply form for untuned models: one choice for each good. Asked for a list, a small model gives none.

The grammar writes a key such as "honey (lack 2)", so the model reads that fact just before it chooses.
"""

import json
from typing import Any

from whisperwood.minds.constraints import (
    between,
    choice,
    grammar,
    literal,
    matching,
    one_of,
    record,
    sentence,
)
from whisperwood.minds.market.grammar import choices, expectations, reply_schema, scoff_rule
from whisperwood.minds.market.prompt import stall_key
from whisperwood.public.market import CLAIMS, SAY_LIMIT, Claim, Decision
from whisperwood.public.view import Stall, View

# The thought must start with "I should", or a small model writes about its feelings instead of a plan.
_RESOLVE = f'"I should " {sentence(50, first="[a-z]")}'
LONGEST_SAY = SAY_LIMIT - 20
_SAY = sentence(LONGEST_SAY)


def _reading(claim: Claim) -> str:
    return f"I hear that {claim.good} will go {claim.direction}"


_BELIEFS = {claim: f"{_reading(claim)}, and I believe it." for claim in CLAIMS}
_DOUBTS = [*(f"{_reading(claim)}, but I doubt it." for claim in CLAIMS), "I hear idle talk."]


def _unread(view: View) -> bool:
    return bool(view.rumour or view.hearsay) and not view.outlook


def reply_text(view: View, decision: Decision) -> str:
    """Write any mind's decision in this form, making up a thought of the kind that the form requires."""
    heard = decision.expects or (
        view.rumour.claim if view.rumour else view.talk[0].claim if view.talk else None
    )
    thought = "I should trade as usual."
    if heard and _unread(view):
        thought = f"{_reading(heard)}, {'and I believe' if decision.expects else 'but I doubt'} it."
    placed = {it.good: f"{it.side} {it.qty} at {it.price}" for it in reversed(decision.orders)}
    orders = {stall_key(stall): placed.get(stall.good, "wait") for stall in view.stalls}
    reply = {"thought": thought, "orders": orders, "expects": str(decision.expects or "none")}
    scoffs = {"scoffs": decision.scoffs} if decision.scoffs else {}
    return json.dumps(reply | scoffs | {"say": decision.say}, ensure_ascii=False)


def _order(view: View, stall: Stall) -> str:
    orders = (
        f'"{side} " {between(1, limits.most)} " at " {between(limits.lowest, limits.highest)}'
        for side, limits in choices(view, stall)
    )
    return " | ".join(['"wait"', *orders])


def gbnf(view: View) -> str:
    """After an unread story, the thought says what was heard and if it is believed. `expects` must agree."""
    rules: dict[str, str] = {stall.good: _order(view, stall) for stall in view.stalls}
    keys = (literal(f'"{stall_key(stall)}": "') + f" {stall.good} " for stall in view.stalls)
    orders = literal('", ').join(keys)
    thoughts = [f"{_RESOLVE} orders {one_of(expectations(view))} {scoff_rule(view, ' ')}"]
    if _unread(view):
        thoughts = [f'"{belief}" orders "{claim}"' for claim, belief in _BELIEFS.items()]
        thoughts.append(f'{one_of(_DOUBTS)} orders "none" {scoff_rule(view, " ")}')
    start, say = literal('{"thought": "'), literal('", "say": "')
    rules |= {
        "root": f'{start} decision {say} {_SAY} "\\"}}"',
        "decision": " | ".join(thoughts),
        "orders": literal('", "orders": {') + orders + literal('"}, "expects": "'),
    }
    return grammar(rules)


def json_schema(view: View) -> dict[str, Any]:
    orders = record({stall_key(stall): matching(_order(view, stall)) for stall in view.stalls})
    fields = {"thought": matching(_RESOLVE), "orders": orders, "say": matching(_SAY)}
    if not _unread(view):
        return reply_schema(view, fields, {"expects": choice(expectations(view))} if view.outlook else None)
    doubts = {"thought": choice(_DOUBTS), "expects": choice(["none"])}
    beliefs = [{"thought": choice([it]), "expects": choice([str(claim)])} for claim, it in _BELIEFS.items()]
    return reply_schema(view, fields | {"thought": choice([*_BELIEFS.values(), *_DOUBTS])}, doubts, beliefs)
