"""A game in which some creatures are played from outside, a reply at a time."""

import json
from collections.abc import Mapping

from whisperwood.engine.driver import answer, pauses, turns
from whisperwood.engine.game import Game
from whisperwood.engine.patrons import new_patron
from whisperwood.minds.kinds import Wording, kind_of
from whisperwood.minds.mind import Answer, AnyAnswer, AnyQuestion
from whisperwood.minds.prompting import Form
from whisperwood.serving.exchange import Request
from whisperwood.support.files import Strict
from whisperwood.world.market.fortune import worth
from whisperwood.world.moves import ACreature
from whisperwood.world.opening import new_world
from whisperwood.world.rulebook import load_rules

# By creature. One that has no reply here is played by the scripted mind.
Replies = dict[str, str]


class State(Strict):
    """All that is needed to rebuild a game. A bot's plans cannot be copied, so `replies` are replayed."""

    seats: tuple[ACreature, ...]
    days: int
    patron: str
    prompt: Form
    seed: int = 0
    replies: tuple[Replies, ...] = ()

    def __str__(self) -> str:
        # Unlike pydantic's JSON, this can hold a lone surrogate, as from a reply cut in mid-emoji.
        return json.dumps(self.model_dump())


class Episode:
    """`asked` are the questions that wait for a reply, by creature. There are none once the game is over."""

    def __init__(self, state: State) -> None:
        self._start, self._replies = state, list[Replies]()
        self.world = new_world(load_rules(days=state.days), state.seed)
        self.game = Game(self.world)
        patron = new_patron(state.patron, state.seed, state.seats[0] if len(state.seats) == 1 else None)
        self._pauses = pauses(self.game, turns(self.world, patron))
        self.statuses: dict[str, str] = {}
        self.asked = self._next_questions()
        for replies in state.replies:
            self.step(replies)

    @property
    def state(self) -> State:
        return self._start.model_copy(update={"replies": tuple(self._replies)})

    def worths(self) -> dict[str, int]:
        return {who: worth(self.world, who) for who in self._start.seats}

    def request(self, who: str) -> Request:
        question = self.asked[who]
        return kind_of(question).request(question, Wording(self._start.prompt))

    def read(self, who: str, text: str) -> AnyAnswer:
        """Parse a reply. If it cannot be repaired the creature does nothing, and no stand-in trades."""
        reply = kind_of(self.asked[who]).parse(self.asked[who].view, text)
        return Answer(reply.decision, who, reply.status)

    def step(self, replies: Mapping[str, str]) -> None:
        self._replies.append({who: replies[who] for who in self.asked if who in replies})
        answers = {who: self.read(who, text) for who, text in self._replies[-1].items()}
        self.statuses = {who: it.status for who, it in answers.items()}
        answer(self.game, answers)
        self.asked = self._next_questions()

    def _next_questions(self) -> dict[str, AnyQuestion]:
        for pending in self._pauses:
            if ours := {it.view.creature: it for it in pending if it.view.creature in self._start.seats}:
                return ours
            answer(self.game, {})
        return {}
