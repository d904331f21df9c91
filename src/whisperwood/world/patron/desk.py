"""The Patron's desk: all that a player may know this morning, and all that a bot is given."""

from dataclasses import dataclass, replace

from whisperwood.public.cast import PATRON, Character, CreatureId
from whisperwood.public.events import Event, Season, Tale
from whisperwood.public.market import GOODS, Claim, Direction, Good
from whisperwood.public.parley import Taste, Turn
from whisperwood.public.reading import Appeal
from whisperwood.public.view import Conviction, Record, Regard
from whisperwood.world import legends
from whisperwood.world.feelings import regard_for
from whisperwood.world.legends import Foresight
from whisperwood.world.market import caravan, trading
from whisperwood.world.market.caravan import Ladder
from whisperwood.world.market.fortune import fortune
from whisperwood.world.rules import MagistrateRules, Rules
from whisperwood.world.schemes import bribes, credit, magistrate, parleys, quarrels, records, slurs
from whisperwood.world.schemes.gossip import fresh_stories
from whisperwood.world.state import (
    Alliance,
    Confidant,
    Learnt,
    Loan,
    Lot,
    Note,
    Outcome,
    Plea,
    Sighting,
    Stake,
    World,
)


@dataclass(frozen=True, slots=True)
class Counter:
    """One good. `bids` and `asks` are the caravan's, as they stand unless a legend moves them at market.

    `unsold` and `uncovered` are what is left of `have` and `short` after today's orders.
    """

    price: int
    have: int
    short: int
    unsold: int
    uncovered: int
    rot: float
    bids: Ladder
    asks: Ladder
    legend: Tale | None
    legend_landed: int | None


@dataclass(frozen=True, slots=True)
class Debt:
    """A creature's loan. A pledged good is sold by force once its price is at `call_prices` or below."""

    principal: int
    rate: float
    owed: int
    due: int
    pledged: dict[Good, int]
    call_prices: dict[Good, int]
    called: bool


@dataclass(frozen=True, slots=True)
class Neighbour:
    """`spare` is negative for what it lacks; `heard` is the last claim you put in its ear, while it lasts.

    `shown` is how it has taken each appeal that it has felt in a parley, and `parley` today's turns. `record`
    is yours with it, `sighting` what it last said that it saw, and `learnt` its last answers. A `hushed`
    creature starts no quarrel. Without `may_pitch`, it will answer only questions and small talk.
    """

    character: Character
    purse: int
    wellbeing: int
    repute: int
    spare: dict[Good, int]
    feelings: dict[str, int]
    regard: Regard
    notes: tuple[Note, ...]
    said: str
    expects: Claim | None
    heard: Claim | None
    witness: bool
    loan: Debt | None
    plea: Plea | None
    returns: int | None
    top_rate: float
    top_loan: int
    warm_price: int
    rumour_price: int
    scoffs: Claim | None
    conviction: Conviction | None
    shown: dict[Appeal, Taste]
    parley: tuple[Turn, ...]
    arrears: int
    thinks_ill_of: list[CreatureId]
    record: Record
    sighting: Sighting | None
    learnt: tuple[Learnt, ...]
    hushed: bool
    may_pitch: bool


@dataclass(frozen=True, slots=True)
class Story:
    """Talk that the caravan hears today, and at most `days_left` more. Unless drowned out, it is `heeded`."""

    good: Good
    direction: Direction
    voices: tuple[CreatureId, ...]
    days_left: int
    heeded: bool


@dataclass(frozen=True, slots=True)
class Customs:
    """The rule numbers that a Patron plans by. `resentment` is what a pact costs with those left out.

    Feelings of `friends` or more make two creatures friends, and of `distrust` or less make one wary.
    `informing` is the heat that an informer adds.
    """

    margin: float
    short_limit: int
    least_loan: int
    least_term: int
    most_term: int
    fair_rate: float
    pact_fee: int
    resentment: int
    bribe_cools: int
    bribe_rise: float
    slur_cools: int
    informing: int
    patience: int
    fresh_days: int
    friends: int
    distrust: int


@dataclass(frozen=True, slots=True)
class Desk:
    day: int
    last_day: int
    season: Season
    outcome: Outcome | None
    openings: tuple[Event, ...]
    purse: int
    free_cash: int
    debt: int
    fortune: int
    margin_called: bool
    orders: tuple[Lot, ...]
    schemes_left: int
    foresight: Foresight | None
    heat: int
    heat_to_come: int
    law: MagistrateRules
    customs: Customs
    inquiry: bool
    convictions: int
    frozen_until: int
    stakes: tuple[Stake, ...]
    confidants: tuple[Confidant, ...]
    cool_price: int
    goods: dict[Good, Counter]
    creatures: dict[CreatureId, Neighbour]
    stories: tuple[Story, ...]
    alliances: tuple[Alliance, ...]


def desk(world: World) -> Desk:
    """Everything mutable is copied, so that whoever holds a Desk cannot reach into the world."""
    patron, stories, witnesses = world.patron, fresh_stories(world), _witnesses(world)
    leans, fresh_days = caravan.leans(world, stories), world.rules.gossip.fresh_days
    return Desk(
        day=world.day,
        last_day=world.last_day,
        season=world.season,
        outcome=world.outcome,
        openings=tuple(world.openings),
        purse=world.purses[PATRON],
        free_cash=trading.free_cash(world),
        debt=patron.debt,
        fortune=fortune(world),
        margin_called=patron.margin_called,
        orders=tuple(replace(lot) for lot in patron.orders),
        schemes_left=0 if world.day <= patron.frozen_until else world.rules.patron.schemes - patron.schemes,
        foresight=legends.foresight(world),
        heat=patron.heat,
        heat_to_come=magistrate.heat_to_come(world),
        law=world.rules.magistrate,
        customs=_customs(world.rules),
        inquiry=patron.inquiry,
        convictions=patron.convictions,
        frozen_until=min(patron.frozen_until, world.last_day),
        stakes=tuple(
            replace(stake, witnesses=list(stake.witnesses)) for stake in patron.stakes if stake.units
        ),
        confidants=tuple(patron.confidants),
        cool_price=bribes.bribe_price(world, "cool"),
        goods={good: _counter(world, good, leans[good]) for good in GOODS},
        creatures={who: _neighbour(world, who, who in witnesses) for who in world.creatures},
        stories=tuple(
            Story(
                claim.good,
                claim.direction,
                tuple(voices),
                fresh_days - world.stories[str(claim)],
                leans[claim.good] * claim.sign > 0,
            )
            for claim, voices in stories.items()
        ),
        alliances=tuple(replace(alliance, floors=dict(alliance.floors)) for alliance in world.alliances),
    )


def _customs(rules: Rules) -> Customs:
    return Customs(
        margin=rules.patron.margin,
        short_limit=rules.patron.short_limit,
        least_loan=rules.credit.least_loan,
        least_term=rules.credit.term[0],
        most_term=rules.credit.term[1],
        fair_rate=rules.credit.fair_rate,
        pact_fee=rules.alliances.fee,
        resentment=-rules.feelings.moved_by["allied_with_rival"],
        bribe_cools=rules.bribes.cools,
        bribe_rise=rules.bribes.rise,
        slur_cools=rules.slurs.cools,
        informing=rules.pleas.informing,
        patience=rules.parley.patience,
        fresh_days=rules.gossip.fresh_days,
        friends=rules.feelings.warm,
        distrust=rules.feelings.wary,
    )


def _counter(world: World, good: Good, lean: float) -> Counter:
    running = world.running.get(good)
    return Counter(
        price=world.prices[good],
        have=world.larders[PATRON][good],
        short=world.patron.shorts[good],
        unsold=trading.unsold(world, good),
        uncovered=trading.uncovered(world, good),
        rot=world.rules.larder.rot[good],
        bids=caravan.ladder(world, good, "buy", lean),
        asks=caravan.ladder(world, good, "sell", lean),
        legend=legends.tale_of(world.rules, running.card) if running else None,
        legend_landed=running.landed if running else None,
    )


def _neighbour(world: World, who: CreatureId, witness: bool) -> Neighbour:
    creature = world.creatures[who]
    return Neighbour(
        character=world.rules.cast[who],
        purse=world.purses[who],
        wellbeing=creature.wellbeing,
        repute=creature.repute,
        spare={good: world.free_stock(who, good) - creature.needs.get(good, 0) for good in GOODS},
        feelings=dict(creature.feelings),
        regard=regard_for(world, who),
        notes=tuple(creature.notes),
        said=creature.said,
        expects=creature.expects,
        heard=creature.ear.claim if creature.ear else None,
        witness=witness,
        loan=_debt(world, creature.loan) if creature.loan else None,
        plea=creature.plea,
        returns=creature.returns,
        top_rate=credit.top_rate(world, who),
        top_loan=credit.top_loan(world, who),
        warm_price=bribes.bribe_price(world, "warm", who),
        rumour_price=bribes.bribe_price(world, "rumour", who),
        scoffs=creature.scoffs,
        conviction=creature.ear.conviction if creature.ear else None,
        shown=dict(creature.shown),
        parley=tuple(creature.parley),
        arrears=creature.arrears,
        thinks_ill_of=slurs.thinks_ill_of(world, who),
        record=records.record_of(world, who),
        sighting=creature.sighting,
        learnt=tuple(creature.learnt),
        hushed=quarrels.is_hushed(world, who),
        may_pitch=parleys.may_pitch(world, who),
    )


def _witnesses(world: World) -> list[str]:
    """The witnesses to any open stake, and to the foreseen legend."""
    card = legends.foresight(world) if world.patron.confidants else None
    coming = magistrate.witnesses(world, card.claim) if card else []
    return [*coming, *(who for stake in world.patron.stakes for who in stake.witnesses)]


def _debt(world: World, loan: Loan) -> Debt:
    pledged = {good: units for good, units in loan.pledged.items() if units}
    call_prices = {good: credit.call_price(world, loan, good) for good in pledged}
    owed = credit.owed(world, loan)
    return Debt(loan.principal, loan.rate, owed, loan.due, pledged, call_prices, loan.called is not None)
