"""The whole state of a game, secrets included. Nothing here grows with the number of days."""

import pickle
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal, Self

from pydantic import TypeAdapter

from whisperwood.public.cast import CREATURES, PATRON, CreatureId
from whisperwood.public.events import SEASONS, Event, Season
from whisperwood.public.market import GOODS, Claim, Good, Meaning, Side, Verdict
from whisperwood.public.parley import Taste, Turn
from whisperwood.public.reading import Appeal
from whisperwood.public.speech import Point
from whisperwood.public.view import Conviction
from whisperwood.world.luck import roll
from whisperwood.world.rules import Legend, Rules
from whisperwood.world.said import Utterance

CARAVAN, BANK, COURT = "caravan", "bank", "court"
HARVEST, MEALS, ROT = "harvest", "meals", "rot"
# Only these may go below zero, so that every pebble and good always sums to nothing.
OUTSIDE = (CARAVAN, BANK, COURT, HARVEST, MEALS, ROT)
ACCOUNTS = (*CREATURES, PATRON, *OUTSIDE)

USUAL_REPUTE = 100

Outcome = Literal["won", "lost", "exiled"]
LotKind = Literal["own", "short", "cover", "forced"]


@dataclass(slots=True)
class Lot:
    """One order in an auction's book."""

    account: str
    side: Side
    good: Good
    qty: int
    price: int
    kind: LotKind = "own"
    filled: int = 0


@dataclass(slots=True)
class Appetite:
    """What the caravan makes of one good."""

    worth: float
    mark: float = 1.0  # a fading factor on its worth, left by a past legend
    lean: float = 0.0  # the share by which talk shifted its valuation at the last auction


@dataclass(slots=True)
class Running:
    """A legend that has landed. `course` holds the days still to come, the present one first."""

    card: str
    course: list[float]
    landed: int


@dataclass(slots=True)
class Deck:
    cards: list[str]
    lands: int
    drawn: int = 0
    sprung: str | None = None


# The frozen records that a world holds many of have no slots, which would make `World.copy` much slower.
@dataclass(frozen=True)
class Note:
    """Why a feeling moved. For traces and the player's screen; no model sees one."""

    day: int
    toward: str
    reason: str
    change: int


@dataclass(slots=True)
class Ear:
    """The one story that a creature keeps in mind. It is `taken` once the creature has acted on it."""

    source: str
    words: str
    claim: Claim
    day: int
    taken: bool = False
    conviction: Conviction | None = None
    utterance: str = ""  # its id in the record of what is said
    settled: tuple[Verdict, ...] = ()  # what it came to believe of these words, in a parley


@dataclass(frozen=True)
class Seen:
    """A sign. Its `meaning` is what the words point to, which may not come to pass."""

    good: Good
    words: str
    meaning: Meaning
    day: int


@dataclass(frozen=True)
class Sighting:
    """The sign that a creature last told of in the Patron's hearing, and the day on which it did."""

    day: int
    good: Good
    words: str


@dataclass(frozen=True)
class Learnt:
    """An answer that the Patron got by asking."""

    day: int
    points: tuple[Point, ...]


@dataclass(frozen=True)
class Tally:
    """A source's tips that came good and failed. `day` is when either count last changed."""

    right: int
    wrong: int
    day: int


@dataclass(frozen=True)
class Denial:
    """What a witness said against a story, in a quarrel."""

    witness: CreatureId
    teller: CreatureId
    story: Claim
    words: str
    day: int


@dataclass(frozen=True)
class Wager:
    """A story that a creature took from `source`, made up or scoffed at. The price will judge it."""

    source: str
    claim: Claim
    price: int
    day: int
    whispered: bool = False
    sure: bool = False
    scoffed: bool = False
    denied: bool = False  # scoffed at to the teller's face, in a quarrel


@dataclass(frozen=True, slots=True)
class Vindication:
    over: CreatureId
    good: Good


@dataclass(frozen=True, slots=True)
class Grievance:
    """A slur that was believed today."""

    who: CreatureId
    against: CreatureId
    friends: bool


@dataclass(slots=True)
class Loan:
    principal: int
    rate: float
    made: int
    due: int
    unspent: int
    repaid: int = 0
    pledged: dict[Good, int] = field(default_factory=dict)
    dearest: dict[Good, int] = field(default_factory=dict)
    called: int | None = None


@dataclass(frozen=True, slots=True)
class Plea:
    kind: Literal["loan", "hush"]
    amount: int
    until: int


@dataclass(slots=True)
class Creature:
    feelings: dict[str, int]
    bonds: dict[str, int]  # what feelings fade back to
    notes: list[Note] = field(default_factory=list)
    wellbeing: int = 100
    repute: int = USUAL_REPUTE  # how far the caravan heeds what it says
    needs: dict[Good, int] = field(default_factory=dict)
    ear: Ear | None = None
    wagers: list[Wager] = field(default_factory=list)
    expects: Claim | None = None
    said: str = ""
    loan: Loan | None = None
    plea: Plea | None = None
    schemes_again: int = 0
    returns: int | None = None  # while it is banished, the day on which it comes back
    scoffs: Claim | None = None  # at the last market
    vindicated: Vindication | None = None
    parley: list[Turn] = field(default_factory=list)  # today's
    shown: dict[Appeal, Taste] = field(default_factory=dict)  # what its answers have shown the Patron
    flattered: int = 0
    arrears: int = 0  # owed to the healer
    seen: Seen | None = None
    saw: bool = False  # whether it told, at the last market, of the sign behind what it `expects`
    sighting: Sighting | None = None
    learnt: list[Learnt] = field(default_factory=list)
    tips: list[Wager] = field(default_factory=list)  # heard, and not yet judged
    records: dict[str, Tally] = field(default_factory=dict)  # by source
    hushed_until: int = 0


@dataclass(slots=True)
class Alliance:
    """`floors` holds a price for each good that both allies grow."""

    members: tuple[str, str]
    until: int
    floors: dict[Good, int]


@dataclass(slots=True)
class Stake:
    """Units the Patron held the right way when a foreseen legend landed, and has yet to close."""

    claim: Claim
    units: int
    price: int
    witnesses: list[str]


@dataclass(frozen=True)
class Confidant:
    who: str
    claim: Claim


@dataclass(slots=True)
class Patron:
    debt: int
    shorts: dict[Good, int]
    orders: list[Lot] = field(default_factory=list)
    schemes: int = 0
    bribes: dict[str, int] = field(default_factory=dict)
    bribed_today: list[str] = field(default_factory=list)
    margin_called: bool = False
    heat: int = 0
    confidants: list[Confidant] = field(default_factory=list)
    stakes: list[Stake] = field(default_factory=list)
    inquiry: bool = False
    convictions: int = 0
    frozen_until: int = 0


@dataclass(slots=True)
class World:
    rules: Rules
    seed: int
    day: int
    purses: dict[str, int]
    larders: dict[str, dict[Good, int]]
    prices: dict[Good, int]
    caravan: dict[Good, Appetite]
    deck: Deck
    creatures: dict[CreatureId, Creature]
    patron: Patron
    openings: list[Event] = field(default_factory=list)
    running: dict[Good, Running] = field(default_factory=dict)
    stories: dict[str, int] = field(default_factory=dict)  # days for which each claim has been told
    alliances: list[Alliance] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)  # today's, for all to see
    ledger: list[Event] = field(default_factory=list)  # today's, for the Patron alone
    said: list[Utterance] = field(default_factory=list)  # today's
    outcome: Outcome | None = None
    closes: int | None = None  # a sandbox's last day, once the player has chosen it
    grievances: list[Grievance] = field(default_factory=list)
    denials: list[Denial] = field(default_factory=list)

    @property
    def season(self) -> Season:
        return SEASONS[(self.day - 1) // self.rules.season_days % len(SEASONS)]

    @property
    def last_day(self) -> int:
        return self.closes or self.rules.days

    @property
    def present(self) -> list[CreatureId]:
        return [who for who, creature in self.creatures.items() if creature.returns is None]

    def roll(self, purpose: str) -> float:
        """Today's luck in one matter, from 0 to 1."""
        return roll(self.seed, f"{self.day}/{purpose}")

    def legend_on(self, good: Good) -> Legend | None:
        running = self.running.get(good)
        return self.rules.legends[running.card] if running else None

    def grows(self, who: CreatureId, good: Good) -> bool:
        character = self.rules.cast[who]
        return good in (character.main, character.side)

    def free_stock(self, who: CreatureId, good: Good) -> int:
        """What a creature may eat or sell: all it holds that is not pledged."""
        loan = self.creatures[who].loan
        return self.larders[who][good] - (loan.pledged.get(good, 0) if loan else 0)

    def pay(self, payer: str, payee: str, pebbles: int) -> None:
        if pebbles < 0 or (pebbles > self.purses[payer] and payer not in OUTSIDE):
            raise ArithmeticError(f"{payer} cannot pay {pebbles} out of {self.purses[payer]}")
        self.purses[payer] -= pebbles
        self.purses[payee] += pebbles

    def hand(self, giver: str, taker: str, good: Good, units: int) -> None:
        if units < 0 or (units > self.larders[giver][good] and giver not in OUTSIDE):
            raise ArithmeticError(f"{giver} cannot hand over {units} {good}")
        self.larders[giver][good] -= units
        self.larders[taker][good] += units

    def charge_patron(self, payee: str, pebbles: int) -> None:
        """The bank advances whatever the Patron lacks, and adds it to the debt."""
        advance = max(0, pebbles - self.purses[PATRON])
        if advance:
            self.pay(BANK, PATRON, advance)
            self.patron.debt += advance
            self.ledger.append(Event("advance", amount=advance))
        self.pay(PATRON, payee, pebbles)

    def wealth(self, who: CreatureId) -> int:
        """A creature's purse and larder at today's prices, less what it owes."""
        loan, arrears = self.creatures[who].loan, self.creatures[who].arrears
        stock = sum(self.larders[who][good] * self.prices[good] for good in GOODS)
        return self.purses[who] + stock - arrears - (max(0, loan.principal - loan.repaid) if loan else 0)

    def copy(self) -> Self:
        """By pickle, since forecasts make dozens and deepcopy is far slower. The rules are shared."""
        twin: Self = pickle.loads(pickle.dumps(replace(self, rules=None)))  # type: ignore[arg-type]
        twin.rules = self.rules
        return twin

    def to_json(self) -> dict[str, Any]:
        """Everything but the rules, which a save stores once."""
        state: dict[str, Any] = _adapter().dump_python(self, mode="json", exclude={"rules"})
        return state

    @staticmethod
    def from_json(state: dict[str, Any], rules: Rules) -> "World":
        return _adapter().validate_python(state | {"rules": rules})


@cache
def _adapter() -> TypeAdapter[World]:
    return TypeAdapter(World)
