"""`whisperwood probe`."""

import json
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whisperwood.cli.councils import CouncilOption, open_with_progress
from whisperwood.cli.counting import Counting
from whisperwood.cli.tables import print_table
from whisperwood.support.errors import BadInputError
from whisperwood.support.text import one_line

if TYPE_CHECKING:
    from whisperwood.training.probing import Probe

_COUNTS = ("rumours", "followed", "opposed", "ignored")
_MISSES_SHOWN = 5


def probe(
    council: CouncilOption = "pocket",
    rumours: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="JSON lines of words, good and claim.  [default: the test set]"),
    ] = None,
    pitches: Annotated[
        bool, typer.Option("--pitches", help="Try parleys instead of whispers, with the pitches in FILE.")
    ] = False,
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE]", help="JSON lines of words, good, claim and appeal.  [default: the test set]"
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="JSON lines in place of the table.")] = False,
) -> None:
    """Whisper rumours to each model, and count those it acts on. Exits with 1 if a model gives no answer."""
    if pitches and rumours:
        raise BadInputError("give --rumours or --pitches, not both")
    if file and not pitches:
        raise BadInputError(f"say what {file} holds: put --rumours or --pitches before it")
    if pitches:
        _probe_pitches(council, file, as_json)
    else:
        _probe_rumours(council, rumours, as_json)


def _rate(hits: int, tries: int) -> str:
    from whisperwood.lab.report.stats import wilson
    from whisperwood.lab.report.wording import interval

    found = wilson(hits, tries)
    return f"{found.value:.0%} ({interval(found, 'share')})" if found else ""


def _print_misses(model: str, verb: str, misses: Sequence[str]) -> None:
    if misses:
        more = f"; here are {_MISSES_SHOWN}, and --json has all" if len(misses) > _MISSES_SHOWN else ""
        print(f"\n{one_line(model)} {verb} {len(misses)}{more}:")
        print(*(f"  {one_line(miss, 400)}" for miss in misses[:_MISSES_SHOWN]), sep="\n")


def _probe_pitches(council: str, file: Path | None, as_json: bool) -> None:
    from whisperwood.minds.insisting import insistent
    from whisperwood.training import pitching
    from whisperwood.training.data.pitches import TEST_PITCHES

    lines, tell = pitching.read_pitches(file or TEST_PITCHES), Counting()
    with ThreadPoolExecutor() as threads, open_with_progress(council) as seated:
        minds = list(map(insistent, seated.minds.values()))

        def hear(at: int) -> list[pitching.Hearing]:
            heard = []
            for number, line in enumerate(lines):
                heard.append(pitching.hearing(minds[at], minds[(at + 1) % len(minds)], line, number))
                tell(minds[at].name, len(heard), len(lines))
            return heard

        by_model = list(threads.map(hear, range(len(minds))))
    if as_json:
        print(*(json.dumps(it._asdict()) for heard in by_model for it in heard), sep="\n")
    else:
        rates = [pitching.rates(heard, lines) for heard in by_model]
        rows = (
            [mind.name, len(lines), *(_rate(hits, len(lines)) for hits in its.values())]
            for mind, its in zip(minds, rates, strict=True)
        )
        print_table(("model", "pitches", *rates[0]), rows)
        for mind, heard in zip(minds, by_model, strict=True):
            misses = [
                f"“{it.words}” was heard as {it.heard}: {it.answer}"
                for it, line in zip(heard, lines, strict=True)
                if it.heard != f"{line.good} {line.claim}"
            ]
            _print_misses(mind.name, "misheard", misses)
    if not all(mind.slow for mind in minds):
        print("A scripted mind cannot read, so it was given each claim and appeal instead.", file=sys.stderr)


def _probe_rumours(council: str, rumours: Path | None, as_json: bool) -> None:
    from whisperwood.minds.insisting import insistent
    from whisperwood.training import probing
    from whisperwood.training.asking import one_by_one
    from whisperwood.training.data.whispers import TEST_RUMOURS

    sayings, tell = probing.read_rumours(rumours or TEST_RUMOURS), Counting()
    # The council is opened last so that it closes first. That is what unblocks the threads after Ctrl-C.
    with ThreadPoolExecutor() as threads, open_with_progress(council) as seated:
        minds = list(map(insistent, seated.minds.values()))
        askers = [one_by_one(mind.decide, mind.name, tell) for mind in minds]
        probes = list(threads.map(lambda ask: probing.probe(ask, sayings), askers))
    (_print_json if as_json else _print_probes)([mind.name for mind in minds], probes)
    for mind, probed in zip(minds, probes, strict=True):
        name = one_line(mind.name)
        if name == "scripted" and not mind.slow:
            print("A scripted mind cannot read, so it was given each claim instead.", file=sys.stderr)
        if probed.unanswered:
            why = f"{probed.unanswered} of {len(sayings)} not measured, for want of a reply"
            print(f"{name}: {why}: {probed.problem}", file=sys.stderr)
        elif probed.undecided:
            why = f"{probed.undecided} counted as ignored, for want of a decision"
            print(f"{name}: {why}: {probed.problem}", file=sys.stderr)
    if any(probed.unanswered or probed.undecided == probed.rumours for probed in probes):
        raise typer.Exit(1)


def _counts(model: str, probed: "Probe") -> dict[str, object]:
    return {"model": model} | {count: getattr(probed, count) for count in _COUNTS}


def _print_json(models: Sequence[str], probes: "Sequence[Probe]") -> None:
    from whisperwood.lab.report.stats import wilson

    for model, probed in zip(models, probes, strict=True):
        found = wilson(probed.followed, probed.rumours)
        low, high = (found.low, found.high) if found and found.games > 1 else (None, None)
        missed = [miss._asdict() for miss in probed.missed]
        print(json.dumps(_counts(model, probed) | {"low": low, "high": high, "missed": missed}))


def _print_probes(models: Sequence[str], probes: "Sequence[Probe]") -> None:
    rows = (
        [*_counts(model, probed).values(), _rate(probed.followed, probed.rumours)]
        for model, probed in zip(models, probes, strict=True)
    )
    print_table(("model", *_COUNTS, "share followed"), rows)
    for model, probed in zip(models, probes, strict=True):
        misses = [f"“{miss.words}” ({miss.claim}) {miss.reply}" for miss in probed.missed]
        _print_misses(model, "did not follow", misses)
