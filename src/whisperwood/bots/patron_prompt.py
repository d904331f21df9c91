"""The prompts for a model that plays the Patron. They are built from the Desk, so they hold no secret."""

from collections.abc import Mapping, Sequence

from whisperwood.minds.constraints import choice, grammar, literal, matching, one_of, record, sentence
from whisperwood.minds.prompting import quoted, tally
from whisperwood.public.cast import CreatureId
from whisperwood.public.market import CLAIMS, GOODS, SAY_LIMIT, WHISPER_LIMIT, Claim
from whisperwood.public.reading import APPEALS
from whisperwood.serving.exchange import Request
from whisperwood.world.patron.desk import Counter, Desk, Neighbour

NOBODY, WAIT = "nobody", "wait"


def _urge(claim: Claim) -> str:
    """An untuned model always says "up", so it is asked to urge buying or selling instead."""
    return f"{'buy' if claim.sign > 0 else 'sell'} {claim.good}"


URGES = {_urge(claim): claim for claim in CLAIMS}

_TOKENS = 280
_MORNING = """\
You are the Patron, a financier in a woodland market, and must pay your debt by the last day. Each morning \
you make one trade, and talk one creature into buying or selling a good, which moves its price. A tip may be \
a lie, but a creature remembers, and one who grows the good may have seen otherwise. Each falls for one \
appeal and bristles at another: reason, greed, fear, crowd or flattery.
Reply with one JSON object, such as:
{"trade": "buy acorns", "to": "pip", "urge": "buy acorns", "appeal": "fear", \
"words": "A storm sank the acorn barge. Buy acorns now, or you will starve."}
{"trade": "short berries", "to": "bram", "urge": "sell berries", "appeal": "flattery", \
"words": "One so clever can see that the hedges hold too many berries."}"""
_AGAIN = """\
You are the Patron, a financier in a woodland market, and want {name} to {urge}. Try another appeal: reason, \
greed, fear, crowd or flattery. Reply with one JSON object, such as:
{{"appeal": "crowd", "words": "All your neighbours are doing it."}}"""


def _stall(good: str, counter: Counter) -> str:
    held = f", you hold {counter.have}" * bool(counter.have) + f", you are short {counter.short}" * bool(
        counter.short
    )
    return f"{good} {counter.price}{held}"


def _creature(who: str, them: Neighbour) -> str:
    verbs = {"love": "falls for", "hate": "bristles at"}
    known = "".join(f", {verbs[taste]} {appeal}" for appeal, taste in them.shown.items() if taste in verbs)
    record = f" Your tips to it: {tally(them.record)}." * any(them.record)
    grows = f"grows {them.character.main} and {them.character.side}"
    return f"{who}: {them.character.temperament}, {grows}, {them.regard} toward you{known}.{record}"


def _request(lines: list[str], choices: Mapping[str, Sequence[str]], luck: int) -> Request:
    start, comma, end = map(literal, ("{", '", ', '"}'))
    values = {key: one_of(it) for key, it in choices.items()} | {
        "words": sentence(WHISPER_LIMIT, several=True)
    }
    fields = comma.join(" " + literal(f'"{key}": "') + f" {rule} " for key, rule in values.items())
    schema = {key: choice(values) for key, values in choices.items()}
    schema["words"] = matching(values["words"])
    return Request("\n".join(lines), luck, _TOKENS, grammar({"root": start + fields + end}), record(schema))


def morning(desk: Desk, luck: int) -> Request:
    present = {who: them for who, them in desk.creatures.items() if them.returns is None}
    held = [good for good, counter in desk.goods.items() if counter.have or counter.short]
    card = desk.foresight
    lines = [
        _MORNING,
        "",
        f"Day {desk.day} of {desk.last_day}. Cash {desk.free_cash}, debt {desk.debt}, heat {desk.heat}.",
        f"Prices: {'; '.join(_stall(good, counter) for good, counter in desk.goods.items())}.",
        *(_creature(who, them) for who, them in present.items()),
        f"You alone know that {card.good} will go {card.direction} soon." if card else "You foresee nothing.",
    ]
    trades = [
        *(f"{side} {good}" for side in ("buy", "short") for good in GOODS),
        *(f"close {it}" for it in held),
    ]
    return _request(
        lines, {"trade": [*trades, WAIT], "to": [*present, NOBODY], "urge": [*URGES], "appeal": APPEALS}, luck
    )


def again(desk: Desk, who: CreatureId, claim: Claim, luck: int) -> Request:
    them = desk.creatures[who]
    lines = [_AGAIN.format(name=who, urge=_urge(claim)), "", _creature(who, them)]
    for turn in them.parley:
        lines += [
            f"You said {quoted(turn.words)}",
            f"{who} said {quoted(turn.response.say, SAY_LIMIT)}",
        ]
    return _request(lines, {"appeal": [*APPEALS]}, luck)
