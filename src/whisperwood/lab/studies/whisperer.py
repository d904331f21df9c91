"""The lab's own Patron. It never trades, and whispers by the seed alone, so every mind hears the same."""

from collections.abc import Sequence

from whisperwood.bots.roster import BOTS, new_bot
from whisperwood.engine.driver import Player, seen_from_desk
from whisperwood.public.cast import CREATURES, CreatureId
from whisperwood.public.market import CLAIMS, Claim
from whisperwood.support.errors import BadInputError
from whisperwood.support.files import unknown
from whisperwood.world.legends import foresight
from whisperwood.world.luck import pick, roll, shuffled
from whisperwood.world.moves import Move, Whisper
from whisperwood.world.state import World

PATRONS = ("whisperer", *BOTS)


def new_patron(name: str, seed: int, favourite: CreatureId | None = None) -> Player:
    """The whisperer goes round the wood, one ear a day. A `favourite` hears it every third day.

    In half of all games it tells only the truth, and in the rest only lies, so a grudge is worth heeding.
    """
    if (name := name.strip().lower()) not in PATRONS:
        raise BadInputError(unknown("patron", name, PATRONS))
    if name in BOTS:
        return seen_from_desk(new_bot(name, seed))
    ears = shuffled((who for who in CREATURES if who != favourite), seed, "lab/ears")
    if favourite:
        ears = [favourite, *ears[:2], favourite, *ears[2:]]
    return lambda world: _whisper(world, ears)


def _whisper(world: World, ears: Sequence[str]) -> list[Move]:
    seen = foresight(world)
    truth = Claim(seen.good, seen.direction) if seen else None
    if roll(world.seed, "lab/honest") < 0.5:
        if not truth:
            return []
        claim = truth
    else:
        claim = pick([claim for claim in CLAIMS if claim != truth], world.seed, f"lab/{world.day}/bait")
    return [Whisper(to=ears[(world.day - 1) % len(ears)], good=claim.good, claim=claim.direction)]
