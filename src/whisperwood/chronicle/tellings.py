"""How stories passed from mouth to mouth on one day, going by what was said aloud."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from whisperwood.engine.game import Day
from whisperwood.public.cast import CreatureId
from whisperwood.public.market import SAY_LIMIT, Claim
from whisperwood.support.text import one_line
from whisperwood.world.schemes.gossip import Stories, beliefs, fresh_stories, most_trusted, scoffed_at
from whisperwood.world.state import World
from whisperwood.world.views import stories_heard


@dataclass(frozen=True, slots=True)
class Telling:
    """One who took up a story, or first scoffed at it. It had it from `source`, or with none, made it up.

    One who "twists" a story has it the other way round from its source. `bought` is in net units that day.
    """

    day: int
    who: str
    kind: Literal["retells", "twists", "scoffs"]
    source: str
    claim: Claim
    words: str
    bought: int
    price: int


def _teller(morning: World, who: CreatureId, claim: Claim, stories: Stories) -> str:
    tellers = [teller for teller in stories.get(claim, ()) if teller != who]
    return most_trusted(morning, who, tellers) if tellers else ""


def tellings(morning: World, day: Day) -> Iterator[Telling]:
    believed, stories = beliefs(day.report.ledger), fresh_stories(morning)
    for who in morning.present:
        creature, decision = morning.creatures[who], day.answers[who].decision
        claim, scoff = decision.expects, scoffed_at(morning, who, decision)
        kind: Literal["retells", "twists", "scoffs"] = "retells"
        if claim and who in believed:
            source = believed[who].source
        elif claim and claim != creature.expects:
            source = _teller(morning, who, claim, stories)
            if not source and (source := _teller(morning, who, claim.opposite, stories_heard(who, stories))):
                kind = "twists"
        elif scoff and scoff[1] != creature.scoffs:
            kind, (source, claim) = "scoffs", scoff
        else:
            continue
        bought = day.report.auctions[claim.good].net_bought(who)
        price = day.report.public.quotes[claim.good].price
        yield Telling(day.number, who, kind, source, claim, one_line(decision.say, SAY_LIMIT), bought, price)
