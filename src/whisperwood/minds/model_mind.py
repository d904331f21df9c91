"""A mind that is a language model: prompt, request, repair, and a labelled stand-in when all else fails."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from whisperwood.minds.entry import Entry
from whisperwood.minds.market.reply import Reply, parse_reply
from whisperwood.minds.market.request import market_request
from whisperwood.minds.mind import Answer, OnSpeech, ParleyAnswer, ParleyQuestion, Question
from whisperwood.minds.parley.reply import ParleyReply, parse_parley, speech_so_far
from whisperwood.minds.parley.request import parley_request
from whisperwood.minds.scripted import scripted_decision
from whisperwood.public.parley import Retort
from whisperwood.serving.exchange import REASONING_TOKENS, Model, NoReplyError, OnText, Request
from whisperwood.support.text import one_line

A = TypeVar("A", Answer, ParleyAnswer)


class ModelMind:
    slow = True

    def __init__(self, entry: Entry, model: Model) -> None:
        self.entry = entry
        self.model = model
        self.name = entry.shown_as

    def decide(self, question: Question) -> Answer:
        return self.ask(question, grammar=self.entry.grammar)

    def request(self, question: Question | ParleyQuestion, *, grammar: bool) -> Request:
        """Everything that leaves for the model."""
        if isinstance(question, Question):
            request = market_request(question, self.entry.form, grammar=grammar)
        else:
            request = parley_request(question, tuned=self.entry.tuned, grammar=grammar)
        return self.fitted(request)

    def fitted(self, request: Request) -> Request:
        """With as many tokens as this entry may write."""
        usual = REASONING_TOKENS if self.entry.reasons else request.max_tokens
        return request._replace(max_tokens=self.entry.max_tokens or usual)

    def ask(self, question: Question, *, grammar: bool) -> Answer:
        stand_in = Answer(scripted_decision(question), self.name)
        return self._complete(self.request(question, grammar=grammar), parse_reply, stand_in)

    def parley(self, question: ParleyQuestion, on_speech: OnSpeech | None = None) -> ParleyAnswer:
        """The stand-in is given no label: what it made of one would reach the model's next prompt."""
        request = self.request(question, grammar=self.entry.grammar)
        watch = on_speech and (lambda text: on_speech(speech_so_far(text)))
        return self._complete(request, parse_parley, ParleyAnswer(Retort(), self.name), watch)

    def _complete(
        self,
        request: Request,
        parse: Callable[[str], Reply | ParleyReply],
        stand_in: A,
        watch: OnText | None = None,
    ) -> A:
        started = time.monotonic()
        answer = replace(stand_in, messages=({"role": "user", "content": request.message},))
        try:
            completion = self.model.complete(request, watch)
        except Exception as error:
            # Nothing a model or its server does may end the game. An unforeseen error is named by its
            # kind alone, since its words could hold a key.
            why = str(error) if isinstance(error, NoReplyError) else f"unexpected {type(error).__name__}"
            cause = error.cause if isinstance(error, NoReplyError) else ""
            seconds = time.monotonic() - started
            return replace(answer, status="failed", problem=one_line(why), seconds=seconds, cause=cause)
        reply = parse(completion.text)
        if reply.status == "dropped":
            problem = "the reply ran out of tokens" if completion.cut_short else "the reply held no decision"
            answer = replace(answer, problem=problem)
        else:
            answer = replace(answer, decision=reply.decision)  # type: ignore[arg-type]
        return replace(
            answer,
            status=reply.status,
            raw=completion.text,
            reasoning=completion.reasoning,
            repairs=reply.repairs,
            prompt_tokens=completion.prompt_tokens,
            completion_tokens=completion.completion_tokens,
            seconds=time.monotonic() - started - completion.queued,
        )
