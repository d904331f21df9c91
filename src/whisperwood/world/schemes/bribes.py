"""Bribes: dearer with each use, and likelier to be found out."""

import math

from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.events import Event
from whisperwood.public.market import Claim
from whisperwood.world.feelings import feel, regard_for
from whisperwood.world.moves import MAGISTRATE, Bribe, Purpose, RefusedError
from whisperwood.world.schemes.magistrate import add_heat
from whisperwood.world.schemes.whispers import hearers, plant
from whisperwood.world.state import COURT, World


def bribe_price(world: World, purpose: Purpose, who: CreatureId | None = None) -> int:
    rules = world.rules.bribes
    if purpose == "hush":
        return world.rules.pleas.hush
    price: int = getattr(rules, purpose)
    regard = regard_for(world, who) if who else "neutral"
    coldness = rules.hostile_price if regard == "hostile" else rules.wary_price if regard == "wary" else 1.0
    return math.ceil(price * coldness * (1 + rules.rise * world.patron.bribes.get(purpose, 0)))


def price_of(world: World, move: Bribe) -> int:
    return bribe_price(world, move.aim, None if move.to == MAGISTRATE else move.to)


def exposure(world: World) -> float:
    """The chance that the next bribe is found out."""
    return min(1.0, world.rules.bribes.exposure * (sum(world.patron.bribes.values()) + 1))


def check_bribe(world: World, move: Bribe) -> None:
    if (move.to == MAGISTRATE) != (move.aim == "cool"):
        raise RefusedError("wrong_palm")
    if move.to == MAGISTRATE:
        if not world.patron.heat:
            raise RefusedError("no_case")
        return
    plea = world.creatures[move.to].plea
    if move.aim == "hush" and not (plea and plea.kind == "hush"):
        raise RefusedError("nothing_to_hush", who=world.rules.cast[move.to].name)
    if move.aim == "rumour" and not (move.good and move.claim):
        raise RefusedError("no_claim")


def bribe(world: World, move: Bribe, place: int) -> None:
    patron = world.patron
    world.pay(PATRON, COURT if move.to == MAGISTRATE else move.to, price_of(world, move))
    if move.to == MAGISTRATE:
        add_heat(world, -min(patron.heat, world.rules.bribes.cools), "cooled")
    elif move.aim == "hush":
        # The witness asked for this money, so it is never exposed as a bribe.
        world.creatures[move.to].plea = None
        for stake in patron.stakes:
            stake.witnesses = [who for who in stake.witnesses if who != move.to]
        return
    elif move.aim == "rumour" and move.good and move.claim:
        plant(world, move.to, hearers(world, move), Claim(move.good, move.claim), move.words, place)
    else:
        feel(world, move.to, PATRON, "gift")
        if days := world.rules.signs.silence_days:
            world.creatures[move.to].hushed_until = world.day + days - 1
    patron.bribes[move.aim] = patron.bribes.get(move.aim, 0) + 1
    patron.bribed_today.append(move.to)


def expose(world: World) -> None:
    """Drawn at dusk, so that making a bribe and taking it back tells the player nothing."""
    rules, patron = world.rules.bribes, world.patron
    earlier = sum(patron.bribes.values()) - len(patron.bribed_today)
    for turn, palm in enumerate(patron.bribed_today, start=1):
        if world.roll(f"exposure/{turn}") < rules.exposure * (earlier + turn):
            world.events.append(Event("bribe_exposed", palm))
            add_heat(world, rules.exposed_heat, "bribe", palm)
            for who in world.present:
                if who != palm:
                    feel(world, who, PATRON, "bribe_exposed")
    patron.bribed_today.clear()
