"""The replies with a list of orders that a View allows: a grammar for llama.cpp, and a schema for others."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from whisperwood.minds.constraints import (
    between,
    choice,
    free_text,
    grammar,
    literal,
    one_of,
    record,
    sentence,
)
from whisperwood.minds.market.fields import EXPECTATIONS, FIELDS, NOBODY
from whisperwood.minds.market.reply import reply_text
from whisperwood.minds.voices import SENSES
from whisperwood.public.market import SAY_LIMIT, Decision, Good, Side
from whisperwood.public.view import Limits, Stall, View

_THEN_ORDERS = r'"\",\"orders\":["'
EXPECTS = one_of(EXPECTATIONS)

# For each good, the names of the rules for the orders that the creature can place.
Sides = dict[Good, list[str]]


class Speech(NamedTuple):
    """How a mind may think and talk: the most characters in each, and whether one sentence ends it."""

    thought: int
    say: int
    one_sentence: bool


# A tuned model stops by itself. An untuned one rambles until it is stopped, and every token costs time.
TUNED = Speech(thought=100, say=SAY_LIMIT, one_sentence=False)
UNTUNED = Speech(thought=60, say=80, one_sentence=True)


def choices(view: View, stall: Stall) -> Iterator[tuple[Side, Limits]]:
    if limits := view.buy_limits(stall):
        yield "buy", limits
    if limits := view.sell_limits(stall):
        yield "sell", limits


def gbnf(view: View, speech: Speech) -> str:
    """`reply_text`'s compact form: at most one legal order a good. After the first, they go by stall."""
    rules = {
        f"{side}-{stall.good}": _phrase(side, stall.good, limits)
        for stall in view.stalls
        for side, limits in choices(view, stall)
    }
    sides = {stall.good: [side for side, _ in choices(view, stall)] for stall in view.stalls}
    open_to: Sides = {good: list(ways) for good, ways in sides.items() if ways}
    decisions = [f"thought {_THEN_ORDERS} {_any_orders(open_to)}"]
    for stall in view.stalls if speech == TUNED else ():
        rules |= _restrained(view, stall)
        decisions.append(f"{_reasons(stall.good)} {_planned(stall.good, open_to, rules)}")
    start, expects, say = map(literal, ('{"thought":"', '],"expects":"', '","say":"'))
    rules |= {
        "root": f'{start} decision {expects} {EXPECTS} {scoff_rule(view)} {say} say "\\"}}"',
        "decision": " | ".join(decisions),
        "thought": sentence(speech.thought)
        if speech.one_sentence
        else free_text(speech.thought, colons=False),
        "say": sentence(speech.say) if speech.one_sentence else free_text(speech.say),
    }
    return grammar(rules)


def _tellers(view: View) -> list[str]:
    return list(dict.fromkeys(story.teller for story in view.hearsay if story.words))


def scoff_rule(view: View, gap: str = "") -> str:
    """It follows the value of `expects`, and may be left out."""
    key = literal(f'",{gap}"scoffs":{gap}"')
    names = one_of(literal(name)[1:-1] for name in _tellers(view))
    return f"({key} {names})?" if _tellers(view) else ""


def _order(good: Good, sides: list[str]) -> str:
    return f"({' | '.join(f'{side}-{good}' for side in sides)})"


def _after(first: Good, sides: Sides) -> str:
    return " ".join(f'("," {_order(good, sides[good])})?' for good in sides if good != first)


def _any_orders(sides: Sides) -> str:
    lists = [f"{_order(good, sides[good])} {_after(good, sides)}" for good in sides]
    return f"({' | '.join(lists)})?" if lists else ""


def _phrase(side: Side, good: Good, limits: Limits) -> str:
    qty, price = between(1, limits.most), between(limits.lowest, limits.highest)
    return f'"\\"{side} " {qty} " {good} at " {price} "\\""'


def _restrained(view: View, stall: Stall) -> dict[str, str]:
    """The orders left to one who will "hold" a good, or "avoid" it."""
    rules, good = {}, stall.good
    if limits := view.sell_limits(stall):
        rules[f"hold-{good}"] = _phrase("sell", good, limits._replace(lowest=stall.high))
    if stall.spare < 0 and (limits := view.buy_limits(stall)):
        rules[f"avoid-{good}"] = _phrase("buy", good, limits._replace(most=min(limits.most, -stall.spare)))
    return rules


def _planned(good: Good, sides: Sides, rules: dict[str, str]) -> str:
    """The model picks the plan, and its orders must then keep to it: a small one forgets in ten tokens."""
    possible = sides.get(good, [])
    plans = [f'"{side} {good}." {_THEN_ORDERS} {side}-{good} {_after(good, sides)}' for side in possible]
    for plan, curbed in (("hold", "sell"), ("avoid", "buy")):
        ways = [way for way in (*possible, plan) if way != curbed and f"{way}-{good}" in rules]
        orders = _any_orders({other: still for other, still in (sides | {good: ways}).items() if still})
        plans.append(f'"{plan} {good}." {_THEN_ORDERS} {orders}')
    return f'": " ({" | ".join(plans)})'


def _reasons(good: Good) -> str:
    """What may lead up to a plan for `good`, in the words of `voices.think`. It names that same good."""
    believed = f'"I hear {good} will be " {one_of(SENSES)} ". I believe it"'
    doubted = f'"I hear " ([a-z]{{1,9}} " will be " {one_of(SENSES)} ". I doubt it. " | "idle talk. ")'
    others = f'"The " ("talk" | "news") " is {good} " ("up" | "down") ". I defy it"?'
    return f"({believed} | ({doubted})? {others})"


def longest_reply(view: View, speech: Speech) -> int:
    """The most tokens that `gbnf` allows: one for each character, and one to end."""
    orders = [
        max(len(f'"{side} {limits.most} {stall.good} at {limits.highest}"') for side, limits in ways)
        for stall in view.stalls
        if (ways := list(choices(view, stall)))
    ]
    skeleton = (
        len(reply_text(Decision(scoffs=max(_tellers(view), key=len, default=""))))
        - len("none")
        + max(map(len, EXPECTATIONS))
    )
    return skeleton + sum(orders) + max(0, len(orders) - 1) + speech.thought + speech.say + 1


def reply_schema(view: View, orders: dict[str, Any]) -> dict[str, Any]:
    today = {"orders": orders} | ({"scoffs": choice([NOBODY, *_tellers(view)])} if _tellers(view) else {})
    schemas = {name: field.schema or today.get(name) for name, field in FIELDS.items()}
    return record({name: schema for name, schema in schemas.items() if schema})


def json_schema(view: View, *, phrases: bool) -> dict[str, Any]:
    """A schema cannot say "one order a good", nor bound the numbers in a phrase; the world trims the rest."""
    legal = [
        record(
            {
                "side": choice([side]),
                "good": choice([stall.good]),
                "qty": {"type": "integer", "minimum": 1, "maximum": limits.most},
                "price": {"type": "integer", "minimum": limits.lowest, "maximum": limits.highest},
            }
        )
        for stall in view.stalls
        for side, limits in choices(view, stall)
    ]
    order = {"anyOf": legal} if legal and not phrases else {"type": "string", "maxLength": 40}
    most = sum(any(choices(view, stall)) for stall in view.stalls)
    return reply_schema(view, {"type": "array", "items": order, "maxItems": most})
