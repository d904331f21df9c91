"""A game in which some creatures are played from outside, a reply at a time."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress

from whisperwood.engine.game import Answered, EndTurn, Game, parley_question
from whisperwood.engine.patrons import new_patron
from whisperwood.minds.market.reply import parse_reply
from whisperwood.minds.market.request import market_request
from whisperwood.minds.mind import Answer, ParleyAnswer, ParleyQuestion, Question
from whisperwood.minds.parley.reply import parse_parley
from whisperwood.minds.parley.request import parley_request
from whisperwood.minds.prompting import TUNED_FORM, Form
from whisperwood.minds.scripted import ScriptedMind
from whisperwood.serving.exchange import Request
from whisperwood.support.files import Strict
from whisperwood.world.market.fortune import worth
from whisperwood.world.moves import ACreature, RefusedError
from whisperwood.world.opening import new_world
from whisperwood.world.rulebook import load_rules

Asked = dict[str, Question | ParleyQuestion]
# A creature without a reply is played by the scripted mind.
Replies = dict[str, str]

_SCRIPTED = ScriptedMind()


class State(Strict):
    """All that makes a game what it is. A bot's plans cannot be copied, so a fork plays `replies` again."""

    seats: tuple[ACreature, ...]
    days: int
    patron: str
    prompt: Form
    seed: int = 0
    replies: tuple[Replies, ...] = ()

    def __str__(self) -> str:
        # Unlike pydantic's JSON, this can hold the half of an emoji at which a reply was cut.
        return json.dumps(self.model_dump())


class Episode:
    """`asked` are the questions that wait for a reply, by creature. There are none once the game is over."""

    def __init__(self, state: State) -> None:
        self._start, self._replies = state, list[Replies]()
        self.world = new_world(load_rules(days=state.days), state.seed)
        self._patron = new_patron(state.patron, state.seed, state.seats[0] if len(state.seats) == 1 else None)
        self.statuses: dict[str, str] = {}
        self._questions = self._play()
        self.asked = next(self._questions, {})
        for replies in state.replies:
            self.step(replies)

    @property
    def state(self) -> State:
        return self._start.model_copy(update={"replies": tuple(self._replies)})

    def worths(self) -> dict[str, int]:
        return {who: worth(self.world, who) for who in self._start.seats}

    def request(self, who: str) -> Request:
        question, form = self.asked[who], self._start.prompt
        if isinstance(question, Question):
            return market_request(question, form, grammar=True)
        return parley_request(question, tuned=form == TUNED_FORM, grammar=True)

    def step(self, replies: Mapping[str, str]) -> None:
        self._replies.append({who: replies[who] for who in self.asked if who in replies})
        self.statuses = {}
        self.asked = next(self._questions, {})

    def _play(self) -> Iterator[Asked]:
        game = Game(self.world)
        while not self.world.outcome:
            for move in self._patron(self.world):
                with suppress(RefusedError):
                    game.step(move)
                if pitch := game.unanswered:
                    spoken_to = parley_question(self.world, pitch)
                    if pitch.to in self._start.seats:
                        yield {pitch.to: spoken_to}
                    game.step(self._retort(spoken_to))
            game.step(EndTurn())
            if ours := [it for it in game.pending if it.view.creature in self._start.seats]:
                yield {question.view.creature: question for question in ours}
            for question in list(game.pending):
                game.step(Answered(question, self._decision(question)))

    def _text(self, who: str) -> str | None:
        return self._replies[-1].get(who) if who in self._start.seats else None

    def _retort(self, question: ParleyQuestion) -> ParleyAnswer:
        if (text := self._text(who := question.view.creature)) is None:
            return _SCRIPTED.parley(question)
        reply = parse_parley(text)
        self.statuses[who] = reply.status
        return ParleyAnswer(reply.decision, who, reply.status)

    def _decision(self, question: Question) -> Answer:
        """No stand-in trades for a reply that cannot be mended."""
        if (text := self._text(who := question.view.creature)) is None:
            return _SCRIPTED.decide(question)
        reply = parse_reply(text)
        self.statuses[who] = reply.status
        return Answer(reply.decision, who)
