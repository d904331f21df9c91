"""A turn of a parley, up to the point of speech: read the words, and then decide."""

from dataclasses import replace

from whisperwood.public.answering import JUDGED, answer
from whisperwood.public.credence import heeds
from whisperwood.public.judgement import BY_THE_RULES, Case, Judge, case_for, own_sign, to_read
from whisperwood.public.market import Claim, Strength, Verdict
from whisperwood.public.parley import Heard, ParleyView, Retort, Slur, Stance, heard_in
from whisperwood.public.reading import PRESSING, Appeal, Reading, Words
from whisperwood.public.speech import Point, on_claim
from whisperwood.public.view import THE_PATRON

STANCE_OF: dict[Strength, Stance] = {
    "refuses": "refuses",
    "doubts": "doubts",
    "wavers": "doubts",
    "believes": "believes",
    "sure": "believes",
}


def words_of(view: ParleyView) -> Words:
    return to_read(view.morning, *view.pitch, view.neighbours)


def retort(view: ParleyView, judge: Judge = BY_THE_RULES) -> Retort | None:
    """All of the answer but its `say`. There is none if the mind's reading or weighing was not understood."""
    if not (reading := judge.read(words_of(view))):
        return None
    heard = view.last_heard if reading.act == "urges" else heard_in(reading)
    if not heard:
        return Retort(reading=reading, told=_without_a_claim(view, reading, judge))
    if no_need := _old_news(view, heard) or (not view.may_pitch and Point("no_time")):
        return Retort(reading=reading, told=(no_need,))
    case = case_in(view, heard, reading.appeal, judge)
    if not (strength := _weighed(case, judge)):
        return None
    also, told = None, _told(view, case, strength)
    for second in reading.claims[1:2] if strength != "refuses" else ():
        if not (weight := _weighed(case_in(view, second, reading.appeal, judge), judge)):
            return None
        also = Verdict(THE_PATRON, second, weight)
        told.insert(1, on_claim("doubts" if weight == "refuses" else weight, second))
    return Retort(
        heard, case.appeal, case.taste, STANCE_OF[strength], "", reading, strength, also, tuple(told)
    )


def grounds(view: ParleyView, response: Retort) -> object:
    """What an answer rests on. A move that leaves this as it is had no part in the answer."""
    reading = response.reading
    if response.heard or not reading or reading.act in JUDGED:
        return replace(view, may_pitch=True)
    return view.creature, view.pitch, _without_a_claim(view, reading, BY_THE_RULES)


def _weighed(case: Case, judge: Judge) -> Strength | None:
    """A creature that is won by its weakness is sure."""
    strength = judge.weigh(case)
    return "sure" if strength == "believes" and case.claim and case.taste == "love" else strength


def _old_news(view: ParleyView, heard: Heard) -> Point | None:
    """A slur on one whom it already distrusts would spend a scheme on nothing, so it only agrees."""
    if not isinstance(heard, Slur) or any(turn.response.heard == heard for turn in view.earlier):
        return None
    distrusted = (it for it in view.known if it.id == heard.against and it.regard in ("wary", "hostile"))
    return next((Point(f"regard.{it.regard}", who=it.name) for it in distrusted), None)


def case_in(view: ParleyView, heard: Heard, appeal: Appeal, judge: Judge = BY_THE_RULES) -> Case:
    morning, words = view.morning, view.pitch.words
    if isinstance(heard, Slur):
        regard, record = morning.regard_for(THE_PATRON), morning.record_of(THE_PATRON)
        against = dict(view.neighbours).get(heard.against, "")
        case = Case(view.character, THE_PATRON, words, None, regard, record, against=against)
    else:
        relevant = morning.sign and morning.sign.good == heard.good
        case = case_for(morning, own_sign(morning, judge) if relevant else None, THE_PATRON, words, heard)
    contradicts = isinstance(heard, Claim) and view.last_heard == heard.opposite
    taste, again = view.tastes.of(appeal), view.has_tried(appeal)
    return replace(case, appeal=appeal, taste=taste, again=again, contradicts=contradicts)


def _without_a_claim(view: ParleyView, reading: Reading, judge: Judge) -> tuple[Point, ...]:
    if reading.act == "for":
        return (_vouched(view, reading.about),)
    return (Point("no_claim"),) if reading.act in PRESSING else answer(view, reading, judge)


def _vouched(view: ParleyView, about: str) -> Point:
    """A good word is heeded once a day, and only for a neighbour of whom it is not fond already."""
    if not (them := next((it for it in view.known[1:] if it.id == about), None)):
        return Point("unknown")
    if them.regard in ("warm", "devoted"):
        return Point(f"regard.{them.regard}", who=them.name)
    heeded = heeds(view.character.temperament, view.morning.regard_for(THE_PATRON))
    point = Point("for" if heeded else "unmoved", who=them.name)
    return Point("wary.again") if any(turn.response.told == (point,) for turn in view.earlier) else point


def _told(view: ParleyView, case: Case, strength: Strength) -> list[Point]:
    """The verdict, and then why. Where no evidence stands in the way, a doubter hints at what would work."""
    believed = STANCE_OF[strength] == "believes"
    if strength == "refuses":
        verdict = Point("refuses")
    elif case.claim:
        verdict = on_claim(strength, case.claim)
    else:
        verdict = Point("against" if believed else "unmoved", who=case.against)
    if believed:
        proven = [Point("proven")] * (case.record.right > case.record.wrong)
        return [verdict, *([Point(f"love.{case.appeal}")] if case.taste == "love" else proven)]
    if case.sign and case.own_eyes == "differ":
        return [verdict, Point("sign", case.sign.good, words=case.sign.words)]
    if case.testimony:
        return [verdict, Point("witness", who=case.testimony.witness)]
    objections = {
        "wary.contradiction": case.contradicts,
        f"hate.{case.appeal}": case.taste == "hate",
        "wary.again": case.again,
        "misled": case.record.wrong > case.record.right,
        "distrust": case.regard in ("wary", "hostile"),
    }
    why = [Point(topic) for topic, holds in objections.items() if holds][:1]
    hints = strength != "refuses" and case.taste != "love"
    reasons = why + [Point(f"hint.{view.tastes.falls_for}")] * hints
    return [verdict, *(reasons or [Point("unpersuaded")])]
