"""The legal market replies whose orders are a list, as a GBNF grammar and as a JSON schema."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

from whisperwood.minds.constraints import (
    between,
    choice,
    free_text,
    grammar,
    literal,
    matching,
    one_of,
    record,
    sentence,
)
from whisperwood.minds.market.fields import EXPECTATIONS, FIELDS
from whisperwood.minds.market.reply import leading_goods, reply_text
from whisperwood.minds.market.words import SENSES, USUAL
from whisperwood.public.market import SAY_LIMIT, Decision, Good, Side
from whisperwood.public.trading import bet
from whisperwood.public.view import Limits, Stall, View

_THEN_ORDERS = r'"\",\"orders\":["'
_ORDERS_FIRST = literal('{"orders":[')
EXPECTS = one_of(EXPECTATIONS)

# For each good, the names of the rules for the orders that the creature can place.
Sides = dict[Good, list[str]]
# The schemas of some fields of a reply, by name.
Fields = dict[str, Any]


class Speech(NamedTuple):
    """The most characters in a thought and in a remark, and whether each must be a single sentence."""

    thought: int
    say: int
    one_sentence: bool

    def rules(self) -> dict[str, str]:
        if self.one_sentence:
            return {"thought": sentence(self.thought), "say": sentence(self.say)}
        return {"thought": free_text(self.thought, colons=False), "say": free_text(self.say)}


# A tuned model stops by itself. An untuned one rambles until it is stopped, and every token costs time.
TUNED = Speech(thought=100, say=SAY_LIMIT, one_sentence=False)
UNTUNED = Speech(thought=60, say=80, one_sentence=True)


def choices(view: View, stall: Stall) -> Iterator[tuple[Side, Limits]]:
    if limits := view.buy_limits(stall):
        yield "buy", limits
    if limits := view.sell_limits(stall):
        yield "sell", limits


def phrases(view: View) -> tuple[dict[str, str], Sides]:
    """A rule for each kind of order that the creature can place, and the sides open to it for each good."""
    rules: dict[str, str] = {}
    sides: Sides = {}
    for stall in view.stalls:
        for side, limits in choices(view, stall):
            rules[f"{side}-{stall.good}"] = _phrase(side, stall.good, limits)
            sides.setdefault(stall.good, []).append(side)
    return rules, sides


def gbnf(view: View, speech: Speech) -> str:
    """The grammar of `reply_text`'s compact form, with at most one legal order for each good.

    Any good may come first, and the others follow in the order of the stalls. A tuned model may instead give
    only what differs from its routine, with no thought or speech.
    """
    rules, sides = phrases(view)
    decisions = [f"thought {_THEN_ORDERS} {_any_orders(sides)}"]
    for stall in view.stalls if speech == TUNED else ():
        rules |= _restrained(view, stall)
        plans = (f'"{plan}" {_THEN_ORDERS} {then}' for plan, then in _plans(stall.good, sides, rules).items())
        decisions.append(f'{_reasons(stall.good)} ": " ({" | ".join(plans)})')
    start, expects, say = map(literal, ('{"thought":"', '],"expects":"', '","say":"'))
    forms = [f"{start} decision {expects} {EXPECTS} {scoff_rule(view)} {say} say"]
    if speech == TUNED:
        ending = f"{expects} {one_of(expectations(view))} {scoff_rule(view)}"
        forms.append(f"{_ORDERS_FIRST} {_with_usual(view, sides)} {ending}")
    root = f'({" | ".join(forms)}) "\\"}}"'
    quoted = {name: f'"\\"" {rule} "\\""' for name, rule in rules.items()}
    return grammar(quoted | {"root": root, "decision": " | ".join(decisions)} | speech.rules())


def _tellers(view: View) -> list[str]:
    return list(dict.fromkeys(story.teller for story in view.hearsay if story.words))


def scoff_rule(view: View, gap: str = "") -> str:
    """The rule for the optional `scoffs` field, which comes straight after the value of `expects`."""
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


def around_usual(view: View, sides: Sides) -> tuple[Sides, Sides]:
    """The orders that may come before the word for the routine, and those that may come after it.

    A belief's order is on the side that the prompt names. Left free, GPT-2 sells what it means to buy.
    """
    bets = (bet(view, belief) for belief in view.outlook.beliefs) if view.outlook else ()
    agreeing = sides | {order.good: [str(order.side)] for order in bets if order}
    first = {good: agreeing[good] for good in leading_goods(view) if good in sides}
    return first, {good: ways for good, ways in sides.items() if good not in first}


def _with_usual(view: View, sides: Sides) -> str:
    first, rest = around_usual(view, sides)
    before = (f'({_order(good, ways)} ",")?' for good, ways in first.items())
    after = (f'("," {_order(good, ways)})?' for good, ways in rest.items())
    return " ".join([*before, literal(literal(USUAL)), *after])


def expectations(view: View) -> list[str]:
    """Once a mind has weighed what it heard, it can expect only what it has come to believe."""
    return ["none", *(str(it.claim) for it in view.outlook.beliefs)] if view.outlook else EXPECTATIONS


def _phrase(side: Side, good: Good, limits: Limits) -> str:
    qty, price = between(1, limits.most), between(limits.lowest, limits.highest)
    return f'"{side} " {qty} " {good} at " {price}'


def _restrained(view: View, stall: Stall) -> dict[str, str]:
    """Rules for two plans: "hold" sells a good only dear, and "avoid" buys only what is lacking."""
    rules, good = {}, stall.good
    if limits := view.sell_limits(stall):
        rules[f"hold-{good}"] = _phrase("sell", good, limits._replace(lowest=stall.high))
    if stall.spare < 0 and (limits := view.buy_limits(stall)):
        rules[f"avoid-{good}"] = _phrase("buy", good, limits._replace(most=min(limits.most, -stall.spare)))
    return rules


def _plans(good: Good, sides: Sides, rules: dict[str, str]) -> dict[str, str]:
    """Each plan for `good`, with the orders that agree with it. Left free, a small model forgets its plan."""
    possible = sides.get(good, [])
    plans = {f"{side} {good}.": f"{side}-{good} {_after(good, sides)}" for side in possible}
    for plan, curbed in (("hold", "sell"), ("avoid", "buy")):
        ways = [way for way in (*possible, plan) if way != curbed and f"{way}-{good}" in rules]
        left = {other: still for other, still in (sides | {good: ways}).items() if still}
        plans[f"{plan} {good}."] = _any_orders(left)
    return plans


def _reasons(good: Good) -> str:
    """The rule for what leads a thought to a plan for `good`, such as "I hear honey will be dear"."""
    believed = f'"I hear {good} will be " {one_of(SENSES)} ". I believe it"'
    doubted = f'"I hear " ([a-z]{{1,9}} " will be " {one_of(SENSES)} ". I doubt it. " | "idle talk. ")'
    others = f'"The " ("talk" | "news") " is {good} " ("up" | "down") (". I defy it")?'
    return f"({believed} | ({doubted})? {others})"


def longest_reply(view: View, speech: Speech) -> int:
    """The most tokens that `gbnf` allows: one for each character, and one to end."""
    orders = [
        max(len(f'"{side} {limits.most} {stall.good} at {limits.highest}"') for side, limits in ways)
        for stall in view.stalls
        if (ways := list(choices(view, stall)))
    ]
    skeleton = (
        len(reply_text(Decision(say=" ", thought=" ", scoffs=max(_tellers(view), key=len, default=""))))
        - len("none")
        + max(map(len, EXPECTATIONS))
    )
    return skeleton + sum(orders) + max(0, len(orders) - 1) + speech.thought + speech.say + 1


def reply_schema(
    view: View, fields: Fields, plain: Fields | None = None, others: Iterable[Fields] = ()
) -> dict[str, Any]:
    """`fields` describe the thought, orders and speech of any reply, in keywords that every server reads.

    Under `anyOf`, `plain` narrows them for the kind of reply that may scoff, and `others` for the rest.
    """
    scoffs = {"scoffs": choice(_tellers(view))} if _tellers(view) else {}
    known = fields | {"expects": choice(EXPECTATIONS)} | scoffs
    schema = record({name: known[name] for name in FIELDS if name in known}, optional=scoffs)
    # Each kind is listed whole, because llama.cpp would move an optional field to the end of the reply.
    common = {name: {"$ref": f"#/properties/{name}"} for name in schema["required"]}
    quiet = common | (plain or {})
    kinds = [*(common | other for other in others), quiet, *([quiet | scoffs] if scoffs else [])]
    listed = [record({name: kind[name] for name in FIELDS if name in kind}) for kind in kinds]
    return schema | {"anyOf": listed} if kinds != [common] else schema


def json_schema(view: View, speech: Speech) -> dict[str, Any]:
    """It admits what `gbnf` does, but does not hold the orders to the plan in the thought."""
    rules, sides = phrases(view)
    words = speech.rules()
    if speech == TUNED:
        planned = (f'{_reasons(it.good)} ": " {one_of(_plans(it.good, sides, rules))}' for it in view.stalls)
        words["thought"] = " | ".join([words["thought"], *planned])
    # No server enforces `uniqueItems`, so every sequence of goods that the grammar allows is listed.
    sequences = [
        [{"$ref": f"#/$defs/{good}"} for good in (first, *rest)]
        for first in sides
        for count in range(len(sides))
        for rest in combinations([good for good in sides if good != first], count)
    ]
    lists = list(map(exactly, sequences))
    nothing = {"type": "array", "items": {"type": "string"}, "maxItems": 0}
    fields = {name: matching(rule) for name, rule in words.items()}
    if not sides:
        schema = reply_schema(view, fields | {"orders": nothing})
        return _or_by_routine(view, sides, schema) if speech == TUNED else schema
    orders = {"type": "array", "items": matching(" | ".join(rules.values())), "maxItems": len(sides)}
    by_good = {good: " | ".join(rules[f"{side}-{good}"] for side in ways) for good, ways in sides.items()}
    defs = {good: matching(rule) for good, rule in by_good.items()} | {"orders": {"anyOf": [nothing, *lists]}}
    schema = reply_schema(view, fields | {"orders": orders}, {"orders": {"$ref": "#/$defs/orders"}})
    if speech == TUNED:
        schema = _or_by_routine(view, sides, schema)
        defs |= {name: matching(rule) for name, rule in rules.items()}
    return schema | {"$defs": defs}


def _or_by_routine(view: View, sides: Sides, schema: dict[str, Any]) -> dict[str, Any]:
    """The schema, widened to a reply with no thought or speech, and with the routine among its orders."""
    before, after = (
        [
            [{"$ref": f"#/$defs/{_definition(good, goods[good], sides)}"} for good in some]
            for count in range(len(goods) + 1)
            for some in combinations(goods, count)
        ]
        for goods in around_usual(view, sides)
    )
    lists = [exactly([*first, choice([USUAL]), *rest]) for first in before for rest in after]
    known = schema["properties"]
    brief = {"orders": {"anyOf": lists}, "expects": choice(expectations(view))}
    kinds = [brief, *([brief | {"scoffs": known["scoffs"]}] if "scoffs" in known else [])]
    orders = known["orders"] | {"items": {"anyOf": [known["orders"]["items"], choice([USUAL])]}}
    return schema | {
        "properties": known | {"orders": orders | {"maxItems": len(sides) + 1}},
        "required": list(brief),
        "anyOf": [*map(record, kinds), *schema.get("anyOf", [record(known)])],
    }


def _definition(good: Good, ways: list[str], sides: Sides) -> str:
    return good if ways == sides[good] else f"{ways[0]}-{good}"


def exactly(items: list[dict[str, Any]]) -> dict[str, Any]:
    return {"type": "array", "prefixItems": items, "minItems": len(items), "maxItems": len(items)}
