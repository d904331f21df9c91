"""The deck. The days on which cards land come from the seed alone, never from which cards they are."""

from collections import Counter
from dataclasses import dataclass

from whisperwood.public.events import Event, Tale
from whisperwood.public.market import Claim, Direction, Good
from whisperwood.world.luck import between, shuffled
from whisperwood.world.rules import Legend, Rules
from whisperwood.world.state import Deck, Running, World


@dataclass(frozen=True, slots=True)
class Foresight:
    """The Patron's edge: the next card lands at market, on a day from `earliest` to `latest`."""

    good: Good
    direction: Direction
    earliest: int
    latest: int

    @property
    def claim(self) -> Claim:
        return Claim(self.good, self.direction)


def new_deck(rules: Rules, seed: int) -> Deck:
    deck = Deck(list(rules.deck.top), between(*rules.deck.first_day, seed, "lands/0"))
    _refill(deck, rules, seed, after=deck.cards[-1] if deck.cards else None, without=deck.cards)
    return deck


def _refill(deck: Deck, rules: Rules, seed: int, after: str | None, without: list[str]) -> None:
    """Shuffle in a pack, keeping two cards on the same good apart where it can."""
    pack = [card for card in shuffled(rules.legends, seed, f"pack/{deck.drawn}") if card not in without]
    while pack:
        last = rules.legends[after].good if after else None
        after = next((card for card in pack if rules.legends[card].good != last), pack[0])
        pack.remove(after)
        deck.cards.append(after)


def foresight(world: World) -> Foresight | None:
    deck, window = world.deck, world.rules.deck.window
    earliest = deck.lands - between(0, window - 1, world.seed, f"window/{deck.drawn}")
    if earliest > world.last_day:
        return None
    legend = world.rules.legends[deck.cards[0]]
    return Foresight(legend.good, legend.direction, max(earliest, world.day), earliest + window - 1)


def coming(world: World, days: int) -> list[Claim]:
    """What the legends that land from today to `days` on will do, in order. This is a secret."""
    deck, claims = world.deck, []
    lands, horizon = deck.lands, min(world.day + days, world.rules.days)
    for drawn, card in enumerate(deck.cards, start=deck.drawn + 1):
        if lands > horizon:
            break
        claims.append(world.rules.legends[card].claim)
        lands += _gap(world, drawn)
    return claims


def _gap(world: World, drawn: int) -> int:
    return between(*world.rules.deck.gap, world.seed, f"lands/{drawn}")


def lands_today(world: World) -> Good | None:
    """The good on which the Patron knows for certain that a legend lands at today's market."""
    if world.deck.sprung:
        return world.rules.legends[world.deck.sprung].good
    card = foresight(world)
    return card.good if card and card.latest == world.day else None


def next_steps(world: World, good: Good) -> dict[tuple[float, ...], float]:
    """The price factors that a running legend may have today and tomorrow, each pair with its chance."""
    running, (least, most) = world.running[good], world.rules.deck.lingering
    gone = world.day - 1 - running.landed
    # All longer stays at the peak give the same two factors, so they are counted together.
    longest = max(least, min(most, gone + 1))
    stays: Counter[tuple[float, ...]] = Counter()
    for stay in range(least, longest + 1):
        rest = tuple(course_of(world.rules.legends[running.card], stay)[gone : gone + 2])
        if rest[:1] == (running.course[0],):
            stays[rest] += 1 if stay < longest else most - longest + 1
    return {rest: count / stays.total() for rest, count in stays.items()}


def advance(world: World) -> None:
    """Running legends take their next step when the market opens, so nobody sees it beforehand."""
    for good, running in list(world.running.items()):
        if len(running.course) > 1:
            del running.course[0]
            continue
        if world.rules.legends[running.card].leaves_mark:
            world.caravan[good].mark *= running.course[0]
        del world.running[good]
        world.events.append(Event("legend_ends", good=good))


def land(world: World) -> Tale | None:
    """Turn the card that is due, or the one sprung in the sandbox, which puts the other off by a day."""
    deck = world.deck
    if deck.sprung:
        card, deck.sprung = deck.sprung, None
        deck.lands = max(deck.lands, world.day + 1)
    elif world.day == deck.lands:
        card = deck.cards.pop(0)
        deck.drawn += 1
        deck.lands += _gap(world, deck.drawn)
        if not deck.cards:
            _refill(deck, world.rules, world.seed, after=card, without=[])
    else:
        return None

    legend = world.rules.legends[card]
    if overtaken := world.running.get(legend.good):
        world.caravan[legend.good].mark *= overtaken.course[0]
    lingering = between(*world.rules.deck.lingering, world.seed, f"{world.day}/lingering")
    world.running[legend.good] = Running(card, course_of(legend, lingering), world.day)
    return tale_of(world.rules, card)


def height(legend: Legend) -> float:
    return max(legend.course) if legend.direction == "up" else min(legend.course)


def course_of(legend: Legend, lingering: int) -> list[float]:
    """The legend's price factor for each day, with `lingering` more days at its peak."""
    top = legend.course.index(height(legend))
    return [*legend.course[:top], *[height(legend)] * lingering, *legend.course[top:]]


def news(world: World) -> Claim | None:
    """The legend that landed yesterday, if one did."""
    for running in world.running.values():
        if running.landed == world.day - 1:
            return world.rules.legends[running.card].claim
    return None


def tale_of(rules: Rules, card: str) -> Tale:
    legend = rules.legends[card]
    return Tale(card, legend.good, legend.direction, legend.title, legend.tale)
