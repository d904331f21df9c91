"""The kinds of question that one request to a model answers. A new kind is one more entry in `_KINDS`.

A parley is not among them: it is made of these steps, as `thinking.py` says.
"""

from collections.abc import Callable
from dataclasses import replace
from string import Template
from typing import Any, NamedTuple

from whisperwood.minds.market.reply import parse_reply
from whisperwood.minds.market.request import beliefs_request, market_request
from whisperwood.minds.mind import AnyQuestion, StepName
from whisperwood.minds.prompting import TUNED_FORM, Form
from whisperwood.minds.reading import Reply
from whisperwood.minds.steps import read, read_sign, say, weigh
from whisperwood.public.judgement import Case
from whisperwood.public.reading import Words
from whisperwood.public.speech import Cue
from whisperwood.public.trading import with_routine
from whisperwood.public.view import Sign, View
from whisperwood.serving.exchange import Request


class Wording(NamedTuple):
    """How a model is asked. A `template` replaces the market prompt, and `grammar` constrains the reply.

    With `beliefs_only`, the market prompt has the model's conclusions and nothing else.
    """

    form: Form
    template: Template | None = None
    grammar: bool = True
    beliefs_only: bool = False

    @property
    def tuned(self) -> bool:
        return self.form == TUNED_FORM


class Kind(NamedTuple):
    """`parse` takes the question's view and the model's text."""

    name: StepName
    request: Callable[[AnyQuestion, Wording], Request]
    parse: Callable[[Any, str], Reply[Any]]


def _market(question: AnyQuestion, how: Wording) -> Request:
    if how.beliefs_only and question.view.outlook:
        return beliefs_request(question, grammar=how.grammar)
    return market_request(question, how.template or how.form, grammar=how.grammar)


def _parse_market(view: View, text: str) -> Reply:
    reply = parse_reply(text)
    return replace(reply, decision=with_routine(view, reply.decision))


def _step(request: Callable[[AnyQuestion, bool], Request]) -> Callable[[AnyQuestion, Wording], Request]:
    def asked(question: AnyQuestion, how: Wording) -> Request:
        whole = request(question, how.tuned)
        return whole if how.grammar else whole._replace(gbnf=None, schema=None)

    return asked


_KINDS = {
    View: Kind("market", _market, _parse_market),
    Words: Kind("read", _step(lambda it, tuned: read.request(it.view, tuned=tuned)), read.parse),
    Sign: Kind("sign", _step(lambda it, tuned: read_sign.request(it.view, tuned=tuned)), read_sign.parse),
    Case: Kind("weigh", _step(lambda it, tuned: weigh.request(it.view, tuned=tuned)), weigh.parse),
    Cue: Kind("say", _step(lambda it, tuned: say.request(it.view, it.luck, tuned=tuned)), say.parse),
}


def kind_of(question: AnyQuestion) -> Kind:
    return _KINDS[type(question.view)]
