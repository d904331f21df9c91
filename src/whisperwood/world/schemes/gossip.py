"""How a belief travels, is derided, and goes stale."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from whisperwood.phrases import stock_whispers
from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.events import Event
from whisperwood.public.market import CLAIMS, GOODS, SAY_LIMIT, Claim, Decision
from whisperwood.support.text import one_line
from whisperwood.world.feelings import feel, regard_for
from whisperwood.world.legends import news
from whisperwood.world.schemes.wagers import stake
from whisperwood.world.state import Confidant, Ear, Wager, World

Stories = dict[Claim, list[CreatureId]]

# A story is forgotten faster than it wears out, but not overnight.
_FORGETTING = 2


class Taken(NamedTuple):
    """`claim` is what the creature took `source` to mean."""

    source: str
    claim: Claim


def fresh_stories(world: World) -> Stories:
    """What was voiced yesterday and is not yet stale, the newest first, with who voiced it."""
    voices: Stories = {}
    for who, creature in world.creatures.items():
        if creature.expects and world.stories[str(creature.expects)] <= world.rules.gossip.fresh_days:
            voices.setdefault(creature.expects, []).append(who)
    return dict(sorted(voices.items(), key=lambda story: (world.stories[str(story[0])], -len(story[1]))))


def scoffers(world: World, claim: Claim) -> list[CreatureId]:
    return [who for who, creature in world.creatures.items() if creature.scoffs == claim]


def voice(world: World, who: CreatureId, claim: Claim) -> float:
    """Its weight with the caravan when it speaks for a story or against it."""
    creature = world.creatures[who]
    ear = creature.ear
    sure = ear and ear.conviction == "sure" and ear.taken and ear.claim == claim
    return creature.repute * (world.rules.gossip.sure_voice if sure else 1)


def scoffed_at(world: World, who: CreatureId, decision: Decision) -> tuple[CreatureId, Claim] | None:
    """The teller and the story that a decision derides, if that one told it and the speaker does not."""
    for claim, tellers in fresh_stories(world).items() if decision.scoffs else ():
        for teller in tellers:
            named = decision.scoffs.lower() in (teller, world.rules.cast[teller].name.lower())
            if named and teller != who and claim != decision.expects:
                return teller, claim
    return None


def listen(world: World, decisions: Mapping[str, Decision]) -> None:
    """Note whose word each creature took today, or derided. Must run before today's legend lands."""
    stories = fresh_stories(world)
    for who in world.present:
        if claim := decisions[who].expects:
            _believe(world, who, claim, [teller for teller in stories.get(claim, []) if teller != who])
        scoff = scoffed_at(world, who, decisions[who])
        if scoff and not any(it.scoffed and it.claim == scoff[1] for it in world.creatures[who].wagers):
            teller, story = scoff
            stake(world, who, Wager(teller, story, world.prices[story.good], world.day, scoffed=True))
            feel(world, who, teller, "quarrelled")
            feel(world, teller, who, "quarrelled")
            world.events.append(Event("scoff", who, teller, story.good))


def most_trusted(world: World, who: CreatureId, tellers: Iterable[CreatureId]) -> CreatureId:
    """Of those who said anything."""
    feelings = world.creatures[who].feelings
    return max(tellers, key=lambda teller: (bool(world.creatures[teller].said), feelings[teller]))


def _believe(world: World, who: CreatureId, claim: Claim, tellers: list[CreatureId]) -> None:
    creature, rules = world.creatures[who], world.rules.gossip
    ear, own = creature.ear, Wager(who, claim, world.prices[claim.good], world.day)
    if ear and _from_the_ear(world, who, ear, claim, bool(tellers)):
        confidant = Confidant(who if ear.source == PATRON else ear.source, claim)
        if confidant not in world.patron.confidants:
            world.patron.confidants.append(confidant)
        if not ear.taken:
            ear.taken = True
            world.ledger.append(Event(f"believed_{claim.direction}", who, ear.source, claim.good))
            stake(world, who, replace(own, source=ear.source, whispered=True, sure=ear.conviction == "sure"))
    elif claim == creature.expects:
        return
    elif tellers:
        teller = most_trusted(world, who, tellers) if rules.by_words else tellers[0]
        stake(world, who, replace(own, source=teller))
    elif rules.by_words and claim != news(world):
        stake(world, who, own)


def _from_the_ear(world: World, who: CreatureId, ear: Ear, claim: Claim, in_the_talk: bool) -> bool:
    """Whether a creature that expects `claim` has it from the words in its ear.

    Their label is never consulted, so labelling a whisper one way and wording it another buys nothing.
    """
    if ear.conviction:
        return claim == ear.claim
    # What the talk says too is never put down to a whisperer whom the creature distrusts.
    if in_the_talk and regard_for(world, who, ear.source) in ("wary", "hostile"):
        return False
    known = in_the_talk or claim in (news(world), world.creatures[who].expects)
    if not (known and world.rules.gossip.talk_explains):
        return True
    named = [good for good in GOODS if good in ear.words.lower()]
    to_the_point = claim.good in (named or GOODS) and ear.words not in stock_whispers(claim.opposite)
    return to_the_point and (ear.taken or ear.day == world.day)


def beliefs(ledger: Iterable[Event]) -> dict[str, Taken]:
    """Who took the word in its ear on one day. All that asks whether a whisper was believed asks here."""
    return {
        entry.who: Taken(entry.other, claim)
        for entry in ledger
        for claim in CLAIMS
        if entry.good == claim.good and entry.kind == f"believed_{claim.direction}"
    }


def spread(world: World, decisions: Mapping[str, Decision]) -> None:
    """What was said today is what all will hear tomorrow."""
    rules = world.rules.gossip
    told: dict[Claim, int] = {}
    scoffs = {who: scoffed_at(world, who, decisions[who]) for who in world.present}
    for who, creature in world.creatures.items():
        decision, scoff = decisions[who] if creature.returns is None else Decision(), scoffs.get(who)
        creature.scoffs = scoff[1] if scoff else None
        creature.expects, creature.said = decision.expects, one_line(decision.say, SAY_LIMIT)
        if decision.expects:
            told[decision.expects] = told.get(decision.expects, 0) + 1
        if creature.ear and world.day + 1 - creature.ear.day >= rules.ear_days:
            creature.ear = None

    before = world.stories
    world.stories = {story: age - _FORGETTING for story, age in before.items() if age > _FORGETTING}
    for claim, voices in told.items():
        age = before.get(str(claim), 0) + 1
        world.stories[str(claim)] = min(age, rules.fresh_days + 1)
        if age <= rules.fresh_days:
            world.events.append(Event(f"talk_{claim.direction}", good=claim.good, amount=voices))
        elif age == rules.fresh_days + 1:
            world.events.append(Event("talk_stale", good=claim.good))
