"""Asking "what if" of a saved game: one move dropped or changed, or one seat given to another mind."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from whisperwood.councils.council import Sitting
from whisperwood.councils.entrants import entrant, open_entrants
from whisperwood.councils.file import read_council
from whisperwood.councils.seating import open_council, seat_council
from whisperwood.engine.driver import make_moves
from whisperwood.engine.game import Day, Game
from whisperwood.public.cast import CREATURES
from whisperwood.saves.fork import Forked, fork
from whisperwood.saves.store import Save
from whisperwood.serving.progress import OnProgress, notice
from whisperwood.support.errors import BadInputError
from whisperwood.support.files import unknown
from whisperwood.world.moves import Move, Parley, RefusedError, read_move


@dataclass(frozen=True, slots=True)
class Supposition:
    """`moves` replace those of `day`. `swap` is a creature, and the mind to play it as the user named it."""

    day: int
    words: str
    moves: list[Move] | None = None
    swap: tuple[str, str] | None = None


def told(move: Move) -> str:
    """A move as KEY=VALUE pairs, the form that --set takes."""
    facts = move.model_dump(exclude_none=True)
    kind = facts.pop("move")
    pairs = (
        f"{key}={value!r}" if key == "words" else f"{key}={value}"
        for key, value in facts.items()
        if value != ""
    )
    return " ".join([kind, *pairs])


def finished_day(save: Save, day: int) -> Day:
    played = save.days_played()
    if not 1 <= day <= played:
        raise BadInputError(f"game {save.id} has no finished day {day}; it has played {played}")
    return next(save.days(first=day))


def _numbered(save: Save, day: int, number: int) -> list[Move]:
    moves: list[Move] = list(finished_day(save, day).moves)
    if not 1 <= number <= len(moves):
        raise BadInputError(f"day {day} has no move {number}; `whisperwood whatif {save.id}` lists the moves")
    return moves


def dropping(save: Save, day: int, number: int) -> Supposition:
    moves = _numbered(save, day, number)
    dropped = moves.pop(number - 1)
    return Supposition(day, f"without “{told(dropped)}” on day {day}", moves)


def _pair(typed: str, option: str, example: str) -> tuple[str, str]:
    key, equals, value = typed.partition("=")
    if not equals:
        raise BadInputError(f"{option} takes a pair such as {example}, not {typed[:60]!r}")
    return key.strip().lower(), value.strip()


def changing(save: Save, day: int, number: int, settings: Sequence[str]) -> Supposition:
    moves = _numbered(save, day, number)
    if not settings:
        raise BadInputError("--change needs at least one --set KEY=VALUE")
    old, changes = moves[number - 1], dict(_pair(typed, "--set", "qty=5") for typed in settings)
    # A model reads only the words, so a new claim needs new words.
    stale = {"words"} if changes.keys() & {"good", "claim"} and not isinstance(old, Parley) else None
    new = moves[number - 1] = read_move(old.model_dump(exclude=stale) | changes, "--set")

    def refuse(day: int, move: Move, why: RefusedError) -> None:
        if move is new:
            raise BadInputError(f"the changed move would be refused: {why}")

    scripted = Sitting(open_council("scripted"), dict.fromkeys(CREATURES, "scripted"))
    make_moves(Game(save.dawn(day)[0]), moves, scripted, refuse)
    return Supposition(day, f"with “{told(new)}” in place of “{told(old)}” on day {day}", moves)


def swapping(save: Save, day: int, typed: str) -> Supposition:
    finished_day(save, day)
    who, mind = _pair(typed, "--swap", "fenn=scripted")
    if who not in CREATURES:
        raise BadInputError(f"--swap: {unknown('creature', who, CREATURES)}")
    return Supposition(day, f"with {who} played by {mind} from day {day}", swap=(who, mind))


def imagine(save: Save, supposed: Supposition, council: str | None, report: OnProgress) -> list[Forked]:
    """Each day is played by the council that played it, unless another is named."""
    names = {save.header.tenure(day).council for day in range(supposed.day, save.days_played() + 1)}
    try:
        files = {name: read_council(name) for name in ([council] if council else names)}
    except BadInputError as error:
        raise BadInputError(str(error) if council else f"{error}; name another with --council") from None
    last = council or save.header.tenure(save.days_played()).council
    file = files[last]
    guests = {supposed.swap[0]: entrant(supposed.swap[1], file)} if supposed.swap else {}
    with ExitStack() as opened:
        councils = {name: opened.enter_context(seat_council(it, report)) for name, it in files.items()}
        hosts, swaps = councils[last].minds, {}
        for who, guest in guests.items():
            loaded = guest.name in hosts and guest.entry == file.models.get(guest.name)
            swaps[who] = (hosts if loaded else open_entrants([guest], opened, report))[guest.name]
        minds = [*swaps.values(), *(mind for seated in councils.values() for mind in seated.minds.values())]
        days = []
        for day in fork(save, lambda name: councils[council or name], supposed.day, supposed.moves, swaps):
            days.append(day)
            if any(mind.slow for mind in minds):
                report(notice("", f"Day {day.real.number} of {save.days_played()}"))
        return days
