"""What a creature has to say at market, and the stock lines in which the scripted temperaments say it."""

import re
from collections.abc import Sequence

from whisperwood.minds.points import blanks, fitting, line, plainly
from whisperwood.phrases import stock_whispers
from whisperwood.public.market import CLAIMS, GOODS, SAY_LIMIT, Decision
from whisperwood.public.speech import Cue, Point, on_claim
from whisperwood.public.view import THE_PATRON, Belief, Outlook, View
from whisperwood.support.files import packaged_toml

# Scripted minds keep to fixed lines, which the page can translate.
VOICES, ANSWERS = packaged_toml("minds/voices.toml"), packaged_toml("minds/answers.toml")

_STOCK_LINES = {
    *(line for claim in CLAIMS for line in stock_whispers(claim)),
    *(line.format(good=good) for it in VOICES.values() for line in it["up"] + it["down"] for good in GOODS),
}
_FIRST_SENTENCE = re.compile(r"([ -~]{15,70}?)(?:[.!]+(?: |$)|$)")
# In another's mouth, a sentence with any of these would be untrue or make no sense.
_NOT_TO_REPEAT = re.compile(
    r"""(?i)\b(?:i|i'\w+|me|my|mine|we|our|you|you'\w+|your|yours|u|ur)\b|[.!?"<>\[\]{}\\]"""
)


def retelling(words: str) -> str:
    """A story's first sentence, if that can be repeated whole."""
    found = words not in _STOCK_LINES and _FIRST_SENTENCE.match(words)
    return f"{found[1]}." if found and not _NOT_TO_REPEAT.search(found[1]) and found[1][-1].isalnum() else ""


def _behind(belief: Belief) -> list[Point]:
    if not belief.source:
        return [Point("sign", belief.claim.good, words=belief.words), on_claim("expects", belief.claim)]
    verdict = on_claim("sure" if belief.strength == "sure" else "believes", belief.claim)
    if story := retelling(belief.words):
        return [Point("story", words=story), verdict]
    return [verdict] if belief.source == THE_PATRON else [verdict, Point("told_by", who=belief.source)]


def market_points(view: View, decision: Decision) -> tuple[Point, ...]:
    """What there is to say of a decision. On a plain day there is nothing."""
    outlook = view.outlook or Outlook()
    if decision.expects:
        belief = next((it for it in outlook.beliefs if it.claim == decision.expects), None)
        return fitting(_behind(belief)) if belief else (on_claim("expects", decision.expects),)
    if outlook.scorns and decision.scoffs:
        return (Point("scoffs", outlook.scorns.claim.good, who=outlook.scorns.source),)
    right = view.proved_right
    return (Point("gloats", right.good, who=right.over),) if right else ()


def thought(view: View) -> str:
    """A mind's conclusions, as its private thought."""
    outlook = view.outlook or Outlook()
    points = [on_claim(it.strength if it.source else "expects", it.claim) for it in outlook.beliefs]
    points += [on_claim("doubts", outlook.scorns.claim)] if outlook.scorns else []
    return line(points) or "A plain day."


def _pick(lines: Sequence[str], luck: int) -> str:
    return lines[luck % len(lines)]


def stock_line(cue: Cue, luck: int, *, at_market: bool = False) -> str:
    """The cue in the temperament's stock lines, or in plain words where it has none."""
    temperament = cue.character.temperament

    def word(point: Point) -> str:
        table, _, key = point.topic.partition(".")
        lines = ANSWERS.get(table, {}).get(key) if key else ANSWERS[temperament].get(table)
        if point.direction and table in ("believes", "sure"):
            lines = (VOICES if at_market else ANSWERS)[temperament][point.direction]
        return _pick(lines, luck).format(**blanks(point)) if lines else plainly(point)

    said = line(cue.points, word)
    return said if len(said) <= SAY_LIMIT else line(cue.points)


def stall_cry(view: View, decision: Decision, luck: int) -> str:
    """On a plain day, a scripted creature mentions one of its orders."""
    voice = VOICES[view.character.temperament]
    if not decision.orders:
        return _pick(voice["idle"], luck)
    luck, which = divmod(luck, len(decision.orders))
    return _pick(voice[decision.orders[which].side], luck).format(good=decision.orders[which].good)
