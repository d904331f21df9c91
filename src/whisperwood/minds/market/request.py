"""The request that is sent to a model for the market question."""

from collections.abc import Sequence
from dataclasses import replace
from string import Template

from whisperwood.minds.market import by_good, prompt
from whisperwood.minds.market.grammar import TUNED, UNTUNED, gbnf, json_schema, longest_reply
from whisperwood.minds.mind import Question
from whisperwood.minds.prompting import MOST_TOKENS, TUNED_FORM, Form, quoted
from whisperwood.public.market import SAY_LIMIT
from whisperwood.public.view import View
from whisperwood.serving.exchange import Request

# The instructed prompt is long, so the reply and the hearsay share what is left of the context. Hearsay is
# measured in bytes, since at worst each byte costs a token.
_ANSWER_TOKENS = 280
_HEARSAY_BYTES = 360
# A whisper is quoted whole. Its bytes beyond these come out of the answer, which usually needs only half.
_ROOMY_WHISPER_BYTES = 202
# The most that a terse prompt takes, apart from the words that it quotes.
_TERSE_TOKENS = 340


def _within_earshot(view: View) -> View:
    """Drop yesterday's stories, last first, until the hearsay fits. The whisper is always kept."""
    while view.hearsay and not view.outlook and len(prompt.fields(view)["hearsay"].encode()) > _HEARSAY_BYTES:
        view = replace(view, hearsay=view.hearsay[:-1])
    return view


def _tuned_tokens(view: View) -> int:
    """The token limit: enough for the longest reply, unless long hearsay leaves less of the context."""
    words = [quoted(story.words, SAY_LIMIT) for story in view.hearsay if not view.outlook]
    words += [quoted(view.rumour.words)] if view.rumour else []
    return min(longest_reply(view, TUNED), MOST_TOKENS - _TERSE_TOKENS - len("".join(words).encode()))


def _untuned_tokens(view: View) -> int:
    whisper = quoted(view.rumour.words) if view.rumour else ""
    return _ANSWER_TOKENS - max(0, len(whisper.encode()) - _ROOMY_WHISPER_BYTES)


def broke_off(said: str, repairs: Sequence[str]) -> bool:
    """Whether a line was cut in mid-sentence. At its limit a grammar forces a full stop, wherever it is."""
    cut = "truncated" in repairs or "shortened-say" in repairs or len(said) == TUNED.say
    return len(said) in (UNTUNED.say, by_good.LONGEST_SAY) or (cut and said[-1] not in ".!?…")


def market_request(question: Question, form: Form | Template, *, grammar: bool) -> Request:
    tuned = form == TUNED_FORM
    view, speech = (question.view, TUNED) if tuned else (_within_earshot(question.view), UNTUNED)
    (message,) = prompt.messages(view, form)
    request = Request(message["content"], question.luck, (_tuned_tokens if tuned else _untuned_tokens)(view))
    if not grammar:
        return request
    if form == "instructed":
        return request._replace(gbnf=by_good.gbnf(view), schema=by_good.json_schema(view))
    return request._replace(gbnf=gbnf(view, speech), schema=json_schema(view, speech))
