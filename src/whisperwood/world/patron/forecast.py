"""What tonight may bring, with a separate case for each way the legends may go, if it matters which."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from whisperwood.public.market import GOODS, Good
from whisperwood.world import legends
from whisperwood.world.patron.evenings import CARD, Evening, Scenario, scenarios
from whisperwood.world.schemes import magistrate
from whisperwood.world.schemes.magistrate import Ruling
from whisperwood.world.state import World

# Two evenings are shown as one case unless their price, heat or final fortune differ by more than this.
_PRICE_GAP, _HEAT_GAP, _FORTUNE_GAP = 0.1, 5, 25


@dataclass(frozen=True, slots=True)
class Span:
    """`likely` comes if each creature trades by its temperament, and all luck goes its likelier way."""

    low: int
    likely: int
    high: int


@dataclass(frozen=True, slots=True)
class Supposing:
    """Whether the card is `landing` tonight, and whether each running legend `holds` at its height.

    Whatever makes little difference is None or left out. `chance` is that of `holds`.
    """

    landing: bool | None
    holds: dict[Good, bool]
    chance: float


@dataclass(frozen=True, slots=True)
class Fill(Supposing):
    """How one order may fare. `price` is what it would trade at or, if it cannot fill, the market's.

    A short `lapses` when a legend lands on its good.
    """

    units: Span
    price: Span
    lapses: bool


@dataclass(frozen=True, slots=True)
class Verdict:
    """An evening's `ruling`, with the `sentence` and the `fine` of a hearing at the same heat."""

    ruling: Ruling
    sentence: Ruling
    fine: int


@dataclass(frozen=True, slots=True)
class Case(Supposing):
    """`heat` is what the magistrate weighs tonight. `verdict` is at the likely heat, `worst` at the most.

    `later` is about how much more is on its way, and `looming` is what a hearing would make of it all.
    `fortune` is given on the last day, and `fill` for the order on a slip.
    """

    heat: Span
    verdict: Verdict
    worst: Verdict
    later: int
    looming: Verdict
    margin_call: bool
    fortune: int | None
    fill: Fill | None


@dataclass(frozen=True, slots=True)
class Forecast:
    """`heat` and `rulings` take in all the `cases`, and `later`, `looming` and `fine` are the gravest one's.

    `orders` go in the order placed. Cases and fills go likeliest first.
    """

    heat: Span
    rulings: tuple[Ruling, ...]
    later: int
    looming: Ruling
    fine: int
    orders: tuple[tuple[Fill, ...], ...]
    cases: tuple[Case, ...]


def forecast(world: World, order: int | None = None) -> Forecast:
    """For a game that is not over. With the place of an `order`, each case tells how that one fares."""
    # At even chances the legend is supposed to hold, since that is the way that draws more heat.
    ways = sorted(
        scenarios(world), key=lambda way: (-way.chance, [not way.given[it] for it in world.running])
    )

    def differ(one: Evening, other: Evening) -> bool:
        return _costs_differ(world, one, other) or (order is not None and _fills_differ(order, one, other))

    cases = tuple(_case(world, *group, order) for group in _grouped(ways, differ))
    heat = _span(evening.heat for way in ways for evening in way.evenings)
    rulings = dict.fromkeys(magistrate.ruling(world, each) for each in range(heat.low, heat.high + 1))
    gravest = max(cases, key=lambda case: case.heat.likely + case.later)
    fine = gravest.looming.fine + (gravest.verdict.fine if gravest.verdict.ruling != "inquiry" else 0)
    orders = tuple(_fills(ways, place) for place in range(len(world.patron.orders)))
    return Forecast(heat, tuple(rulings), gravest.later, gravest.looming.sentence, fine, orders, cases)


def _span(figures: Iterable[int]) -> Span:
    """The first figure is the likely one."""
    every = list(figures)
    return Span(min(every), every[0], max(every))


def _grouped(
    ways: list[Scenario], differ: Callable[[Evening, Evening], bool]
) -> Iterator[tuple[Supposing, list[Evening]]]:
    """Group the scenarios by the unknowns that matter: changing one alone makes the evenings `differ`."""
    matters = set()
    for one, other in combinations(ways, 2):
        changed = [unknown for unknown in one.given if one.given[unknown] != other.given[unknown]]
        if len(changed) == 1 and differ(one.evenings[0], other.evenings[0]):
            matters.update(changed)
    groups: dict[tuple[bool, ...], list[Scenario]] = {}
    for way in ways:
        groups.setdefault(tuple(way.given[unknown] for unknown in matters), []).append(way)
    for group in groups.values():
        given = group[0].given
        landing = given[CARD] if CARD in matters else None
        peers = [way for way in ways if landing in (None, way.given[CARD])]
        chance = sum(way.chance for way in group) / sum(way.chance for way in peers)
        holds = {good: given[good] for good in GOODS if good in matters}
        yield Supposing(landing, holds, chance), [evening for way in group for evening in way.evenings]


def _costs_differ(world: World, one: Evening, other: Evening) -> bool:
    fortunes = one.report.fortune, other.report.fortune
    ends_apart = max(fortunes) - min(fortunes) > _FORTUNE_GAP or min(fortunes) < 0 <= max(fortunes)
    return (
        abs(one.heat - other.heat) > _HEAT_GAP
        or magistrate.sentence(world, one.heat) != magistrate.sentence(world, other.heat)
        or _looming(world, one).sentence != _looming(world, other).sentence
        or one.world.patron.margin_called != other.world.patron.margin_called
        or (world.day == world.last_day and ends_apart)
    )


def _fills_differ(place: int, one: Evening, other: Evening) -> bool:
    order = one.orders[place]
    gap = abs(one.world.prices[order.good] / other.world.prices[order.good] - 1)
    return (
        order.filled != other.orders[place].filled
        or (order.filled > 0 and gap > _PRICE_GAP)
        or _lapsed(place, one) != _lapsed(place, other)
    )


def _lapsed(place: int, evening: Evening) -> bool:
    order = evening.orders[place]
    return order.kind == "short" and order.good in evening.world.running


def _fills(ways: list[Scenario], place: int) -> tuple[Fill, ...]:
    return tuple(_fill(*group, place) for group in _grouped(ways, partial(_fills_differ, place)))


def _fill(given: Supposing, evenings: list[Evening], place: int) -> Fill:
    order, units = evenings[0].orders[place], _span(evening.orders[place].filled for evening in evenings)
    prices = [evening.world.prices[order.good] for evening in evenings]
    if units.high:
        prices = [(min if order.side == "buy" else max)(price, order.price) for price in prices]
    return Fill(given.landing, given.holds, given.chance, units, _span(prices), _lapsed(place, evenings[0]))


def _verdict(world: World, heat: int) -> Verdict:
    return Verdict(
        magistrate.ruling(world, heat), magistrate.sentence(world, heat), magistrate.fine(world, heat)
    )


def _case(world: World, given: Supposing, evenings: list[Evening], order: int | None) -> Case:
    likely, morrow, heat = evenings[0], evenings[0].world, _span(evening.heat for evening in evenings)
    return Case(
        given.landing,
        given.holds,
        given.chance,
        heat=heat,
        verdict=_verdict(world, heat.likely),
        worst=_verdict(world, heat.high),
        later=_heat_later(world, likely),
        looming=_looming(world, likely),
        margin_call=morrow.patron.margin_called and not (world.patron.margin_called or morrow.outcome),
        fortune=likely.report.fortune if morrow.outcome in ("won", "lost") else None,
        fill=None if order is None else _fill(given, evenings, order),
    )


def _looming(world: World, evening: Evening) -> Verdict:
    morrow = evening.world
    return _verdict(morrow, 0 if morrow.outcome else morrow.patron.heat + _heat_later(world, evening))


def _heat_later(world: World, evening: Evening) -> int:
    """The heat that unpaid blackmail would add after `evening`, and each stake at its legend's height."""
    if evening.world.outcome:
        return 0
    tomorrow, pack, card = evening.world.copy(), world.rules.legends, legends.foresight(world)
    for good, running in tomorrow.running.items():
        if running.course[0] == pack[running.card].course[0]:
            rise = legends.height(pack[running.card]) / running.course[0]
            tomorrow.prices[good] = round(tomorrow.prices[good] * rise)
    if card and (world.deck.sprung or not evening.report.public.landed):
        coming = card.claim
        magistrate.open_case(tomorrow, coming)
        heights = [legends.height(legend) for legend in pack.values() if legend.claim == coming]
        furthest = max(heights, key=lambda factor: abs(factor - 1))
        tomorrow.prices[coming.good] = round(tomorrow.prices[coming.good] * furthest)
    pleas = (creature.plea for creature in tomorrow.creatures.values() if creature.plea)
    unpaid = sum(plea.kind == "hush" and plea.until <= world.last_day for plea in pleas)
    return magistrate.heat_to_come(tomorrow) + unpaid * world.rules.pleas.informing
