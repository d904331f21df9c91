"""A language model as the Patron. It picks the trade, the listener and the words, but not a trade's size."""

from collections.abc import Callable
from typing import NamedTuple

from whisperwood.bots import patron_prompt
from whisperwood.bots.plan import Plan
from whisperwood.bots.roster import STYLES
from whisperwood.minds.market.claims import read_claim
from whisperwood.minds.mind import Status
from whisperwood.minds.model_mind import ModelMind
from whisperwood.minds.reading import read_line, read_text
from whisperwood.minds.repair.answers import Candidate
from whisperwood.minds.repair.shape import Shape
from whisperwood.public.cast import CREATURES, CreatureId
from whisperwood.public.market import GOODS, WHISPER_LIMIT, Claim
from whisperwood.public.reading import APPEALS
from whisperwood.serving.exchange import Completion, NoReplyError, Request
from whisperwood.world.luck import hashed
from whisperwood.world.moves import Move, Parley
from whisperwood.world.patron.desk import Desk

_SHAPE = Shape(
    {"trade": "order", "to": "listener", "urge": "claim", "appeal": "tactic", "words": "say pitch"},
    spoken="words",
)


class PatronReply(NamedTuple):
    prompt: str
    completion: Completion
    status: Status


# Called with each reply, or with the error if there was none. It may raise an exception to end the game.
OnReply = Callable[[PatronReply | NoReplyError], None]
Complete = Callable[[Request], Completion]


def completed_by(mind: ModelMind, request: Request) -> Completion:
    free = request._replace(gbnf=None, schema=None)
    return mind.model.complete(mind.fitted(request if mind.entry.grammar else free))


def _read(answer: Candidate) -> dict[str, str] | None:
    if answer.echoed or answer.template:
        return None
    said = {
        name: read_line(name, WHISPER_LIMIT, answer.fields.get(name), answer.notes) for name in _SHAPE.fields
    }
    return {name: text if name == "words" else text.lower() for name, text in said.items()}


def _pitch(who: CreatureId, claim: Claim, said: dict[str, str]) -> Parley:
    appeal = next((it for it in APPEALS if it == said["appeal"]), None)
    return Parley(to=who, words=said["words"], good=claim.good, claim=claim.direction, appeal=appeal)


class ModelPatron:
    """If a reply cannot be read, no move is made. No bot stands in, so the result is the model's own."""

    def __init__(self, complete: Complete, luck: int, on_reply: OnReply) -> None:
        self._complete, self._luck, self._on_reply = complete, luck, on_reply

    def __call__(self, desk: Desk) -> list[Move]:
        if desk.day <= desk.frozen_until:
            return []
        said = self._ask(patron_prompt.morning(desk, hashed(self._luck, f"{desk.day}")))
        plan = Plan(desk, STYLES["schemer"])
        verb, _, name = said["trade"].partition(" ")
        if good := next((it for it in GOODS if it == name), None):
            lot, held = plan.style.lot, plan.position(good)
            if units := {"buy": lot, "short": -lot, "sell": -lot, "close": -held}.get(verb):
                plan.trade(good, units)
        claim = patron_prompt.URGES.get(said["urge"]) or read_claim(said["urge"], [], "urge")
        who = next((it for it in CREATURES if it == said["to"]), None)
        if who and claim and said["words"]:
            plan.scheme(_pitch(who, claim, said))
        return plan.moves

    def follow_up(self, desk: Desk, first: Parley) -> Parley | None:
        """Ask the model for another pitch, until the creature believes the claim or ends the parley."""
        turns, claim = desk.creatures[first.to].parley, first.pitch.claim
        if not (turns and isinstance(claim, Claim)):
            return None
        last = turns[-1].response
        if last.stance == "refuses" or (last.stance, last.heard) == ("believes", claim):
            return None
        said = self._ask(
            patron_prompt.again(desk, first.to, claim, hashed(self._luck, f"{desk.day}/{len(turns)}"))
        )
        return _pitch(first.to, claim, said) if said["words"] else None

    def _ask(self, request: Request) -> dict[str, str]:
        nothing = dict.fromkeys(_SHAPE.fields, "")
        try:
            completion = self._complete(request)
        except NoReplyError as fault:
            self._on_reply(fault)
            return nothing
        reply = read_text(completion.text, _SHAPE, _read, nothing)
        self._on_reply(PatronReply(request.message, completion, reply.status))
        return reply.decision
