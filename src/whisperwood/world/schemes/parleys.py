"""A whisper that is answered. A mind decides what it heard and believes, and the rest follows here."""

from dataclasses import replace
from typing import cast

from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.events import Event
from whisperwood.public.market import Claim
from whisperwood.public.parley import APPEALS, TURNS, ParleyView, Retort, Slur, Tastes, Turn
from whisperwood.public.view import Conviction
from whisperwood.world.feelings import feel, regard_for
from whisperwood.world.luck import pick
from whisperwood.world.moves import Parley, RefusedError
from whisperwood.world.said import Utterance, utterance_id
from whisperwood.world.schemes import slurs
from whisperwood.world.schemes.whispers import is_true
from whisperwood.world.state import Ear, World


def tastes(world: World, who: CreatureId) -> Tastes:
    """Dealt by the seed. The temperament's own appeal has twice the chance of any other."""
    leaning = world.rules.temperaments[world.rules.cast[who].temperament]
    falls_for = pick([*APPEALS, leaning.falls_for], world.seed, f"falls_for/{who}")
    rest = [appeal for appeal in (*APPEALS, leaning.bristles_at) if appeal != falls_for]
    return Tastes(falls_for, pick(rest, world.seed, f"bristles_at/{who}"))


def is_paid_for(world: World, who: CreatureId) -> bool:
    """A parley takes a scheme only once the creature has made out a claim in it."""
    return any(turn.response.heard for turn in world.creatures[who].parley)


def check_parley(world: World, move: Parley) -> None:
    name, turns = world.rules.cast[move.to].name, world.creatures[move.to].parley
    if turns and turns[-1].response.stance == "refuses":
        raise RefusedError("parley_refused", who=name)
    if len(turns) >= TURNS:
        raise RefusedError("parley_over", who=name, most=TURNS)
    if regard_for(world, move.to) == "hostile":
        raise RefusedError("hostile_ear", who=name)


def hear(world: World, view: ParleyView, place: int, response: Retort | None) -> None:
    """Record one turn, and let it take effect. With no `response`, the mind failed, and nothing follows."""
    who, day, heard = cast(CreatureId, view.creature), world.day, response.heard if response else None
    words, label, _ = view.pitch
    pitch, answer = utterance_id(day, "pitch", place), utterance_id(day, "answer", place)
    world.said.append(Utterance(pitch, day, "pitch", PATRON, (who,), words, heard, move=place, label=label))
    if not response:
        return
    before = world.creatures[who].ear
    _take_effect(world, who, view, response, pitch)
    after = world.creatures[who].ear
    ousts = (before.utterance,) if before and not (after and after.claim == before.claim) else ()
    said = Utterance(answer, day, "answer", who, (PATRON,), response.say, heard, pitch)
    world.said.append(replace(said, stance=response.stance, appeal=response.appeal, ousts=ousts))


def _take_effect(world: World, who: CreatureId, view: ParleyView, response: Retort, pitch: str) -> None:
    creature, heard = world.creatures[who], response.heard
    if heard and not is_paid_for(world, who):
        world.patron.schemes += 1
    creature.parley.append(Turn(view.pitch.words, response))
    if not heard:
        return
    creature.shown[response.appeal] = response.taste
    if response.appeal == "fear":
        feel(world, who, PATRON, "frightened_me")
    elif response.appeal == "flattery":
        creature.flattered += 1
        feel(world, who, PATRON, "flattered_me", 1 / creature.flattered)
    if response.stance == "refuses":
        feel(world, who, PATRON, "pestered_me")

    ear = creature.ear
    if isinstance(heard, Slur):
        if response.stance == "believes":
            slurs.believe(world, who, heard.against)
    elif response.stance == "believes":
        _convince(world, who, heard, pitch, sure=view.tastes.of(response.appeal) == "love")
    elif ear and ear.conviction and ear.day == world.day and ear.claim.good == heard.good:
        # Its last word on a good is the one that stands.
        creature.ear = None


def _convince(world: World, who: CreatureId, claim: Claim, pitch: str, sure: bool) -> None:
    """It keeps the words of every turn on that claim, since the details often come in an earlier turn."""
    creature = world.creatures[who]
    words = " ".join(dict.fromkeys(turn.words for turn in creature.parley if turn.response.heard == claim))
    ear = creature.ear
    again = ear is not None and ear.day == world.day and ear.claim == claim
    was_sure = again and ear is not None and ear.conviction == "sure"
    conviction: Conviction = "sure" if sure or was_sure else "believes"
    creature.ear = Ear(PATRON, words, claim, world.day, conviction=conviction, utterance=pitch)
    if not again:
        world.ledger.append(Event("true_tip" if is_true(world, claim) else "bait", who, good=claim.good))


def close(world: World) -> None:
    for creature in world.creatures.values():
        creature.parley = []
