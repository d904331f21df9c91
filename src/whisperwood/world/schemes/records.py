"""A creature's record of each source: how many of its tips came good and failed, believed or not."""

from collections.abc import Iterable

from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.market import Claim, Verdict
from whisperwood.public.view import THE_PATRON, Record
from whisperwood.world.schemes.wagers import outcome
from whisperwood.world.state import Tally, Wager, World


def note(world: World, who: CreatureId, source: str, claim: Claim) -> None:
    """A tip counts once, however often it is repeated. To tell of a legend that has landed is no tip."""
    tips, legend = world.creatures[who].tips, world.legend_on(claim.good)
    known = any((it.source, it.claim) == (source, claim) for it in tips) or (legend and legend.claim == claim)
    if world.rules.records.most and not known:
        tips.append(Wager(source, claim, world.prices[claim.good], world.day))


def ids_by_name(world: World) -> dict[str, str]:
    """A verdict gives its source by name, and records are kept by id."""
    return {name: who for who, name in world.rules.names.items()} | {THE_PATRON: PATRON}


def note_all(world: World, who: CreatureId, verdicts: Iterable[Verdict]) -> None:
    ids = ids_by_name(world)
    for verdict in verdicts:
        if (source := ids.get(verdict.source, who)) != who:
            note(world, who, source, verdict.claim)


def judge(world: World) -> None:
    rules = world.rules.records
    for creature in world.creatures.values():
        for source, tally in list(creature.records.items()):
            if world.day - tally.day >= rules.fades_after:
                creature.records[source] = Tally(max(0, tally.right - 1), max(0, tally.wrong - 1), world.day)
        for tip in list(creature.tips):
            if (came_good := outcome(world, tip)) is not None:
                creature.tips.remove(tip)
                creature.records[tip.source] = _counted(world, creature.records.get(tip.source), came_good)


def _counted(world: World, tally: Tally | None, came_good: bool) -> Tally:
    """Once a count is full, more of the same wears the other down."""
    right, wrong = (tally.right, tally.wrong) if tally else (0, 0)
    same, other = (right, wrong) if came_good else (wrong, right)
    same, other = (same + 1, other) if same < world.rules.records.most else (same, max(0, other - 1))
    return Tally(same, other, world.day) if came_good else Tally(other, same, world.day)


def record_of(world: World, who: CreatureId, source: str = PATRON) -> Record:
    tally = world.creatures[who].records.get(source)
    return Record(tally.right, tally.wrong) if tally else Record()
