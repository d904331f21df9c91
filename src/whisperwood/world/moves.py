"""The Patron's moves, as they are typed, sent and saved."""

from typing import Annotated, Any, Final, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from whisperwood.phrases import phrase
from whisperwood.public.cast import CREATURES, PATRON, CreatureId
from whisperwood.public.market import (
    DIRECTIONS,
    GOODS,
    MAX_PRICE,
    MAX_QTY,
    WHISPER_LIMIT,
    Claim,
    Direction,
    Good,
)
from whisperwood.public.parley import Pitch
from whisperwood.public.reading import ACTS, APPEALS, THEM, Act, Appeal, Reading
from whisperwood.support.errors import BadInputError
from whisperwood.support.files import Strict, fold_keys, unknown
from whisperwood.support.text import one_line

MAGISTRATE: Final = "magistrate"
TradeKind = Literal["buy", "sell", "short", "cover"]
Purpose = Literal["warm", "rumour", "hush", "cool"]


class RefusedError(Exception):
    """A well-formed move that the rules do not allow now. It has changed nothing.

    `code` names a phrase under `refusal` in the catalogue, and `facts` fill its blanks.
    """

    def __init__(self, code: str, **facts: str | int | float) -> None:
        super().__init__(code)
        self.code = code
        self.facts = facts

    def __str__(self) -> str:
        return phrase(f"refusal.{self.code}", **self.facts)


def _one_of(what: str, *choices: str) -> BeforeValidator:
    def check(word: Any) -> Any:
        if not isinstance(word, str):
            return word
        if word.strip().lower() not in choices:
            raise ValueError(unknown(what, word, choices))
        return word.strip().lower()

    return BeforeValidator(check)


def _whisper_words(words: str) -> str:
    line = one_line(words)
    if len(line) > WHISPER_LIMIT:
        raise ValueError(f"{len(line)} characters is more than a whisper's {WHISPER_LIMIT}")
    return line


AGood = Annotated[Good, _one_of("good", *GOODS)]
AWay = Annotated[Direction, _one_of("claim", *DIRECTIONS)]
ACreature = Annotated[CreatureId, _one_of("creature", *CREATURES)]
AnAppeal = Annotated[Appeal, _one_of("appeal", *APPEALS)]
Words = Annotated[str, BeforeValidator(lambda words: words or ""), AfterValidator(_whisper_words)]


class Trade(Strict):
    """A limit order in today's auction."""

    move: TradeKind
    good: AGood
    qty: Annotated[int, Field(ge=1, le=MAX_QTY)]
    price: Annotated[int, Field(ge=1, le=MAX_PRICE)]


class Lend(Strict):
    """`rate` is in percent a day, and `term` in days."""

    move: Literal["lend"] = "lend"
    to: ACreature
    amount: Annotated[int, Field(ge=1, le=MAX_PRICE)]
    rate: Annotated[float, Field(ge=0, le=100)] = 1.0
    term: Annotated[int, Field(ge=1, le=MAX_QTY)] = 6


class Whisper(Strict):
    """Without `words`, stock words for the claim are used."""

    move: Literal["whisper"] = "whisper"
    to: ACreature
    good: AGood
    claim: AWay
    words: Words = ""


class Parley(Strict):
    """One thing said to a creature, which answers at once.

    The rest are labels, for a mind that cannot read: `good` and `claim`, or the creature that a slur is
    `against`, and the `appeal`. Anything else has an `act`, and may be about a `good` or `about` someone.
    """

    move: Literal["parley"] = "parley"
    to: ACreature
    words: Words
    good: AGood | None = None
    claim: AWay | None = None
    against: ACreature | None = None
    appeal: AnAppeal | None = None
    act: Annotated[Act, _one_of("act", *ACTS)] | None = None
    about: Annotated[str, _one_of("creature", *CREATURES, PATRON, THEM)] | None = None

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if not self.words:
            raise ValueError("words: a parley needs something to say")
        if self.act in ("claim", "against") or (self.act and (self.claim or self.against)):
            raise ValueError("act: a tip has good and claim, a slur has against, and neither has an act")
        if self.act == "for" and self.about in (None, self.to, PATRON, THEM):
            raise ValueError("about: say which other creature it is for")
        if bool(self.good) != bool(self.claim) and not self.act:
            raise ValueError("give both good and claim, or neither")
        if self.against and (self.good or self.against == self.to):
            raise ValueError("against: a slur is on another creature, and has no good or claim")
        return self

    @property
    def pitch(self) -> Pitch:
        appeal = self.appeal or "reason"
        if self.good and self.claim:
            return Pitch(self.words, Reading("claim", (Claim(self.good, self.claim),), appeal=appeal))
        act = "against" if self.against else self.act or "chat"
        return Pitch(self.words, Reading(act, (), self.good, self.against or self.about or "", appeal))


class Bribe(Strict):
    """The magistrate can only be paid to `cool`. A `rumour` needs `good` and `claim`.

    Without a `purpose` it is the plain one: cool for the magistrate, a rumour if there is a claim, else warm.
    """

    move: Literal["bribe"] = "bribe"
    to: Annotated[CreatureId | Literal["magistrate"], _one_of("creature", *CREATURES, MAGISTRATE)]
    purpose: Annotated[Purpose | None, _one_of("purpose", *get_args(Purpose))] = None
    good: AGood | None = None
    claim: AWay | None = None
    words: Words = ""

    @property
    def aim(self) -> Purpose:
        if self.purpose:
            return self.purpose
        return (
            "cool" if self.to == MAGISTRATE else "rumour" if self.good or self.claim or self.words else "warm"
        )


class Ally(Strict):
    move: Literal["ally"] = "ally"
    to: ACreature
    partner: Annotated[CreatureId | Literal["patron"], _one_of("creature", *CREATURES, PATRON)] = "patron"


class Spring(Strict):
    """In the sandbox, land any legend today."""

    move: Literal["spring"] = "spring"
    legend: Annotated[str, Field(max_length=200), AfterValidator(lambda card: one_line(card).lower())]


class Finish(Strict):
    """In the sandbox, make today the last day."""

    move: Literal["finish"] = "finish"


Move = Trade | Lend | Whisper | Parley | Bribe | Ally | Spring | Finish
TaggedMove = Annotated[Move, Field(discriminator="move")]

_KINDS: dict[str, type[Move]] = {
    name: kind for kind in get_args(Move) for name in get_args(kind.model_fields["move"].annotation)
}


def claim_told(move: Move) -> Claim | None:
    """What a whisper or a paid rumour says. Other moves say nothing."""
    if isinstance(move, Whisper) or (isinstance(move, Bribe) and move.aim == "rumour"):
        return Claim(move.good, move.claim) if move.good and move.claim else None
    return None


def read_move(table: dict[str, Any], where: str = "move") -> Move:
    """A move from its JSON object, in any letter case. A mistake is blamed on `where`."""
    try:
        folded = fold_keys(table)
    except ValueError as error:
        raise BadInputError(f"{where}: {error}") from None
    if "move" not in folded:
        raise BadInputError(f"{where}: move: is missing; choose from {', '.join(_KINDS)}")
    kind = str(folded["move"]).strip().lower()
    if kind not in _KINDS:
        raise BadInputError(f"{where}: {unknown('move', kind, _KINDS)}")
    return _KINDS[kind].read(folded | {"move": kind}, where)
