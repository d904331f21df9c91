"""The creatures scheme back: the needy beg, a witness blackmails, and a grudge informs."""

from whisperwood.public.cast import CreatureId
from whisperwood.public.events import Event
from whisperwood.world.feelings import regard_for
from whisperwood.world.schemes.magistrate import add_heat
from whisperwood.world.state import Plea, World


def scheme_back(world: World) -> None:
    rules = world.rules.pleas
    for who in world.present:
        creature = world.creatures[who]
        if creature.plea and creature.plea.until <= world.day:
            if creature.plea.kind == "hush":
                _inform(world, who)
            creature.plea = None
        if creature.plea or world.day < creature.schemes_again:
            continue
        regard = regard_for(world, who)
        saw = regard != "devoted" and any(who in stake.witnesses for stake in world.patron.stakes)
        needy = world.purses[who] < rules.poor and not creature.loan
        if not (regard == "hostile" or saw or needy):
            continue
        if world.roll(f"scheme/{who}") >= rules.chance:
            continue
        creature.schemes_again = world.day + rules.rest
        if regard == "hostile":
            _inform(world, who)
        elif world.last_day - world.day >= rules.last_call:
            until = world.day + rules.patience
            creature.plea = Plea("hush", rules.hush, until) if saw else Plea("loan", rules.loan, until)
            world.ledger.append(Event(f"asks_{creature.plea.kind}", who, amount=creature.plea.amount))


def _inform(world: World, who: CreatureId) -> None:
    add_heat(world, world.rules.pleas.informing, "informer", who)
