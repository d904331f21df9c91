"""`whisperwood improve`."""

import sys
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from whisperwood.cli import studies
from whisperwood.cli.councils import shown_progress
from whisperwood.cli.counting import Counting
from whisperwood.cli.options import JsonOption
from whisperwood.support.errors import BadInputError


def improve(
    mind: Annotated[str, typer.Argument(help="An adapter that `train` made: its folder, or COUNCIL:ENTRY.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the new adapter, and its duel with the old.")],
    games: Annotated[int, typer.Option(metavar="N", min=1, help="Games to learn from.")] = 10,
    steps: Annotated[int, typer.Option(metavar="N", min=1, help="Steps of training.")] = 20,
    judge: Annotated[int, typer.Option(metavar="N", min=1, help="Held-out seeds for the duel.")] = 30,
    days: studies.Days = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="The first game's seed.")] = 0,
    fresh: Annotated[bool, typer.Option("--fresh", help="Train again, ignoring the checkpoint.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Train an adapter on its own best play, then duel it with the original. Run it again to resume."""
    from whisperwood.councils.entrants import Entrant, entrant
    from whisperwood.councils.file import read_council
    from whisperwood.lab.command import INTERRUPTED
    from whisperwood.lab.runner import Effort
    from whisperwood.lab.studies import study
    from whisperwood.lab.studies.journal import recorded_identity
    from whisperwood.serving.weights.adapters import learnt_four_bits
    from whisperwood.training import pipeline
    from whisperwood.training.data.situations import HELD_OUT
    from whisperwood.training.recipe import SELF, Recipe

    out, old = out.expanduser(), entrant(mind).entry
    if not (old and old.tuned and old.adapter and not old.url):
        raise BadInputError(f"{mind} is no adapter on the terse prompt; `whisperwood train` makes one")
    terms = studies.terms(HELD_OUT, days, None, "whisperer")
    recipe = Recipe(
        str(old.repo or old.path),
        SELF,
        "none",
        steps,
        games,
        seed,
        old.adapter,
        four_bits=learnt_four_bits(Path(old.adapter)),
    )
    try:
        with shown_progress() as report:
            folder, _ = pipeline.train(recipe, out / "adapter", report, Counting(), judged=0, fresh=fresh)
    except KeyboardInterrupt:
        print("\nStopped. The same command, without --fresh, resumes.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    print(f"The new adapter is in {folder}.", file=sys.stderr)
    # It learnt from its play on the whole market, so that is where the two are compared.
    old = old.model_copy(update={"market": "whole"})
    pair = Entrant("after", old.model_copy(update={"adapter": str(folder)})), Entrant("before", old)
    planned = study.duel(*pair, read_council(study.SCRIPTED), terms, conditions=(True,))
    duel = out / "duel"
    if (earlier := recorded_identity(duel)) and earlier.get(study.MODELS) != planned.identity()[study.MODELS]:
        aside = next(path for number in count(1) if not (path := out / f"duel-{number}").exists())
        duel.rename(aside)
        print(f"The duel of the earlier adapter is now in {aside}.", file=sys.stderr)
    studies.run_and_print(planned, Effort(judge), duel, (), "", as_json)
