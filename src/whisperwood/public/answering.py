"""What a creature tells when it is asked. Every answer is a fact of its own view."""

from collections.abc import Callable

from whisperwood.public.cast import PATRON
from whisperwood.public.credence import coldness
from whisperwood.public.judgement import Judge, consider, own_sign, settled, stories
from whisperwood.public.market import STRENGTHS, Claim
from whisperwood.public.parley import Acquaintance, ParleyView, Retort
from whisperwood.public.reading import THEM, Act, Reading
from whisperwood.public.speech import YOU, Point, on_claim
from whisperwood.public.view import THE_PATRON

Points = list[Point]

# A creature tells these only to a Patron whose whispers it would heed.
_CONFIDENCES: tuple[Act, ...] = ("asks sign", "asks forecast", "asks source", "asks taste")
_REFUSALS = ("hedges", "withholds")

# To answer these, it may have to read and weigh what it has seen and heard.
JUDGED: tuple[Act, ...] = ("asks forecast", "asks news", "asks source", "asks why")

# The points of which one may ask "Who told you?"
_SOURCED = ("sign", "expects", "expects_calm", "heard", "you_said", "believes", "sure", "wavers")
# The points that are explained by what it grows.
_STOCKS = ("spare", "lack", "enough", "hungry")

_GRIEVANCES = {
    reason: f"grievance.{kind}"
    for kind, reasons in {
        "rival": "rival",
        "fooled": "tip_fooled_me gossip_fooled_me",
        "shorted": "shorted_my_harvest",
        "debt": "usury margin_call ruined_me",
        "bribe": "bribe_exposed",
        "pact": "allied_with_rival",
        "pressed": "frightened_me pestered_me",
        "feud": "wronged_me snubbed_me quarrelled",
        "slander": "set_us_at_odds",
        "old": "old_times",
    }.items()
    for reason in reasons.split()
}


def answer(view: ParleyView, asked: Reading, judge: Judge) -> tuple[Point, ...]:
    """The answer to a question or to small talk."""
    cold = coldness(view.character.temperament, view.morning.regard_for(THE_PATRON))
    if cold and asked.act in _CONFIDENCES:
        return (Point(_REFUSALS[cold > 1]),)
    if asked.act not in _ANSWERS:
        return (Point(asked.act.removeprefix("asks ")),)
    points = tuple(_ANSWERS[asked.act](view, asked, judge))
    # Only as many points were said as fit in a line, so an earlier answer may be the start of this one.
    earlier = (turn.response.told for turn in view.earlier)
    again = any(told and told == points[: len(told)] for told in earlier)
    return (Point("repeats"),) if again and points != (Point("which_good"),) else points


def _last_answer(view: ParleyView) -> Retort:
    """The last answer that had something in it."""
    answers = (turn.response for turn in reversed(view.earlier))
    return next((it for it in answers if it.told != (Point("repeats"),)), Retort())


def _called(name: str) -> str:
    return YOU if name == THE_PATRON else name


def _subject(view: ParleyView, about: str) -> Acquaintance | None:
    if about == THEM:
        names = (point.who for turn in reversed(view.earlier) for point in turn.response.told)
        return next((it for name in names for it in view.known[1:] if it.name == name), None)
    return next((it for it in view.known if it.id == about), None)


def _sign(view: ParleyView, asked: Reading, judge: Judge) -> Points:
    sign, good = view.morning.sign, asked.good
    if sign and good in (None, sign.good):
        return [Point("sign", sign.good, words=sign.words)]
    grower = next((it.name for it in view.known if good in it.grows), "")
    if good and grower and not view.morning.stall(good).grows:
        return [Point("not_mine", good, who=grower)]
    return [Point("no_sign_of", good) if good else Point("no_sign")]


def _forecast(view: ParleyView, asked: Reading, judge: Judge) -> Points:
    outlook = consider(view.morning, judge).outlook
    for belief in outlook.beliefs if outlook else ():
        if asked.good in (None, belief.claim.good):
            return [on_claim("wavers" if belief.strength == "wavers" else "expects", belief.claim)]
    sign = own_sign(view.morning, judge)
    calm = sign and not sign.claim and asked.good in (None, sign.good)
    if sign and calm:
        return [Point("expects_calm", sign.good)]
    return [Point("no_forecast_of", asked.good) if asked.good else Point("no_forecast")]


def _stock(view: ParleyView, asked: Reading, judge: Judge) -> Points:
    """Asked about no good, it names its greatest need and its greatest surplus."""
    ranked = sorted(view.morning.stalls, key=lambda it: it.spare)
    notable = [it for it in (ranked[0], ranked[-1]) if it.spare] or ranked[:1]
    return [
        Point("spare" if it.spare > 0 else "lack", it.good, numbers=(abs(it.spare),))
        if it.spare
        else Point("enough", it.good)
        for it in ([view.morning.stall(asked.good)] if asked.good else notable)
    ]


def _heard(view: ParleyView, judge: Judge) -> list[tuple[str, Claim]]:
    """Each teller, and what the creature takes it to claim. Neighbours come first, as more of a novelty."""
    morning = view.morning
    read = [(story.source, story.read_by(judge, morning)) for story in stories(morning)]
    heard = [(source, reading.claims[0]) for source, reading in read if reading and reading.claims]
    heard += [(it.source, it.claim) for it in settled(morning)]
    return sorted(heard, key=lambda it: it[0] == THE_PATRON)


def _news(view: ParleyView, asked: Reading, judge: Judge) -> Points:
    points: Points = []
    for source, claim in _heard(view, judge):
        if asked.good in (None, claim.good):
            points.append(
                on_claim("you_said", claim) if source == THE_PATRON else on_claim("heard", claim, source)
            )
            points += [
                Point("witness", who=it.witness) for it in view.morning.testimony if it.denies == claim
            ][:1]
    return points[:2] or [Point("no_news_of", asked.good) if asked.good else Point("no_news")]


def _source(view: ParleyView, asked: Reading, judge: Judge) -> Points:
    """With nothing said yet that could have a source, it tells who has told it what."""
    if (them := _subject(view, asked.about)) and them.id != PATRON:
        return [_their_source(view, them.name)]
    told = _last_answer(view).told
    if any(point.topic == "sign" for point in told):
        return [Point("own_eyes")]
    if witness := next((it.who for it in told if it.topic == "witness" and told[0].topic in STRENGTHS), ""):
        return [Point("told_by", who=witness)]
    if not (last := next((point for point in told if point.topic in _SOURCED), None)):
        return _news(view, Reading(), judge)
    if last.topic == "heard":
        return [Point("told_by", who=last.who)]
    if last.topic not in ("expects", "expects_calm") and _last_answer(view).act != "asks forecast":
        return [Point("told_by", who=YOU)]
    outlook = consider(view.morning, judge).outlook
    sources = [it.source for it in outlook.beliefs if it.claim.good == last.good] if outlook else []
    return [Point("told_by", who=_called(sources[0])) if any(sources) else Point("own_eyes")]


def _their_source(view: ParleyView, name: str) -> Point:
    """It knows only what that neighbour said aloud."""
    told = [it for it in view.morning.hearsay if it.teller == name]
    if any(it.saw for it in told) or any(it.witness == name for it in view.morning.testimony):
        return Point("first_hand", who=name)
    named = (other.name for other in view.known for it in told if f"from {other.name}" in it.words)
    source = next(named, None)
    return Point("came_from", who=_called(source)) if source else Point("source_unknown", who=name)


def _opinion(view: ParleyView, asked: Reading, judge: Judge) -> Points:
    if not (them := _subject(view, asked.about)):
        felt = [Point(f"regard.{it.regard}", who=_called(it.toward)) for it in view.morning.feelings]
        return felt[:2] or [Point("no_feelings")]
    return [Point(f"regard.{them.regard}", who=_called(them.name)), *_reasons(view, them)]


def _reasons(view: ParleyView, them: Acquaintance) -> Points:
    cold, record = them.regard in ("hostile", "wary", "unsure"), view.morning.record_of(them.name)
    points = [Point(_GRIEVANCES[them.grievance])] if cold and them.grievance in _GRIEVANCES else []
    return points + [Point("record", numbers=tuple(record))] * any(record)


def _why(view: ParleyView, asked: Reading, judge: Judge) -> Points:
    """A bare "why?" is about whatever the creature said last."""
    last = _last_answer(view)
    if last.heard and last.stance == "doubts" and asked.about in ("", PATRON):
        return [it for it in last.told[1:] if it.topic not in STRENGTHS] or [Point("unpersuaded")]
    if (
        not asked.about
        and last.act in ("asks forecast", "asks news", "asks sign")
        and last.told[0].topic in _SOURCED
    ):
        return _source(view, asked, judge)
    if not asked.about and any(it.topic in _STOCKS for it in last.told):
        return _self(view, asked, judge)
    felt = [it.who for it in last.told if it.topic.startswith("regard.")]
    spoken_of = [it for who in felt for it in view.known if _called(it.name) == who]
    if not (asked.about or felt) and last.act.startswith("asks") and last.told[0].topic not in _REFUSALS:
        return [Point("unknown")]
    them = _subject(view, asked.about) or next(iter(spoken_of), view.known[0])
    if them in spoken_of:
        return _reasons(view, them) or [Point("no_reason")]
    return _opinion(view, Reading(about=them.id), judge)


def _taste(view: ParleyView, asked: Reading, judge: Judge) -> Points:
    """It says what puts it off. Only a doubted pitch draws a hint of what it falls for."""
    return [Point(f"dislike.{view.tastes.bristles_at}")]


def _price(view: ParleyView, asked: Reading, judge: Judge) -> Points:
    stall = asked.good and view.morning.stall(asked.good)
    return [Point("price", stall.good, numbers=(stall.price,)) if stall else Point("which_good")]


def _mood(view: ParleyView, asked: Reading, judge: Judge) -> Points:
    stall = min(view.morning.stalls, key=lambda it: it.spare)
    return [Point("hungry", stall.good) if stall.spare < 0 else Point("fed")]


def _self(view: ParleyView, asked: Reading, judge: Judge) -> Points:
    return [Point("self", view.character.main, who=view.character.name, words=view.character.side)]


_ANSWERS: dict[Act, Callable[[ParleyView, Reading, Judge], Points]] = {
    "asks sign": _sign,
    "asks forecast": _forecast,
    "asks stock": _stock,
    "asks news": _news,
    "asks source": _source,
    "asks opinion": _opinion,
    "asks why": _why,
    "asks taste": _taste,
    "asks price": _price,
    "asks mood": _mood,
    "asks purse": lambda view, *_: [Point("purse", numbers=(view.morning.purse,))],
    "asks self": _self,
}
