"""When a story meets a grower who saw otherwise, the two have it out that evening."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.events import Event
from whisperwood.public.market import SAY_LIMIT, Claim, Decision
from whisperwood.public.speech import Cue, Point, on_claim
from whisperwood.public.view import Sign
from whisperwood.support.text import one_line
from whisperwood.world.said import Kind, Utterance, utterance_id
from whisperwood.world.schemes.records import ids_by_name, record_of
from whisperwood.world.schemes.wagers import deny
from whisperwood.world.signs import sign_of, tell_of
from whisperwood.world.state import Denial, World

# The teller's line at market opens a quarrel. These turns follow it.
TURNS: tuple[Kind, ...] = ("denial", "rejoinder")


class Quarrel(NamedTuple):
    teller: CreatureId
    witness: CreatureId
    story: Claim


def sign_as_read(world: World, who: CreatureId, decision: Decision) -> Sign | None:
    sign = sign_of(world, who)
    return sign.read_as(decision.reads) if sign and decision.reads else None


def goes_by_its_sign(world: World, who: CreatureId, decision: Decision) -> bool:
    """Whether what it expects comes from its own sign, and not from a story that it believed."""
    sign = sign_as_read(world, who, decision)
    return bool(sign and sign.claim and sign.claim == decision.expects and not _sources(decision, sign.claim))


def _sources(decision: Decision, story: Claim | None) -> list[str]:
    """The names of those whom it believed when they told the story."""
    return [it.source for it in decision.verdicts if it.believed and it.claim == story]


def is_hushed(world: World, who: CreatureId) -> bool:
    """Whether a gift or a pact has bought its silence."""
    allied = any(set(it.members) == {who, PATRON} for it in world.alliances)
    return allied or world.day <= world.creatures[who].hushed_until


def find(world: World, decisions: Mapping[str, Decision]) -> Quarrel | None:
    """Tonight's quarrel, if any. A story told for the first time is challenged before an older one."""
    found = [
        Quarrel(teller, witness, story)
        for teller in world.present
        if (story := decisions[teller].expects) and decisions[teller].say
        for witness in world.present
        if _would_deny(world, witness, decisions[witness], teller, story)
    ]
    return min(found, key=lambda it: world.stories.get(str(it.story), 0), default=None)


def _would_deny(world: World, who: CreatureId, decision: Decision, teller: CreatureId, story: Claim) -> bool:
    seen = world.creatures[who].seen
    if who == teller or not (seen and seen.good == story.good and decision.reads):
        return False
    agrees = decision.reads == story.direction or decision.expects == story or _sources(decision, story)
    if agrees or is_hushed(world, who):
        return False
    allies = any(set(it.members) == {who, teller} for it in world.alliances)
    return not allies and all((it.witness, it.story) != (who, story) for it in world.denials)


def cue(world: World, quarrel: Quarrel, decisions: Mapping[str, Decision], lines: Sequence[str]) -> Cue:
    """What the next speaker has to say, after the `lines` that have followed the teller's own."""
    teller, witness, story = quarrel
    names, who = world.rules.names, teller if lines else witness
    sign = sign_of(world, who)
    own_eyes = [Point("sign", sign.good, words=sign.words)] if sign else []
    if not lines:
        points = [Point("scoffs", story.good, who=names[teller]), *own_eyes]
    elif goes_by_its_sign(world, teller, decisions[teller]):
        points = [on_claim("stands", story), Point("own_eyes")]
    else:
        points = [on_claim("stands", story), *_authority(world, teller, decisions[teller])]
    answers = one_line(lines[-1] if lines else decisions[teller].say, SAY_LIMIT)
    return Cue(who, world.rules.cast[who], world.day, tuple(points), answers)


def _authority(world: World, who: CreatureId, decision: Decision) -> list[Point]:
    ids = ids_by_name(world)
    sources = [source for source in _sources(decision, decision.expects) if source in ids]
    records = [(source, record_of(world, who, ids[source])) for source in sources[:1]]
    return [Point("trusts" if it.right > it.wrong else "told_by", who=source) for source, it in records]


def have_out(world: World, decisions: Mapping[str, Decision], lines: Sequence[str]) -> None:
    """Record who took which side in yesterday's quarrel, and then tonight's, whose turns are `lines`."""
    _take_sides(world, decisions)
    if lines and (quarrel := find(world, decisions)):
        teller, witness, story = quarrel
        day, source = world.day, utterance_id(world.day, "line", teller)
        for kind, who, words in zip(TURNS, (witness, teller), lines, strict=True):
            hearers, id_ = tuple(it for it in world.present if it != who), utterance_id(day, kind, who)
            world.said.append(Utterance(id_, day, kind, who, hearers, one_line(words), story, source))
            source = id_
        world.denials.append(Denial(witness, teller, story, one_line(lines[0]), day))
        tell_of(world, witness, lines[0])
        deny(world, witness, teller, story)
        world.events.append(Event("gave_the_lie", witness, teller, story.good))
    world.denials = [it for it in world.denials if world.day - it.day < world.rules.signs.testimony_days]


def _take_sides(world: World, decisions: Mapping[str, Decision]) -> None:
    for denial in (it for it in world.denials if it.day == world.day - 1):
        for who in world.present:
            verdicts = [it for it in decisions[who].verdicts if it.claim == denial.story]
            if verdicts and who not in (denial.teller, denial.witness):
                side = denial.teller if any(it.believed for it in verdicts) else denial.witness
                world.events.append(Event("took_side", who, side, denial.story.good))
