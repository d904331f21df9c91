"""How a belief travels, is derided, and goes stale."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from whisperwood.phrases import stock_whispers
from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.events import Event
from whisperwood.public.market import GOODS, SAY_LIMIT, Claim, Decision
from whisperwood.support.text import one_line
from whisperwood.world.feelings import regard_for
from whisperwood.world.legends import news
from whisperwood.world.said import Utterance, utterance_id
from whisperwood.world.schemes import records
from whisperwood.world.schemes.quarrels import goes_by_its_sign
from whisperwood.world.schemes.wagers import oppose, stake
from whisperwood.world.signs import tell_of
from whisperwood.world.state import Confidant, Ear, Wager, World

Stories = dict[Claim, list[CreatureId]]

# A story ages by one for each day that it is told, and gets this much younger for each day that it is not.
_FORGETTING = 2
_STORIES_KEPT = 2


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
    """How much weight the caravan gives this creature when it tells a story or scoffs at it."""
    creature = world.creatures[who]
    ear = creature.ear
    sure = ear and ear.conviction == "sure" and ear.taken and ear.claim == claim
    return creature.repute * (world.rules.gossip.sure_voice if sure else 1)


def derision(world: World, claim: Claim) -> float:
    """The weight that the caravan sets against a story. A grower who saw otherwise counts for most."""
    witnesses = {it.witness for it in world.denials if it.story == claim}
    weights = dict.fromkeys(scoffers(world, claim), 1.0)
    weights |= dict.fromkeys(sorted(witnesses), world.rules.gossip.witness_voice)
    return sum(voice(world, who, claim) * weight for who, weight in weights.items())


def stories_heard(who: CreatureId, stories: Stories) -> Stories:
    """The few that reach one creature, each with its other tellers."""
    heard = ((claim, [teller for teller in tellers if teller != who]) for claim, tellers in stories.items())
    return dict([(claim, tellers) for claim, tellers in heard if tellers][:_STORIES_KEPT])


def listen(world: World, decisions: Mapping[str, Decision]) -> None:
    """Record each creature's line at market, and its source. This must run before today's legend lands."""
    stories, present, day = fresh_stories(world), world.present, world.day
    for who in present:
        decision, hearers = decisions[who], tuple([other for other in present if other != who])
        claim, words = decision.expects, one_line(decision.say, SAY_LIMIT)
        scoff = _scoffed_at(world, who, decision, stories)
        records.note_all(world, who, decision.verdicts)
        own_eyes = goes_by_its_sign(world, who, decision)
        world.creatures[who].saw = tell_of(world, who, words) and own_eyes
        source = _believe(world, who, claim, stories, own_eyes) if claim else ""
        # One who turns a story round without scoffing at it has misheard it.
        if claim and not (
            source or own_eyes or claim == news(world) or (scoff and scoff[1] == claim.opposite)
        ):
            tellers = stories_heard(who, stories).get(claim.opposite)
            source = _yesterdays(world, most_trusted(world, who, tellers)) if tellers else ""
        line = Utterance(utterance_id(day, "line", who), day, "line", who, hearers, words, claim, source)
        world.said.append(line)
        if scoff:
            teller, story = scoff
            id_, derided = utterance_id(day, "scoff", who), _yesterdays(world, teller)
            world.said.append(Utterance(id_, day, "scoff", who, hearers, words, story, derided))
            if oppose(world, who, teller, story):
                world.events.append(Event("scoff", who, teller, story.good))


def _yesterdays(world: World, who: CreatureId) -> str:
    return utterance_id(world.day - 1, "line", who)


def _scoffed_at(
    world: World, who: CreatureId, decision: Decision, stories: Stories
) -> tuple[CreatureId, Claim] | None:
    """The teller and the story that a decision derides, if that one told it and the speaker does not."""
    for claim, tellers in stories.items() if decision.scoffs else ():
        for teller in tellers:
            named = decision.scoffs.lower() in (teller, world.rules.cast[teller].name.lower())
            if named and teller != who and claim != decision.expects:
                return teller, claim
    return None


def most_trusted(world: World, who: CreatureId, tellers: Iterable[CreatureId]) -> CreatureId:
    """A teller who said nothing aloud is chosen last."""
    feelings = world.creatures[who].feelings
    return max(tellers, key=lambda teller: (bool(world.creatures[teller].said), feelings[teller]))


def _believe(world: World, who: CreatureId, claim: Claim, stories: Stories, own_eyes: bool) -> str:
    """Stake the creature's trust on whoever gave it `claim`, and return the id of that utterance, if any."""
    creature, rules = world.creatures[who], world.rules.gossip
    ear, own = creature.ear, Wager(who, claim, world.prices[claim.good], world.day)
    tellers = [teller for teller in stories.get(claim, []) if teller != who]
    if own_eyes:
        stake(world, who, own)
        return ""
    if ear and _from_the_ear(world, who, ear, claim, bool(tellers)):
        confidant = Confidant(who if ear.source == PATRON else ear.source, claim)
        if confidant not in world.patron.confidants:
            world.patron.confidants.append(confidant)
        if not ear.taken:
            ear.taken = True
            world.ledger.append(Event(f"believed_{claim.direction}", who, ear.source, claim.good))
            stake(world, who, replace(own, source=ear.source, whispered=True, sure=ear.conviction == "sure"))
        elif claim == creature.expects:
            return _yesterdays(world, who)
        return ear.utterance
    if claim == creature.expects:
        return _yesterdays(world, who)
    if tellers:
        teller = most_trusted(world, who, tellers) if rules.by_words else tellers[0]
        stake(world, who, replace(own, source=teller))
        return _yesterdays(world, teller)
    if rules.by_words and claim != news(world):
        stake(world, who, own)
    return ""


def _from_the_ear(world: World, who: CreatureId, ear: Ear, claim: Claim, in_the_talk: bool) -> bool:
    """Whether a creature that expects `claim` has it from the words in its ear.

    A whisper's label is never consulted, so a player gains nothing by a label that differs from the words.
    """
    if ear.conviction:
        return claim in (ear.claim, *(it.claim for it in ear.settled))
    # If its neighbours say the same, it has the belief from them and not from a distrusted whisperer.
    if in_the_talk and regard_for(world, who, ear.source) in ("wary", "hostile"):
        return False
    known = in_the_talk or claim in (news(world), world.creatures[who].expects)
    if not (known and world.rules.gossip.talk_explains):
        return True
    named = [good for good in GOODS if good in ear.words.lower()]
    to_the_point = claim.good in (named or GOODS) and ear.words not in stock_whispers(claim.opposite)
    return to_the_point and (ear.taken or ear.day == world.day)


def spread(world: World) -> None:
    """What was said at market today is what all will hear tomorrow."""
    rules = world.rules.gossip
    told: dict[Claim, int] = {}
    said = {(it.kind, it.speaker): it for it in world.said}
    for who, creature in world.creatures.items():
        line = said.get(("line", who))
        creature.expects, creature.said = _claim(line), line.words if line else ""
        creature.scoffs = _claim(said.get(("denial", who)) or said.get(("scoff", who)))
        if creature.expects:
            told[creature.expects] = told.get(creature.expects, 0) + 1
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


def _claim(said: Utterance | None) -> Claim | None:
    return said.meaning if said and isinstance(said.meaning, Claim) else None
