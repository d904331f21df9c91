"""A whisper that is answered. A mind decides what it heard and believes, and the rest follows here."""

from dataclasses import replace
from typing import cast

from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.events import Event
from whisperwood.public.market import Claim, Verdict
from whisperwood.public.parley import TURNS, Heard, ParleyView, Retort, Slur, Tastes, Turn
from whisperwood.public.reading import APPEALS, Appeal
from whisperwood.public.view import THE_PATRON, Conviction
from whisperwood.world.feelings import feel, regard_for
from whisperwood.world.luck import pick
from whisperwood.world.moves import Parley, RefusedError
from whisperwood.world.said import Utterance, utterance_id
from whisperwood.world.schemes import records, slurs
from whisperwood.world.schemes.whispers import is_true
from whisperwood.world.state import Ear, Learnt, Sighting, World

_WORTH_NOTING = ("asks forecast", "asks news", "asks source", "asks opinion", "asks why")
_NO_ANSWERS = ("hedges", "withholds", "repeats", "no_forecast", "no_forecast_of", "no_news", "no_news_of")
_ANSWERS_KEPT = 3


def tastes(world: World, who: CreatureId) -> Tastes:
    """Dealt by the seed. The temperament's own appeal has twice the chance of any other."""
    leaning = world.rules.temperaments[world.rules.cast[who].temperament]
    falls_for = pick([*APPEALS, leaning.falls_for], world.seed, f"falls_for/{who}")
    rest = [appeal for appeal in (*APPEALS, leaning.bristles_at) if appeal != falls_for]
    return Tastes(falls_for, pick(rest, world.seed, f"bristles_at/{who}"))


def is_paid_for(world: World, who: CreatureId) -> bool:
    """A parley takes a scheme only once the creature has made out a claim in it."""
    return any(turn.response.heard for turn in world.creatures[who].parley)


def _pitches(world: World, who: CreatureId) -> int:
    return sum(bool(turn.response.heard) for turn in world.creatures[who].parley)


def may_pitch(world: World, who: CreatureId) -> bool:
    """Whether the creature would judge a claim now. Questions and small talk need none of this."""
    ear = world.creatures[who].ear
    whispered = ear and ear.day == world.day and not ear.conviction
    scheme = is_paid_for(world, who) or world.patron.schemes < world.rules.patron.schemes
    return scheme and not whispered and _pitches(world, who) < TURNS


def check_parley(world: World, move: Parley) -> None:
    name, turns = world.rules.cast[move.to].name, world.creatures[move.to].parley
    if turns and turns[-1].response.stance == "refuses":
        raise RefusedError("parley_refused", who=name)
    if len(turns) >= world.rules.parley.patience:
        raise RefusedError("out_of_patience", who=name)
    if move.pitch.claim and _pitches(world, move.to) >= TURNS:
        raise RefusedError("parley_over", who=name, most=TURNS)
    if regard_for(world, move.to) == "hostile":
        raise RefusedError("hostile_ear", who=name)


def hear(world: World, view: ParleyView, place: int, response: Retort | None) -> None:
    """Record one turn, and let it take effect. With no `response`, the mind failed, and nothing follows."""
    who, day, heard = cast(CreatureId, view.creature), world.day, response.heard if response else None
    words, label = view.pitch.words, view.pitch.claim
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
    _remember(world, who, response)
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

    if isinstance(heard, Slur):
        if response.stance == "believes":
            slurs.believe(world, who, heard.against)
        return
    sure = view.tastes.of(response.appeal) == "love"
    verdicts = [
        Verdict(THE_PATRON, heard, response.strength or response.stance),
        *filter(None, [response.also]),
    ]
    records.note_all(world, who, verdicts)
    if believed := [it for it in verdicts if it.believed]:
        _convince(world, who, believed[0].claim, pitch, sure, tuple(believed) if response.strength else ())
    else:
        _retract(world, who, [it.claim for it in verdicts])


def _retract(world: World, who: CreatureId, doubted: list[Claim]) -> None:
    """Its last word stands. It drops a belief that it now doubts, and any of today's on the same good."""
    creature = world.creatures[who]
    if not ((ear := creature.ear) and ear.conviction):
        return
    if ear.day == world.day:
        doubted = [*doubted, *(claim.opposite for claim in doubted)]
    kept = tuple(it for it in ear.settled if it.claim not in doubted)
    if kept:
        creature.ear = replace(ear, claim=kept[0].claim, settled=kept)
    # An ear from an older save has nothing settled, and only the same day's doubt empties it.
    elif ear.settled or (ear.day == world.day and ear.claim in doubted):
        creature.ear = None


def _remember(world: World, who: CreatureId, response: Retort) -> None:
    """Keep what the Patron has learnt for the creature's card, and heed a good word for a neighbour."""
    creature = world.creatures[who]
    for point in response.told:
        table, _, appeal = point.topic.partition(".")
        if point.topic == "sign" and point.good:
            creature.sighting = Sighting(world.day, point.good, point.words)
        elif table in ("hate", "dislike"):
            creature.shown[cast(Appeal, appeal)] = "hate"
        elif table == "for" and response.reading:
            feel(world, who, response.reading.about, "vouched_for")
    if response.act in _WORTH_NOTING and any(it.topic not in _NO_ANSWERS for it in response.told):
        others = [it for it in creature.learnt if it.points != response.told]
        creature.learnt = [*others, Learnt(world.day, response.told)][-_ANSWERS_KEPT:]


def _convince(
    world: World, who: CreatureId, claim: Claim, pitch: str, sure: bool, settled: tuple[Verdict, ...]
) -> None:
    """It keeps the words of every turn on that claim, since the details often come in an earlier turn."""
    creature = world.creatures[who]
    words = " ".join(dict.fromkeys(turn.words for turn in creature.parley if claim in _claims(turn)))
    ear = creature.ear
    again = ear is not None and ear.day == world.day and ear.claim == claim
    was_sure = again and ear is not None and ear.conviction == "sure"
    conviction: Conviction = "sure" if sure or was_sure else "believes"
    creature.ear = Ear(
        PATRON, words, claim, world.day, conviction=conviction, utterance=pitch, settled=settled
    )
    if not again:
        world.ledger.append(Event("true_tip" if is_true(world, claim) else "bait", who, good=claim.good))


def _claims(turn: Turn) -> tuple[Heard | None, ...]:
    return turn.response.heard, turn.response.also.claim if turn.response.also else None


def close(world: World) -> None:
    for creature in world.creatures.values():
        creature.parley = []
