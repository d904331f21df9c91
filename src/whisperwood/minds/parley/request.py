"""The request that is sent to a model in a parley."""

from whisperwood.minds.constraints import (
    choice,
    free_text,
    grammar,
    literal,
    matching,
    one_of,
    record,
    sentence,
)
from whisperwood.minds.mind import Question
from whisperwood.minds.parley import prompt
from whisperwood.minds.parley.reply import felt, heard_as
from whisperwood.public.market import CLAIMS, SAY_LIMIT
from whisperwood.public.parley import APPEALS, STANCES, ParleyView, Slur
from whisperwood.serving.exchange import Request

# The tuned limit covers the longest reply at one token a character. The instructed prompt leaves less room.
_TUNED_TOKENS, _UNTUNED_TOKENS = 230, 190


def _claims(view: ParleyView, tuned: bool) -> list[str]:
    slurs = [Slur(who) for who, _ in view.neighbours]
    return [heard_as(it, tuned=tuned) for it in CLAIMS] + [str(slur) for slur in slurs]


def _say(tuned: bool) -> str:
    return free_text(SAY_LIMIT) if tuned else sentence(SAY_LIMIT, several=True)


def gbnf(view: ParleyView, *, tuned: bool) -> str:
    """The model picks the claim, the appeal and the stance. A tuned one writes its JSON without spaces."""
    gap = "" if tuned else " "

    def key(name: str) -> str:
        return literal(f'",{gap}"{name}":{gap}"')

    appeals, start = one_of(felt(view, appeal) for appeal in APPEALS), literal(f'{{"heard":{gap}"')
    claims = one_of(_claims(view, tuned))
    return grammar(
        {
            "root": f'{start} (pitch | idle) {key("say")} say "\\"}}"',
            "pitch": f"{claims} {key('appeal')} {appeals} {key('stance')} {one_of(STANCES)}",
            "idle": f'"none" {key("appeal")} "reason" {key("stance")} "doubts"',
            "say": _say(tuned),
        }
    )


def parley_request(question: Question[ParleyView], *, tuned: bool, grammar: bool) -> Request:
    view = question.view
    message = prompt.terse(view) if tuned else prompt.instructed(view)
    request = Request(message, question.luck, _TUNED_TOKENS if tuned else _UNTUNED_TOKENS)
    if not grammar:
        return request
    schema = {
        "heard": choice([*_claims(view, tuned), "none"]),
        "appeal": choice(felt(view, appeal) for appeal in APPEALS),
        "stance": choice(STANCES),
        "say": matching(_say(tuned)),
    }
    return request._replace(gbnf=gbnf(view, tuned=tuned), schema=record(schema))
