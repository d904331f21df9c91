"""What the scripted teacher sets for one step: a few whole replies, and many short drills on one market.

The lessons on a sheet begin alike, so a drill costs only the tokens in which it differs.
"""

import random
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from whisperwood.minds.prompt import reply_text, terse
from whisperwood.minds.voices import concern, speak, think
from whisperwood.public.market import CLAIMS, GOODS, Decision, Good
from whisperwood.public.view import THE_PATRON, Feeling, Rumour, View
from whisperwood.training.quirks import Quirk, decide
from whisperwood.training.whispers import Whisper, draw_chatter, draw_whisper
from whisperwood.training.widening import feel_anew, hear_anew, neighbours, widen, with_a_little_spare

READINGS = 7
VERDICTS = 2
LINES = 6
_EVERY_LINE = 60
_CHATTER = 0.07
# A drill must stop between two tokens, and a full stop shares one with the quotation mark after it.
_BEFORE_ORDERS = '":['
# What the whisper says and, if it is believed, the verb of the plan.
_READING = re.compile(r"[^.]*\. I believe it: \w+|[^.]*")
# The thought, and the order that it plans, if it plans one.
_PLAN = re.compile(r'.*: (buy|sell) .*?\["[^"]*|.*?"orders')
_SPEECH = re.compile(r'("say":"\w+).*')


class Lesson(NamedTuple):
    """A drill's reply stops part way, so it is not `whole` and gets no end token."""

    prompt: str
    reply: str
    whole: bool = True


# The lessons for a step. The same step always gets the same ones.
Sheets = Callable[[int], list[Lesson]]


def whispered(view: View, whisper: Whisper, source: str = THE_PATRON) -> View:
    # A prompt shows only the words, so any claim will do for idle ones.
    return replace(view, rumour=Rumour(source, whisper.words, whisper.claim or CLAIMS[0]))


def taught(view: View, whisper: Whisper | None, quirk: Quirk, luck: int) -> Decision:
    """The teacher's decision. `whisper` says what the words in the creature's ear mean, if there are any."""
    idle = whisper is not None and whisper.claim is None
    if idle:
        view = replace(view, rumour=None)
    belief, orders = decide(view, quirk)
    # The planned order comes first, straight after the plan: a small model loses it further down the list.
    orders = tuple(sorted(orders, key=lambda order: order.good != concern(view, belief)))
    thought = "I hear idle talk. " * idle + think(view, belief, whisper.sense if whisper else None)
    return Decision(orders, belief.claim if belief else None, speak(view, belief, orders, luck), thought)


def _openings(lessons: Iterable[Lesson]) -> list[Lesson]:
    """Each first word that the speech could have. They cost little, and keep a model from repeating."""
    cut = (Lesson(prompt, _SPEECH.sub(r"\1", reply), False) for prompt, reply, _ in lessons)
    return sorted(set(cut))


def _past(reply: str, good: Good) -> str:
    """`reply` as far as the first order for a good later than `good`, by when it has dealt with that one."""
    start, end = reply.index('"orders"'), reply.index(',"expects"')
    later = (reply.find(f" {other} ", start, end) for other in GOODS[GOODS.index(good) + 1 :])
    return reply[: next((reply.index(" ", at + 1) for at in later if at >= 0), end + len(',"'))]


def _start(pattern: re.Pattern[str], reply: str) -> str:
    found = pattern.match(reply)
    assert found, "each pattern ends with a choice that fits any reply"
    return found[0]


def sheet(played: View, dice: random.Random, quirk: Quirk) -> list[Lesson]:
    good = dice.choice(GOODS)
    market = replace(widen(played, dice), rumour=None)
    if dice.random() < 0.45:
        market = with_a_little_spare(market, good, dice)
    source = THE_PATRON if dice.random() < 0.88 else dice.choice(neighbours(market))

    def lesson(view: View, whisper: Whisper | None, until: str | None = None, luck: int = 0) -> Lesson:
        view = whispered(view, whisper, source) if whisper else view
        reply = reply_text(taught(view, whisper, quirk, luck))
        return Lesson(terse(view), reply[: reply.index(until)] if until else reply, until is None)

    def rumour(about: Good | None = None) -> Whisper:
        return draw_chatter(dice) if dice.random() < _CHATTER else draw_whisper(dice, about)

    quiet = market if dice.random() < 0.4 else hear_anew(feel_anew(market, dice), dice)
    told = hear_anew(feel_anew(market, dice, source), dice, talk=0.35)
    if dice.random() < 0.3:
        # So that there is more often a bet to place.
        told = replace(told, feelings=dice.choice(((), (Feeling(source, "warm"),))))
    heard = rumour(good)
    talker, listener = dice.sample([(quiet, None), (told, heard)], 2)
    lessons = [lesson(*talker, luck=dice.getrandbits(31)) for _ in range(LINES)]
    lessons += _openings(lesson(*talker, luck=luck) for luck in range(_EVERY_LINE))
    lessons.append(lesson(*listener, until='","say"'))

    # The opposite rumour in the same place shows just what a belief changes.
    opposite = draw_whisper(dice, good)
    while opposite.claim == heard.claim:
        opposite = draw_whisper(dice, good)
    prompt, reply, _ = lesson(told, opposite)
    lessons.append(Lesson(prompt, _past(reply, good), whole=False))

    for _ in range(READINGS):
        prompt, reply, _ = lesson(told, rumour(dice.choice((good, None, None))))
        lessons.append(Lesson(prompt, _start(_READING, reply), whole=False))
    for _ in range(VERDICTS):
        felt = replace(feel_anew(market, dice, source), news=None, talk=(), remarks=())
        prompt, reply, _ = lesson(felt, rumour(dice.choice((good, None))))
        lessons.append(Lesson(prompt, _start(_PLAN, reply), whole=False))
    gossip = replace(hear_anew(quiet, dice, talk=0.85), remarks=())
    return [*lessons, lesson(gossip, None, until=_BEFORE_ORDERS)]
