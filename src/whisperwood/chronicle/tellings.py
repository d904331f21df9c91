"""How stories passed from mouth to mouth at one day's market, and who gave them the lie."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from whisperwood.public.market import Claim
from whisperwood.world.report import Report
from whisperwood.world.said import Utterance, utterance_id

Kind = Literal["retells", "twists", "scoffs", "alters", "sees", "denies"]


@dataclass(frozen=True, slots=True)
class Telling:
    """A creature took up a story, or first scoffed at it. It `heard` it from `source`, or else began it.

    One who "twists" a story has it the other way round from its source. In a tip's trail, one who "alters"
    passes on another claim than the tip's. One who "sees" tells of its own sign, and one who "denies" is the
    witness in a quarrel. `bought` is in net units that day.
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


def tellings(report: Report, record: Mapping[str, Utterance], saw: Container[str]) -> Iterator[Telling]:
    """`record` has the game's utterances so far, by id. Those who `saw` spoke from their own signs today."""
    for said in report.said:
        claim, heard = said.meaning, record.get(said.source)
        if isinstance(claim, Claim) and (kind := _kind(said, heard, record, saw)):
            bought = report.auctions[claim.good].net_bought(said.speaker)
            source, price = heard.speaker if heard else "", report.public.quotes[claim.good].price
            yield Telling(said.day, said.speaker, kind, source, heard, claim, said.words, bought, price)


def _kind(
    said: Utterance, heard: Utterance | None, record: Mapping[str, Utterance], saw: Container[str]
) -> Kind | None:
    """The kind of telling, or None if the creature said the same yesterday, or this is no telling at all."""
    if said.kind == "denial":
        return "denies"
    if said.kind == "scoff":
        return None if _repeats(said, record) else "scoffs"
    if said.kind != "line" or (heard and heard.speaker == said.speaker):
        return None
    if heard:
        return "twists" if heard.kind == "line" and heard.meaning != said.meaning else "retells"
    if said.speaker in saw:
        return None if _repeats(said, record) else "sees"
    # A scoffer's own view comes in the same words as its scoff, which are shown once.
    scoff = record.get(utterance_id(said.day, "scoff", said.speaker))
    return None if scoff and not _repeats(scoff, record) else "retells"


def _repeats(said: Utterance, record: Mapping[str, Utterance]) -> bool:
    before = record.get(utterance_id(said.day - 1, said.kind, said.speaker))
    return before is not None and before.meaning == said.meaning
