"""The legal market replies of a model that is shown only its beliefs, and so can trade on nothing else."""

from itertools import combinations
from typing import Any

from whisperwood.minds.constraints import choice, grammar, literal, matching, one_of, record, told_apart
from whisperwood.minds.market.grammar import Speech, around_usual, exactly, expectations, phrases
from whisperwood.minds.market.words import USUAL
from whisperwood.public.view import View
from whisperwood.serving.exchange import Request

# It has no thought or speech. Those come from other steps.
SILENT = Speech(thought=0, say=0, one_sentence=False)
_OPENING, _BETWEEN = '{"orders":["', '","'


def _bets(view: View) -> list[str]:
    """For each belief on which the creature can trade, the rule for its order."""
    rules, sides = phrases(view)
    open_sides, _ = around_usual(view, sides)
    return [" | ".join(rules[f"{side}-{good}"] for side in ways) for good, ways in open_sides.items()]


def _schema(bets: list[str], expected: list[str], scorned: list[str]) -> dict[str, Any]:
    lists = [
        exactly([*map(matching, some), choice([USUAL])])
        for count in range(len(bets) + 1)
        for some in combinations(bets, count)
    ]
    quiet = {"orders": {"anyOf": lists}, "expects": choice(expected)}
    if not scorned:
        return record(quiet)
    scoffing = quiet | {"scoffs": choice(scorned)}
    return record(scoffing, optional=["scoffs"]) | {"anyOf": [record(quiet), record(scoffing)]}


def constrained(request: Request, view: View) -> Request:
    """An optional order for each belief, then the word for the routine, and what it lets the wood know."""
    bets, expected = _bets(view), expectations(view)
    scorned = [view.outlook.scorns.source] if view.outlook and view.outlook.scorns else []
    scoffs = ["", *(f',"scoffs":{literal(name)}' for name in scorned)]
    endings = [f'{USUAL}"],"expects":"{it}"{scoff}}}' for it in expected for scoff in scoffs]
    root = [literal(_OPENING), *(f"(({bet}) {literal(_BETWEEN)})?" for bet in bets), one_of(endings)]
    return request._replace(
        gbnf=grammar({"root": " ".join(root)}),
        schema=_schema(bets, expected, scorned),
        opening=_OPENING,
        endings=told_apart(endings),
    )
