"""Tonight, played out by the real rules under each thing that the Patron cannot know.

Those are whether the card lands and which it is, a running legend's next step, signs, orders and luck.
Each is supposed and never read from the world, so a forecast gives no secret away.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from itertools import product
from math import prod
from typing import NamedTuple

from whisperwood.public.cast import PATRON
from whisperwood.public.market import GOODS, MAX_PRICE, Claim, Decision, Good, Order
from whisperwood.public.trading import decide
from whisperwood.public.view import BASKET
from whisperwood.world import legends
from whisperwood.world.day import end_day
from whisperwood.world.report import Report
from whisperwood.world.schemes import magistrate
from whisperwood.world.state import BANK, Deck, Lot, Seen, World
from whisperwood.world.views import creature_views, stall_for

CARD = "card"

_LOW_ROLL, _EVEN_ROLL, _HIGH_ROLL = 0.0, 0.5, 1 - 1e-9


class Evening(NamedTuple):
    """`heat` is what the magistrate weighed, and `world` is the morning after."""

    world: World
    report: Report
    orders: list[Lot]
    heat: int


class Scenario(NamedTuple):
    """One way for the legends to go. `given` says whether the `CARD` lands, and each good's legend holds.

    `chance` is that of the running legends' steps. The first of `evenings` is the likely one.
    """

    given: dict[str, bool]
    chance: float
    evenings: list[Evening]


@dataclass(slots=True)
class _Supposed(World):
    """A world in which every roll comes out as `luck`. At a low one the Patron wins ties and is found out."""

    luck: float = _EVEN_ROLL

    def roll(self, purpose: str) -> float:
        return _EVEN_ROLL if purpose.startswith("lot/") and not purpose.endswith(PATRON) else self.luck


def scenarios(world: World) -> Iterator[Scenario]:
    steps = {good: legends.next_steps(world, good) for good in world.running}
    world = with_supposed_signs(world)
    usual = {view.creature: decide(view) for view in creature_views(world)}
    # Notes on past feelings change no outcome, and are most of the work of copying a world.
    bare = replace(world, creatures={who: replace(it, notes=[]) for who, it in world.creatures.items()})
    for deck, courses in product(_decks(world), product(*steps.values())):
        supposed = bare.copy()
        given: dict[str, bool] = {CARD: deck.lands == world.day}
        supposed.seed, supposed.deck = 0, deck
        for good, course in zip(steps, courses, strict=True):
            supposed.running[good].course, given[good] = list(course), course[1:] == course[:1]
        chance = prod(steps[good][course] for good, course in zip(steps, courses, strict=True))
        yield Scenario(given, chance, [_played(supposed, _EVEN_ROLL, usual), *_extremes(supposed)])


def _decks(world: World) -> Iterator[Deck]:
    """A deck in which the foreseen card waits, if it may, and one for each legend that it may be."""
    card, sprung, pack = legends.foresight(world), world.deck.sprung, world.rules.legends
    if sprung or not card or card.latest > world.day:
        yield Deck([*pack], world.day + 1, sprung=sprung)
    if card and card.earliest == world.day and not sprung:
        yield from (Deck([name], world.day) for name in pack if pack[name].claim == card.claim)


def with_supposed_signs(world: World) -> World:
    """A shallow copy in which the card's growers saw a sign of it yesterday, and nobody else has a sign.

    The Patron cannot know what they have really seen, and this is the likeliest.
    """
    card, rules = legends.foresight(world), world.rules.signs
    shows = card and rules.chance and not rules.only and card.earliest - world.day <= rules.ahead
    seen = Seen(card.good, "", card.direction, world.day - 1) if card and shows else None
    creatures = {
        who: replace(it, seen=seen if seen and world.grows(who, seen.good) else None)
        for who, it in world.creatures.items()
    }
    return replace(world, creatures=creatures)


def _extremes(world: World) -> Iterator[Evening]:
    """The evenings in which the creatures push each price as far as they can."""
    down = dict.fromkeys(GOODS, False)
    cheapest = _played(world, _EVEN_ROLL, _pushing(world, down, {})).world.prices
    gainful = {good: magistrate.position(world, good) >= 0 for good in GOODS}
    pushes = {tuple(up == way for up in ups.values()) for ups in (down, gainful) for way in (True, False)}
    landing = world.rules.legends[world.deck.cards[0]].claim if world.deck.lands == world.day else None
    expectations = {None, landing} if any(creature.ear for creature in world.creatures.values()) else {None}
    for push, luck, expects in product(pushes, (_LOW_ROLL, _HIGH_ROLL), expectations):
        decisions = _pushing(world, dict(zip(GOODS, push, strict=True)), cheapest, expects)
        yield _played(world, luck, decisions, rich=True)


def _pushing(
    world: World,
    ups: Mapping[Good, bool],
    cheapest: Mapping[Good, int],
    expects: Claim | None = None,
) -> dict[str, Decision]:
    """Each creature dumps a good, or bids for as much as its purse would buy at the `cheapest` price."""
    return {
        who: Decision(
            tuple(
                Order("buy", good, world.purses[who] // cheapest[good], MAX_PRICE)
                if up
                else Order("sell", good, BASKET, 1)
                for good, up in ups.items()
            ),
            expects,
        )
        for who in world.present
    }


def _played(world: World, luck: float, decisions: Mapping[str, Decision], rich: bool = False) -> Evening:
    """`rich` creatures are given the cash to bid up every good at once, so one evening covers them all."""
    copy = world.copy()
    supposed = _Supposed(**{field.name: getattr(copy, field.name) for field in fields(World)}, luck=luck)
    for who in supposed.present if rich else ():
        bids = (order for order in decisions[who].orders if order.side == "buy")
        supposed.pay(BANK, who, sum(BASKET * stall_for(world, who, bid.good).ceiling for bid in bids))
    orders, report = supposed.patron.orders, end_day(supposed, decisions)
    heat = world.patron.heat + magistrate.heat_in(report.ledger[len(world.ledger) :])
    return Evening(supposed, report, orders, heat)
