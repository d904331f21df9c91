"""Setting one creature against another, and being found out."""

from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.events import Event
from whisperwood.world.feelings import feel, regard_for
from whisperwood.world.schemes.magistrate import add_heat
from whisperwood.world.state import Grievance, World


def are_friends(world: World, one: CreatureId, other: CreatureId) -> bool:
    regards = {regard_for(world, one, other), regard_for(world, other, one)}
    return bool(regards & {"warm", "devoted"})


def thinks_ill_of(world: World, who: CreatureId) -> list[CreatureId]:
    """Those against whom a slur would tell it nothing new."""
    slurred = [it.against for it in world.grievances if it.who == who]
    feelings, wary = world.creatures[who].feelings, world.rules.feelings.wary
    return [it for it in world.present if it != who and (feelings[it] <= wary or it in slurred)]


def believe(world: World, who: CreatureId, against: str) -> None:
    """The pair fall out, and take their quarrel to the magistrate, who has less time for the Patron."""
    other = next((them for them in world.present if them == against and them != who), None)
    if other is None or other in thinks_ill_of(world, who):
        return
    world.grievances.append(Grievance(who, other, are_friends(world, who, other)))
    feel(world, who, other, "wronged_me")
    feel(world, other, who, "snubbed_me")
    feel(world, who, PATRON, "warned_me")
    add_heat(world, -min(world.patron.heat, world.rules.slurs.cools), "quarrel", who)
    world.events.append(Event("falling_out", who, other))
    for pact in [pact for pact in world.alliances if set(pact.members) == {who, other}]:
        world.alliances.remove(pact)
        world.events.append(Event("alliance_broken", who, other))


def compare_notes(world: World) -> None:
    """At dusk, friends who fell out today may talk it over."""
    for it in world.grievances:
        if it.friends and world.roll(f"notes/{it.who}/{it.against}") < world.rules.slurs.found_out:
            world.events.append(Event("notes_compared", it.who, it.against))
            for one, other in ((it.who, it.against), (it.against, it.who)):
                feel(world, one, other, "made_up")
                feel(world, one, PATRON, "set_us_at_odds")
    world.grievances = []
