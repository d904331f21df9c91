"""`whisperwood whatif`."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from whisperwood.cli.councils import shown_progress
from whisperwood.cli.tables import print_table
from whisperwood.public.market import GOODS
from whisperwood.support.errors import BadInputError
from whisperwood.support.text import one_line

if TYPE_CHECKING:
    from whisperwood.engine.game import Day
    from whisperwood.saves.fork import Forked


def whatif(
    game: Annotated[str, typer.Argument(help="As `whisperwood games` lists them.")],
    day: Annotated[int | None, typer.Option(metavar="N", help="The day on which to make the change.")] = None,
    drop: Annotated[int | None, typer.Option(metavar="MOVE", help="Leave out that move of the day.")] = None,
    change: Annotated[int | None, typer.Option(metavar="MOVE", help="Alter that move, with --set.")] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Such as qty=5. May be repeated.")
    ] = None,
    swap: Annotated[
        str | None, typer.Option(metavar="CREATURE=MIND", help="Give one seat to any mind that duel takes.")
    ] = None,
    council: Annotated[str | None, typer.Option(metavar="C", help="Play on with another council.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Replay a saved game with one thing changed. With no change, list its moves."""
    from whisperwood.saves import whatif as asking
    from whisperwood.saves.store import Save

    save = Save(game.strip())
    changes = sum(option is not None for option in (drop, change, swap))
    if changes > 1:
        raise BadInputError("give just one of --drop, --change and --swap")
    if settings and change is None:
        raise BadInputError("--set goes with --change MOVE")
    if day is None and swap is None and changes:
        raise BadInputError("say which day's move is meant, with --day")
    day_one = 1 if day is None else day
    if drop is not None:
        supposed = asking.dropping(save, day_one, drop)
    elif change is not None:
        supposed = asking.changing(save, day_one, change, settings or [])
    elif swap is not None:
        supposed = asking.swapping(save, day_one, swap)
    else:
        days = save.days() if day is None else [asking.finished_day(save, day)]
        moves = [(it.number, place, move) for it in days for place, move in enumerate(it.moves, start=1)]
        rows = [{"day": on, "number": place, **move.model_dump()} for on, place, move in moves]
        lines = [f"day {on}, move {place}: {one_line(asking.told(move))}" for on, place, move in moves]
        print(json.dumps({"moves": rows}) if as_json else "\n".join(lines) or "The Patron made no moves.")
        return

    with shown_progress() as report:
        forked = asking.imagine(save, supposed, council, report)
    if as_json:
        paths = [
            {"day": it.real.number, "real": _facts(it.real), "imagined": _facts(it.imagined)}
            | {"refused": [move.model_dump() for move in it.refused]}
            for it in forked
        ]
        print(json.dumps({"game": save.id, "estimate": True, "change": supposed.words, "days": paths}))
        return
    print(one_line(f"An estimate: game {save.id} {supposed.words}."))
    print("Each cell is what happened, then → what might have, where they differ.\n")
    print_table(("day", *GOODS, "heat", "fortune"), map(_row, forked))
    print()
    for line in _notes(forked, save.days_played()):
        print(one_line(line))
    if council:
        print(one_line(f"Where a creature's morning changed, it was put to {council}."))


def _facts(day: "Day") -> dict[str, Any]:
    return {
        "prices": {good: quote.price for good, quote in day.report.public.quotes.items()},
        "heat": day.report.heat,
        "fortune": day.report.fortune,
        "stand_ins": sum(answer.stand_in for answer in day.answers.values()),
    }


def _row(day: "Forked") -> list[str]:
    real, imagined = (
        [*it["prices"].values(), it["heat"], it["fortune"]] for it in map(_facts, (day.real, day.imagined))
    )
    pairs = zip(real, imagined, strict=True)
    return [str(day.real.number), *(f"{was}" if was == might else f"{was} → {might}" for was, might in pairs)]


def _notes(forked: "list[Forked]", days_played: int) -> Iterator[str]:
    from whisperwood.saves.whatif import told

    last = forked[-1]
    real, imagined = last.real.report.fortune, last.imagined.report.fortune
    yield f"Your fortune on day {last.real.number}: {real}, and perhaps {imagined} ({imagined - real:+})."
    if last.real.number < days_played:
        yield f"That path ends in exile on day {last.real.number}."
    for day in forked:
        yield from (f"On day {day.real.number}, that path refuses: {told(move)}" for move in day.refused)
    if stand_ins := sum(_facts(day.imagined)["stand_ins"] for day in forked):
        yield f"A scripted stand-in made {stand_ins} of that path's decisions, since a model gave none."
    yield "The luck is the same, and you repeat your later moves blindly."
