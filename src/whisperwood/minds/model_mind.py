"""A mind that is a language model: prompt, request, repair, and a labelled stand-in when all else fails."""

import time
from dataclasses import replace
from string import Template

from whisperwood.minds.entry import Entry
from whisperwood.minds.kinds import Wording, kind_of
from whisperwood.minds.mind import Answer, AnyAnswer, AnyQuestion, OnSpeech
from whisperwood.minds.parley.reply import speech_so_far
from whisperwood.serving.exchange import REASONING_TOKENS, Model, NoReplyError, Request
from whisperwood.support.text import one_line


class ModelMind:
    slow = True

    def __init__(self, entry: Entry, model: Model) -> None:
        self.entry = entry
        self.model = model
        self.name = entry.shown_as

    def decide(self, question: AnyQuestion, on_speech: OnSpeech | None = None) -> AnyAnswer:
        return self.ask(question, on_speech, grammar=self.entry.grammar)

    def request(self, question: AnyQuestion, *, grammar: bool) -> Request:
        """Everything that leaves for the model."""
        template = Template(self.entry.template) if self.entry.template else None
        return self.fitted(kind_of(question).request(question, Wording(self.entry.prompt, template, grammar)))

    def fitted(self, request: Request) -> Request:
        """The request with this entry's token limit: its `max_tokens`, or a larger one if it reasons."""
        usual = REASONING_TOKENS if self.entry.reasons else request.max_tokens
        return request._replace(max_tokens=self.entry.max_tokens or usual)

    def ask(self, question: AnyQuestion, on_speech: OnSpeech | None = None, *, grammar: bool) -> AnyAnswer:
        kind, request = kind_of(question), self.request(question, grammar=grammar)
        messages = ({"role": "user", "content": request.message},)
        answer = Answer(kind.stand_in(question), self.name, messages=messages)
        watch = on_speech and (lambda text: on_speech(speech_so_far(text)))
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
        reply = kind.parse(completion.text)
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
