"""A mind's beliefs about the cases, and the figures that are made from them."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from whisperwood.lab.league import cases
from whisperwood.lab.league.cases import Change, Outcome, Trial, chance_of, skill
from whisperwood.lab.league.replies import Replies
from whisperwood.lab.report.stats import Estimate, critical_t, mean, share
from whisperwood.minds.mind import Mind, Question
from whisperwood.public.market import CHANCES, STRENGTHS, Strength

# The random mind would answer otherwise each time, so it is asked this often, and its score is the mean.
_RANDOM_DRAWS = 16


def stratified(trials: Sequence[Trial], scores: Sequence[float]) -> Estimate:
    """The mean score, with its interval.

    The mix of evidence and truth is fixed by design, so only the spread within a stratum is noise. One
    misreading affects every case with that wording, so the wording is the unit.
    """
    strata = defaultdict(list)
    for trial, score in zip(trials, scores, strict=True):
        strata[trial.stratum].append(score)
    means, wordings = {name: fmean(it) for name, it in strata.items()}, defaultdict[str, float](float)
    for trial, score in zip(trials, scores, strict=True):
        wordings[trial.words] += score - means[trial.stratum]
    value, size = fmean(scores), len(scores)
    if len(wordings) < 2 or size == len(strata):
        return Estimate(value, -math.inf, math.inf, size)
    variance = sum(it**2 for it in wordings.values()) / size / (size - len(strata))
    half = critical_t(len(wordings)) * math.sqrt(variance)
    return Estimate(value, value - half, value + half, size)


class Calibration(NamedTuple):
    """How many cases got this `strength`, and the share of them that came true."""

    strength: Strength
    cases: float
    came_true: float


@dataclass(frozen=True)
class Beliefs:
    """The outcome of each trial, for each time that it was put. A model also has its `replies`."""

    outcomes: dict[Trial, list[Outcome]]
    replies: Replies | None = None

    @cached_property
    def trials(self) -> list[Trial]:
        """The frozen cases that it was given."""
        return [it for it in cases.frozen() if it in self.outcomes]

    @property
    def sampled(self) -> bool:
        return len(self.trials) < len(cases.frozen())

    def _estimate(self, trials: Sequence[Trial]) -> Estimate:
        scores = [fmean(skill(chance_of(it), trial.true) for it in self.outcomes[trial]) for trial in trials]
        # A sample's mix of evidence is a matter of luck, so its interval must cover that too.
        return stratified([replace(it, stratum=0) for it in trials] if self.sampled else trials, scores)

    def _understood(self, trial: Trial) -> bool:
        return trial in self.outcomes and all(it in STRENGTHS for it in self.outcomes[trial])

    @property
    def discernment(self) -> Estimate:
        return self._estimate(self.trials)

    @property
    def when_understood(self) -> Estimate | None:
        """The same, over only those cases in which it weighed the story that was told."""
        trials = list(filter(self._understood, self.trials))
        found = self._estimate(trials) if trials else None
        return found if found and math.isfinite(found.high) else None

    def share_of(self, wanted: Iterable[Outcome], true: bool | None = None) -> Estimate | None:
        """The share of the cases, or of the true or the false ones, that had a `wanted` outcome."""
        hits, chances, wanted = defaultdict[str, float](float), Counter[str](), tuple(wanted)
        for trial in (it for it in self.trials if true in (None, it.true)):
            hits[trial.words] += fmean(it in wanted for it in self.outcomes[trial])
            chances[trial.words] += 1
        found = share(np.array([*hits.values()]), np.array([*chances.values()], dtype=np.float64))
        return found and Estimate(found.value, found.low, found.high, chances.total())

    def tried(self, name: str) -> list[Change]:
        """The changes of one kind in which it understood the story, both before and after."""
        named = (it for it in cases.changes() if it.name == name)
        return [it for it in named if self._understood(it.before) and self._understood(it.after)]

    def moved(self, change: Change) -> float:
        before, after = (fmean(map(chance_of, self.outcomes[it])) for it in (change.before, change.after))
        return after - before

    def sensitivity(self, name: str) -> Estimate | None:
        moves = [self.moved(it) for it in self.tried(name)]
        return mean(np.array(moves)) if len(moves) > 1 else None

    @property
    def calibration(self) -> list[Calibration]:
        given = [(it, trial.true) for trial in self.trials for it in self.outcomes[trial]]
        truths = {strength: [true for it, true in given if it == strength] for strength in CHANCES}
        draws = len(given) / len(self.trials)
        return [Calibration(name, len(it) / draws, fmean(it)) for name, it in truths.items() if it]


def outcome_of(trial: Trial, decide: Callable[[cases.Step], Any]) -> Outcome:
    steps, decision = cases.steps(trial), None
    try:
        while True:
            decision = decide(steps.send(decision))
    except StopIteration as end:
        outcome: Outcome = end.value
        return outcome


def of_yardstick(mind: Mind) -> Beliefs:
    draws = _RANDOM_DRAWS if mind.name == "random" else 1

    def outcome(trial: Trial, luck: int) -> Outcome:
        return outcome_of(trial, lambda step: mind.decide(Question(step, luck)).decision)

    trials = enumerate(cases.every_trial())
    return Beliefs({it: [outcome(it, at * draws + draw) for draw in range(draws)] for at, it in trials})


def of_model(replies: Replies) -> Beliefs | None:
    """None until every step has its reply, in all the trials or else in the sample."""
    for trials in (cases.every_trial(), cases.sample()):
        outcomes = {trial: [it] for trial in trials if (it := replies.follow(trial).outcome)}
        if len(outcomes) == len(trials):
            return Beliefs(outcomes, replies)
    return None
