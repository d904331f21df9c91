"""How long a council's day takes on this machine, beside the usual ways of running the same models."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import psutil

from whisperwood.bench.rivals import RIVALS, Job, MissingError
from whisperwood.councils.council import Council, Sitting
from whisperwood.councils.file import CouncilFile
from whisperwood.councils.seating import seat_council
from whisperwood.engine.driver import deal_seats, play_day
from whisperwood.engine.game import Game, questions
from whisperwood.minds.mind import Mind, Question
from whisperwood.minds.model_mind import ModelMind
from whisperwood.minds.sample import sample_parley
from whisperwood.public.cast import CREATURES
from whisperwood.public.market import CLAIMS
from whisperwood.public.parley import ParleyView, Pitch
from whisperwood.public.retorts import words_of
from whisperwood.saves.rehearsal import Rehearsal
from whisperwood.serving.embedded.cores import usable_cores
from whisperwood.serving.embedded.model import EmbeddedModel
from whisperwood.serving.exchange import Completion, NoReplyError, OnText, Request
from whisperwood.serving.progress import OnProgress, Tell
from whisperwood.support.errors import BadInputError
from whisperwood.world.moves import RefusedError, Whisper
from whisperwood.world.opening import new_world
from whisperwood.world.rulebook import load_rules

OURS = "whisperwood"
TURN_SECONDS = 10.0
# The whisper comes this long before the turn ends.
LAST_MOMENT = 0.5

_SEED = 1
_PITCHES = (
    "A nose like yours will have guessed it: a bear has wrecked the abbey's hives.",
    "They said acorns were scarce, but the oaks are groaning with them.",
    "Have you seen anything odd in the wood lately?",
    "Everyone is laying in firewood before the frost. Don't be the last.",
    "Sell your berries now, while you can still get rich on them.",
)
_OPENER = """
import sys
from whisperwood.councils.seating import open_council
with open_council(sys.argv[1]):
    print("ready", flush=True)
"""


@dataclass
class Timings:
    """Times are in seconds. `days` has a list for each runtime, and `missing` says why one has none.

    The tokens are those of an average request, of which an average day has `requests`.
    """

    cores: int
    requests: float = 0.0
    prompt_tokens: float = 0.0
    reply_tokens: float = 0.0
    days: dict[str, list[float]] = field(default_factory=dict)
    missing: dict[str, str] = field(default_factory=dict)
    waits: list[float] = field(default_factory=list)
    readings: list[float] = field(default_factory=list)
    first_words: list[float] = field(default_factory=list)
    answers: list[float] = field(default_factory=list)
    resident_bytes: int = 0
    warm_start: float = 0.0


def bench(file: CouncilFile, days: int, report: OnProgress, tell: Tell) -> Timings:
    entries = file.in_play()
    if not entries or any(entry.url for entry in entries.values()):
        raise BadInputError(f"{file.name}: bench times embedded models only; doctor times a server")
    timings = Timings(usable_cores())
    with seat_council(file, report) as council:
        played = list(_timed_days(council, days, tell))
        timings.waits = list(_waits(_afresh(council), days, tell))
        spoken = zip(*_answers(council, days), strict=True)
        timings.readings, timings.first_words, timings.answers = map(list, spoken)
        us = psutil.Process()
        timings.resident_bytes = sum(process.memory_info().rss for process in (us, *us.children()))
    timings.warm_start = _warm_start(file.name)
    timings.days[OURS] = [seconds for seconds, _ in played]
    jobs = [job for _, day in played for job in day]
    timings.requests = len(jobs) / days
    timings.prompt_tokens = statistics.mean(job.prompt_tokens for job in jobs)
    timings.reply_tokens = statistics.mean(job.reply_tokens for job in jobs)
    for name, rival in RIVALS.items():
        try:
            with rival({job.name: entries[job.name] for job in jobs}, report) as run:
                timings.days[name] = []
                for done, (_, day) in enumerate(played, start=1):
                    started = time.perf_counter()
                    for job in day:
                        run(job)
                    timings.days[name].append(time.perf_counter() - started)
                    tell(name, done, len(played))
        except MissingError as why:
            timings.days.pop(name, None)
            timings.missing[name] = str(why)
    return timings


class _Exchange(NamedTuple):
    entry: str
    model: EmbeddedModel
    request: Request
    outcome: Completion | NoReplyError

    def job(self) -> Job:
        if isinstance(done := self.outcome, NoReplyError):
            raise BadInputError(f"{self.entry} gave no reply: {done}")
        written = done.completion_tokens
        if self.request.gbnf:
            # A runtime with no grammar has to write the whole reply, with the end that ours only appended.
            written = len(self.model.post("/tokenize", {"content": done.text})["tokens"])
        return Job(self.entry, self.model.prompt(self.request), done.prompt_tokens, written)


@dataclass
class _Logged:
    """Wraps a model to note each request that reaches it, whatever the step."""

    entry: str
    model: EmbeddedModel
    log: list[_Exchange]

    def complete(self, request: Request, watch: OnText | None = None) -> Completion:
        try:
            completion = self.model.complete(request, watch)
        except NoReplyError as fault:
            self.log.append(_Exchange(self.entry, self.model, request, fault))
            raise
        self.log.append(_Exchange(self.entry, self.model, request, completion))
        return completion

    def close(self) -> None:
        self.model.close()


def _afresh(council: Council, log: list[_Exchange] | None = None) -> Council:
    """The same models, in minds that remember no reading from an earlier timing."""
    minds = dict(council.minds)
    for name, mind in minds.items():
        if isinstance(mind, ModelMind) and isinstance(model := mind.model, EmbeddedModel):
            minds[name] = ModelMind(mind.entry, model if log is None else _Logged(name, model, log))
    return Council(council.name, minds, council.seats)


def _mornings(council: Council, days: int, *, patient: bool) -> Iterator[tuple[Game, Sitting]]:
    """The caller finishes each day. A game that ends early is followed by another, in the same seats."""
    game, rules = None, load_rules()
    with closing(Sitting(council, deal_seats(council, _SEED), patient=patient)) as sitting:
        for day in range(days):
            if game is None or game.world.outcome:
                game = Game(new_world(rules, _SEED + day))
            yield game, sitting


def _whisper(game: Game, day: int) -> None:
    """Whispers to a different creature each day, so that every model gets some."""
    present = game.world.present
    claim, hearer = CLAIMS[day * 3 % len(CLAIMS)], present[day % len(present)]
    with suppress(RefusedError):
        game.step(Whisper(to=hearer, good=claim.good, claim=claim.direction))


def _timed_days(council: Council, days: int, tell: Tell) -> Iterator[tuple[float, list[Job]]]:
    """Times each day from the end of the turn, with every step and any quarrel, and nothing done ahead."""
    log: list[_Exchange] = []
    for day, (game, sitting) in enumerate(_mornings(_afresh(council, log), days, patient=True)):
        _whisper(game, day)
        log.clear()
        started = time.perf_counter()
        play_day(game, (), sitting)
        seconds = time.perf_counter() - started
        tell(OURS, day + 1, days)
        yield seconds, [exchange.job() for exchange in log]


def _think_ahead(game: Game, sitting: Sitting) -> Rehearsal:
    return Rehearsal(game.fork(), sitting, sitting.ponder(questions(game.world)))


def _waits(council: Council, days: int, tell: Tell) -> Iterator[float]:
    """The wait after End day. As on the page, thinking starts at dawn and a whisper restarts its hearer's."""
    for day, (game, sitting) in enumerate(_mornings(council, days, patient=False)):
        at_dawn = _think_ahead(game, sitting)
        time.sleep(TURN_SECONDS - LAST_MOMENT)
        _whisper(game, day)
        at_dawn.abandon()
        _think_ahead(game, sitting)
        time.sleep(LAST_MOMENT)
        started = time.perf_counter()
        play_day(game, (), sitting)
        yield time.perf_counter() - started
        tell("turns", day + 1, days)


def _answers(council: Council, days: int) -> Iterator[tuple[float, float, float]]:
    """Each model is spoken to once a day: how long to its reading, and then to its first and last word."""
    for day in range(days):
        pitch = Pitch(_PITCHES[day % len(_PITCHES)])
        view = replace(sample_parley(CREATURES[day % len(CREATURES)]), earlier=(), pitch=pitch)
        for mind in _afresh(council).minds.values():
            if mind.slow:
                yield _timed_answer(mind, Question(view, day))


def _timed_answer(mind: Mind, question: Question[ParleyView]) -> tuple[float, float, float]:
    """As on the page, the words have been read by the time that they are said."""
    spoken, typed = [], time.perf_counter()
    mind.decide(Question(words_of(question.view), 0), lambda words: None)
    said = time.perf_counter()
    mind.decide(question, lambda words: spoken.append(time.perf_counter()) if words else None)
    ended = time.perf_counter()
    return said - typed, min(spoken, default=ended) - said, ended - said


def _warm_start(council: str) -> float:
    """The time that a new Python process takes to load every model."""
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, "-P", "-c", _OPENER, council], stdout=subprocess.PIPE) as opener:
        if not (opener.stdout and opener.stdout.readline()):
            raise BadInputError(f"{council} could not be opened a second time")
        return time.perf_counter() - started
