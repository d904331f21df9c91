"""`whisperwood compare`."""

from typing import Annotated

import typer

from whisperwood.cli import studies
from whisperwood.cli.councils import CouncilOption
from whisperwood.cli.options import JsonOption, RulesOption


def compare(
    out: studies.Out,
    council: CouncilOption = "pocket",
    games: studies.Games = None,
    alone: Annotated[bool, typer.Option("--alone", help="Also seat each model in all five seats.")] = False,
    minutes: studies.Minutes = None,
    seed: studies.Seed = 1,
    days: studies.Days = None,
    patron: studies.PatronOption = "whisperer",
    rules: RulesOption = None,
    jobs: studies.Jobs = 1,
    ray: studies.Ray = None,
    at_once: studies.AtOnce = None,
    as_json: JsonOption = False,
) -> None:
    """Measure a council's models over many paired seeds."""
    from whisperwood.councils.file import read_council
    from whisperwood.lab.runner import Effort
    from whisperwood.lab.studies.study import comparison

    effort, file = Effort(games, minutes, jobs, ray, at_once), read_council(council)
    study = comparison(file, studies.terms(seed, days, rules, patron), alone)
    again = studies.command(
        "compare", council=council, alone=alone, seed=seed, days=days, patron=patron, rules=rules
    )
    studies.run_and_print(study, effort, out, file.notices, again, as_json)
