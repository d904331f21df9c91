"""From words to beliefs. Every mind takes these same steps, and differs in how it reads and weighs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Protocol

from whisperwood.public.cast import Character, Temperament
from whisperwood.public.market import CHANCES, Claim, Decision, Meaning, Strength, Verdict
from whisperwood.public.parley import Taste
from whisperwood.public.reading import Appeal, Names, Reading, Words
from whisperwood.public.view import (
    NO_RECORD,
    THE_PATRON,
    Belief,
    Outlook,
    Record,
    Regard,
    Sign,
    Testimony,
    View,
)

_MOST_BELIEFS = 3


@dataclass(frozen=True, slots=True)
class Case:
    """A story, and all that bears on it. A slur has no `claim`, and is `against` a neighbour's name.

    `sign` is the creature's own, as it read it, if that is about the same good. `saw` and `others` are as in
    `Hearsay`. The fields from `appeal` on come from a parley.
    """

    character: Character
    source: str
    words: str
    claim: Claim | None
    regard: Regard = "neutral"
    record: Record = NO_RECORD
    saw: bool = False
    others: int = 0
    sign: Sign | None = None
    testimony: Testimony | None = None
    against: str = ""
    appeal: Appeal = "reason"
    taste: Taste = "plain"
    again: bool = False
    contradicts: bool = False

    @property
    def own_eyes(self) -> Literal["agree", "differ"] | None:
        return self.sign and ("agree" if self.sign.claim == self.claim else "differ")

    @property
    def standing(self) -> int:
        """The source's record, from -2 to 2."""
        return max(-2, min(2, self.record.right - self.record.wrong))


class Judge(Protocol):
    """Each step gives None if the mind's reply could not be understood."""

    def read(self, words: Words) -> Reading | None: ...

    def read_sign(self, sign: Sign) -> Meaning | None: ...

    def weigh(self, case: Case) -> Strength | None: ...


_RASHNESS: dict[Temperament, int] = {
    "speculator": 1,
    "follower": 1,
    "hoarder": 0,
    "contrarian": 0,
    "steady": -1,
}
_WARMTH: dict[Regard, int] = {"hostile": -3, "wary": -2, "unsure": -1, "neutral": 0, "warm": 1, "devoted": 1}
_LEAST_POINTS: dict[Strength, int] = {"sure": 3, "believes": 0, "wavers": -1, "doubts": -4}


def _evidence(case: Case) -> int:
    """The Patron's record counts double, since a neighbour who was wrong may only have been misled."""
    record = case.standing
    points = 2 * record if case.source == THE_PATRON else record - 1 + case.saw + 2 * bool(case.others)
    points += {"agree": 3, "differ": -6, None: 0}[case.own_eyes]
    return points - 3 * bool(case.testimony)


def _tilt(case: Case) -> int:
    points = _RASHNESS[case.character.temperament] + _WARMTH[case.regard]
    return points + {"love": 2, "plain": 0, "hate": -2}[case.taste] - case.again - 3 * case.contradicts


def points_for(case: Case) -> int:
    return _evidence(case) + _tilt(case)


class ByTheRules:
    """The scripted judge, which teaches the adapters. It cannot read, so it goes by the labels."""

    def read(self, words: Words) -> Reading:
        return words.label

    def read_sign(self, sign: Sign) -> Meaning:
        return sign.meaning

    def weigh(self, case: Case) -> Strength:
        points = points_for(case)
        return next((strength for strength, least in _LEAST_POINTS.items() if points >= least), "refuses")


BY_THE_RULES = ByTheRules()


def to_read(view: View, words: str, label: Reading, neighbours: Names | None = None) -> Words:
    prices = tuple((it.good, it.price) for it in view.stalls) if any(map(str.isdigit, words)) else ()
    return Words(words, label, prices, neighbours)


def own_sign(view: View, judge: Judge) -> Sign | None:
    """The creature's sign, with its own reading in place of the label."""
    meaning = view.sign and judge.read_sign(view.sign)
    return view.sign.read_as(meaning) if view.sign and meaning else None


def case_for(
    view: View, sign: Sign | None, source: str, words: str, claim: Claim, saw: bool = False, others: int = 0
) -> Case:
    """A witness whom the creature distrusts is left out."""
    denials = (it for it in view.testimony if it.denies == claim)
    return Case(
        view.character,
        source,
        words,
        claim,
        view.regard_for(source),
        view.record_of(source),
        saw,
        others,
        sign if sign and sign.good == claim.good else None,
        next((it for it in denials if view.regard_for(it.witness) not in ("wary", "hostile")), None),
    )


class Story(NamedTuple):
    source: str
    words: str
    label: Claim
    saw: bool = False
    others: int = 0

    def read_by(self, judge: Judge, view: View) -> Reading | None:
        return judge.read(to_read(view, self.words, Reading("claim", (self.label,))))


def stories(view: View) -> Iterator[Story]:
    """What is still to be judged: a whisper that no parley has settled, and then the talk."""
    if view.rumour and not view.conviction:
        yield Story(view.rumour.source, view.rumour.words, view.rumour.claim)
    for talk, heard in zip(view.talk, view.hearsay, strict=False):
        yield Story(heard.teller, heard.words, talk.claim, heard.saw, heard.others)


def settled(view: View) -> tuple[Verdict, ...]:
    if not (view.rumour and view.conviction):
        return ()
    return view.rumour.settled or (Verdict(view.rumour.source, view.rumour.claim, view.conviction),)


class Considered(NamedTuple):
    """There is no `outlook` if a step was not understood. The mind must then read the words as it trades."""

    reads: Meaning | None
    verdicts: tuple[Verdict, ...]
    outlook: Outlook | None


def consider(view: View, judge: Judge = BY_THE_RULES) -> Considered:
    sign = own_sign(view, judge)
    understood = bool(sign) == bool(view.sign)
    judged = [(verdict, view.rumour.words) for verdict in settled(view) if view.rumour]
    # All are read before any is weighed, so that a server can reuse the start of each step's prompt.
    for story, reading in [(it, it.read_by(judge, view)) for it in stories(view)]:
        understood &= reading is not None
        for claim in reading.claims[:1] if reading else ():
            case = case_for(view, sign, story.source, story.words, claim, story.saw, story.others)
            if strength := judge.weigh(case):
                judged.append((Verdict(story.source, claim, strength), story.words))
            understood &= strength is not None
    outlook = _outlook(view, sign, judged) if understood else None
    return Considered(sign.meaning if sign else None, tuple(verdict for verdict, _ in judged), outlook)


def by_the_labels(view: View, decision: Decision) -> Decision:
    """For a mind that says nothing of its readings: it read rightly, and believed only what it `expects`."""
    heard = (
        Verdict(it.source, it.label, "believes" if it.label == decision.expects else "doubts")
        for it in stories(view)
    )
    reads = decision.reads or (view.sign.meaning if view.sign else None)
    return replace(decision, reads=reads, verdicts=decision.verdicts or (*settled(view), *heard))


def as_traded(view: View, decision: Decision) -> View:
    """The view with the outlook that a finished decision's readings and verdicts gave its mind."""
    sign = view.sign.read_as(decision.reads) if view.sign and decision.reads else None
    unread = bool(sign) != bool(view.sign) or (any(stories(view)) and not decision.verdicts)
    return (
        view
        if unread
        else replace(view, outlook=_outlook(view, sign, [(it, "") for it in decision.verdicts]))
    )


def _outlook(view: View, sign: Sign | None, judged: list[tuple[Verdict, str]]) -> Outlook:
    """Believed stories come first, in the order heard, then its sign, and last those on which it wavers."""
    beliefs = [Belief(it.claim, it.strength, it.source, words) for it, words in judged if it.believed]
    if sign and sign.claim:
        beliefs.append(Belief(sign.claim, "believes", words=sign.words))
    beliefs += [Belief(it.claim, "wavers", it.source) for it, _ in judged if it.strength == "wavers"]
    # Once a legend has landed, it is too late to bet on it.
    late = view.news and view.news.good
    by_good = {it.claim.good: it for it in reversed(beliefs) if it.claim.good != late}
    kept = [it for it in beliefs if by_good.get(it.claim.good) is it]
    scorn_below = 0.5 if view.character.temperament == "contrarian" else 0.25
    tellers = [heard.teller for heard in view.hearsay]
    scorned = (it for it, _ in judged if CHANCES[it.strength] < scorn_below and it.source in tellers)
    return Outlook(tuple(kept[:_MOST_BELIEFS]), None if view.hushed else next(scorned, None))
