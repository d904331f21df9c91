"""The firewall's one gate. A View is built up from what may be known, never cut down from the world."""

from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.market import GOODS, Claim, Good
from whisperwood.public.parley import Acquaintance, ParleyView
from whisperwood.public.view import (
    THE_PATRON,
    Feeling,
    Hearsay,
    ProvedRight,
    Remark,
    Rumour,
    Stall,
    Talk,
    Testimony,
    View,
)
from whisperwood.world.feelings import regard, regard_for
from whisperwood.world.legends import news
from whisperwood.world.moves import Parley
from whisperwood.world.schemes.gossip import Stories, fresh_stories, most_trusted, scoffers, stories_heard
from whisperwood.world.schemes.parleys import may_pitch, tastes
from whisperwood.world.schemes.quarrels import is_hushed
from whisperwood.world.schemes.records import record_of
from whisperwood.world.signs import sign_of
from whisperwood.world.state import World

_FEELINGS_KEPT = 3


def creature_views(world: World) -> list[View]:
    stories = fresh_stories(world)
    names = world.rules.names | {PATRON: THE_PATRON}
    return [_view(world, who, stories, names) for who in world.present]


def stall_for(world: World, who: CreatureId, good: Good) -> Stall:
    need = world.creatures[who].needs[good]
    return Stall(good, world.prices[good], world.free_stock(who, good), need, world.grows(who, good))


def parley_view(world: World, move: Parley) -> ParleyView:
    who, names = move.to, world.rules.names | {PATRON: THE_PATRON}
    others = [other for other in world.present if other != who]
    return ParleyView(
        morning=_view(world, who, fresh_stories(world), names),
        tastes=tastes(world, who),
        known=tuple(_acquaintance(world, who, other, names[other]) for other in (PATRON, *others)),
        pitch=move.pitch,
        earlier=tuple(world.creatures[who].parley),
        may_pitch=may_pitch(world, who),
    )


def _acquaintance(world: World, who: CreatureId, other: str, name: str) -> Acquaintance:
    hurts = [note for note in world.creatures[who].notes if note.toward == other and note.change < 0]
    grievance = min(hurts, key=lambda note: note.change).reason if hurts else ""
    grows = tuple(
        good for them, it in world.rules.cast.items() if them == other for good in (it.main, it.side)
    )
    return Acquaintance(other, name, regard_for(world, who, other), grievance, grows)


def _distrusts(world: World, who: CreatureId, other: CreatureId) -> bool:
    return regard_for(world, who, other) in ("wary", "hostile")


def _hearsay(world: World, who: CreatureId, claim: Claim, tellers: list[CreatureId]) -> Hearsay:
    """A scoffer counts against a story, unless the listener distrusts it."""
    teller = most_trusted(world, who, tellers)
    against = sum(it != who and not _distrusts(world, who, it) for it in scoffers(world, claim))
    others = max(0, len(tellers) - 1 - against)
    them = world.creatures[teller]
    return Hearsay(world.rules.cast[teller].name, them.said, others, them.saw)


def _view(world: World, who: CreatureId, stories: Stories, names: dict[str, str]) -> View:
    creature, heard = world.creatures[who], stories_heard(who, stories)
    ear, loan, right = creature.ear, creature.loan, creature.vindicated
    # Those with a fresh story speak first; whoever is still telling a stale one is not listened to.
    speakers = [teller for tellers in stories.values() for teller in tellers if teller != who]
    speakers += [other for other, them in world.creatures.items() if other != who and not them.expects]
    return View(
        creature=who,
        character=world.rules.cast[who],
        day=world.day,
        purse=world.purses[who],
        borrowed=loan.principal if loan and not loan.called else 0,
        stalls=tuple([stall_for(world, who, good) for good in GOODS]),
        feelings=_strongest_feelings(world, who, names),
        news=news(world),
        talk=tuple(Talk(claim, tuple(names[t] for t in tellers)) for claim, tellers in heard.items()),
        remarks=tuple([Remark(names[s], said) for s in speakers if (said := world.creatures[s].said)]),
        rumour=Rumour(names[ear.source], ear.words, ear.claim, ear.settled) if ear else None,
        hearsay=tuple(_hearsay(world, who, claim, tellers) for claim, tellers in heard.items()),
        conviction=ear.conviction if ear else None,
        proved_right=ProvedRight(names[right.over], right.good) if right else None,
        days_left=world.rules.days - world.day,
        healer=round(100 * world.rules.larder.healer),
        sign=sign_of(world, who),
        records=tuple([(names[source], record_of(world, who, source)) for source in creature.records]),
        testimony=tuple(
            [
                Testimony(names[it.witness], it.story, it.words)
                for it in world.denials
                if it.witness != who and not _distrusts(world, who, it.witness)
            ]
        ),
        hushed=is_hushed(world, who),
    )


def _strongest_feelings(world: World, who: CreatureId, names: dict[str, str]) -> tuple[Feeling, ...]:
    """The three strongest, except that a feeling for the Patron always keeps its place."""
    feelings = world.creatures[who].feelings
    ranked = sorted(feelings, key=lambda other: (other != PATRON, -abs(feelings[other])))
    regards = [(other, regard(feelings[other], world.rules.feelings)) for other in ranked]
    return tuple(
        [Feeling(names[other], felt) for other, felt in regards if felt != "neutral"][:_FEELINGS_KEPT]
    )
