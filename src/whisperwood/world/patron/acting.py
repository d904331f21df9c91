"""Making a move. Every check comes before any change, so a refused move leaves the world as it was."""

from collections.abc import Callable

from whisperwood.public.cast import CreatureId
from whisperwood.public.market import WHISPER_BYTES
from whisperwood.public.parley import Slur
from whisperwood.support.text import for_prompt
from whisperwood.world.legends import lands_today
from whisperwood.world.market import trading
from whisperwood.world.moves import (
    MAGISTRATE,
    Ally,
    Bribe,
    Finish,
    Lend,
    Move,
    Parley,
    RefusedError,
    Spring,
    Trade,
    Whisper,
)
from whisperwood.world.schemes import alliances, bribes, credit, parleys, slurs, whispers
from whisperwood.world.state import World

Scheme = Lend | Whisper | Parley | Bribe | Ally
Check = Callable[[World, Move], None]


def scheme_cost(world: World, move: Scheme) -> int:
    match move:
        case Lend():
            return move.amount
        case Bribe():
            return bribes.price_of(world, move)
        case Ally():
            return world.rules.alliances.fee
        case Whisper() | Parley():
            return 0


def check_move(world: World, move: Move) -> None:
    """Raise RefusedError, with the reason, unless `move` can be made now."""
    if world.outcome:
        raise RefusedError("game_over")
    if isinstance(move, Spring | Finish):
        _check_sandbox(world, move)
    elif world.day <= world.patron.frozen_until:
        raise RefusedError("frozen", until=min(world.patron.frozen_until, world.last_day))
    elif isinstance(move, Trade):
        trading.check_trade(world, move)
    else:
        _check_scheme(world, move)


def check_new_move(world: World, move: Move) -> None:
    """Also refuses a move that would do nothing, or undo another. A saved move needs only `check_move`."""
    check_move(world, move)
    if isinstance(move, Trade) and move.move == "short" and move.good == lands_today(world):
        raise RefusedError("short_too_late", good=move.good)
    words = move.words if isinstance(move, Whisper | Parley | Bribe) else ""
    if (fit := len(for_prompt(words, WHISPER_BYTES))) < len(words):
        raise RefusedError("too_wordy", most=fit, length=len(words))
    if isinstance(move, Parley) and move.against:
        _check_slur(world, move.to, move.against)
    asks = isinstance(move, Parley) and not move.pitch.claim
    for who in () if asks else whispers.hearers(world, move):
        ear = world.creatures[who].ear
        if ear and ear.day == world.day and not (ear.conviction and isinstance(move, Parley)):
            raise RefusedError("ear_won" if ear.conviction else "ear_taken", who=world.rules.cast[who].name)


def _check_slur(world: World, who: CreatureId, other: CreatureId) -> None:
    names = world.rules.names
    if (returns := world.creatures[other].returns) is not None:
        raise RefusedError("banished", who=names[other], until=returns)
    # Repeating a slur in one parley takes no second scheme, and is a way to try other appeals.
    repeated = any(turn.response.heard == Slur(other) for turn in world.creatures[who].parley)
    if other in slurs.thinks_ill_of(world, who) and not repeated:
        raise RefusedError("slur_is_no_news", who=names[who], other=names[other])


def objection(world: World, move: Move, check: Check = check_new_move) -> RefusedError | None:
    try:
        check(world, move)
    except RefusedError as refusal:
        return refusal
    return None


def allowed(world: World, move: Move, check: Check = check_new_move) -> bool:
    return objection(world, move, check) is None


def _check_sandbox(world: World, move: Spring | Finish) -> None:
    if not world.rules.sandbox:
        raise RefusedError("sandbox_only")
    if isinstance(move, Finish):
        if world.day == world.last_day:
            raise RefusedError("last_day")
        return
    if move.legend not in world.rules.legends:
        raise RefusedError("no_legend", legend=move.legend)
    if world.deck.sprung:
        raise RefusedError("already_sprung")


def _check_scheme(world: World, move: Scheme) -> None:
    goes_on = isinstance(move, Parley) and (parleys.is_paid_for(world, move.to) or not move.pitch.claim)
    if world.patron.schemes >= world.rules.patron.schemes and not goes_on:
        raise RefusedError("no_schemes", most=world.rules.patron.schemes)
    for who in _approached(move):
        if (returns := world.creatures[who].returns) is not None:
            raise RefusedError("banished", who=world.rules.cast[who].name, until=returns)
    match move:
        case Lend():
            credit.check_loan(world, move)
        case Whisper():
            whispers.check_whisper(world, move)
        case Parley():
            parleys.check_parley(world, move)
        case Bribe():
            bribes.check_bribe(world, move)
        case Ally():
            alliances.check_alliance(world, move)
    trading.require_cash(scheme_cost(world, move), trading.free_cash(world))


def _approached(move: Scheme) -> list[CreatureId]:
    if isinstance(move, Ally):
        return alliances.creatures_in(move)
    return [] if move.to == MAGISTRATE else [move.to]


def make_move(world: World, move: Move, place: int = 0) -> None:
    """`place` is the move's among the day's moves. A parley changes nothing until it is answered."""
    check_move(world, move)
    match move:
        case Parley():
            return
        case Trade():
            world.patron.orders.append(trading.lot_for(move))
        case Spring():
            world.deck.sprung = move.legend
        case Finish():
            world.closes = world.day
        case Lend():
            credit.lend(world, move)
        case Whisper():
            whispers.whisper(world, move, place)
        case Bribe():
            bribes.bribe(world, move, place)
        case Ally():
            alliances.ally(world, move)
    if isinstance(move, Scheme):
        world.patron.schemes += 1
