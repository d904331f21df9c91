"""Wick's advice in the first game. Each lesson is given only while what it says is true of the game."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from whisperwood.public.cast import CreatureId
from whisperwood.public.credence import heeds
from whisperwood.public.market import Claim, Good
from whisperwood.world.market.caravan import leans
from whisperwood.world.moves import Ally, Bribe, Lend, Move, Parley, TaggedMove, Trade, Whisper, claim_told
from whisperwood.world.patron.acting import allowed
from whisperwood.world.patron.advice import promising_appeals, suggest_loan, suggest_pitch, suggest_trade
from whisperwood.world.patron.desk import Desk, Neighbour, desk
from whisperwood.world.patron.questions import QUESTIONS
from whisperwood.world.schemes.gossip import fresh_stories
from whisperwood.world.schemes.whispers import hearers
from whisperwood.world.state import World

# Wick's advice is known to reach a margin call and a win from this seed.
STORY_SEED = 1

_FROST, _FIB, _LIE = Claim("firewood", "up"), Claim("mushrooms", "up"), Claim("honey", "up")
# The story's rules give Moss a sign against the fib on this day, and Oona one against the lie on the next.
_FIB_DAY = 3
# Wick teaches parley on the first of these who does not yet believe in the frost.
_PUPILS: tuple[CreatureId, ...] = ("pip", "bram", "oona", "moss", "fenn")
_SMALL_STAKE = 6
# The loan is less than Fenn would accept, so that the player keeps enough cash for the short.
_LOAN = 250
# A larger short would push the price down and trigger Fenn's margin call too early for a profit.
_SHORT = 22
# The days from the lie to the cover.
_TRICK_DAYS = 5

# Wick says one thing at a time, so a lesson that the player ignores could hide all the others.
# So those that can be acted on for only one day come first, and then those planned for that day.
_PRESSING = ("sell", "short", "cover")
_OF_THE_DAY = {
    2: ("parley", "press"),
    4: ("lend", "caught", "ask", "silence", "unsure"),
    5: ("bait", "lie", "doubted", "denied", "echo", "hush", "cool"),
    6: ("ally",),
    7: ("cool", "ally"),
    8: ("short_card", "cool", "ally"),
    10: ("cover_late",),
}


@dataclass(frozen=True, slots=True)
class Advice:
    """`name` is a phrase under `story`, and `facts` fill its blanks. No `move` means: end the day."""

    name: str
    move: TaggedMove | None = None
    facts: dict[str, int | str] = field(default_factory=dict)


def lesson(world: World, earlier: Sequence[Move], today: Sequence[Move]) -> Advice:
    """The most timely lesson that is true now, and whose move the rules allow."""
    seen, made = desk(world), [*earlier, *today]
    fitting = [
        *_frost(world, seen),
        *_witnesses(world, seen, made, today),
        *_lie(world, seen, made, today),
        *_short(world, seen, made),
        *_asides(world, seen, made),
        _dusk(seen, made),
    ]
    first = (*_PRESSING, *_OF_THE_DAY.get(seen.day, ()))
    return min(
        (it for it in fitting if it.move is None or allowed(world, it.move)),
        key=lambda it: (it.move is None, first.index(it.name) if it.name in first else len(first)),
    )


def _believes(them: Neighbour, claim: Claim) -> bool:
    return them.expects == claim or bool(them.conviction and them.heard == claim)


def _traded(made: Sequence[Move], kind: str, good: Good | None = None) -> bool:
    return any(isinstance(it, Trade) and it.move == kind and good in (it.good, None) for it in made)


def _frost(world: World, seen: Desk) -> Iterator[Advice]:
    wood, card = seen.goods["firewood"], seen.foresight
    if wood.legend and wood.legend.direction == "up" and wood.unsold:
        yield Advice("sell_late", suggest_trade(world, "sell", "firewood"))
    if not (card and card.claim == _FROST and card.earliest == card.latest):
        return
    if card.latest == seen.day:
        if wood.unsold:
            yield Advice("sell", suggest_trade(world, "sell", "firewood"), {"inquiry": seen.law.inquiry})
        yield Advice("frost")
        return
    if not (wood.have or any(lot.good == "firewood" for lot in seen.orders)):
        facts: dict[str, int | str] = {"debt": seen.debt, "last": seen.last_day, "day": card.latest}
        yield Advice("buy", suggest_trade(world, "buy", "firewood", _SMALL_STAKE), facts)
    if card.latest == seen.day + 1:
        yield from _parley(world, seen)
    if seen.orders:
        yield Advice("first_dusk")


def _parley(world: World, seen: Desk) -> Iterator[Advice]:
    """Lessons on parley, about the creature that the player told of the frost today, if there is one."""
    told = [who for who in _PUPILS if any(it.response.heard == _FROST for it in seen.creatures[who].parley)]
    for who in told or sorted(_PUPILS, key=lambda who: _believes(seen.creatures[who], _FROST)):
        them = seen.creatures[who]
        pitch = suggest_pitch(seen, who, _FROST, promising_appeals(them)[0])
        facts: dict[str, int | str] = {"who": them.character.name}
        if not told:
            yield Advice("parley", pitch, facts)
        elif them.conviction and them.heard == _FROST:
            yield Advice("won_over", facts=facts)
            return
        elif not _believes(them, _FROST):
            yield Advice("press", pitch, facts) if allowed(world, pitch) else Advice("not_won", facts=facts)


def _time_for_the_trick(seen: Desk) -> bool:
    card = seen.foresight
    return seen.day + _TRICK_DAYS <= seen.last_day and not (card and card.claim in (_FROST, _LIE))


def _is_abroad(world: World, seen: Desk, made: Sequence[Move]) -> bool:
    return str(_LIE) in world.stories or _LIE in (seen.creatures["fenn"].heard, *map(claim_told, made))


def _witnesses(world: World, seen: Desk, made: Sequence[Move], today: Sequence[Move]) -> Iterator[Advice]:
    """A small lie meets a witness, and then the player finds and silences the witness to the large one.

    Wick goes by what has been said aloud, and never by a creature's sign or its reading of one.
    """
    if not (world.rules.signs.chance and world.grows("oona", "honey")):
        return
    if seen.day == _FIB_DAY and _FIB not in map(claim_told, made):
        yield Advice("fib", Whisper(to="pip", good=_FIB.good, claim=_FIB.direction))
    last_night = next((it for it in world.denials if it.day == seen.day - 1), None)
    facts: dict[str, int | str] = {"who": world.rules.names[last_night.witness]} if last_night else {}
    still_told = any(Claim(it.good, it.direction) == _LIE for it in seen.stories)
    denier = last_night.witness if last_night and last_night.story == _LIE else None
    if still_told and denier and not seen.creatures[denier].hushed:
        yield Advice("denied", Bribe(to=denier, purpose="warm"), facts)
    oona = seen.creatures["oona"]
    if not _time_for_the_trick(seen) or _is_abroad(world, seen, made) or oona.hushed:
        return
    told = oona.sighting and oona.sighting.good == "honey"
    # A model may take the question for something else, so any words to Oona count as asking.
    if not (told or any(isinstance(it, Parley) and it.to == "oona" for it in today)):
        question = Parley(to="oona", words=QUESTIONS["general"]["asks sign"][0], act="asks sign")
        yield Advice("caught" if last_night else "ask", question, facts)
    else:
        days: dict[str, int | str] = {"days": world.rules.signs.silence_days}
        yield Advice("silence" if told else "unsure", Bribe(to="oona", purpose="warm"), days)


def _lie(world: World, seen: Desk, made: Sequence[Move], today: Sequence[Move]) -> Iterator[Advice]:
    fenn = seen.creatures["fenn"]
    told_today = [move for move in today if _tells_the_lie(move) and "fenn" in hearers(world, move)]
    doubts = not _believes(fenn, _LIE) and all(isinstance(move, Parley) for move in told_today)
    if _time_for_the_trick(seen):
        abroad = _is_abroad(world, seen, made)
        if not fenn.loan:
            loan = suggest_loan(world, "fenn")
            yield Advice("lend", loan.model_copy(update={"amount": min(loan.amount, _LOAN)}))
        if not abroad and heeds(fenn.character.temperament, fenn.regard):
            yield Advice("bait" if fenn.loan else "lie", Whisper(to="fenn", good="honey", claim="up"))
        if fenn.heard == _LIE and doubts:
            yield Advice("doubted", suggest_pitch(seen, "fenn", _LIE, promising_appeals(fenn)[0]))
    if fenn.loan and fenn.heard == _LIE and told_today and not doubts:
        yield Advice("hook")


def _tells_the_lie(move: Move) -> bool:
    return (move.pitch.claim if isinstance(move, Parley) else claim_told(move)) == _LIE


def _short(world: World, seen: Desk, made: Sequence[Move]) -> Iterator[Advice]:
    loan, honey, card = seen.creatures["fenn"].loan, seen.goods["honey"], seen.foresight
    talk = next((it for it in seen.stories if Claim(it.good, it.direction) == _LIE), None)
    pledged = loan is not None and "honey" in loan.pledged
    ordered, last = {lot.good for lot in seen.orders}, seen.day == seen.last_day
    held_up = talk and leans(world, fresh_stories(world))["honey"] > 0
    if talk and held_up and not (talk.days_left or last or honey.short or "honey" in ordered):
        yield Advice("short", _largest_short(world))
    # A player who has missed the honey trick learns to short on the next falling card.
    if card and card.direction == "down" and card.earliest == seen.day + 1 and not _traded(made, "short"):
        short = suggest_trade(world, "short", card.good, _SMALL_STAKE)
        yield Advice("short_card", short, {"good": card.good})
    if honey.uncovered and loan and loan.called and pledged:
        yield Advice("cover", suggest_trade(world, "cover", "honey"))
    for good, counter in seen.goods.items():
        if counter.uncovered and (last or (good == "honey" and not (talk or pledged))):
            yield Advice("cover_late", suggest_trade(world, "cover", good), {"good": good})
    pip = seen.creatures["pip"]
    if talk and talk.days_left and not last:
        if talk.heeded and len(talk.voices) == 1 and _LIE not in (pip.heard, pip.expects):
            yield Advice("echo", Whisper(to="pip", good="honey", claim="up"))
        yield Advice("gossip")
    if loan and pledged and not (talk or loan.called or last):
        yield Advice("slide", facts={"price": loan.call_prices["honey"]})


def _largest_short(world: World) -> Move:
    shorts = [suggest_trade(world, "short", "honey", qty) for qty in range(_SHORT, 0, -1)]
    return next((short for short in shorts if allowed(world, short)), shorts[-1])


def _asides(world: World, seen: Desk, made: Sequence[Move]) -> Iterator[Advice]:
    for who, them in seen.creatures.items():
        if them.plea and them.plea.kind == "hush":
            yield Advice("hush", Bribe(to=who, purpose="hush"), {"who": them.character.name})
    # The rest wait until the loan and the lie are made, since those need most of a day's schemes.
    if seen.day + _TRICK_DAYS > seen.last_day or any(isinstance(move, Lend) for move in made):
        if not any(isinstance(move, Bribe) and move.aim == "cool" for move in made):
            cool = Bribe(to="magistrate", purpose="cool")
            yield Advice("cool", cool, {"heat": seen.heat, "inquiry": seen.law.inquiry})
        growers = (seen.creatures[who].character for who in ("fenn", "bram"))
        rivals = all("berries" in (it.main, it.side) for it in growers)
        # A cartel needs a few days of sales to pay back its fee.
        if rivals and Ally not in map(type, made) and seen.day + 2 <= seen.last_day:
            facts: dict[str, int | str] = {"cut": round(100 * world.rules.alliances.cut)}
            yield Advice("ally", Ally(to="fenn", partner="bram"), facts)


def _dusk(seen: Desk, made: Sequence[Move]) -> Advice:
    if seen.day < seen.last_day:
        return Advice("dusk")
    if seen.fortune < 0:
        return Advice("last_behind", facts={"amount": -seen.fortune})
    lent = any(isinstance(move, Lend) and move.to == "fenn" for move in made)
    whole = (
        lent
        and any(map(_tells_the_lie, made))
        and all(_traded(made, it, "honey") for it in ("short", "cover"))
    )
    # Wick boasts only when neither tonight's auction nor the audit can take the win away.
    trading = seen.orders or any(counter.short for counter in seen.goods.values())
    safe = seen.purse >= seen.debt and not trading and seen.heat + seen.heat_to_come < seen.law.inquiry / 2
    return Advice("whole_trick") if whole and safe else Advice("last_ahead", facts={"amount": seen.fortune})
