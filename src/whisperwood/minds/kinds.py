"""The kinds of question, and how each is put to a model. A new kind is one more entry in `_KINDS`."""

from collections.abc import Callable
from string import Template
from typing import Any, Literal, NamedTuple

from whisperwood.minds.market.reply import parse_reply
from whisperwood.minds.market.request import market_request
from whisperwood.minds.mind import AnyQuestion
from whisperwood.minds.parley.reply import parse_parley
from whisperwood.minds.parley.request import parley_request
from whisperwood.minds.prompting import TUNED_FORM, Form
from whisperwood.minds.reading import Reply
from whisperwood.minds.scripted import scripted_decision
from whisperwood.public.parley import ParleyView, Retort
from whisperwood.public.view import View
from whisperwood.serving.exchange import Request


class Wording(NamedTuple):
    """How a model is asked. A `template` replaces the market prompt, and `grammar` constrains the reply."""

    form: Form
    template: Template | None = None
    grammar: bool = True


class Kind(NamedTuple):
    """`stand_in` gives the decision that is played when a model gives none."""

    name: Literal["market", "parley"]
    request: Callable[[AnyQuestion, Wording], Request]
    parse: Callable[[str], Reply[Any]]
    stand_in: Callable[[AnyQuestion], Any]


_KINDS = {
    View: Kind(
        "market",
        lambda question, how: market_request(question, how.template or how.form, grammar=how.grammar),
        parse_reply,
        scripted_decision,
    ),
    ParleyView: Kind(
        "parley",
        lambda question, how: parley_request(question, tuned=how.form == TUNED_FORM, grammar=how.grammar),
        parse_parley,
        # The stand-in hears nothing. A scripted answer would repeat the pitch's hidden `claim`, and the model
        # would then see that claim in its next prompt.
        lambda question: Retort(),
    ),
}


def kind_of(question: AnyQuestion) -> Kind:
    return _KINDS[type(question.view)]
