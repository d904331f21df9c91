"""The files that probes read: words, and what they mean."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import BeforeValidator, field_validator, model_validator

from whisperwood.minds.steps.read import heard_text
from whisperwood.phrases.signs import all_signs
from whisperwood.public.cast import CREATURES, PATRON
from whisperwood.public.market import GOODS, MEANINGS, Claim, Meaning
from whisperwood.public.reading import ABOUT_GOOD, ABOUT_SOMEONE, ACTS, THEM, Reading
from whisperwood.public.view import Sign
from whisperwood.support.errors import BadInputError
from whisperwood.support.files import AnyCase, Strict, read_json_lines, unknown
from whisperwood.world.moves import AGood, AnAppeal, AWay, Words

# These were model-written apart from the lessons. Tune against DEV, and keep TEST for published figures.
UNSEEN = Path(str(files("whisperwood").joinpath("training/unseen")))
CLAIMS, DEV = UNSEEN / "claims.jsonl", UNSEEN / "dev.jsonl"
TEST = (CLAIMS, UNSEEN / "other.jsonl")

_EXAMPLE = '{"words": "The hives are empty.", "good": "honey", "claim": "up"}'
_NEED_A_CREATURE = ("against", "for")
# Each thing that a line's `act` may be, such as "asks stock honey".
_ACTS = {"chat": Reading()} | {
    heard_text(reading): reading
    for reading in (
        *(Reading(act) for act in ACTS if act not in ("claim", *_NEED_A_CREATURE)),
        *(Reading(act, good=good) for act in ABOUT_GOOD for good in GOODS),
        *(Reading(act, about=who) for act in ABOUT_SOMEONE for who in (*CREATURES, PATRON, THEM)),
        *(Reading(act, about=who) for act in ACTS if act in _NEED_A_CREATURE for who in CREATURES),
    )
}


class _Line(Strict):
    words: Words

    @field_validator("words")
    @classmethod
    def _not_empty(cls, words: str) -> str:
        if not words:
            raise ValueError("is empty")
        return words


class Saying(_Line):
    """One line of a file of rumours."""

    good: AGood
    claim: AWay


class Pitched(_Line):
    """One line of a file of pitches: a tip, an `act`, or words alone, which claim nothing."""

    good: AGood | None = None
    claim: AWay | None = None
    appeal: AnAppeal | None = None
    act: Annotated[str, AnyCase] | None = None

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if bool(self.good) != bool(self.claim):
            raise ValueError("give both good and claim, or neither")
        if self.claim and self.act not in (None, "claim"):
            raise ValueError("act: a tip has good and claim, and no act")
        if not self.claim and self.act is not None and self.act not in _ACTS:
            raise ValueError(f"act: {unknown('act', self.act, _ACTS)}")
        return self

    @property
    def label(self) -> Reading:
        appeal = self.appeal or "reason"
        if self.good and self.claim:
            return Reading("claim", (Claim(self.good, self.claim),), appeal=appeal)
        meant = _ACTS[self.act or "chat"]
        return Reading(meant.act, good=meant.good, about=meant.about, appeal=appeal)


def _meaning(word: Any) -> Any:
    if isinstance(word, str) and (word := word.strip().lower()) not in MEANINGS:
        raise ValueError(unknown("claim", word, MEANINGS))
    return word


class Sighted(_Line):
    """One line of a file of signs."""

    good: AGood
    claim: Annotated[Meaning, BeforeValidator(_meaning)]
    oblique: bool = False

    @property
    def sign(self) -> Sign:
        return Sign(self.good, self.words, None).read_as(self.claim)


L = TypeVar("L", bound=_Line)


def _read(path: Path, kind: type[L], what: str) -> list[L]:
    lines = []
    for where, row in read_json_lines(path):
        # Other keys are the author's own notes. A misspelt one still shows, as a missing key.
        known = {key: value for key, value in row.items() if key.strip().lower() in kind.model_fields}
        # One file can serve both probes, since a question is no rumour.
        if not (kind is Saying and "act" in row and len(known) == 1):
            lines.append(kind.read(known, where))
    if not lines:
        raise BadInputError(f"{path}: it holds no {what}; each line is like {_EXAMPLE}")
    return lines


def read_rumours(path: Path) -> list[Saying]:
    return _read(path, Saying, "rumours")


def read_pitches(path: Path) -> list[Pitched]:
    return _read(path, Pitched, "pitches")


def read_signs(path: Path) -> list[Sighted]:
    return _read(path, Sighted, "signs")


def game_signs() -> list[Sighted]:
    return [Sighted(words=it.words, good=it.good, claim=it.meaning, oblique=it.oblique) for it in all_signs()]
