"""The request that is sent to a model for the market question."""

from collections.abc import Sequence
from dataclasses import replace
from string import Template

from whisperwood.minds.constraints import CLOSED
from whisperwood.minds.market import by_good, on_beliefs, prompt
from whisperwood.minds.market.grammar import TUNED, UNTUNED, gbnf, json_schema, longest_reply
from whisperwood.minds.mind import Question
from whisperwood.minds.prompting import MOST_TOKENS, TUNED_FORM, Form, quoted
from whisperwood.public.market import SAY_LIMIT
from whisperwood.public.view import View
from whisperwood.serving.exchange import Request
from whisperwood.support.text import for_prompt

# The instructed prompt is long, so the reply and the hearsay share what is left of the context. Hearsay is
# measured in bytes, since at worst each byte costs a token.
_ANSWER_TOKENS = 280
_HEARSAY_BYTES = 330
# An unread whisper is quoted whole. Its bytes beyond these come out of the answer, which needs only half.
_ROOMY_WHISPER_BYTES = 202
# Once it has been read, it may be cut to this, and the mind's conclusions take some of the room.
_READ_WHISPER_BYTES = 200
_CONCLUSION_TOKENS = 80
# The most that a terse prompt takes, apart from the words that it quotes.
_TERSE_TOKENS = 340


def _within_earshot(view: View) -> View:
    """Until the hearsay fits, drop what matters least. A whisper that is still to be read is always kept."""
    if view.outlook:
        rumour = view.rumour
        return replace(
            view, rumour=rumour and rumour._replace(words=for_prompt(rumour.words, _READ_WHISPER_BYTES))
        )
    while len(prompt.fields(view)["hearsay"].encode()) > _HEARSAY_BYTES:
        if view.testimony or view.proved_right:
            view = replace(view, testimony=(), proved_right=None)
        elif view.hearsay:
            view = replace(view, hearsay=view.hearsay[:-1])
        else:
            return replace(view, sign=None)
    return view


def _tuned_tokens(view: View) -> int:
    """The token limit: enough for the longest reply, unless long hearsay leaves less of the context."""
    words = [quoted(story.words, SAY_LIMIT) for story in view.hearsay if not view.outlook]
    words += [quoted(view.rumour.words)] if view.rumour else []
    return min(longest_reply(view, TUNED), MOST_TOKENS - _TERSE_TOKENS - len("".join(words).encode()))


def _untuned_tokens(view: View) -> int:
    whisper = quoted(view.rumour.words) if view.rumour else ""
    room = _ROOMY_WHISPER_BYTES - _CONCLUSION_TOKENS * bool(view.outlook)
    return _ANSWER_TOKENS - max(0, len(whisper.encode()) - room)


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
    return request._replace(gbnf=gbnf(view, speech), schema=json_schema(view, speech), endings=CLOSED)


def beliefs_request(question: Question[View], *, grammar: bool) -> Request:
    """For a tuned model that has read and weighed everything, and is shown only what it concluded."""
    view = question.view
    request = Request(prompt.of_beliefs(view), question.luck, longest_reply(view, on_beliefs.SILENT))
    return on_beliefs.constrained(request, view) if grammar else request
