"""A creature's memory: one bounded integer toward each other, and a few notes on why."""

from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.view import Regard
from whisperwood.world.rules import FeelingRules, Reason
from whisperwood.world.state import Note, World

BOUND = 100
_NOTES_EACH = 5


def regard(points: int, rules: FeelingRules) -> Regard:
    if points <= rules.unsure:
        return "hostile" if points <= rules.hostile else "wary" if points <= rules.wary else "unsure"
    return "devoted" if points >= rules.devoted else "warm" if points >= rules.warm else "neutral"


def regard_for(world: World, who: CreatureId, toward: str = PATRON) -> Regard:
    return regard(world.creatures[who].feelings[toward], world.rules.feelings)


def feel(world: World, who: CreatureId, toward: str, reason: Reason, weight: float = 1.0) -> None:
    change = world.rules.feelings.moved_by[reason] * weight
    if change < 0:
        change *= world.rules.temperaments[world.rules.cast[who].temperament].grudge
    shift(world, who, toward, reason, round(change))


def shift(world: World, who: CreatureId, toward: str, reason: str, change: int) -> None:
    creature = world.creatures[who]
    creature.feelings[toward] = max(-BOUND, min(BOUND, creature.feelings[toward] + change))
    creature.notes.append(Note(world.day, toward, reason, change))
    about_them = [note for note in creature.notes if note.toward == toward]
    if len(about_them) > _NOTES_EACH:
        creature.notes.remove(about_them[0])


def fade(world: World) -> None:
    rate = world.rules.feelings.fading
    step = int(world.day * rate) - int((world.day - 1) * rate)
    if not step:
        return
    for creature in world.creatures.values():
        for toward, points in creature.feelings.items():
            gap = creature.bonds.get(toward, 0) - points
            creature.feelings[toward] = points + max(-step, min(step, gap))
