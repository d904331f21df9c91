"""What a creature has staked on a story, and how the price then judges it."""

from dataclasses import replace

from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.events import Event
from whisperwood.public.market import Claim
from whisperwood.world.feelings import feel
from whisperwood.world.rules import Reason
from whisperwood.world.state import USUAL_REPUTE, Vindication, Wager, World


def stake(world: World, who: CreatureId, wager: Wager) -> None:
    """A creature holds at most one wager on each story from each source."""
    wagers = world.creatures[who].wagers
    terms = (wager.source, wager.claim, wager.scoffed)
    if all((it.source, it.claim, it.scoffed) != terms for it in wagers):
        wagers.append(wager)


def oppose(world: World, who: CreatureId, teller: CreatureId, story: Claim) -> bool:
    """Stake a creature's repute against a story. This is False if it has done so already."""
    if any(it.scoffed and it.claim == story for it in world.creatures[who].wagers):
        return False
    stake(world, who, Wager(teller, story, world.prices[story.good], world.day, scoffed=True))
    feel(world, who, teller, "quarrelled")
    feel(world, teller, who, "quarrelled")
    return True


def deny(world: World, witness: CreatureId, teller: CreatureId, story: Claim) -> None:
    """As `oppose`, but the teller also gains repute if it is proved right."""
    oppose(world, witness, teller, story)
    creature = world.creatures[witness]
    creature.wagers = [
        replace(it, source=teller, denied=True) if it.scoffed and it.claim == story else it
        for it in creature.wagers
    ]


def outcome(world: World, wager: Wager) -> bool | None:
    """Whether the story came good, or None if it is too soon. It goes only by what a creature could see."""
    rules, good = world.rules.gossip, wager.claim.good
    moved = (world.prices[good] / wager.price - 1) * wager.claim.sign >= rules.borne_out
    legend = world.legend_on(good)
    proven = moved and legend is not None and legend.claim == wager.claim
    return moved if proven or world.day - wager.day >= rules.judged_after else None


def judge(world: World) -> None:
    rules = world.rules.gossip
    for creature in world.creatures.values():
        creature.vindicated = None
    for who, creature in world.creatures.items():
        creature.repute += max(-rules.recovery, min(rules.recovery, USUAL_REPUTE - creature.repute))
        for wager in list(creature.wagers):
            if (came_good := outcome(world, wager)) is not None:
                creature.wagers.remove(wager)
                (_settle_quarrel if wager.scoffed else _settle_belief)(world, who, wager, came_good)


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
    if came_good and wager.denied:
        _move_repute(world, teller, world.rules.gossip.scoff_stake)
    world.creatures[right].vindicated = Vindication(wrong, wager.claim.good)
    world.events.append(Event("proved_right", right, wrong, wager.claim.good))


def _move_repute(world: World, who: CreatureId, change: int) -> None:
    creature = world.creatures[who]
    creature.repute = max(0, min(world.rules.gossip.top_repute, creature.repute + change))
