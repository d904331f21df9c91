"""`whisperwood bench`."""

from typing import Annotated

import typer

from whisperwood.cli.councils import CouncilOption, shown_progress
from whisperwood.cli.counting import Counting
from whisperwood.cli.options import JsonOption
from whisperwood.cli.tables import print_table


def bench(
    council: CouncilOption = "pocket",
    days: Annotated[int, typer.Option(metavar="N", min=1, max=1000, help="Days for each runtime.")] = 5,
    as_json: JsonOption = False,
) -> None:
    """Time the same days on the embedded runtime, llama-server and transformers. Use an idle machine."""
    import json
    from dataclasses import asdict
    from statistics import mean, median

    from whisperwood.bench import timing as lab
    from whisperwood.councils.file import read_council

    with shown_progress() as report:
        timings = lab.bench(read_council(council), days, report, Counting())
    if as_json:
        print(json.dumps(asdict(timings)))
        return
    print(
        f"{days} days on {timings.cores} cores. On average a day has {timings.requests:.1f} requests, "
        f"a prompt {timings.prompt_tokens:.0f} tokens and a reply {timings.reply_tokens:.0f}.\n"
    )
    ours = mean(timings.days[lab.OURS])
    rows = [
        (name, f"{mean(times):.2f} s", f"{min(times):.2f} to {max(times):.2f} s", f"{mean(times) / ours:.2f}")
        for name, times in timings.days.items()
    ]
    print_table(("runtime", "a day", "range", "times ours"), rows)
    for name, why in timings.missing.items():
        print(f"{name} was not timed: {why}")
    print(f"\nResident memory: {timings.resident_bytes / 1e9:.2f} GB")
    print(f"Warm start: {timings.warm_start:.1f} s")
    print(f"Reading the player's words: {median(timings.readings):.2f} s (median)")
    print(
        f"An answer in a parley: first word after {median(timings.first_words):.2f} s, "
        f"and whole after {median(timings.answers):.2f} s (medians)"
    )
    print(
        f"Wait on End day: median {median(timings.waits):.2f} s, longest {max(timings.waits):.2f} s "
        f"(turns of {lab.TURN_SECONDS:g} s, with a whisper {lab.LAST_MOMENT:g} s before the end)"
    )
