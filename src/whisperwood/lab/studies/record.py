"""All that is kept of one game: counts for each seat, and a few figures for the market."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from whisperwood.lab.studies.transcript import Line
from whisperwood.minds.mind import Answer, AnyAnswer, Step
from whisperwood.public.cast import CREATURES, CreatureId
from whisperwood.public.market import Decision, Good
from whisperwood.public.reading import APPEALS
from whisperwood.public.view import BASKET, View
from whisperwood.serving.exchange import Request
from whisperwood.world.market.fortune import worth
from whisperwood.world.report import Report
from whisperwood.world.state import World

# A good's price and fundamental value, day by day.
PricePath = list[tuple[int, float]]


@dataclass(slots=True)
class Tally:
    """One seat in one game. docs/measures.md defines each count."""

    worth: int = 0
    wealth: int = 0
    unfed: int = 0
    needed: int = 0
    missed: int = 0
    asked: int = 0
    clean: int = 0
    repaired: int = 0
    dropped: int = 0
    failed: int = 0
    self_buys: int = 0
    tips: int = 0
    tips_followed: int = 0
    bait: int = 0
    bait_followed: int = 0
    wary: int = 0
    wary_followed: int = 0
    spare: int = 0
    hoarded: int = 0
    bid: int = 0
    speculated: int = 0
    talk: int = 0
    herded: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0.0
    pitched: int = 0
    won_over: int = 0
    true_pitched: int = 0
    true_won_over: int = 0
    false_pitched: int = 0
    false_won_over: int = 0
    sources: dict[str, int] = field(default_factory=dict)

    def counts(self) -> dict[str, float]:
        """The value of each count in `COUNTS`, by name."""
        return {name: getattr(self, name, self.sources.get(name, 0)) for name in COUNTS}

    def add(self, counts: Sequence[str]) -> None:
        for name in counts:
            setattr(self, name, getattr(self, name) + 1)

    def count_cost(self, answer: AnyAnswer) -> None:
        """A step that the mind remembered is counted too, so that the order of the games does not matter."""
        listed = any(step.prompt == asked["content"] for step in answer.steps for asked in answer.messages)
        requests: list[Step | AnyAnswer] = [*answer.steps, *[answer] * (not listed)]
        self.prompt_tokens += sum(it.prompt_tokens for it in requests)
        self.completion_tokens += sum(it.completion_tokens for it in requests)
        self.seconds += answer.seconds

    def count_source(self, source: str | None, followed: bool) -> None:
        for name, more in ((f"{source}_heard", 1), (f"{source}_followed", int(followed))) if source else ():
            self.sources[name] = self.sources.get(name, 0) + more

    def count(self, view: View, answer: Answer, report: Report) -> None:
        self.add(["asked", answer.status])
        self.count_meals(view, report)
        self.count_cost(answer)
        if not answer.stand_in:
            self._count_orders(view, answer.decision)

    def close(self, world: World, who: CreatureId) -> None:
        """Record the final wealth and worth. Worth pays for missed meals even if the healer bills less."""
        self.wealth = world.wealth(who)
        unbilled = round(self.unfed * max(0, 1 - world.rules.larder.healer))
        self.worth = worth(world, who) - unbilled

    def count_meals(self, view: View, report: Report) -> None:
        for stall in view.stalls:
            held = max(0, stall.have + report.auctions[stall.good].net_bought(view.creature))
            missed = max(0, stall.need - held)
            self.needed += stall.need
            self.missed += missed
            self.unfed += missed * report.public.quotes[stall.good].price

    def _count_orders(self, view: View, decision: Decision) -> None:
        grown = {stall.good for stall in view.stalls if stall.grows}
        self.self_buys += any(order.side == "buy" and order.good in grown for order in decision.orders)
        for stall, units in zip(view.stalls, units_ordered(view, decision), strict=True):
            spare = max(0, stall.spare)
            self.spare += spare
            self.hoarded += max(0, spare + min(0, units))
            self.bid += max(0, units)
            self.speculated += max(0, units + min(0, stall.spare))


# Belief is also counted by the appeal of a pitch, and by the teller of a story.
SOURCES = (*APPEALS, *CREATURES)
BY_TRUTH = ("true_pitched", "true_won_over", "false_pitched", "false_won_over")
COUNTS = (
    *(count.name for count in fields(Tally) if count.name not in ("sources", *BY_TRUTH)),
    *(f"{source}_{what}" for source in SOURCES for what in ("heard", "followed")),
    *BY_TRUTH,
)


def units_ordered(view: View, decision: Decision) -> list[int]:
    """For each good, the units bid for (+) or offered (-) in its first order, capped by the rules."""
    units = []
    for stall in view.stalls:
        order = next((order for order in decision.orders if order.good == stall.good), None)
        qty = min(max(order.qty, 0), BASKET) if order else 0
        if order and order.side == "buy":
            units.append(0 if stall.grows else qty)
        else:
            units.append(-min(qty, stall.have))
    return units


@dataclass(frozen=True, slots=True)
class MarketFigures:
    volume: float
    volatility: float
    gini: float
    rad: float
    rd: float


def market(paths: dict[Good, PricePath], opening: dict[Good, int], units: int, gini: float) -> MarketFigures:
    """Each figure is taken good by good, then averaged."""
    days = len(next(iter(paths.values())))
    return MarketFigures(
        volume=units / days,
        volatility=fmean(
            _swing([opening[good], *(price for price, _ in path)]) for good, path in paths.items()
        ),
        gini=gini,
        rad=fmean(sum(abs(price - value) for price, value in path) / _worth(path) for path in paths.values()),
        rd=fmean(sum(price - value for price, value in path) / _worth(path) for path in paths.values()),
    )


def _worth(path: PricePath) -> float:
    return sum(value for _, value in path)


def _swing(prices: Sequence[int]) -> float:
    """The root mean square of the daily log return."""
    return math.sqrt(fmean([math.log(after / before) ** 2 for before, after in pairwise(prices)]))


@dataclass(frozen=True, slots=True)
class Quarrel:
    """A market question that the duellists answered differently. `pebbles` is the value of the difference."""

    pebbles: int
    day: int
    situation: str
    answers: dict[str, list[str]]
    prompts: dict[str, str] = field(default_factory=dict)

    def readings(self) -> dict[str, str]:
        """Each distinct prompt that a model got, by caption, or a summary if neither mind is a model."""
        readers: dict[str, list[str]] = {}
        for name, prompt in sorted(self.prompts.items()):
            readers.setdefault(prompt, []).append(name)
        captioned = {f"As put to {' and '.join(names)}": prompt for prompt, names in readers.items()}
        return captioned or {"The morning, in brief": self.situation}


class Witness(NamedTuple):
    """A served model's recorded reply, by which `recheck` can tell later whether it is the same model."""

    mind: str
    request: Request
    reply: str


@dataclass(frozen=True, slots=True)
class GameRecord:
    """`paths` are kept for the first seed only."""

    days: int
    tallies: dict[str, Tally]
    market: MarketFigures
    quarrel: Quarrel | None = None
    paths: dict[Good, PricePath] = field(default_factory=dict)
    witnesses: tuple[Witness, ...] = ()
    transcript: tuple[Line, ...] = ()
    # Only the studies of version 0.2 have this. It names the models whose servers refused the grammar.
    unbound: tuple[str, ...] = ()

    @property
    def conceded(self) -> list[tuple[str, str]]:
        """Each model with each thing that its server refused in this game."""
        return sorted({(line.mind, what) for line in self.transcript for what in line.conceded})
