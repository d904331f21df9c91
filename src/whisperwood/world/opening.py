"""The first dawn: a seeded starting situation, so that no fixed opening is best."""

from whisperwood.public.cast import CREATURES, PATRON, CreatureId
from whisperwood.public.events import Event
from whisperwood.public.market import GOODS
from whisperwood.world import feelings, larder, signs
from whisperwood.world.legends import new_deck
from whisperwood.world.luck import pick, roll, shuffled
from whisperwood.world.rules import Rules
from whisperwood.world.state import ACCOUNTS, BANK, HARVEST, Appetite, Creature, Patron, World


def new_world(rules: Rules, seed: int) -> World:
    usual, noise = rules.caravan.usual_price, rules.start.price_noise
    worths = {good: usual * (1 + noise * (2 * roll(seed, f"worth/{good}") - 1)) for good in GOODS}
    world = World(
        rules=rules,
        seed=seed,
        day=1,
        purses=dict.fromkeys(ACCOUNTS, 0),
        larders={account: dict.fromkeys(GOODS, 0) for account in ACCOUNTS},
        prices={},
        caravan={good: Appetite(worth) for good, worth in worths.items()},
        deck=new_deck(rules, seed),
        creatures={
            who: Creature({other: 0 for other in (PATRON, *CREATURES) if other != who}, bonds={})
            for who in CREATURES
        },
        patron=Patron(rules.patron.debt, shorts=dict.fromkeys(GOODS, 0)),
    )
    world.pay(BANK, PATRON, rules.patron.purse)
    for who in CREATURES:
        _settle_in(world, who)
    for name in shuffled(rules.openings, seed, "openings")[: rules.start.openings]:
        _open_with(world, name)
    # The quote that stands before the first auction is the caravan's own.
    world.prices = {good: max(1, round(its.worth * its.mark)) for good, its in world.caravan.items()}
    larder.wake(world)
    signs.appear(world)
    return world


def _settle_in(world: World, who: CreatureId) -> None:
    world.pay(BANK, who, world.rules.larder.purse)
    for good in GOODS:
        world.hand(HARVEST, who, good, world.rules.start.stock)
    others = [other for other in CREATURES if other != who]
    rivals = [o for o in others if any(world.grows(who, g) and world.grows(o, g) for g in GOODS)]
    for rival in rivals:
        feelings.feel(world, who, rival, "rival")
    if strangers := [other for other in others if other not in rivals]:
        feelings.feel(world, who, pick(strangers, world.seed, f"friend/{who}"), "friend")
    world.creatures[who].bonds = dict(world.creatures[who].feelings)


def _open_with(world: World, name: str) -> None:
    opening = world.rules.openings[name]
    who = pick(CREATURES, world.seed, f"opening/{name}/who")
    good = pick(GOODS, world.seed, f"opening/{name}/good")
    for account, change in ((who, opening.creature_purse), (PATRON, opening.patron_purse)):
        world.pay(BANK, account, max(0, change))
        world.pay(account, BANK, min(world.purses[account], max(0, -change)))
    if opening.feeling:
        feelings.shift(world, who, PATRON, "old_times", opening.feeling)
    world.hand(HARVEST, PATRON, good, opening.cellar)
    world.patron.heat += opening.heat
    world.caravan[good].mark *= opening.mark
    world.openings.append(Event(name, who, good=good))
