"""A study of `pocket` or `untuned` from release 0.1.0, when DistilGPT2 sat where Granite and Pythia do."""

from dataclasses import replace
from pathlib import Path

from whisperwood.councils.entrants import Entrant
from whisperwood.lab.studies.journal import recorded_identity
from whisperwood.lab.studies.study import LINEUP, Study


def as_recorded(study: Study, folder: Path) -> Study:
    """The same study with the older council, if that is the one whose games are in `folder`."""
    # A duel's rivals have a word before their names.
    for prefix in ("", "rival "):
        newcomers, distil = {f"{prefix}granite", f"{prefix}pythia"}, f"{prefix}distilgpt2"
        twin = study.models.get(f"{prefix}gpt2")
        if not (twin and newcomers <= study.models.keys()):
            continue
        adapter = twin.adapter and str(Path(twin.adapter).with_name("distilgpt2"))
        entry = twin.model_copy(update={"repo": "distilbert/distilgpt2", "adapter": adapter})
        entrants = {name: one for name, one in study.entrants.items() if name not in newcomers}
        tables = {
            name: replace(table, lineup=tuple(sorted({*table.lineup, distil} - newcomers)))
            if newcomers <= {*table.lineup}
            else table
            for name, table in study.tables.items()
            if name in study.main_tables
        }
        older = replace(study, entrants={distil: Entrant(distil, entry), **entrants}, tables=tables)
        if recorded_identity(folder).get(LINEUP) == older.identity()[LINEUP]:
            return older
    return study
