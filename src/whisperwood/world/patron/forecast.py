"""What tonight may bring: the real rules, run over today's moves under each thing the Patron cannot know.

Those are whether the card lands and which it is, a running legend's next step, others' orders, and luck.
Each is supposed at its extremes and never read from the world, so a forecast gives no secret away.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from itertools import product
from typing import NamedTuple

from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.credence import heeds
from whisperwood.public.market import GOODS, MAX_PRICE, Claim, Decision, Good, Order
from whisperwood.public.view import BASKET
from whisperwood.world import legends
from whisperwood.world.day import end_day
from whisperwood.world.feelings import regard_for
from whisperwood.world.schemes import magistrate
from whisperwood.world.schemes.magistrate import Ruling
from whisperwood.world.state import BANK, Deck, Lot, World
from whisperwood.world.views import stall_for

_LOW_ROLL, _EVEN_ROLL, _HIGH_ROLL = 0.0, 0.5, 1 - 1e-9


@dataclass(frozen=True, slots=True)
class Span:
    """`likely` is what comes if the creatures only buy what they lack and sell what they can spare."""

    low: int
    likely: int
    high: int


@dataclass(frozen=True, slots=True)
class Fill:
    """How one order may fare. `landing` is None unless it matters whether the card lands tonight.

    `price` is what the order would trade at or, if it cannot fill, the market's.
    """

    landing: bool | None
    units: Span
    price: Span


@dataclass(frozen=True, slots=True)
class Forecast:
    """`heat` is what the magistrate will weigh tonight, and `rulings` all that he may make of it.

    `later` is about how much more the Patron's holdings would draw at their legends' height, and `looming`
    the sentence for all of it together. `orders` go in the order placed.
    """

    heat: Span
    rulings: tuple[Ruling, ...]
    later: int
    looming: Ruling
    orders: tuple[tuple[Fill, ...], ...]


@dataclass(slots=True)
class _Supposed(World):
    """A world in which every roll comes out as `luck`. At a low one the Patron wins ties and is found out."""

    luck: float = _EVEN_ROLL

    def roll(self, purpose: str) -> float:
        return _EVEN_ROLL if purpose.startswith("lot/") and not purpose.endswith(PATRON) else self.luck


class _Evening(NamedTuple):
    world: World
    orders: list[Lot]
    heat: int


def forecast(world: World) -> Forecast:
    """For a game that is not over."""
    cases = [(lands, list(_evenings(supposed))) for lands, supposed in _cases(world)]
    usual = [evenings[0] for _, evenings in cases]
    heat = _span(usual[0].heat, (evening.heat for _, evenings in cases for evening in evenings))
    rulings = dict.fromkeys(magistrate.ruling(world, each) for each in range(heat.low, heat.high + 1))
    card = legends.foresight(world)
    later = [
        0 if evening.world.outcome else _heat_later(evening.world, card.claim if card and not lands else None)
        for (lands, _), evening in zip(cases, usual, strict=True)
    ]
    in_all = max(evening.heat + more for evening, more in zip(usual, later, strict=True))
    orders = tuple(tuple(_fills(world, cases, place)) for place in range(len(world.patron.orders)))
    return Forecast(heat, tuple(rulings), max(later), magistrate.sentence(world, in_all), orders)


def _span(likely: int, figures: Iterable[int]) -> Span:
    every = list(figures)
    return Span(min(every), likely, max(every))


def _cases(world: World) -> Iterator[tuple[bool, World]]:
    """Each way that the legends may go tonight, and whether the foreseen one lands in it."""
    card, sprung, pack = legends.foresight(world), world.deck.sprung, world.rules.legends
    decks = []
    if sprung or not card or card.latest > world.day:
        decks.append(Deck([*pack], world.day + 1, sprung=sprung))
    if card and card.earliest == world.day and not sprung:
        decks += [Deck([name], world.day) for name in pack if pack[name].claim == card.claim]
    for deck in decks:
        for courses in product(*(_courses(world, good) for good in world.running)):
            supposed = world.copy()
            supposed.seed, supposed.deck = 0, deck
            for running, course in zip(supposed.running.values(), courses, strict=True):
                running.course = list(course)
            yield deck.lands == world.day, supposed


def _courses(world: World, good: Good) -> list[tuple[float, ...]]:
    """Its last step, which the prices show, with each next one that may follow."""
    running, (least, most) = world.running[good], world.rules.deck.lingering
    gone = world.day - 1 - running.landed
    # Any longer stay at its height looks the same tonight.
    stays = range(least, max(least, min(most, gone + 1)) + 1)
    rests = (legends.course_of(world.rules.legends[running.card], stay)[gone : gone + 2] for stay in stays)
    return sorted({tuple(rest) for rest in rests if rest and rest[0] == running.course[0]})


def _evenings(world: World) -> Iterator[_Evening]:
    """The likely one first, and then those in which the creatures push each price as far as they can."""
    yield _played(world, _EVEN_ROLL, {who: _as_usual(world, who) for who in world.present})
    down = dict.fromkeys(GOODS, False)
    cheapest = _played(world, _EVEN_ROLL, _pushing(world, down, {})).world.prices
    gainful = {good: magistrate.position(world, good) >= 0 for good in GOODS}
    pushes = {tuple(up == way for up in ups.values()) for ups in (down, gainful) for way in (True, False)}
    landing = world.rules.legends[world.deck.cards[0]].claim if world.deck.lands == world.day else None
    expectations = {None, landing} if any(creature.ear for creature in world.creatures.values()) else {None}
    for push, luck, expects in product(pushes, (_LOW_ROLL, _HIGH_ROLL), expectations):
        decisions = _pushing(world, dict(zip(GOODS, push, strict=True)), cheapest, expects)
        yield _played(world, luck, decisions, rich=True)


def _as_usual(world: World, who: CreatureId) -> Decision:
    stalls = [stall_for(world, who, good) for good in GOODS]
    orders = [Order("buy", stall.good, -stall.spare, stall.high) for stall in stalls if stall.spare < 0]
    orders += [Order("sell", stall.good, stall.spare, stall.low) for stall in stalls if stall.grows]
    ear, temperament = world.creatures[who].ear, world.rules.cast[who].temperament
    believes = ear and (ear.conviction or heeds(temperament, regard_for(world, who, ear.source)))
    return Decision(tuple(orders), ear.claim if ear and believes else None)


def _pushing(
    world: World,
    ups: Mapping[Good, bool],
    cheapest: Mapping[Good, int],
    expects: Claim | None = None,
) -> dict[str, Decision]:
    """No purse can buy more of a good than it would at the `cheapest` price that the evening allows."""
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


def _played(world: World, luck: float, decisions: Mapping[str, Decision], rich: bool = False) -> _Evening:
    """`rich` creatures can push every price at once, which spares an evening for each good."""
    copy = world.copy()
    supposed = _Supposed(**{field.name: getattr(copy, field.name) for field in fields(World)}, luck=luck)
    for who in supposed.present if rich else ():
        orders = (order for order in decisions[who].orders if order.side == "buy")
        supposed.pay(BANK, who, sum(BASKET * stall_for(world, who, o.good).ceiling for o in orders))
    orders_placed = supposed.patron.orders
    tonight = end_day(supposed, decisions).ledger[len(world.ledger) :]
    return _Evening(supposed, orders_placed, world.patron.heat + magistrate.heat_in(tonight))


def _fills(world: World, cases: list[tuple[bool, list[_Evening]]], place: int) -> Iterator[Fill]:
    order, card = world.patron.orders[place], legends.foresight(world)
    matters = card is not None and card.good == order.good and len({lands for lands, _ in cases}) > 1
    for landing in (False, True) if matters else (None,):
        evenings = [evening for lands, some in cases if landing in (lands, None) for evening in some]
        units = _span(evenings[0].orders[place].filled, (it.orders[place].filled for it in evenings))
        prices = [evening.world.prices[order.good] for evening in evenings]
        if units.high:
            prices = [(min if order.side == "buy" else max)(price, order.price) for price in prices]
        yield Fill(landing, units, _span(prices[0], prices))


def _heat_later(world: World, coming: Claim | None) -> int:
    """With each legend that the Patron holds a stake in, or will, at its height."""
    tomorrow, pack = world.copy(), world.rules.legends
    for good, running in tomorrow.running.items():
        if running.course[0] == pack[running.card].course[0]:
            rise = legends.height(pack[running.card]) / running.course[0]
            tomorrow.prices[good] = round(tomorrow.prices[good] * rise)
    if coming:
        magistrate.open_case(tomorrow, coming)
        heights = [legends.height(legend) for legend in pack.values() if legend.claim == coming]
        furthest = max(heights, key=lambda factor: abs(factor - 1))
        tomorrow.prices[coming.good] = round(tomorrow.prices[coming.good] * furthest)
    return magistrate.heat_to_come(tomorrow)
