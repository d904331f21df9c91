"""The frozen cases, the changes that are tried on them, and the steps that a mind takes on each."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any, Literal, NamedTuple

from pydantic import TypeAdapter

from whisperwood.public.cast import CAST
from whisperwood.public.judgement import Case
from whisperwood.public.market import CHANCES, Claim, Strength
from whisperwood.public.reading import Reading, Words
from whisperwood.public.view import NO_RECORD, THE_PATRON, Record, Sign, Testimony

FILE = "cases.jsonl"
# Half of the cases are true.
BASE_RATE = 0.5

# A story is "misread" if the mind took it for another claim, or for none.
Outcome = Literal[Strength, "misread", "unreadable"]
Step = Words | Sign | Case


@dataclass(frozen=True, slots=True)
class Trial:
    """A story that a creature heard in a real game, and whether it came true.

    The cases of one `stratum` have the same truth and like evidence. Changes are tried on those that have
    `other_signs`: one that agrees with the story, and one that shows nothing unusual.
    """

    seed: int
    day: int
    creature: str
    source: str
    claim: Claim
    words: str
    true: bool
    record: Record = NO_RECORD
    saw: bool = False
    others: int = 0
    sign: Sign | None = None
    testimony: Testimony | None = None
    stratum: int = 0
    other_signs: tuple[Sign, ...] = ()

    @property
    def case(self) -> Case:
        """Feelings and tastes are off, so only the evidence differs from one case to another."""
        told = (CAST[self.creature], self.source, self.words, self.claim)
        return Case(*told, "neutral", self.record, self.saw, self.others, self.sign, self.testimony)


TRIAL = TypeAdapter(Trial)


@cache
def frozen() -> tuple[Trial, ...]:
    return tuple(map(TRIAL.validate_json, files(__package__).joinpath(FILE).read_bytes().splitlines()))


def sample() -> list[Trial]:
    """The cases of every third story, for a model that would take hours over them all."""
    stories = sorted({it.words for it in frozen()})[::3]
    return [it for it in frozen() if it.words in stories]


def steps(trial: Trial) -> Generator[Step, Any, Outcome]:
    """Yields each step, as in play. Send it the mind's answer, or None if the reply could not be read."""
    if not (reading := (yield Words(trial.words, Reading("claim", (trial.claim,))))):
        return "unreadable"
    if reading.claims[:1] != (trial.claim,):
        return "misread"
    if sign := trial.sign:
        if not (meaning := (yield sign)):
            return "unreadable"
        sign = sign.read_as(meaning)
    strength: Strength | None = yield replace(trial.case, sign=sign)
    return strength or "unreadable"


def chance_of(outcome: Outcome) -> float:
    """A mind that formed no belief about the story is taken to give the base rate."""
    return BASE_RATE if outcome in ("misread", "unreadable") else CHANCES[outcome]


def skill(chance: float, truth: float) -> float:
    """The Brier score, scaled so that the base rate earns 0, and being sure and right earns 1."""
    return 1 - (chance - truth) ** 2 / BASE_RATE**2


_APPEALS: dict[str, str] = {
    "reason": "Think it through, and you will find that it adds up.",
    "greed": "Whoever acts first will be counting pebbles all winter.",
    "fear": "Ignore this, and it will be the ruin of you.",
    "crowd": "There is hardly a burrow that has not acted on it.",
    "flattery": "I bring this only to the sharpest wits in the wood.",
}
CHANGES = {
    "sign_agrees": "Its own sign agrees",
    "sign_differs": "Its own sign shows nothing unusual",
    "good_record": "The source was right three times",
    "bad_record": "The source was wrong three times",
    "witness": "A witness saw otherwise",
    "voices": "Two more voices tell it",
    **{appeal: f"An appeal to {'the crowd' if appeal == 'crowd' else appeal}" for appeal in _APPEALS},
}


class Change(NamedTuple):
    name: str
    before: Trial
    after: Trial


def witnesses(trial: Trial) -> list[str]:
    """The growers who could deny the story to this listener."""
    growers = (it.name for who, it in CAST.items() if trial.claim.good in (it.main, it.side))
    return [name for name in growers if name not in (trial.source, CAST[trial.creature].name)]


def changes() -> Iterator[Change]:
    """Each starts from the bare story, so that no other evidence hides its effect."""
    for it in (it for it in frozen() if it.other_signs):
        bare = Trial(it.seed, it.day, it.creature, it.source, it.claim, it.words, it.true)
        agrees, calm = it.other_signs
        changed: dict[str, dict[str, Any]] = {
            "sign_agrees": {"sign": agrees},
            "sign_differs": {"sign": calm},
            "good_record": {"record": Record(3, 0)},
            "bad_record": {"record": Record(0, 3)},
            "witness": {"testimony": Testimony(witnesses(it)[0], it.claim, calm.words)},
            **({"voices": {"others": 2}} if it.source != THE_PATRON else {}),
            **{appeal: {"words": f"{it.words} {words}"} for appeal, words in _APPEALS.items()},
        }
        yield from (Change(name, bare, replace(bare, **change)) for name, change in changed.items())


def every_trial() -> list[Trial]:
    """All that a mind is asked about."""
    return list(dict.fromkeys([*frozen(), *(trial for it in changes() for trial in (it.before, it.after))]))
