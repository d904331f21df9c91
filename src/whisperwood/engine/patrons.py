"""Every Patron that `--patron` can name: the lab's own two, a bot, or a model."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial

from whisperwood.bots.model_patron import ModelPatron, OnReply, completed_by
from whisperwood.bots.roster import BOTS, new_bot
from whisperwood.councils.entrants import Entrant, entrant, open_entrants
from whisperwood.engine.driver import Player, seen_from_desk
from whisperwood.minds.mind import Mind
from whisperwood.minds.model_mind import ModelMind
from whisperwood.public.cast import CREATURES, CreatureId
from whisperwood.public.market import CLAIMS, Claim
from whisperwood.public.reading import APPEALS
from whisperwood.serving.progress import OnProgress
from whisperwood.support.errors import BadInputError
from whisperwood.support.files import unknown
from whisperwood.world.legends import foresight
from whisperwood.world.luck import hashed, pick, roll, shuffled
from whisperwood.world.moves import Move, Whisper
from whisperwood.world.patron.advice import suggest_pitch
from whisperwood.world.patron.desk import desk
from whisperwood.world.state import World

PATRONS = ("whisperer", "pitcher", *BOTS)


def patron_model(typed: str) -> Entrant | None:
    """The model that a `--patron` names, as COUNCIL:ENTRY. None if it names one of `PATRONS`."""
    if typed.strip().lower() in PATRONS:
        return None
    if ":" not in typed and not typed.strip().lower().endswith(".toml"):
        raise BadInputError(f"{unknown('patron', typed.strip(), PATRONS)} (or give COUNCIL:ENTRY)")
    return as_patron(entrant(typed))


def as_patron(model: Entrant) -> Entrant:
    """The same model without its adapter, since a tuned creature can write only a creature's replies."""
    assert model.entry
    own = {"adapter": None} if model.entry.tuned and not model.entry.url else {}
    entry = model.entry.model_copy(update=own | {"prompt": "instructed", "template": None})
    return Entrant(f"{model.name} as Patron", entry)


def model_player(mind: Mind, seed: int, on_reply: OnReply) -> Player:
    assert isinstance(mind, ModelMind)
    return seen_from_desk(ModelPatron(partial(completed_by, mind), hashed(seed, "patron"), on_reply))


def players(
    typed: str, opened: ExitStack, on_reply: OnReply, report: OnProgress | None = None
) -> Callable[[int], Player]:
    """Gives the Patron for each seed. Closing `opened` unloads its model, if it is one."""
    if not (model := patron_model(typed)):
        return partial(new_patron, typed)
    return partial(model_player, open_entrants([model], opened, report)[model.name], on_reply=on_reply)


def new_patron(name: str, seed: int, favourite: CreatureId | None = None) -> Player:
    """The built-in Patron called `name`: a bot, the whisperer or the pitcher.

    The whisperer whispers to one creature a day, in turn, and to a `favourite` every third day. It never
    trades and depends only on the seed, so every mind under test hears the same stories. In half of all games
    it tells only the truth, and in the rest only lies, so it pays to distrust it after a lie. The pitcher
    tells the same stories in a parley.
    """
    if (name := name.strip().lower()) not in PATRONS:
        raise BadInputError(unknown("patron", name, PATRONS))
    if name in BOTS:
        return seen_from_desk(new_bot(name, seed))
    others: list[CreatureId] = [who for who in CREATURES if who != favourite]
    ears = shuffled(others, seed, "lab/ears")
    if favourite:
        ears = [favourite, *ears[:2], favourite, *ears[2:]]
    return lambda world: _tell(world, ears, aloud=name == "pitcher")


def _tell(world: World, ears: Sequence[CreatureId], *, aloud: bool) -> list[Move]:
    seen = foresight(world)
    truth = Claim(seen.good, seen.direction) if seen else None
    if roll(world.seed, "lab/honest") < 0.5:
        if not truth:
            return []
        claim = truth
    else:
        claim = pick([claim for claim in CLAIMS if claim != truth], world.seed, f"lab/{world.day}/bait")
    who = ears[(world.day - 1) % len(ears)]
    if aloud:
        return [suggest_pitch(desk(world), who, claim, pick(APPEALS, world.seed, f"lab/{world.day}/appeal"))]
    return [Whisper(to=who, good=claim.good, claim=claim.direction)]
