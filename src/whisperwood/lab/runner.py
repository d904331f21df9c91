"""Playing whatever a study still lacks, within the time allowed."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from whisperwood.lab.estimate import Forecaster
from whisperwood.lab.report.wording import counted
from whisperwood.lab.studies.journal import Journal
from whisperwood.lab.studies.study import Study
from whisperwood.lab.workers.local import InProcess, WorkerHandle, child_workers
from whisperwood.lab.workers.scheduler import deliveries
from whisperwood.serving.progress import OnProgress, silent
from whisperwood.support.errors import BadInputError

_USUAL_SEEDS, _TIMED_SEEDS = 20, 1000
SERVED_LANES = 4
_QUICK_GAMES_HELD = 8
# After this many games in a row at one table are given up, the server is taken to be down for good.
_PATIENCE = 5


@dataclass(frozen=True, slots=True)
class Effort:
    """How much to play, and where. None of it changes how any one game goes."""

    games: int | None = None
    minutes: float | None = None
    jobs: int = 1
    ray: str | None = None
    at_once: int | None = None

    def __post_init__(self) -> None:
        if self.games is not None and self.games < 1:
            raise BadInputError("--games should be at least 1")
        if self.minutes is not None and not 0 < self.minutes < math.inf:
            raise BadInputError(f"--minutes should be a number above 0, not {self.minutes:g}")
        if self.ray is not None and self.jobs > 1:
            raise BadInputError("give --jobs or --ray, not both")

    @property
    def seeds(self) -> int:
        return self.games or (_TIMED_SEEDS if self.minutes else _USUAL_SEEDS)


@dataclass(frozen=True, slots=True)
class Watch:
    """Callbacks for a run's progress. `advance` gets the number of games finished, and the total.

    `asking` gets the same for the questions of the league's cases.
    """

    say: Callable[[str], None] = lambda text: None
    advance: Callable[[int, int], None] = lambda done, games: None
    loading: OnProgress = silent
    asking: Callable[[int, int], None] = lambda done, questions: None


def play_study(study: Study, journal: Journal, effort: Effort, watch: Watch) -> dict[str, str]:
    """Play the missing games. Each is saved as it ends, so an interruption loses only those under way.

    Returns the reason for each model whose server failed and left a game unplayed.
    """
    deadline = time.monotonic() + 60 * (effort.minutes or math.inf)
    games = effort.seeds * len(study.tables)
    played = {table: journal.finished([table], study.seeds(effort.seeds)) for table in study.tables}
    if done := sum(played.values()):
        watch.say(f"Continuing: {done:,} of {counted(games, 'game')} are played already.")
    if done == games:
        return {}

    lanes = effort.at_once or _lanes(study)
    forecaster = Forecaster(study, journal, effort.seeds, played, deadline, lanes * effort.jobs)
    outages: dict[str, str] = {}
    given_up = Counter[str]()
    with _workers(study, effort, lanes, watch.loading) as workers:
        wanted = (match for match in study.matches(effort.seeds) if match not in journal)
        for delivery in deliveries(workers, wanted, lanes if study.models else _QUICK_GAMES_HELD, watch.say):
            if delivery:
                journal.keep(delivery.games)
                done += len(delivery.games)
                for match in delivery.games:
                    del given_up[match.table]
                given_up.update(match.table for match in delivery.unanswered)
                outages.update(delivery.unanswered.values())
                if forecast := forecaster.hear(delivery.answers, done):
                    watch.say(forecast)
                watch.advance(done, games)
            if max(given_up.values(), default=0) >= _PATIENCE:
                watch.say(f"Giving up on the server, after {done:,} of {counted(games, 'game')}.")
                break
            if time.monotonic() > deadline and done < games:
                watch.say(f"Time is up, after {done:,} of {counted(games, 'game')}.")
                break
    return outages


def _lanes(study: Study) -> int:
    """How many games a worker plays at once. A server can batch; embedded models share one processor."""
    models = study.models.values()
    if models and all(entry.url for entry in models):
        return SERVED_LANES
    return 2 if len(models) > 1 else 1


def _patient(study: Study, games_at_once: int) -> Study:
    """Multiply default timeouts by the games in play, since a server that cannot batch queues requests."""
    entrants = dict(study.entrants)
    for name, entry in study.models.items():
        if entry.url and not entry.timeout:
            slower = entry.model_copy(update={"timeout": entry.seconds * games_at_once})
            entrants[name] = replace(entrants[name], entry=slower)
    return replace(study, entrants=entrants)


@contextmanager
def _workers(study: Study, effort: Effort, lanes: int, report: OnProgress) -> Iterator[list[WorkerHandle]]:
    study = _patient(study, lanes * effort.jobs)
    with ExitStack() as opened:
        if effort.ray is not None:
            from whisperwood.lab.workers.cluster import cluster_workers

            workers = opened.enter_context(cluster_workers(study, lanes, effort.ray.strip()))
        elif effort.jobs > 1:
            workers = child_workers(study, lanes, effort.jobs, report)
        else:
            workers = [InProcess(study, lanes, report)]
        for worker in workers:
            opened.callback(worker.close)
        yield workers
