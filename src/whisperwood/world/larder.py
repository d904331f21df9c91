"""Scarcity: what is harvested, eaten, burnt and left to rot."""

from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.events import SEASONS, Event
from whisperwood.public.market import GOODS, Good
from whisperwood.world.state import HARVEST, MEALS, ROT, World


def wake(world: World) -> None:
    """Bring in the morning's harvests, and set the day's needs."""
    rules = world.rules.larder
    usual = {good: _usual_need(world, good) for good in GOODS}
    for who in world.present:
        character = world.rules.cast[who]
        main = rules.main_harvest + (rules.extra_firewood if character.main == "firewood" else 0)
        _harvest(world, who, character.main, main)
        _harvest(world, who, character.side, rules.side_harvest)
        # The rich need more of everything, so that no purse grows without limit.
        luxury = world.purses[who] // rules.comfort
        world.creatures[who].needs = {good: need + luxury for good, need in usual.items()}


def _usual_need(world: World, good: Good) -> int:
    rules, legend = world.rules.larder, world.legend_on(good)
    need = rules.fire[SEASONS.index(world.season)] if good == "firewood" else rules.meal
    return need + (legend.need if legend else 0)


def _harvest(world: World, who: CreatureId, good: Good, usual: int) -> None:
    rules, legend = world.rules.larder, world.legend_on(good)
    weather = 1 + rules.harvest_noise * (2 * world.roll(f"harvest/{who}/{good}") - 1)
    vigour = 1 - rules.frailty * (1 - world.creatures[who].wellbeing / 100)
    crop = usual * world.rules.cast[who].skill * weather * vigour * (legend.harvest if legend else 1)
    world.hand(HARVEST, who, good, round(crop))


def sup(world: World) -> None:
    """Each creature uses up what it needs. What it lacks costs it wellbeing, and a bill from the healer."""
    rules = world.rules.larder
    for who in world.present:
        creature = world.creatures[who]
        missed = 0
        for good, need in creature.needs.items():
            eaten = min(need, world.free_stock(who, good))
            world.hand(who, MEALS, good, eaten)
            if lacking := need - eaten:
                missed += lacking
                creature.arrears += round(lacking * world.prices[good] * rules.healer)
        mended = creature.wellbeing + (100 - creature.wellbeing) * rules.mending
        creature.wellbeing = max(0, round(mended) - missed * rules.hunger)
        # The healer waits until any loan is repaid, and leaves enough pebbles to buy tomorrow's food.
        if not creature.loan:
            paid = max(0, min(creature.arrears, world.purses[who] - rules.healer_leaves))
            world.pay(who, MEALS, paid)
            creature.arrears -= paid


def spoil(world: World) -> None:
    for who, creature in world.creatures.items():
        _spoil(world, who)
        if creature.loan:
            pledged = creature.loan.pledged
            for good, units in pledged.items():
                pledged[good] = min(units, world.larders[who][good])
    world.ledger += [Event("rot", good=good, amount=units) for good, units in _spoil(world, PATRON).items()]


def _spoil(world: World, account: str) -> dict[Good, int]:
    lost = {}
    for good, held in world.larders[account].items():
        if held:
            # Rounded up or down at random, so that 12% of three berries still rots now and then.
            units = int(held * world.rules.larder.rot[good] + world.roll(f"rot/{account}/{good}"))
            if units:
                world.hand(account, ROT, good, units)
                lost[good] = units
    return lost
