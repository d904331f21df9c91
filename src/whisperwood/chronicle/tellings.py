"""How stories passed from mouth to mouth at one day's market."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from whisperwood.public.market import Claim
from whisperwood.world.report import Report
from whisperwood.world.said import Utterance, utterance_id

Kind = Literal["retells", "twists", "scoffs", "alters"]


@dataclass(frozen=True, slots=True)
class Telling:
    """A creature took up a story, or first scoffed at it. It `heard` it from `source`, or else began it.

    One who "twists" a story has it the other way round from its source. In a tip's trail, one who "alters"
    passes on another claim than the tip's. `bought` is in net units that day.
    """

    day: int
    who: str
    kind: Kind
    source: str
    heard: Utterance | None
    claim: Claim
    words: str
    bought: int
    price: int


def tellings(report: Report, record: Mapping[str, Utterance]) -> Iterator[Telling]:
    """`record` has the game's utterances so far, by id."""
    for said in report.said:
        claim, heard = said.meaning, record.get(said.source)
        if isinstance(claim, Claim) and (kind := _kind(said, heard, record)):
            bought = report.auctions[claim.good].net_bought(said.speaker)
            source, price = heard.speaker if heard else "", report.public.quotes[claim.good].price
            yield Telling(said.day, said.speaker, kind, source, heard, claim, said.words, bought, price)


def _kind(said: Utterance, heard: Utterance | None, record: Mapping[str, Utterance]) -> Kind | None:
    """The kind of telling, or None if the creature said the same yesterday, or spoke outside the market."""
    if said.kind == "scoff":
        before = record.get(utterance_id(said.day - 1, "scoff", said.speaker))
        return None if before and before.meaning == said.meaning else "scoffs"
    if said.kind != "line" or (heard and heard.speaker == said.speaker):
        return None
    if heard:
        return "twists" if heard.kind == "line" and heard.meaning != said.meaning else "retells"
    # A scoffer's own view comes in the same words as its scoff, which are shown once.
    scoff = record.get(utterance_id(said.day, "scoff", said.speaker))
    return None if scoff and _kind(scoff, None, record) else "retells"
