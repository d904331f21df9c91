"""Saved games as data: chats to train on, and tables of prices, trades and moves.

Only the columns listed in `FORMATS` are written. Those with the Patron's secrets are added only on request.
"""

import csv
import json
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from whisperwood.engine.game import Day
from whisperwood.minds.prompting import Form
from whisperwood.public.market import Claim
from whisperwood.saves.chats import TELLING, Row, chats, is_over, pairs, truth
from whisperwood.saves.store import Save
from whisperwood.support.errors import BadInputError
from whisperwood.support.outputs import Outputs
from whisperwood.support.sheets import Cell, write_csv
from whisperwood.world.moves import Bribe
from whisperwood.world.views import creature_views

_STAND_IN = "stand-in"
_SEATING = ("model", "decided_by")


def _prices(save: Save, day: Day, _form: Form | None) -> Iterator[Row]:
    report, landed = day.report, day.report.public.landed
    for good, quote in report.public.quotes.items():
        yield {
            "good": good,
            "price": quote.price,
            "volume": quote.volume,
            "legend": landed.id if landed and landed.good == good else "",
            "fundamental": report.auctions[good].fundamental,
            "heat": report.heat,
            "fortune": report.fortune,
        }


def _trades(save: Save, day: Day, _form: Form | None) -> Iterator[Row]:
    for good, auction in day.report.auctions.items():
        for lot in (lot for lot in auction.book if lot.filled):
            answer = day.answers.get(lot.account) if lot.kind == "own" else None
            yield {
                "good": good,
                "trader": lot.account,
                "side": lot.side,
                "qty": lot.filled,
                "price": day.report.public.quotes[good].price,
                "limit": lot.price,
                "kind": lot.kind,
                "decided_by": (_STAND_IN if answer.stand_in else answer.model) if answer else "",
            }


def _moves(save: Save, day: Day, _form: Form | None) -> Iterator[Row]:
    told = {it.move: it for it in day.report.said}
    answers = {it.source: it for it in day.report.said if it.kind == "answer"}
    for place, move in enumerate(day.moves):
        row = move.model_dump() | ({"purpose": move.aim} if isinstance(move, Bribe) else {})
        if said := told.get(place):
            row["words"] = said.words
            if isinstance(said.meaning, Claim):
                row["whisper_truth"] = truth(save.morning(day.number).world, said.meaning)
            if answer := answers.get(said.id):
                heard = str(answer.meaning or "none")
                row |= {
                    "heard": heard,
                    "felt": answer.appeal,
                    "stance": answer.stance,
                    "answer": answer.words,
                }
        yield row


def _stories(save: Save, day: Day, _form: Form | None) -> Iterator[Row]:
    """Each story that a creature weighed in the morning, with the evidence that it had."""
    if not is_over(save):
        raise BadInputError(f"game {save.id} is not over, and its stories would give the signs away")
    for view in creature_views(save.morning(day.number).world):
        answer = day.answers[view.creature]
        for verdict in answer.decision.verdicts:
            sign = view.sign if view.sign and view.sign.good == verdict.claim.good else None
            yield view.record_of(verdict.source)._asdict() | {
                "creature": view.creature,
                "source": verdict.source,
                "good": verdict.claim.good,
                "claim": verdict.claim.direction,
                "strength": verdict.strength,
                "sign": sign and sign.words,
                "sign_means": sign and sign.meaning,
                "sign_read": sign and answer.decision.reads,
                "witness": next((it.witness for it in view.testimony if it.denies == verdict.claim), ""),
                "decided_by": _STAND_IN if answer.stand_in else answer.model,
            }


class _Format(NamedTuple):
    file: str
    rows: Callable[[Save, Day, Form | None], Iterator[Row]]
    open_columns: str
    secret_columns: str


FORMATS = {
    "chat": _Format("chat.jsonl", chats, "creature model status messages kind reward", "whisper_truth"),
    "pairs": _Format("pairs.jsonl", pairs, "creature model prompt chosen rejected margin", ""),
    "prices": _Format("prices.csv", _prices, "good price volume legend", "fundamental heat fortune"),
    "trades": _Format("trades.csv", _trades, "good trader side qty price limit kind decided_by", ""),
    "moves": _Format(
        "moves.csv",
        _moves,
        "move to good qty price claim words amount rate term purpose partner legend "
        "against appeal heard felt stance answer act about",
        "whisper_truth",
    ),
    "stories": _Format(
        "stories.csv",
        _stories,
        "creature source good claim strength right wrong sign sign_means sign_read witness decided_by",
        "",
    ),
}

# The others need a finished game.
USUAL_FORMATS = [form for form in FORMATS if form not in ("pairs", "stories")]


def export(
    saves: Sequence[Save], form: str, file: TextIO, secrets: bool = False, prompt: Form | None = None
) -> None:
    """Only finished days are written. Signs, and who plays whom, are secrets too until the game is over."""
    name, rows_of, open_columns, secret_columns = FORMATS[form]
    columns = f"game day {open_columns} {f'seed {secret_columns}' if secrets else ''}".split()

    def rows() -> Iterator[list[Any]]:
        for save in saves:
            unmasked = secrets or is_over(save)
            for day in save.days():
                for row in rows_of(save, day, prompt):
                    if row.get(TELLING) and not unmasked:
                        continue
                    if not unmasked:
                        row |= {key: "" for key in _SEATING if row.get(key) != _STAND_IN}
                    row |= {"game": save.id, "day": day.number, "seed": save.header.seed}
                    yield [row.get(column) for column in columns]

    if name.endswith(".jsonl"):
        for row in rows():
            # A lone surrogate is valid in JSON, but Arrow refuses the file.
            line = json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False)
            file.write(json.dumps(json.loads(line.encode(errors="replace"))) + "\n")
    else:
        heading: list[Cell] = [*columns]
        write_csv(file, [heading])
        write_csv(file, rows())


def export_files(
    saves: Sequence[Save], forms: Sequence[str], out: Path, secrets: bool, prompt: Form | None = None
) -> list[Path]:
    """Write a file for each format, replacing only an export of the same games with the same options."""
    paths = {form: out / FORMATS[form].file for form in forms}
    games = sorted((save.id, save.header.started) for save in saves)
    days = sum(save.days_played() for save in saves)
    told = {save.id for save in saves if secrets}
    outputs = claim_files(list(paths.values()), f"export {games} {secrets} {prompt}", days, told)
    for form, path in paths.items():
        with outputs.open(path) as file:
            export(saves, form, file, secrets, prompt)
    return list(paths.values())


def claim_files(paths: Sequence[Path], command: str, size: int, told: Collection[str] = ()) -> Outputs:
    """People share a whole folder, so refuse one that has the secrets of any game not in `told`."""
    outputs = Outputs(command, paths, size)
    for other in (paths[0].with_name(form.file) for form in FORMATS.values()):
        if other not in paths and (stale := _secrets_in(other).difference(told)):
            raise BadInputError(
                f"{other} holds the secrets of game {min(stale)}, which would lie beside this export; "
                "delete it, or choose another --out"
            )
    return outputs


def _secrets_in(path: Path) -> set[str]:
    """The games whose secrets are in an exported file. Only a row with secrets has a seed."""
    games = set()
    with (
        suppress(OSError, ValueError, TypeError, csv.Error),
        path.open(encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        for row in csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file):
            if "game" in row and "seed" in row:
                games.add(str(row["game"]))
    return games
