"""`whisperwood probe`."""

import json
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from whisperwood.cli.councils import CouncilOption, open_with_progress
from whisperwood.cli.counting import Counting
from whisperwood.cli.tables import print_table
from whisperwood.support.errors import BadInputError
from whisperwood.support.text import one_line

if TYPE_CHECKING:
    from whisperwood.minds.mind import Mind
    from whisperwood.training.probing import Probe
    from whisperwood.training.sayings import Sighted

Row = TypeVar("Row")

_COUNTS = ("rumours", "followed", "opposed", "ignored")
_MISSES_SHOWN = 5


def probe(
    council: CouncilOption = "pocket",
    rumours: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="JSON lines of words, good and claim.  [default: the test set]"),
    ] = None,
    pitches: Annotated[
        bool, typer.Option("--pitches", help="Try parleys instead of whispers, with the words in FILE.")
    ] = False,
    reading: Annotated[
        bool, typer.Option("--reading", help="Like --pitches, but quicker: the words are only read.")
    ] = False,
    signs: Annotated[
        bool, typer.Option("--signs", help="Have growers read the signs in FILE, or the game's own.")
    ] = False,
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE]", help="JSON lines of words, and what they mean.  [default: the test set]"
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="JSON lines in place of the table.")] = False,
) -> None:
    """Measure how each model takes whispers, parleys or signs. It fails if a model gives no answer."""
    pitches |= reading
    if pitches + signs + bool(rumours) > 1:
        raise BadInputError("give only one of --rumours, --pitches and --signs")
    if pitches:
        _probe_pitches(council, file, as_json, only_read=reading)
    elif signs:
        _probe_signs(council, file, as_json)
    elif file:
        raise BadInputError(f"say what {file} holds: put --rumours, --pitches or --signs before it")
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


def _ask_each(
    council: str, count: int, ask: "Callable[[Mind, Mind, int], Row]"
) -> list[tuple[str, list[Row]]]:
    """Each model's rows. `ask` is given a mind, the council's next mind, and the number of a line."""
    from whisperwood.minds.insisting import insistent

    tell = Counting()
    # The council is opened last so that it closes first. That is what unblocks the threads after Ctrl-C.
    with ThreadPoolExecutor() as threads, open_with_progress(council) as seated:
        minds = list(map(insistent, seated.minds.values()))

        def rows_of(at: int) -> tuple[str, list[Row]]:
            rows = []
            for number in range(count):
                rows.append(ask(minds[at], minds[(at + 1) % len(minds)], number))
                tell(minds[at].name, len(rows), count)
            return minds[at].name, rows

        by_model = list(threads.map(rows_of, range(len(minds))))
    if not all(mind.slow for mind in minds):
        print("A scripted mind cannot read, so it was given each label instead.", file=sys.stderr)
    return by_model


def _probe_pitches(council: str, file: Path | None, as_json: bool, *, only_read: bool) -> None:
    from whisperwood.training import pitching, sayings

    lines = [line for path in ([file] if file else sayings.TEST) for line in sayings.read_pitches(path)]
    by_model = _ask_each(
        council,
        len(lines),
        lambda mind, listener, at: pitching.hearing(mind, None if only_read else listener, lines[at], at),
    )
    if as_json:
        print(*(json.dumps(it._asdict()) for _, heard in by_model for it in heard), sep="\n")
        return
    rows = (
        [model, measure, hits, tries, _rate(hits, tries)]
        for model, heard in by_model
        for measure, (hits, tries) in pitching.rates(heard, lines).items()
    )
    print_table(("model", "measure", "count", "of", "share"), rows)
    for model, heard in by_model:
        misses = [
            f"“{it.words}” was heard as {it.reading}" + f": {it.answer}" * bool(it.answer)
            for it, line in zip(heard, lines, strict=True)
            if pitching.misheard(it, line)
        ]
        _print_misses(model, "misheard", misses)


def _probe_signs(council: str, file: Path | None, as_json: bool) -> None:
    from whisperwood.training import sayings
    from whisperwood.training.asking import NO_ANSWER, StepByStep

    signs = sayings.read_signs(file) if file else sayings.game_signs()
    by_model = _ask_each(
        council, len(signs), lambda mind, _, at: StepByStep(mind).read_sign(signs[at].sign) or NO_ANSWER
    )
    if as_json:
        for model, readings in by_model:
            for sign, read in zip(signs, readings, strict=True):
                print(json.dumps({"model": model, "words": sign.words, "read": read} | sign.model_dump()))
        return

    def share(readings: Sequence[str], counted: "Callable[[Sighted], bool]") -> str:
        hits = [read == sign.claim for sign, read in zip(signs, readings, strict=True) if counted(sign)]
        return _rate(sum(hits), len(hits))

    kinds: dict[str, Callable[[Sighted], bool]] = {
        "read rightly": lambda _: True,
        "oblique": lambda sign: sign.oblique,
        "calm": lambda sign: sign.claim == "calm",
    }
    rows = ([model, len(signs), *(share(read, kind) for kind in kinds.values())] for model, read in by_model)
    print_table(("model", "signs", *kinds), rows)
    for model, readings in by_model:
        misses = [
            f"“{sign.words}” ({sign.good} {sign.claim}) was read as {read}"
            for sign, read in zip(signs, readings, strict=True)
            if read != sign.claim
        ]
        _print_misses(model, "misread", misses)


def _probe_rumours(council: str, rumours: Path | None, as_json: bool) -> None:
    from whisperwood.minds.insisting import insistent
    from whisperwood.training import probing
    from whisperwood.training.asking import one_by_one
    from whisperwood.training.sayings import CLAIMS, read_rumours

    sayings, tell = read_rumours(rumours or CLAIMS), Counting()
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
        misses = [
            f"“{miss.words}” ({miss.claim}) was heard as {miss.heard}: {miss.stance} {miss.reply}"
            for miss in probed.missed
        ]
        _print_misses(model, "did not follow", misses)
