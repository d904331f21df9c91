"""A mind that is a language model: prompt, request, repair, and a labelled stand-in when all else fails."""

import threading
import time
from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from string import Template
from typing import Any

from whisperwood.minds.entry import Entry
from whisperwood.minds.kinds import Wording, kind_of
from whisperwood.minds.mind import Answer, AnyAnswer, AnyQuestion, OnSpeech
from whisperwood.minds.scripted import SCRIPTED
from whisperwood.minds.steps.say import speech_so_far
from whisperwood.minds.thinking import Thinking
from whisperwood.public.parley import ParleyView
from whisperwood.public.speech import Cue
from whisperwood.public.view import View
from whisperwood.serving.exchange import REASONING_TOKENS, Model, NoReplyError, Request
from whisperwood.support.text import one_line

_REMEMBERED = 512


class ModelMind:
    """It remembers each reading and weighing. So the one that a player is shown is the one that is played."""

    slow = True

    def __init__(self, entry: Entry, model: Model) -> None:
        self.entry = entry
        self.model = model
        self.name = entry.shown_as
        self._remembered: dict[Hashable, AnyAnswer] = {}
        self._lock = threading.Lock()

    def decide(self, question: AnyQuestion, on_speech: OnSpeech | None = None) -> AnyAnswer:
        return self.ask(question, on_speech, grammar=self.entry.grammar)

    def request(self, question: AnyQuestion, *, grammar: bool) -> Request:
        """Everything that leaves for the model in one step."""
        template = Template(self.entry.template) if self.entry.template else None
        wording = Wording(self.entry.prompt, template, grammar, self.entry.beliefs_only)
        return self.fitted(kind_of(question).request(question, wording))

    def fitted(self, request: Request) -> Request:
        """The request with this entry's token limit: its `max_tokens`, or a larger one if it reasons."""
        usual = REASONING_TOKENS if self.entry.reasons else request.max_tokens
        return request._replace(max_tokens=self.entry.max_tokens or usual)

    def ask(self, question: AnyQuestion, on_speech: OnSpeech | None = None, *, grammar: bool) -> AnyAnswer:
        def stand_in() -> Any:
            return SCRIPTED.decide(question).decision

        step = partial(self._step, grammar=grammar)
        if isinstance(question.view, View):
            return Thinking(step, on_speech).at_market(question, stand_in)
        if isinstance(question.view, ParleyView):
            return Thinking(step, on_speech).in_parley(question)
        answer = step(question, on_speech)
        # A scripted reading would give a label away, so only speech has a stand-in.
        return (
            replace(answer, decision=stand_in())
            if answer.stand_in and isinstance(question.view, Cue)
            else answer
        )

    def _step(self, question: AnyQuestion, on_speech: OnSpeech | None, *, grammar: bool) -> AnyAnswer:
        request = self.request(question, grammar=grammar)
        # A reply that names a neighbour means nothing to a creature that has no such neighbour.
        key = (request.message, request.gbnf, getattr(question.view, "neighbours", None))
        if known := self._remembered.get(key):
            return replace(known, seconds=0.0)
        answer = self._answer(question, request, on_speech)
        if not request.greedy or answer.stand_in:
            return answer
        with self._lock:
            if len(self._remembered) >= _REMEMBERED:
                del self._remembered[next(iter(self._remembered))]
            return self._remembered.setdefault(key, answer)

    def _answer(self, question: AnyQuestion, request: Request, on_speech: OnSpeech | None) -> AnyAnswer:
        answer: AnyAnswer = Answer(None, self.name, messages=tuple(request.messages))
        cue = question.view if isinstance(question.view, Cue) else None
        watch = on_speech and (lambda text: on_speech(speech_so_far(cue, text) if cue else ""))
        started = time.monotonic()
        try:
            completion = self.model.complete(request, watch)
        except Exception as error:
            # Nothing that a model or its server does may end the game. An unforeseen error is reported by its
            # type alone, since its message could contain an API key.
            why = str(error) if isinstance(error, NoReplyError) else f"unexpected {type(error).__name__}"
            cause = error.cause if isinstance(error, NoReplyError) else ""
            seconds = time.monotonic() - started
            return replace(answer, status="failed", problem=one_line(why), seconds=seconds, cause=cause)

        reply = kind_of(question).parse(question.view, completion.text)
        if reply.status == "dropped":
            problem = "the reply ran out of tokens" if completion.cut_short else "the reply held no decision"
            answer = replace(answer, problem=problem)
        else:
            answer = replace(answer, decision=reply.decision)
        return replace(
            answer,
            status=reply.status,
            raw=completion.text,
            reasoning=completion.reasoning,
            repairs=(*completion.conceded, *reply.repairs),
            prompt_tokens=completion.prompt_tokens,
            completion_tokens=completion.completion_tokens,
            seconds=time.monotonic() - started - completion.queued,
        )
