"""Wick's advice in the first game. Each lesson is given only while its words are true of the table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from whisperwood.public.credence import heeds
from whisperwood.public.market import Claim
from whisperwood.world.moves import Ally, Bribe, Lend, Move, Parley, TaggedMove, Whisper, claim_told
from whisperwood.world.patron.acting import allowed
from whisperwood.world.patron.advice import promising_appeals, suggest_loan, suggest_pitch, suggest_trade
from whisperwood.world.patron.desk import Desk, desk
from whisperwood.world.state import World

# Wick's advice is known to reach a margin call and a win from this seed.
STORY_SEED = 1

_FROST, _BAIT = Claim("firewood", "up"), Claim("honey", "up")
_FIRST_STAKE = 6
# Not all that Fenn would take, or too little is left to short with.
_LOAN = 250
# A larger short would itself bring on the margin call, too soon to gain by.
_SHORT = 22
# From the bait to the cover.
_TRICK_DAYS = 5


@dataclass(frozen=True, slots=True)
class Advice:
    """`name` is a phrase under `story`, and `facts` fill its blanks. With no `move`, it is to end the day."""

    name: str
    move: TaggedMove | None = None
    facts: dict[str, int | str] = field(default_factory=dict)


def lesson(world: World, earlier: Sequence[Move], today: Sequence[Move]) -> Advice:
    """The first that fits, and whose move the rules allow."""
    seen, made = desk(world), [*earlier, *today]
    fitting = [*_frost(world, seen, made), *_trick(world, seen, made, today), *_asides(seen, made)]
    possible = [it for it in fitting if it.move is None or allowed(world, it.move)]
    return min(possible, key=lambda it: it.move is None, default=Advice("dusk"))


def _frost(world: World, seen: Desk, made: Sequence[Move]) -> Iterator[Advice]:
    wood, card = seen.goods["firewood"], seen.foresight
    ordered = any(lot.good == "firewood" for lot in seen.orders)
    if wood.legend and wood.legend.direction == "up" and wood.unsold:
        yield Advice("sell_late", suggest_trade(world, "sell", "firewood"))
    if not (card and card.claim == _FROST and card.earliest == card.latest):
        return
    if card.latest == seen.day:
        if wood.unsold:
            yield Advice("sell", suggest_trade(world, "sell", "firewood"), {"inquiry": seen.law.inquiry})
        yield Advice("frost")
        return
    if not (wood.have or ordered):
        facts: dict[str, int | str] = {"debt": seen.debt, "last": seen.last_day, "day": card.latest}
        yield Advice("buy", suggest_trade(world, "buy", "firewood", _FIRST_STAKE), facts)
    pip = seen.creatures["pip"]
    pitch = suggest_pitch(seen, "pip", _FROST, promising_appeals(pip)[0])
    if pip.conviction and pip.heard == _FROST:
        if pip.parley:
            yield Advice("won_over")
    elif pip.parley:
        yield Advice("press", pitch)
        yield Advice("second_dusk")
    elif wood.have and not any(isinstance(move, Parley) for move in made):
        yield Advice("parley", pitch)
    if seen.orders:
        yield Advice("first_dusk")


def _trick(world: World, seen: Desk, made: Sequence[Move], today: Sequence[Move]) -> Iterator[Advice]:
    fenn, honey, card = seen.creatures["fenn"], seen.goods["honey"], seen.foresight
    talk = next((it for it in seen.stories if Claim(it.good, it.direction) == _BAIT), None)
    pledged = fenn.loan is not None and "honey" in fenn.loan.pledged
    in_time = seen.day + _TRICK_DAYS <= seen.last_day and not (card and card.claim in (_FROST, _BAIT))
    if in_time and _BAIT not in map(claim_told, made) and heeds(fenn.character.temperament, fenn.regard):
        if fenn.loan:
            yield Advice("bait", Whisper(to="fenn", good="honey", claim="up"))
        else:
            loan = suggest_loan(world, "fenn")
            yield Advice("lend", loan.model_copy(update={"amount": min(loan.amount, _LOAN)}))
    if talk and not talk.days_left and seen.day < seen.last_day and not honey.short:
        if not any(lot.good == "honey" for lot in seen.orders):
            yield Advice("short", _largest_short(world))
    elif honey.uncovered:
        if fenn.loan and fenn.loan.called and pledged:
            yield Advice("cover", suggest_trade(world, "cover", "honey"))
        elif seen.day == seen.last_day or not (talk or pledged):
            yield Advice("cover_late", suggest_trade(world, "cover", "honey"))
    if fenn.loan and fenn.heard == _BAIT and _BAIT in map(claim_told, today):
        yield Advice("hook")
    if talk and talk.days_left:
        yield Advice("gossip")
    if fenn.loan and pledged and not (talk or fenn.loan.called) and seen.day < seen.last_day:
        yield Advice("slide", facts={"price": fenn.loan.call_prices["honey"]})
    if seen.day == seen.last_day:
        whole = {"lend", "whisper", "short", "cover"} <= {move.move for move in made}
        yield Advice("whole_trick" if whole else "last_dusk")


def _largest_short(world: World) -> Move:
    shorts = [suggest_trade(world, "short", "honey", qty) for qty in range(_SHORT, 0, -1)]
    return next((short for short in shorts if allowed(world, short)), suggest_trade(world, "short", "honey"))


def _asides(seen: Desk, made: Sequence[Move]) -> Iterator[Advice]:
    """After the loan, so that they do not take the schemes that the trick needs."""
    for who, them in seen.creatures.items():
        if them.plea and them.plea.kind == "hush":
            yield Advice("hush", Bribe(to=who, purpose="hush"), {"who": them.character.name})
    if not any(isinstance(move, Lend) for move in made):
        return
    if not any(isinstance(move, Bribe) and move.aim == "cool" for move in made):
        cool = Bribe(to="magistrate", purpose="cool")
        yield Advice("cool", cool, {"heat": seen.heat, "inquiry": seen.law.inquiry})
    growers = (seen.creatures[who].character for who in ("fenn", "bram"))
    if all("berries" in (it.main, it.side) for it in growers) and not any(isinstance(m, Ally) for m in made):
        yield Advice("ally", Ally(to="fenn", partner="bram"))
