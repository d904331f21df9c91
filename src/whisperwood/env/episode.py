"""A game in which some seats are played from outside, a reply at a time."""

import json
from collections.abc import Callable, Generator, Iterable, Mapping
from itertools import chain
from typing import NamedTuple, TypeVar

from whisperwood.bots.model_patron import ModelPatron, PatronReply
from whisperwood.engine.driver import answer, pauses
from whisperwood.engine.game import EndTurn, Game
from whisperwood.engine.patrons import new_patron
from whisperwood.minds.kinds import Wording, kind_of
from whisperwood.minds.mind import Answer, AnyAnswer, AnyQuestion, Question
from whisperwood.minds.prompting import Form
from whisperwood.minds.scripted import ScriptedMind
from whisperwood.public.cast import PATRON
from whisperwood.public.judgement import ByTheRules, Case, Judge, by_the_labels
from whisperwood.public.market import Strength
from whisperwood.public.parley import TURNS, ParleyView, Retort
from whisperwood.public.retorts import retort
from whisperwood.public.view import View
from whisperwood.serving.exchange import Completion, Request
from whisperwood.support.files import Strict
from whisperwood.world.luck import hashed
from whisperwood.world.market.fortune import fortune, worth
from whisperwood.world.moves import ACreature, Move, Parley
from whisperwood.world.opening import new_world
from whisperwood.world.patron.desk import desk
from whisperwood.world.rulebook import load_rules

# As a `patron`, this gives the Patron a seat of its own.
AGENT = "agent"

# By seat. A creature that has no reply here is played by the scripted mind.
Replies = dict[str, str]


class State(Strict):
    """All that is needed to rebuild a game. A bot's plans cannot be copied, so `replies` are replayed."""

    seats: tuple[ACreature, ...]
    days: int
    patron: str
    prompt: Form
    seed: int = 0
    replies: tuple[Replies, ...] = ()

    @property
    def agents(self) -> tuple[str, ...]:
        return (*self.seats, PATRON) if self.patron == AGENT else self.seats

    def __str__(self) -> str:
        # Unlike pydantic's JSON, this can hold a lone surrogate, as from a reply cut in mid-emoji.
        return json.dumps(self.model_dump())


class Asked(NamedTuple):
    """A creature's `question` is the game's, and its `step` is the part of it that is put to the agent."""

    kind: str
    request: Request
    question: AnyQuestion | None = None
    step: AnyQuestion | None = None


class _Resolved(ScriptedMind, ByTheRules):
    """It reads and speaks as the scripted mind does, and believes as it is told. It notes what it weighs."""

    def __init__(self, strength: Strength) -> None:
        self._strength, self.weighed = strength, list[Case]()

    def judge(self, luck: int) -> Judge:
        return self

    def weigh(self, case: Case) -> Strength:
        self.weighed.append(case)
        return self._strength


def _step_of(question: AnyQuestion) -> AnyQuestion | None:
    """An agent trades, and weighs pitches. The scripted mind answers small talk, and speaks in a quarrel."""
    if not isinstance(question.view, ParleyView):
        return question if isinstance(question.view, View) else None
    retort(question.view, judge := _Resolved("doubts"))
    return Question(judge.weighed[0], question.luck) if judge.weighed else None


T = TypeVar("T")
Rounds = Generator[dict[str, Asked], Replies, T]


class Episode:
    """`asked` are the questions that wait for a reply, by seat. There are none once the game is over."""

    def __init__(self, state: State) -> None:
        self._start, self._replies = state, list[Replies]()
        self.world = new_world(load_rules(days=state.days), state.seed)
        self.game = Game(self.world)
        self.statuses: dict[str, str] = {}
        self._rounds = self._play()
        self.asked = next(self._rounds, {})
        for replies in state.replies:
            self.step(replies)

    @property
    def state(self) -> State:
        return self._start.model_copy(update={"replies": tuple(self._replies)})

    def worths(self) -> dict[str, int]:
        patron = {PATRON: fortune(self.world)} if PATRON in self._start.agents else {}
        return {who: worth(self.world, who) for who in self._start.seats} | patron

    def read(self, who: str, text: str) -> AnyAnswer:
        """If the reply cannot be repaired the creature does nothing, and no stand-in covers for it."""
        _, _, question, step = self.asked[who]
        assert question and step
        reply = kind_of(step).parse(step.view, text)
        if isinstance(step.view, View):
            return Answer(by_the_labels(step.view, reply.decision), who, reply.status)
        response = Retort() if reply.status == "dropped" else _Resolved(reply.decision).in_parley(question)
        return Answer(response, who, reply.status)

    def step(self, replies: Mapping[str, str]) -> None:
        self._replies.append({who: replies[who] for who in self.asked if who in replies})
        self.statuses = {}
        try:
            self.asked = self._rounds.send(self._replies[-1])
        except StopIteration:
            self.asked = {}

    def _play(self) -> Rounds[None]:
        seats, name = self._start.seats, self._start.patron
        favourite = seats[0] if len(seats) == 1 else None
        patron = None if name == AGENT else new_patron(name, self._start.seed, favourite)
        while not self.world.outcome:
            if not patron:
                yield from self._scheme()
            yield from self._take(chain(patron(self.world) if patron else (), [EndTurn()]))

    def _take(self, moves: Iterable[Move | EndTurn]) -> Rounds[None]:
        for pending in pauses(self.game, moves):
            ours = {}
            for question in (it for it in pending if it.view.creature in self._start.seats):
                if step := _step_of(question):
                    kind = "market" if step is question else "parley"
                    request = kind_of(step).request(step, Wording(self._start.prompt))
                    ours[question.view.creature] = Asked(kind, request, question, step)
            replies = (yield ours) if ours else {}
            answers = {who: self.read(who, text) for who, text in replies.items()}
            self.statuses |= {who: it.status for who, it in answers.items()}
            answer(self.game, answers)

    def _scheme(self) -> Rounds[None]:
        """The Patron's morning: a trade and a pitch, and further pitches while the listener doubts."""
        moves = yield from self._as_patron(lambda patron: patron(desk(self.world)))
        yield from self._take(moves)
        first = next((move for move in moves if isinstance(move, Parley)), None)
        for _ in range(TURNS - 1):
            if not (first and (more := (yield from self._follow_up(first)))):
                break
            yield from self._take([more])

    def _follow_up(self, first: Parley) -> Rounds[Parley | None]:
        return self._as_patron(lambda patron: patron.follow_up(desk(self.world), first))

    def _as_patron(self, act: Callable[[ModelPatron], T]) -> Rounds[T]:
        """Acting changes nothing, so it is done once to learn the request, and again with the reply."""
        luck, requests = hashed(self._start.seed, "patron"), list[Request]()

        def silent(request: Request) -> Completion:
            requests.append(request)
            return Completion("")

        def heard(reply: object) -> None:
            assert isinstance(reply, PatronReply)
            self.statuses[PATRON] = reply.status

        unasked = act(ModelPatron(silent, luck, lambda reply: None))
        if not requests:
            return unasked
        text = (yield {PATRON: Asked("patron", requests[0])}).get(PATRON, "")
        return act(ModelPatron(lambda request: Completion(text), luck, heard))
