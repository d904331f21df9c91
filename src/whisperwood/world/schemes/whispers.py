"""Putting words in a creature's ear. Whether they are true is written only in the Patron's ledger."""

from whisperwood.phrases import stock_whispers
from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.events import Event
from whisperwood.public.market import Claim
from whisperwood.world.feelings import regard_for
from whisperwood.world.legends import foresight
from whisperwood.world.luck import pick
from whisperwood.world.moves import Bribe, Move, Parley, RefusedError, Whisper
from whisperwood.world.said import Kind, Utterance, utterance_id
from whisperwood.world.state import Ear, World


def is_true(world: World, claim: Claim) -> bool:
    """Whether the Patron knows of a legend to come that bears it out."""
    seen, sprung = foresight(world), world.deck.sprung
    return claim in (seen and seen.claim, sprung and world.rules.legends[sprung].claim)


def hearers(world: World, move: Move) -> list[CreatureId]:
    """Whose ears a whisper, a parley or a paid rumour reaches."""
    if isinstance(move, Whisper | Parley):
        return [move.to]
    if isinstance(move, Bribe) and move.aim == "rumour":
        return [w for w in world.present if w != move.to and regard_for(world, w, move.to) != "hostile"]
    return []


def check_whisper(world: World, move: Whisper) -> None:
    if regard_for(world, move.to) == "hostile":
        raise RefusedError("hostile_ear", who=world.rules.cast[move.to].name)


def whisper(world: World, move: Whisper, place: int) -> None:
    plant(world, PATRON, [move.to], Claim(move.good, move.claim), move.words, place)


def words_for(world: World, claim: Claim, own_words: str) -> str:
    return own_words or pick(stock_whispers(claim), world.seed, f"{world.day}/words")


def plant(world: World, source: str, ears: list[CreatureId], claim: Claim, words: str, place: int) -> None:
    """An ear holds one rumour, so a new one drives out the old."""
    kind: Kind = "whisper" if source == PATRON else "rumour"
    id_, words = utterance_id(world.day, kind, place), words_for(world, claim, words)
    ousts = tuple(dict.fromkeys(ear.utterance for who in ears if (ear := world.creatures[who].ear)))
    world.said.append(
        Utterance(
            id_, world.day, kind, source, tuple(ears), words, claim, move=place, label=claim, ousts=ousts
        )
    )
    for who in ears:
        world.creatures[who].ear = Ear(source, words, claim, world.day, utterance=id_)
    told = ears[0] if source == PATRON else source
    world.ledger.append(Event("true_tip" if is_true(world, claim) else "bait", told, good=claim.good))
