"""`whisperwood duel`."""

from typing import Annotated, Literal

import typer

from whisperwood.cli import studies
from whisperwood.cli.options import JsonOption, RulesOption

_MINDS = "scripted, random, a repo, a model or adapter on disk, COUNCIL:ENTRY, or an entry of --council."


def duel(
    first: Annotated[str, typer.Argument(help=_MINDS)],
    out: studies.Out,
    second: Annotated[
        str | None, typer.Argument(help="Another mind. By default, the first's base model.")
    ] = None,
    council: Annotated[str | None, typer.Option(metavar="C", help="The council whose entries duel.")] = None,
    rivals: Annotated[
        str, typer.Option(metavar="C", help="The council in the other four seats.")
    ] = "scripted",
    seat: Annotated[
        str | None, typer.Option(metavar="CREATURE", help="Play only this seat, not each in turn.")
    ] = None,
    prompt: Annotated[
        Literal["terse", "instructed"] | None,
        typer.Option(case_sensitive=False, help="Give both minds this prompt."),
    ] = None,
    games: studies.Games = None,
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
    """Play two minds in the same seat on the same seeds, and say whether the first is better."""
    from whisperwood.councils.entrants import base_of, entrant
    from whisperwood.councils.file import read_council
    from whisperwood.lab.runner import Effort
    from whisperwood.lab.studies import study

    effort = Effort(games, minutes, jobs, ray, at_once)
    file, others = read_council(council) if council else None, read_council(rivals)
    one = entrant(first, file, prompt)
    other = base_of(one, prompt) if second is None else entrant(second, file, prompt)
    planned = study.duel(one, other, others, studies.terms(seed, days, rules, patron), seat)
    terms = {"seed": seed, "days": days, "patron": patron, "rules": rules}
    again = studies.command(
        "duel", first, second, council=council, rivals=rivals, seat=seat, prompt=prompt, **terms
    )
    studies.run_and_print(
        planned, effort, out, (*(file.notices if file else ()), *others.notices), again, as_json
    )
