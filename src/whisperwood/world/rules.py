"""The shape of the rule numbers. `rules.toml` holds them, and says what each means."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from whisperwood.public.cast import CREATURES, Character, CreatureId, Temperament
from whisperwood.public.market import Claim, Direction, Good, Meaning
from whisperwood.public.reading import Appeal
from whisperwood.support.files import AnyCase, Strict, unknown
from whisperwood.support.text import one_line

# Raise it when the same seed and inputs give another game. tests/engine/test_playthrough.py checks.
RULES_VERSION = 6
MAX_DAYS = 10_000


def _in_order(span: tuple[int, int]) -> tuple[int, int]:
    if span[0] > span[1]:
        raise ValueError("the lesser number comes first")
    return span


Share = Annotated[float, Field(ge=0, le=1)]
Factor = Annotated[float, Field(ge=0, le=100)]
Multiple = Annotated[float, Field(ge=0.01, le=100)]
Count = Annotated[int, Field(ge=0, le=1_000_000)]
Positive = Annotated[int, Field(ge=1, le=1_000_000)]
Change = Annotated[int, Field(ge=-1_000_000, le=1_000_000)]
Points = Annotated[int, Field(ge=-100, le=100)]
Bounds = Annotated[tuple[Positive, Positive], AfterValidator(_in_order)]

Reason = Literal[
    "rival",
    "friend",
    "tip_came_good",
    "tip_fooled_me",
    "gossip_came_good",
    "gossip_fooled_me",
    "shorted_my_harvest",
    "fair_loan",
    "usury",
    "answered_my_plea",
    "loan_repaid",
    "margin_call",
    "ruined_me",
    "gift",
    "bribe_exposed",
    "allied",
    "allied_with_rival",
    "frightened_me",
    "flattered_me",
    "pestered_me",
    "wronged_me",
    "snubbed_me",
    "warned_me",
    "made_up",
    "set_us_at_odds",
    "quarrelled",
    "vouched_for",
]


class LarderRules(Strict):
    purse: Count
    main_harvest: Count
    side_harvest: Count
    extra_firewood: Count
    harvest_noise: Share
    meal: Count
    fire: tuple[Count, Count, Count, Count]
    comfort: Positive
    hunger: Count
    mending: Share
    frailty: Share
    healer: Factor
    healer_leaves: Count
    rot: dict[Good, Share]


class CaravanRules(Strict):
    usual_price: Annotated[int, Field(ge=5, le=10_000)]
    spread: Share
    step: Share
    rungs: Annotated[int, Field(ge=1, le=100)]
    rung_units: Count
    follows_price: Share
    reverts: Share
    heals: Share
    lean: Share
    old_news: Share
    least: Multiple
    most: Multiple
    steps_back: Share


class DeckRules(Strict):
    first_day: Bounds
    gap: Bounds
    lingering: Annotated[tuple[Count, Count], AfterValidator(_in_order)]
    window: Positive
    top: tuple[Annotated[str, AnyCase], ...]


class GossipRules(Strict):
    ear_days: Positive
    fresh_days: Count
    judged_after: Positive
    borne_out: Share
    cried_wolf: Count
    called_it: Count
    top_repute: Count
    recovery: Count
    talk_explains: bool
    by_words: bool
    scoff_stake: Count
    sure_anger: Factor
    sure_voice: Factor
    witness_voice: Factor


class FixedSign(Strict):
    day: Positive
    who: Annotated[CreatureId, AnyCase]
    good: Annotated[Good, AnyCase]
    meaning: Annotated[Meaning, AnyCase]
    # A witness must be able to quote the words whole, within one line of speech.
    words: Annotated[str, Field(max_length=70), AfterValidator(one_line)] = ""


class SignRules(Strict):
    chance: Share
    right: Share
    ahead: Annotated[int, Field(ge=0, le=100)]
    notice: Share
    lasts: Positive
    testimony_days: Positive
    silence_days: Count
    only: tuple[FixedSign, ...]


class RecordRules(Strict):
    most: Annotated[int, Field(ge=0, le=9)]
    fades_after: Positive


class ParleyRules(Strict):
    patience: Annotated[int, Field(ge=1, le=100)]


class SlurRules(Strict):
    cools: Count
    found_out: Share


class FeelingRules(Strict):
    hostile: Points
    wary: Points
    unsure: Points
    warm: Points
    devoted: Points
    fading: Factor
    moved_by: dict[Reason, Points]


class TemperamentRules(Strict):
    top_rate: Factor
    top_loan: Count
    grudge: Factor
    falls_for: Annotated[Appeal, AnyCase]
    bristles_at: Annotated[Appeal, AnyCase]


class PatronRules(Strict):
    purse: Count
    debt: Count
    schemes: Count
    orders: Count
    margin: Factor
    maintenance: Factor
    short_fee: Share
    short_limit: Count


class CreditRules(Strict):
    least_loan: Positive
    term: Bounds
    fair_rate: Factor
    wary_rate: Share
    margin_call: Share
    forced_limit: Share
    grace_days: Positive
    fresh_start: Count


class BribeRules(Strict):
    warm: Count
    rumour: Count
    cool: Count
    rise: Factor
    wary_price: Factor
    hostile_price: Factor
    cools: Count
    exposure: Share
    exposed_heat: Count


class AllianceRules(Strict):
    fee: Count
    days: Positive
    floor: Factor
    cut: Share


class MagistrateRules(Strict):
    heat_share: Factor
    witness: Factor
    cooling: Count
    inquiry: Positive
    freeze: Positive
    exile: Positive
    fine: Count
    frozen_days: Count
    after_verdict: Count


class PleaRules(Strict):
    poor: Count
    loan: Positive
    chance: Share
    patience: Positive
    last_call: Count
    rest: Count
    hush: Count
    informing: Count


class StartRules(Strict):
    openings: Count
    price_noise: Annotated[float, Field(ge=0, le=0.5)]
    stock: Count


class Opening(Strict):
    feeling: Points = 0
    creature_purse: Change = 0
    patron_purse: Change = 0
    cellar: Count = 0
    heat: Count = 0
    mark: Multiple = 1.0


def _by_language(text: dict[str, str] | str) -> dict[str, str]:
    return {"en": text} if isinstance(text, str) else text


class Legend(Strict):
    good: Annotated[Good, AnyCase]
    direction: Annotated[Direction, AnyCase]
    course: Annotated[tuple[Multiple, ...], Field(min_length=1, max_length=100)]
    bids: Factor = 1.0
    asks: Factor = 1.0
    harvest: Factor = 1.0
    need: Count = 0
    forces_out: Share = 0.0
    leaves_mark: bool = False
    mania: bool = False
    title: Annotated[dict[str, str], BeforeValidator(_by_language), Field(min_length=1)]
    tale: Annotated[dict[str, str], BeforeValidator(_by_language)] = Field(default={"en": ""})

    @model_validator(mode="after")
    def _goes_its_way(self) -> Self:
        if (self.course[0] - 1) * self.claim.sign <= 0:
            side = "above" if self.direction == "up" else "below"
            raise ValueError(f"course must start {side} 1 when direction is {self.direction!r}")
        return self

    @property
    def claim(self) -> Claim:
        return Claim(self.good, self.direction)


class Rules(Strict):
    days: Annotated[int, Field(ge=1, le=MAX_DAYS)]
    season_days: Positive
    sandbox: bool
    larder: LarderRules
    caravan: CaravanRules
    deck: DeckRules
    gossip: GossipRules
    signs: SignRules
    records: RecordRules
    parley: ParleyRules
    slurs: SlurRules
    feelings: FeelingRules
    temperaments: dict[Temperament, TemperamentRules]
    patron: PatronRules
    credit: CreditRules
    bribes: BribeRules
    alliances: AllianceRules
    magistrate: MagistrateRules
    pleas: PleaRules
    start: StartRules
    openings: dict[str, Opening]
    cast: dict[CreatureId, Character]
    legends: dict[str, Legend]

    @property
    def names(self) -> dict[str, str]:
        """Each creature's name, by its id."""
        return {who: character.name for who, character in self.cast.items()}

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        for card in self.deck.top:
            if card not in self.legends:
                raise ValueError(f"deck.top: {unknown('legend', card, self.legends)}")
        for who in CREATURES:
            if self.cast[who].main == self.cast[who].side:
                raise ValueError(f"cast.{who}: main and side must be different goods")
        if len({character.name for character in self.cast.values()}) < len(CREATURES):
            raise ValueError("cast: two creatures have the same name")
        return self
