"""The order of one day, from the market's opening to the next dawn."""

from collections.abc import Mapping, Sequence

from whisperwood.public.events import Event, PublicDay, Quote
from whisperwood.public.market import GOODS, Claim, Decision, Good
from whisperwood.world import feelings, larder, legends, signs
from whisperwood.world.market import books, caravan, clearing, trading
from whisperwood.world.market.fortune import fortune
from whisperwood.world.report import Auction, Report, causes, mood
from whisperwood.world.schemes import (
    alliances,
    bribes,
    credit,
    gossip,
    magistrate,
    parleys,
    pleas,
    quarrels,
    records,
    slurs,
    wagers,
)
from whisperwood.world.state import World


def end_day(world: World, decisions: Mapping[str, Decision], quarrel: Sequence[str] = ()) -> Report:
    """Play out the day, given each creature's decision and any quarrel's lines, up to the next dawn."""
    day, season = world.day, world.season
    moods = {good: mood(world, good) for good in GOODS}
    gossip.listen(world, decisions)
    for good, lean in caravan.leans(world, gossip.fresh_stories(world)).items():
        caravan.learn(world, good)
        world.caravan[good].lean = lean
    # The caravan hears of tonight's quarrel only tomorrow, as it does of tonight's talk.
    quarrels.have_out(world, decisions, quarrel)
    legends.advance(world)
    foreseen = world.deck.sprung is None
    landed = legends.land(world)
    if landed and foreseen:
        magistrate.open_case(world, Claim(landed.good, landed.direction))

    quotes: dict[Good, Quote] = {}
    auctions: dict[Good, Auction] = {}
    for good, book in books.gather(world, decisions).items():
        before = world.prices[good]
        volume = clearing.hold_auction(world, good, book)
        quotes[good] = Quote(before, world.prices[good], volume)
        why = causes(world, good, moods[good], book)
        auctions[good] = Auction(tuple(book), why, round(caravan.fundamental(world, good), 2))

    _dusk(world)
    wealth: dict[str, int] = {who: world.wealth(who) for who in world.creatures}
    left = fortune(world)
    if world.outcome is None and day == world.last_day:
        world.outcome = "won" if left >= 0 else "lost"
    if world.outcome is None:
        _dawn(world)

    public = PublicDay(day, season, quotes, landed, tuple(world.events))
    report = Report(public, auctions, tuple(world.ledger), world.patron.heat, left, wealth, tuple(world.said))
    world.events, world.ledger, world.said = [], [], []
    return report


def _dusk(world: World) -> None:
    world.patron.orders, world.patron.schemes = [], 0
    larder.sup(world)
    larder.spoil(world)
    gossip.spread(world)
    wagers.judge(world)
    records.judge(world)
    parleys.close(world)
    slurs.compare_notes(world)
    credit.settle(world)
    trading.mind_shorts(world)
    bribes.expose(world)
    pleas.scheme_back(world)
    magistrate.sit(world)
    alliances.lapse(world)
    feelings.fade(world)


def _dawn(world: World) -> None:
    season = world.season
    world.day += 1
    if world.season != season:
        world.events.append(Event(f"season_{world.season}"))
    credit.welcome_back(world)
    larder.wake(world)
    signs.appear(world)
