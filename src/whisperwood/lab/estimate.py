"""A forecast made early in a run: how long it will take, and how small a difference it can detect."""

import time
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from statistics import fmean

import numpy as np

from whisperwood.engine.patrons import PATRONS
from whisperwood.lab.report.results import gather
from whisperwood.lab.report.stats import PerGame, visible_difference
from whisperwood.lab.report.verdict import leads
from whisperwood.lab.report.wording import counted, duration
from whisperwood.lab.studies.journal import Journal
from whisperwood.lab.studies.match import play_match
from whisperwood.lab.studies.study import SCRIPTED, Match, Study, Table
from whisperwood.lab.workers.worker import AbandonedError
from whisperwood.minds.scripted import RULE_BOUND

# The pace is measured after this many seconds (with models, and without), or after this share of the run's
# answers or of its time limit, whichever comes first.
_TRIAL_SECONDS, _QUICK_TRIAL_SECONDS, _TRIAL_SHARE = 20.0, 1.0, 0.1
_FEWEST_SEEDS, _MOST_SEEDS = 5, 100
_PILOT_SEEDS, _PILOT_SECONDS = 10, 2.0


class Forecaster:
    """Forecasts as soon as the pace is known, and again once enough games have shown how noisy they are."""

    def __init__(
        self,
        study: Study,
        journal: Journal,
        seeds: int,
        played: Mapping[str, int],
        deadline: float,
        at_once: int,
    ) -> None:
        """`played` is how many of the `seeds` each table has finished. `at_once` games go side by side."""
        self._study, self._journal, self._seeds, self._deadline = study, journal, seeds, deadline
        self._answers = self._answers_wanted = self._answered = 0.0
        for table, finished in played.items():
            seats = fmean(study.paced_seats(Match(seed, table)) for seed in study.seeds(seeds)[:_MOST_SEEDS])
            self._answers += seats * study.terms.rules.days * seeds
            self._answers_wanted += seats * study.terms.rules.days * (seeds - finished)
        # A server answers a batch all at once, so the first few answers would make the pace look too slow.
        self._fewest = max(1, min(2 * at_once - 1, self._answers_wanted / 2))
        self._started: float | None = None
        self._guessed = self._settled = False

    def hear(self, answers: int, games_done: int) -> str | None:
        """Record progress, and return a forecast if one is due.

        The clock starts at the first call, so that the time spent loading models is not counted in their
        pace.
        """
        now = time.monotonic()
        self._started = self._started or now
        self._answered += answers
        spent = now - self._started
        trial = _TRIAL_SECONDS if self._study.models else _QUICK_TRIAL_SECONDS
        ripe = spent > min(trial, (self._deadline - self._started) * _TRIAL_SHARE)
        ripe |= self._answered > self._answers_wanted * _TRIAL_SHARE
        if self._settled or not (ripe and self._answered >= self._fewest and spent):
            return None
        self._settled = games_done >= (_FEWEST_SEEDS + 1) * len(self._study.tables)
        # The second forecast waits for enough games, and is skipped if the run is over half done by then.
        if self._guessed and (not self._settled or self._answered > self._answers_wanted / 2):
            return None
        self._guessed = True
        return self._forecast(self._answered / spent, max(0, self._deadline - now))

    def _forecast(self, pace: float, seconds_left: float) -> str:
        seeds, answers_left = self._seeds, max(0, self._answers_wanted - self._answered)
        if answers_left <= pace * seconds_left:
            opening = f"{counted(seeds, 'seed')} will take about {duration(answers_left / pace)} more."
        else:
            seeds = int(seeds * (1 - (answers_left - pace * seconds_left) / self._answers))
            opening = f"About {counted(seeds, 'seed')} will be finished in the {duration(seconds_left)} left."
        if seeds < 2:
            return f"{opening} That is too few to tell anything from noise."
        noise, basis = self._own_noise(), "going by the games so far"
        if noise is None:
            noise, basis = _pilot_noise(self._study), "if these minds are as erratic as the random one"
        least = visible_difference(noise, seeds)
        if least is None:
            return f"{opening} The report will say how small a difference that can show."
        if not least:
            return f"{opening} So far the games show no difference at all."
        return f"{opening} That can show a difference in worth of about {least:,.0f} pebbles, {basis}."

    def _own_noise(self) -> PerGame | None:
        """The per-seed values whose spread is the noise: a duel's leads, or the noisiest mind's edges."""
        results = gather(self._study, islice(self._journal.rounds(self._study), _MOST_SEEDS))
        edges = [columns["edge"] for columns in results.sitters.values()]
        samples = [leads(results)[None]] if self._study.duellists else edges
        enough = [sample for sample in samples if np.isfinite(sample).sum() >= _FEWEST_SEEDS]
        return max(enough, key=lambda sample: float(np.nanstd(sample)), default=None)


def _pilot_noise(study: Study) -> PerGame:
    """Guess the noise before any model has played, from a few quick games of random against scripted."""
    tables = {name: Table(name, (SCRIPTED,), duellist=name) for name in RULE_BOUND}
    terms = (
        replace(study.terms, patron=PATRONS[0], patron_model=None)
        if study.terms.patron_model
        else study.terms
    )
    pilot, until = replace(study, tables=tables, terms=terms), time.monotonic() + _PILOT_SECONDS

    def mind_the_time(slow: bool) -> None:
        if time.monotonic() > until:
            raise AbandonedError

    differences = []
    for seed in pilot.seeds(_PILOT_SEEDS):
        try:
            games = [play_match(pilot, RULE_BOUND, Match(seed, name), mind_the_time) for name in tables]
        except AbandonedError:
            break
        one, other = (game.tallies[pilot.duel_seat(seed)] for game in games)
        differences.append(one.worth - other.worth)
    return np.array(differences, dtype=np.float64)
