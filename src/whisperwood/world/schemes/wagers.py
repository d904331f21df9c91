"""What a creature has staked on a story, and how the price then judges it."""

from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.events import Event
from whisperwood.world.feelings import feel
from whisperwood.world.rules import Reason
from whisperwood.world.state import USUAL_REPUTE, Vindication, Wager, World


def stake(world: World, who: CreatureId, wager: Wager) -> None:
    """A creature holds at most one wager on each story from each source."""
    wagers = world.creatures[who].wagers
    terms = (wager.source, wager.claim, wager.scoffed)
    if all((it.source, it.claim, it.scoffed) != terms for it in wagers):
        wagers.append(wager)


def judge(world: World) -> None:
    """Trust follows only what a creature could see: the price, and any legend that has landed."""
    rules = world.rules.gossip
    for creature in world.creatures.values():
        creature.vindicated = None
    for who, creature in world.creatures.items():
        creature.repute += max(-rules.recovery, min(rules.recovery, USUAL_REPUTE - creature.repute))
        for wager in list(creature.wagers):
            good = wager.claim.good
            moved = (world.prices[good] / wager.price - 1) * wager.claim.sign >= rules.borne_out
            legend = world.legend_on(good)
            proven = moved and legend is not None and legend.claim == wager.claim
            if proven or world.day - wager.day >= rules.judged_after:
                creature.wagers.remove(wager)
                (_settle_quarrel if wager.scoffed else _settle_belief)(world, who, wager, moved)


def _settle_belief(world: World, who: CreatureId, wager: Wager, came_good: bool) -> None:
    rules = world.rules.gossip
    reason: Reason
    if wager.source == PATRON:
        reason = "tip_came_good" if came_good else "tip_fooled_me"
        world.ledger.append(Event(reason, who, good=wager.claim.good))
        feel(world, who, PATRON, reason, rules.sure_anger if wager.sure and not came_good else 1)
    elif wager.source != who:
        feel(world, who, wager.source, "gossip_came_good" if came_good else "gossip_fooled_me")
    if wager.whispered or wager.source == who:
        _move_repute(world, who, rules.called_it if came_good else -rules.cried_wolf)


def _settle_quarrel(world: World, scoffer: CreatureId, wager: Wager, came_good: bool) -> None:
    teller = next(who for who in world.creatures if who == wager.source)
    right, wrong = (teller, scoffer) if came_good else (scoffer, teller)
    _move_repute(world, scoffer, world.rules.gossip.scoff_stake * (-1 if came_good else 1))
    world.creatures[right].vindicated = Vindication(wrong, wager.claim.good)
    world.events.append(Event("proved_right", right, wrong, wager.claim.good))


def _move_repute(world: World, who: CreatureId, change: int) -> None:
    creature = world.creatures[who]
    creature.repute = max(0, min(world.rules.gossip.top_repute, creature.repute + change))
