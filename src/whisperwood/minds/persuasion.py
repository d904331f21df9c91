"""How a scripted creature answers a pitch. The shipped adapters were trained on these answers."""

from whisperwood.minds.voices import STOCK, Phrasebook, echo, pick_line
from whisperwood.public.credence import coldness
from whisperwood.public.market import Claim
from whisperwood.public.parley import STANCES, ParleyView, Retort, Slur, Stance
from whisperwood.public.view import THE_PATRON


def contradicts(view: ParleyView) -> bool:
    claim = view.pitch.claim
    last = next((turn.response.heard for turn in reversed(view.earlier) if turn.response.heard), None)
    return isinstance(claim, Claim) and last == claim.opposite


def stance(view: ParleyView) -> Stance:
    """Move a step towards refusing for each fault in the pitch, and a step back for the favourite appeal."""
    appeal = view.pitch.appeal
    steps = coldness(view.character.temperament, view.regard_for(THE_PATRON))
    steps += {"love": -1, "plain": 0, "hate": 1}[view.tastes.of(appeal)]
    steps += view.has_tried(appeal) + contradicts(view)
    return STANCES[max(0, min(2, steps))]


def respond(
    view: ParleyView, luck: int, topic: str = "", idle: str = "noise", *, book: Phrasebook = STOCK
) -> Retort:
    """Training data also passes the `topic` of the words or, if they claim nothing, their kind as `idle`."""
    claim, appeal = view.pitch.claim, view.pitch.appeal
    own = book.answers[view.character.temperament]
    if claim is None:
        return Retort(say=pick_line(own[idle], luck))
    taken, taste = stance(view), view.tastes.of(appeal)
    if taken == "believes":
        verdict = own["against" if isinstance(claim, Slur) else claim.direction]
        parts = [book.answers["love"][appeal], verdict] if taste == "love" else [verdict]
    else:
        objection = book.answers["hate"][appeal] if taste == "hate" else own["doubts"]
        if contradicts(view) or view.has_tried(appeal):
            objection = book.answers["wary"]["contradiction" if contradicts(view) else "again"]
        # A doubter hints at what would work.
        parts = [
            objection,
            own["refuses"] if taken == "refuses" else book.answers["hint"][view.tastes.falls_for],
        ]
    facts = (
        {"who": dict(view.neighbours).get(claim.against, "")}
        if isinstance(claim, Slur)
        else {"good": claim.good}
    )
    say = " ".join(pick_line(lines, luck // 7**at).format(**facts) for at, lines in enumerate(parts))
    return Retort(claim, appeal, taste, taken, echo(topic, say))
