"""`whisperwood train`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from whisperwood.cli.councils import shown_progress
from whisperwood.cli.counting import Counting
from whisperwood.support.errors import BadInputError


def train(
    base: Annotated[
        str, typer.Option(metavar="MODEL", help="A small language model: its hub name, or a folder.")
    ] = "HuggingFaceTB/SmolLM2-135M-Instruct",
    teacher: Annotated[
        str,
        typer.Option(metavar="T", help="scripted, self, a council of models, or a .jsonl file of traces."),
    ] = "scripted",
    quirk: Annotated[
        str,
        typer.Option(metavar="Q", help="The scripted teacher's habit: independent, bold, newsy or stocking."),
    ] = "none",
    steps: Annotated[int, typer.Option(metavar="N", min=1, help="Steps of training.")] = 600,
    games: Annotated[int, typer.Option(metavar="N", min=1, help="Games to collect situations from.")] = 40,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="The first game's seed.")] = 0,
    start: Annotated[
        str | None, typer.Option(metavar="DIR", help="An adapter of the same base to begin from.")
    ] = None,
    course: Annotated[
        str,
        typer.Option(metavar="C", help="basics, fluency, reading, judgement or polish."),
    ] = "basics",
    four_bits: Annotated[
        bool, typer.Option("--four-bits", help="Train against the base in 4 bits, which then plays faster.")
    ] = False,
    judge: Annotated[
        int,
        typer.Option(
            metavar="N", min=0, help="Held-out market questions to test the adapter on; 0 for none."
        ),
    ] = 40,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="[default: adapters/MODEL, beside the saved games]")
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start again, ignoring the checkpoint.")] = False,
) -> None:
    """Teach a model to play, and write it out ready to be seated. Run it again to resume."""
    from whisperwood.support.files import unknown
    from whisperwood.training import pipeline
    from whisperwood.training.data.lessons import Course
    from whisperwood.training.data.quirks import Quirk
    from whisperwood.training.recipe import Recipe

    def chosen(option: str, typed: str, choices: tuple[Any, ...]) -> Any:
        if (word := typed.strip().lower()) not in choices:
            raise BadInputError(f"--{option}: {unknown(option, typed, choices)}")
        return word

    habit, lessons = chosen("quirk", quirk, get_args(Quirk)), chosen("course", course, get_args(Course))
    recipe = Recipe(base, teacher, habit, steps, games, seed, start, lessons, four_bits)
    try:
        with shown_progress() as report:
            folder, marks = pipeline.train(recipe, out, report, Counting(), judged=judge, fresh=fresh)
    except KeyboardInterrupt:
        print(
            "\nStopped. The same command, without --fresh, resumes from the last checkpoint.", file=sys.stderr
        )
        raise typer.Exit(130) from None
    for mark in marks:
        print(f"{mark.hits:>4} of {mark.of:<4} {mark.what}")
    council, modelfile = (shlex.quote(str(folder / name)) for name in ("council.toml", "Modelfile"))
    print(f"\nThe adapter is in {folder}. Its entry for a council:\n")
    print((folder / "council.toml").read_text(encoding="utf-8"))
    print(f"To play it:      whisperwood --council {council}")
    print(f"On vLLM:         whisperwood vllm --council {council} --out DIR")
    print(f"On Ollama:       ollama create NAME -f {modelfile}")
