"""`whisperwood doctor`."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whisperwood.cli.councils import COUNCILS, shown_progress
from whisperwood.cli.counting import Counting
from whisperwood.cli.tables import print_table
from whisperwood.support.errors import BadInputError
from whisperwood.support.text import one_line

if TYPE_CHECKING:
    from whisperwood.councils.doctor import Checkup
    from whisperwood.serving.remote.diagnosis import Diagnosis


def doctor(
    council: Annotated[str | None, typer.Option(metavar="C", help=f"{COUNCILS}  [default: pocket]")] = None,
    log: Annotated[Path | None, typer.Option(metavar="FILE", help="Explain a vLLM log instead.")] = None,
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Write a council of this server's models instead.")
    ] = None,
    api_key_env: Annotated[
        str | None, typer.Option(metavar="NAME", help="With --server: the variable that holds its key.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --server: a file, in place of stdout.")
    ] = None,
) -> None:
    """Try each seat and each step, and say how to fix any fault. Exits with 1 if there is one."""
    if sum(given is not None for given in (council, log, server)) > 1:
        raise BadInputError("give only one of --council, --log and --server")
    if server is not None:
        _write_council(server, api_key_env, out)
    elif api_key_env or out:
        raise BadInputError("--api-key-env and --out go with --server")
    elif _explain_log(log) if log else _examine("pocket" if council is None else council):
        raise typer.Exit(1)


def _examine(council: str) -> bool:
    from whisperwood.councils.doctor import examine
    from whisperwood.councils.file import read_council
    from whisperwood.training.recipe import learnt_another_prompt

    file = read_council(council)
    with shown_progress() as report:
        checkups = examine(file, report, Counting())
    print_table(("seat", "model", "latency", "tokens", "reply"), map(_row, checkups))
    tried = [
        (checkup.model, trial.step, f"{answer.seconds:.2f} s", trial.verdict(answer))
        for checkup in checkups
        for trial, answer in checkup.trials
    ]
    if tried:
        print()
        print_table(("model", "step", "latency", "reply"), tried)
    for entry, remark in {checkup.entry: checkup.remark for checkup in checkups if checkup.remark}.items():
        print(f"\n{one_line(entry)}: {remark}")
    for name, model in file.models.items():
        if model.adapter and learnt_another_prompt(Path(model.adapter)):
            print(
                f"\n{one_line(name)}: its recipe shows that its adapter learnt an earlier prompt, as any "
                "trained before 0.3.0 did. It trades and heeds whispers, but will read signs and answer "
                f"questions badly. To teach it: whisperwood train --base {_word(model.repo or model.path)} "
                f"--start {_word(model.adapter)} --out NEW"
            )
    found: dict[Diagnosis, dict[str, None]] = {}
    for checkup in checkups:
        for diagnosis in checkup.diagnoses:
            found.setdefault(diagnosis, {})[checkup.entry] = None
    _print_diagnoses({diagnosis: list(entries) for diagnosis, entries in found.items()})
    if not found:
        print("\nAll is well.")
    return bool(found)


def _word(text: str | None) -> str:
    return shlex.quote(one_line(text or ""))


def _row(checkup: "Checkup") -> tuple[str, ...]:
    answer, seat = checkup.answer, (checkup.creature, checkup.model)
    if answer is None:
        return *seat, "-", "-", "not opened"
    tokens = f"{answer.prompt_tokens}+{answer.completion_tokens}" if answer.prompt_tokens else "-"
    orders = f", {checkup.legal_orders} of {len(answer.decision.orders)} orders legal"
    return *seat, f"{answer.seconds:.2f} s", tokens, answer.status + ("" if answer.stand_in else orders)


def _print_diagnoses(found: Mapping["Diagnosis", Sequence[str]]) -> None:
    for diagnosis, where in found.items():
        print("\n" + one_line(f"{', '.join(where)}: {diagnosis.what}"))
        if diagnosis.fix:
            print(f"  fix: {one_line(diagnosis.fix)}")


def _explain_log(log: Path) -> bool:
    from whisperwood.serving.vllm.log import diagnose_log
    from whisperwood.support.files import read_text

    diagnoses = diagnose_log(read_text(log, errors="replace"))
    _print_diagnoses({diagnosis: [log.name] for diagnosis in diagnoses})
    if not diagnoses:
        print(f"{one_line(log.name)}: no fault that the doctor knows.")
    return bool(diagnoses)


def _write_council(server: str, key_variable: str | None, out: Path | None) -> None:
    from whisperwood.councils.writing import council_at
    from whisperwood.support.outputs import Outputs

    outputs = Outputs(f"doctor --server {server}", [out.expanduser()] if out else [])
    with shown_progress() as report:
        text = council_at(server, key_variable, report)
    if out is None:
        print(text, end="")
        return
    outputs.write(out.expanduser(), text.encode())
    print(f"Wrote {out}. Try it with: whisperwood doctor --council {out}")
