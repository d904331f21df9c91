"""How each creature's model reads the player's words, shown before they are said."""

import threading
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from whisperwood.minds.mind import Answer, Mind, Question
from whisperwood.public.judgement import to_read
from whisperwood.public.parley import Heard, Slur, heard_in
from whisperwood.public.reading import Reading, Words
from whisperwood.public.retorts import words_of
from whisperwood.web.replies import Problem, refusal
from whisperwood.world.moves import Bribe, Parley, Whisper
from whisperwood.world.patron.acting import objection
from whisperwood.world.schemes.whispers import hearers
from whisperwood.world.state import World
from whisperwood.world.views import creature_views, parley_view

Spoken = Parley | Whisper | Bribe

# The longest that a request waits. The page then asks again, with whatever the player has typed by then.
_PATIENCE_SECONDS = 0.8


@dataclass(frozen=True, slots=True)
class Understood:
    """`heard` is the claim that the creature would judge. With no `reading`, `failure` says why."""

    who: str
    reading: Reading | None
    heard: Heard | None
    failure: str


@dataclass(frozen=True, slots=True)
class Hearing:
    """While it is `waiting`, ask again. Scripted creatures are left out, since they take the move's labels.

    `objection` is why a parley's creature would not judge the claim that it heard.
    """

    waiting: bool
    hearers: tuple[Understood, ...] = ()
    objection: Problem | None = None


class _Job(threading.Thread):
    def __init__(self, mind: Mind, words: Words) -> None:
        super().__init__(daemon=True)
        self.mind, self.words = mind, words
        self.answer: Answer[Reading] | None = None

    def run(self) -> None:
        # A request that is listened to goes ahead of the creatures' thinking about the market.
        self.answer = self.mind.decide(Question(self.words, 0), lambda _: None)


class Reader:
    """A creature reads one thing at a time and nothing is queued, however fast or in however many tabs the
    player types. A model remembers its readings, so the one that is shown is the one that is played.
    """

    def __init__(self) -> None:
        self._jobs: dict[str, _Job] = {}
        self._lock = threading.Lock()

    def hear(self, world: World, move: Spoken, minds: Mapping[str, Mind]) -> Hearing:
        """`minds` are by creature."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        wanted = {who: words for who, words in _words(world, move) if minds[who].slow}
        answers: dict[str, Answer[Reading]] = {}
        while unread := [who for who in wanted if who not in answers]:
            if time.monotonic() >= deadline:
                return Hearing(waiting=True)
            for who, job in [(who, self._job(who, minds[who], wanted[who])) for who in unread]:
                job.join(max(0.0, deadline - time.monotonic()))
                if job.answer and (job.mind, job.words) == (minds[who], wanted[who]):
                    answers[who] = job.answer
        with self._lock:
            # An answer is handed out once, so that a reading which failed can be tried again.
            for who, answer in answers.items():
                if who in self._jobs and self._jobs[who].answer is answer:
                    del self._jobs[who]
        understood = tuple(_understood(world, move, who, answers[who]) for who in wanted)
        heard = understood[0].heard if understood else None
        why = objection(world, _as_heard(move, heard)) if isinstance(move, Parley) and heard else None
        return Hearing(False, understood, refusal(why) if why else None)

    def _job(self, who: str, mind: Mind, words: Words) -> _Job:
        """The job for these words, unless the creature is still busy with others."""
        with self._lock:
            job = self._jobs.get(who)
            if not (job and (job.is_alive() or (job.mind, job.words) == (mind, words))):
                job = self._jobs[who] = _Job(mind, words)
                job.start()
            return job


def _words(world: World, move: Spoken) -> Iterator[tuple[str, Words]]:
    """What each hearer will be asked to read when the move is played."""
    if isinstance(move, Parley):
        yield move.to, words_of(parley_view(world, Parley(to=move.to, words=move.words)))
    elif move.words:
        ears = hearers(world, move)
        views = (view for view in creature_views(world) if view.creature in ears)
        yield from ((view.creature, to_read(view, move.words, Reading())) for view in views)


def _understood(world: World, move: Spoken, who: str, answer: Answer[Reading]) -> Understood:
    if answer.stand_in:
        return Understood(who, None, None, answer.failure)
    reading = answer.decision
    heard: Heard | None = next(iter(reading.claims), None)
    if isinstance(move, Parley):
        heard = parley_view(world, move).last_heard if reading.act == "urges" else heard_in(reading)
    return Understood(who, reading, heard, "")


def _as_heard(move: Parley, heard: Heard) -> Parley:
    if isinstance(heard, Slur):
        return Parley(to=move.to, words=move.words, against=heard.against)
    return Parley(to=move.to, words=move.words, good=heard.good, claim=heard.direction)
