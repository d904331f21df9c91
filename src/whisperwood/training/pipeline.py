"""The stages of `train`: collect situations, label them, train, write the files, and judge the result."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple, cast

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from whisperwood.councils.file import CouncilFile, read_council
from whisperwood.councils.seating import seat_council
from whisperwood.minds.entry import Entry
from whisperwood.minds.model_mind import ModelMind
from whisperwood.minds.prompting import TUNED_FORM
from whisperwood.public.view import View
from whisperwood.serving.progress import OnProgress, Tell, notice
from whisperwood.serving.settings import Settings, locate
from whisperwood.serving.weights.adapters import CONFIG, WEIGHTS, adapter_config
from whisperwood.serving.weights.folders import model_at, read_json
from whisperwood.serving.weights.revisions import revision_of
from whisperwood.serving.weights.store import model_folder, trained_adapter, vet
from whisperwood.support.errors import BadInputError, how_to_add
from whisperwood.training.data import teachers
from whisperwood.training.data.lesson import Sheets
from whisperwood.training.data.situations import HELD_OUT, mornings
from whisperwood.training.judging import Mark, judge
from whisperwood.training.outputs import claim_outputs, write_outputs
from whisperwood.training.recipe import SCRIPTED, SELF, Recipe, prompt_version, reply_version

_VIEWS = TypeAdapter(list[View])
_TRACES = (".jsonl", ".json", ".ndjson")
_KEPT = ("recipe.json", "situations.json", "labels.jsonl", "state.pt")


class Trained(NamedTuple):
    folder: Path
    marks: list[Mark]


def train(
    recipe: Recipe, out: Path | None, report: OnProgress, tell: Tell, *, judged: int, fresh: bool
) -> Trained:
    """Resumes from the checkpoint in `out`, unless `fresh`. It is then tested on `judged` new mornings."""
    recipe = _checked(recipe)
    out = locate(str(out), Path.cwd()).resolve() if out else trained_adapter(recipe.base)
    local = Path(recipe.base).is_dir()
    # A base that the game could not run is refused before it is downloaded.
    start = str(_start(recipe.start)) if recipe.start else None
    base = Settings.read({"path" if local else "repo": recipe.base, "adapter": start}, "--base")
    vet(base)
    folder = Path(recipe.base) if local else model_folder(recipe.base, report, revision_of(base))

    def note(text: str) -> None:
        report(notice("", text))

    with _checkpoint_folder(out, recipe, fresh) as work:
        outputs = claim_outputs(out, work, fresh)
        sheets = _sheets(recipe, work, report, tell, note)
        facts = _fit(recipe, folder, sheets, out, tell, note)
        made = {"command": recipe.command, **asdict(recipe), "prompt": prompt_version()}
        made |= {"reply": reply_version(), **facts}
        if recipe.start and (earlier := _start(recipe.start) / "recipe.json").exists():
            made["earlier"] = read_json(earlier)
        file = write_outputs(outputs, work, recipe, made, folder, report)
    if not judged:
        return Trained(out, [])
    with seat_council(file, report) as council:
        (mind,) = council.minds.values()
        return Trained(out, judge(cast(ModelMind, mind), judged, tell))


def _checked(recipe: Recipe) -> Recipe:
    """The recipe with absolute paths. Mistakes are found here, before anything is downloaded or written."""
    if missing := [name for name in ("torch", "transformers", "peft") if not find_spec(name)]:
        raise BadInputError(f"training needs {missing[0]}; {how_to_add('train')}")
    if recipe.seed + recipe.games > HELD_OUT:
        raise BadInputError(f"--seed plus --games should be at most {HELD_OUT}; later games are for judging")
    if recipe.start and any((_start(recipe.start) / name).is_file() for name in (CONFIG, WEIGHTS)):
        adapter_config(_start(recipe.start))
    elif recipe.start:
        raise BadInputError(f"--start: there is no {WEIGHTS} in {recipe.start}")
    local = locate(recipe.base, Path.cwd())
    if recipe.base.strip() and local.exists():
        if (local / CONFIG).exists():
            raise BadInputError(
                f"--base {recipe.base}: that holds an adapter; give its base, and it as --start"
            )
        if not model_at(local).is_dir():
            raise BadInputError(
                f"--base {recipe.base}: give a folder of safetensors or a model's name, not a file"
            )
        base = str(local.resolve())
    else:
        base = str(Settings.read({"repo": recipe.base}, "--base").repo)
    if recipe.teacher.strip().lower() == SCRIPTED:
        return replace(recipe, base=base, teacher=SCRIPTED)
    if recipe.quirk != "none" or recipe.course != "basics":
        raise BadInputError(
            f"--{'course' if recipe.quirk == 'none' else 'quirk'} goes with the scripted teacher only"
        )
    if recipe.teacher.strip().lower() == SELF:
        if not recipe.start:
            raise BadInputError("--teacher self needs --start, an adapter that already plays")
        return replace(recipe, base=base, teacher=SELF)
    if not recipe.teacher.lower().endswith(_TRACES):
        return replace(recipe, base=base, teacher=read_council(recipe.teacher).name)
    if not (traces := locate(recipe.teacher, Path.cwd())).is_file():
        raise BadInputError(f"--teacher: there is no file {traces}")
    return replace(recipe, base=base, teacher=str(traces))


def _start(typed: str) -> Path:
    return locate(typed, Path.cwd())


@contextmanager
def _checkpoint_folder(out: Path, recipe: Recipe, fresh: bool) -> Iterator[Path]:
    """The folder that a run resumes from. Only `steps` may differ from the run that began it."""
    work = out / "checkpoint"
    try:
        if out.exists() and not (work / _KEPT[0]).exists() and set(out.iterdir()) - {work}:
            raise BadInputError(f"{out} holds other files; give --out a new or empty folder")
        work.mkdir(parents=True, exist_ok=True)
        with FileLock(work / "lock", timeout=0):
            terms = asdict(recipe) | {"prompt": prompt_version()}
            earlier = terms if fresh or not (work / _KEPT[0]).exists() else read_json(work / _KEPT[0])
            changed = [key for key in terms if key != "steps" and terms[key] != earlier.get(key)]
            if changed and ((work / "state.pt").exists() or (out / WEIGHTS).exists()):
                raise BadInputError(
                    f"{out} holds a run whose {changed[0]} was {earlier.get(changed[0])}; "
                    "start again with --fresh, or choose another folder with --out"
                )
            for name in _KEPT if fresh or changed else ():
                (work / name).unlink(missing_ok=True)
            (work / _KEPT[0]).write_text(json.dumps(terms), encoding="utf-8")
            yield work
    except Timeout:
        raise BadInputError(f"{out} is in use by another `whisperwood train`") from None
    except OSError as error:
        raise BadInputError(f"{error.filename or out}: {error.strerror or error}") from None


def _sheets(
    recipe: Recipe, work: Path, report: OnProgress, tell: Tell, note: Callable[[str], None]
) -> Sheets:
    if recipe.teacher.lower().endswith(_TRACES):
        return teachers.labelled_sheets(recipe, teachers.traced_labels(Path(recipe.teacher)), note)
    if recipe.teacher == SELF:
        own = teachers.own_labels(
            recipe, lambda: seat_council(_explorer(recipe), report), work / "labels.jsonl", tell
        )
        return teachers.labelled_sheets(recipe, own, note)
    views = _situations(recipe, work / "situations.json", tell)
    if recipe.teacher == SCRIPTED:
        return teachers.scripted_sheets(recipe, views)
    labels = teachers.served_labels(
        recipe, views, lambda: seat_council(read_council(recipe.teacher), report), work / "labels.jsonl", tell
    )
    return teachers.labelled_sheets(recipe, labels, note)


def _explorer(recipe: Recipe) -> CouncilFile:
    """The starting adapter, sampled freely enough for its replies to differ."""
    source = {"path" if Path(recipe.base).is_dir() else "repo": recipe.base}
    settings = {
        "adapter": str(_start(recipe.start or "")),
        "prompt": TUNED_FORM,
        "temperature": 1.0,
        "lean": recipe.four_bits,
    }
    return CouncilFile(SELF, {SELF: Entry.read(source | settings, "--start")})


def _situations(recipe: Recipe, kept: Path, tell: Tell) -> list[View]:
    """Kept on disk, so that a resumed run sees the same ones even if the rules have changed."""
    try:
        return _VIEWS.validate_json(kept.read_bytes())
    except (FileNotFoundError, ValidationError):
        views = []
        for game in range(recipe.games):
            views += mornings([recipe.seed + game])
            tell("playing games", game + 1, recipe.games)
        kept.write_bytes(_VIEWS.dump_json(views))
        return views


def _fit(
    recipe: Recipe, folder: Path, sheets: Sheets, out: Path, tell: Tell, note: Callable[[str], None]
) -> dict[str, int | str]:
    # Imported here, since PyTorch takes seconds to load and a mistake should be told at once.
    from whisperwood.training.optim.lora_model import best_hardware
    from whisperwood.training.trainer import RANK, Trainer

    hardware = best_hardware()
    start = _start(recipe.start) if recipe.start else None
    state = out / "checkpoint" / "state.pt"
    trainer = Trainer(
        folder,
        sheets,
        recipe.seed,
        state,
        hardware,
        start,
        boldness=recipe.boldness,
        four_bits=recipe.four_bits,
    )
    if trainer.done > recipe.steps:
        raise BadInputError(
            f"{out} is already at step {trainer.done}; raise --steps, or start again with --fresh"
        )
    resumed = f", from the checkpoint at step {trainer.done}" if trainer.done else ""
    note(f"Training on {hardware.device} in {hardware.precision}{resumed}.")
    for loss in trainer.learn(recipe.steps):
        tell(f"training\tloss {loss:.3f}", trainer.done, recipe.steps)
    # In the hub's cache, a model's folder is named after its commit.
    trainer.write_adapter(state.parent, recipe.base, None if Path(recipe.base).is_dir() else folder.name)
    return {"rank": RANK, "tokens": trainer.tokens, "hardware": f"{hardware.device}, {hardware.precision}"}
