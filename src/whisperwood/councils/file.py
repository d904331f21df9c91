"""A council as it is written down: its entries, and who sits where."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, field_validator

from whisperwood.minds.entry import Entry
from whisperwood.minds.prompting import TUNED_FORM
from whisperwood.minds.scripted import RULE_BOUND
from whisperwood.public.cast import CREATURES
from whisperwood.serving.settings import Settings, locate
from whisperwood.serving.weights.adapters import CONFIG, WEIGHTS, adapter_config, local_base
from whisperwood.serving.weights.folders import model_at
from whisperwood.serving.weights.store import trained_adapter
from whisperwood.support.errors import BadInputError
from whisperwood.support.files import Strict, fold_keys, read_toml, unknown

# Minds that need no entry. Each is also a whole council.
MODEL_FREE = tuple(RULE_BOUND)

_BUILT_IN = Path(__file__).parent
_TRAINED = "trained:"
_MAX_ENTRIES = 64


class _Tables(Strict):
    models: Annotated[dict[str, Entry], Field(max_length=_MAX_ENTRIES)] = Field(default_factory=dict)
    seats: dict[str, str] = Field(default_factory=dict)

    @field_validator("models", "seats", mode="before")
    @classmethod
    def _any_case(cls, table: object) -> object:
        return fold_keys(table) if isinstance(table, dict) else table

    @field_validator("models", mode="before")
    @classmethod
    def _named(cls, models: object) -> object:
        if not isinstance(models, dict) or not all(isinstance(entry, dict) for entry in models.values()):
            raise ValueError("each model needs a heading of its own, such as [models.big]")
        return _undotted(models)


def _undotted(models: dict[str, Any]) -> dict[str, Any]:
    """TOML reads [models.qwen2.5] as a table 5 inside a table qwen2."""
    entries = {}
    for name, table in models.items():
        # If the table also has ordinary keys, a table inside it is more likely a misspelt key than the rest
        # of a dotted name, unless its key starts with a digit.
        alone = all(isinstance(value, dict) for value in table.values())
        inner = {
            key: value
            for key, value in table.items()
            if isinstance(value, dict)
            and key.lower() not in Entry.model_fields
            and (alone or key[:1].isdigit())
        }
        if len(inner) < len(table) or not table:
            entries[name] = {key: value for key, value in table.items() if key not in inner}
        entries |= _undotted({f"{name}.{key}": value for key, value in inner.items()})
    return entries


@dataclass(frozen=True)
class CouncilFile:
    """`read_council(name)` reads it again. Its entries' paths are absolute. `notices` are for the user."""

    name: str
    models: dict[str, Entry]
    seats: dict[str, str] = field(default_factory=dict)
    notices: tuple[str, ...] = ()

    def only(self, name: str) -> Self:
        """A council of one entry, which plays everyone."""
        return replace(self, models={name: self.models[name]}, seats={})

    def in_play(self) -> dict[str, Entry]:
        """The entries that can get a seat. The others are not worth loading."""
        if len(self.seats) < len(CREATURES):
            return self.models
        return {name: entry for name, entry in self.models.items() if name in self.seats.values()}


def built_in_councils() -> list[str]:
    files = sorted(
        (file.stem for file in _BUILT_IN.glob("*.toml")), key=lambda name: (name != "pocket", name)
    )
    return [*files, *MODEL_FREE]


def read_council(name_or_path: str) -> CouncilFile:
    name = name_or_path.strip().lower()
    if name in MODEL_FREE:
        return CouncilFile(name, {}, dict.fromkeys(CREATURES, name))
    if name in built_in_councils():
        return _read(name, _BUILT_IN / f"{name}.toml")
    path = locate(name_or_path, Path.cwd())
    if not name or (name_or_path == path.stem and not path.is_file()):
        raise BadInputError(f"{unknown('council', name_or_path, built_in_councils())} (or name a TOML file)")
    return _read(str(path), path)


def _read(name: str, path: Path) -> CouncilFile:
    tables = _Tables.read(read_toml(path), name)
    if not tables.models and not tables.seats:
        raise BadInputError(f"{name}: it names no model; add a table such as [models.mine]")
    seats = {who: entry.strip().lower() for who, entry in tables.seats.items()}
    for who, seated in seats.items():
        if who not in CREATURES:
            raise BadInputError(f"{name}: seats: {unknown('creature', who, CREATURES)}")
        if seated not in (*tables.models, *MODEL_FREE):
            raise BadInputError(
                f"{name}: seats.{who}: {unknown('model', seated, [*tables.models, *MODEL_FREE])}"
            )
    models, notices = {}, []
    for key, entry in tables.models.items():
        if key in MODEL_FREE:
            raise BadInputError(f"{name}: models.{key}: that name is taken by a built-in mind")
        if entry.adapter and entry.adapter.startswith(_TRAINED):
            base = entry.adapter.removeprefix(_TRAINED).strip()
            entry = _as_trained(entry, base)
            if not entry.adapter:
                notices.append(
                    f"{base} plays untuned until `whisperwood train --base {base}` makes its adapter."
                )
        models[key] = located(entry, path.parent, f"{name}: models.{key}")
    return CouncilFile(name, models, seats, tuple(notices))


def _as_trained(entry: Entry, base: str) -> Entry:
    adapter = trained_adapter(base)
    if (adapter / WEIGHTS).exists():
        return entry.model_copy(update={"adapter": str(adapter), "prompt": TUNED_FORM})
    return entry.model_copy(update={"adapter": None, "prompt": "instructed"})


def located(entry: Entry, folder: Path, where: str) -> Entry:
    """`entry` with its paths made absolute, relative to `folder`. Error messages begin with `where`."""
    found: dict[str, str | None] = {}
    for key, typed in (("path", entry.path), ("adapter", entry.adapter)):
        if typed:
            path = locate(typed, folder)
            try:
                whole_path = path.resolve(strict=True)
            except (OSError, ValueError):
                raise BadInputError(f"{where}.{key}: there is no {path}") from None
            # In the hub's cache a file is a link to a blob named by its hash. The link's own name is kept,
            # since the parts of a split GGUF file find each other by name.
            blob = whole_path.is_file() and not whole_path.suffix
            found[key] = str(path.parent.resolve() / path.name if blob else whole_path)
    if model := found.get("path"):
        if not entry.adapter and _is_adapter(Path(model)):
            found |= {"adapter": model} | _base_of(Path(model), folder)
        else:
            found["path"] = str(model_at(Path(model)))
    if (adapter := found.get("adapter")) and Path(adapter).is_dir():
        # Refuse an unsupported adapter here, so that it is refused for vLLM as well.
        adapter_config(Path(adapter))
    whole = entry.model_copy(update=found)
    whole._typed_path = entry.path
    return whole


def _is_adapter(folder: Path) -> bool:
    if not any(folder.glob("model*.safetensors")):
        return (folder / CONFIG).exists()
    if (folder / WEIGHTS).exists():
        raise BadInputError(
            f"{folder} holds both a model and an adapter; name it as adapter too, "
            f"or move {WEIGHTS} out if it is merged already"
        )
    return False


def _base_of(adapter: Path, folder: Path) -> dict[str, str | None]:
    """The `repo` or `path` of the model that an adapter was trained on, for an entry that names no base."""
    base = str(adapter_config(adapter).get("base_model_name_or_path") or "")
    try:
        if base and (local := local_base(adapter, base, (folder, Path.cwd()))):
            return {"path": str(local)}
        return {"path": None, "repo": Settings(repo=base).repo}
    except (OSError, ValueError):
        raise BadInputError(
            f"{adapter / CONFIG}: its base model {base!r} is not found; give repo or path, and adapter"
        ) from None
