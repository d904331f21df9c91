"""Reading a model's or an adapter's folder, as Hugging Face lays it out."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from whisperwood.support.errors import BadInputError

INDEX = "model.safetensors.index.json"
TOKENIZER = ("tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
DESCRIPTION = ("config.json", *TOKENIZER)
# Put before the default template of a model that has several, so `framing` can tell. It is a Jinja comment.
ONE_OF_SEVERAL = "{# one of several #}"

_WHOLE = "model.safetensors"
_PART = re.compile(r"-\d{5}(-of-(\d{5})\.\w+)$")


def refuse_pointer(path: Path) -> None:
    """A clone made without Git LFS has a few lines of text for each large file."""
    with suppress(OSError), path.open("rb") as file:
        if file.read(23) == b"version https://git-lfs":
            raise BadInputError(f"{path}: a Git LFS pointer, not the file; run `git lfs pull` in its folder")


def read_json(path: Path) -> dict[str, Any]:
    refuse_pointer(path)
    try:
        table = json.loads(path.read_bytes())
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise BadInputError(f"{path}: not valid JSON: {error}") from None
    if not isinstance(table, dict):
        raise BadInputError(f"{path}: expected one JSON object")
    return table


def optional_json(path: Path) -> dict[str, Any]:
    return read_json(path) if path.exists() else {}


def chat_template(folder: Path) -> str | None:
    if (own_file := folder / "chat_template.jinja").exists():
        refuse_pointer(own_file)
        return own_file.read_text(encoding="utf-8")
    template = optional_json(folder / "tokenizer_config.json").get("chat_template")
    if not template or isinstance(template, str):
        return template or None
    with suppress(LookupError, TypeError):
        named = template if isinstance(template, dict) else {row["name"]: row["template"] for row in template}
        return ONE_OF_SEVERAL + str(named["default"])
    raise BadInputError(
        f"{folder}: no chat template is named default; put the one to use in chat_template.jinja"
    )


def tokenizer_and_template(model: Path, adapter: Path | None) -> tuple[Path, str | None]:
    """The folder whose tokenizer is used, and the chat template. An adapter's own win over its model's."""
    folder = adapter if adapter and (adapter / "tokenizer.json").exists() else model
    return folder, (adapter and chat_template(adapter)) or chat_template(model)


def parts(name: str) -> list[str]:
    """Every file of the numbered set that `name` belongs to, in order."""
    if not (found := _PART.search(name)):
        return [name]
    return [f"{name[: found.start()]}-{number + 1:05}{found[1]}" for number in range(int(found[2]) or 1)]


def weight_names(names: Collection[str], index: dict[str, Any], where: Path | str) -> list[str]:
    """The weight files among `names`, as transformers would choose them. Others may be from older saves."""
    if _WHOLE in names:
        return [_WHOLE]
    sets = [_indexed(index)] if index else []
    sets = sets or sorted({tuple(parts(name)) for name in names if fnmatchcase(name, "model*.safetensors")})
    if not sets:
        raise BadInputError(f"{where}: it has no {_WHOLE}{_instead(names)}")
    if len(sets) > 1:
        raise BadInputError(
            f"{where}: {sets[0][0]} and {sets[1][0]} are different saves; move the stale one out"
        )
    need_all(sets[0] or [_WHOLE], names, where)
    return list(sets[0])


def _indexed(index: dict[str, Any]) -> tuple[str, ...]:
    places = index.get("weight_map")
    return tuple(sorted(set(map(str, places.values())))) if isinstance(places, dict) else ()


def _instead(names: Collection[str]) -> str:
    if builds := _builds(names):
        return f"; add file = one of {', '.join(builds[:12])}"
    if "adapter_config.json" in names:
        return "; it is an adapter, so download it and give its folder as path"
    if any(name.endswith((".bin", ".pt", ".pth")) for name in names):
        return "; pickled weights are not read, so save it again with transformers, or use a GGUF build"
    return "; download the weights too"


def need_all(wanted: Collection[str], names: Collection[str], where: Path | str) -> None:
    if missing := [name for name in wanted if name not in names]:
        raise BadInputError(f"{where}: {missing[0]} is missing; download or save every part of the model")


def _files(folder: Path) -> set[str]:
    return {file.name for file in folder.glob("*") if file.is_file()}


def weight_files(folder: Path) -> list[Path]:
    names, index = _files(folder), optional_json(folder / INDEX)
    shards = set(_indexed(index))
    if _WHOLE in names - shards and shards and shards <= names:
        raise BadInputError(
            f"{folder}: {_WHOLE} and the shards in {INDEX} are different saves; move the stale one out"
        )
    files = [folder / name for name in weight_names(names, index, folder)]
    for file in files:
        refuse_pointer(file)
    return files


def weight_bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in weight_files(folder))


def gguf_parts(file: Path) -> list[Path]:
    need_all(parts(file.name), _files(file.parent), file.parent)
    return [file.with_name(name) for name in parts(file.name)]


def gguf_bytes(file: Path) -> int:
    return sum(part.stat().st_size for part in gguf_parts(file))


def _builds(names: Collection[str]) -> list[str]:
    """The first part of each GGUF model among `names`. A vision projector (mmproj) is not a model."""
    return sorted({parts(name)[0] for name in names if re.fullmatch(r"(?!.*mmproj).*\.gguf", name, re.I)})


def model_at(path: Path) -> Path:
    """The folder of safetensors, or the first part of the GGUF build, that `path` stands for."""
    if not path.is_dir():
        return path.with_name(parts(path.name)[0]) if path.suffix.lower() == ".gguf" else path
    if any(path.glob("model*.safetensors")):
        return path
    inside = {file.relative_to(path).as_posix() for depth in ("*", "*/*") for file in path.glob(depth)}
    if len(builds := _builds(inside)) == 1:
        return path / builds[0]
    # A trainer's checkpoints, or the snapshots in the hub's cache.
    below = {file.parent for depth in ("*", "snapshots/*") for file in path.glob(f"{depth}/*.safetensors")}
    if choices := builds or sorted(folder.relative_to(path).as_posix() for folder in below):
        raise BadInputError(f"{path}: name the model inside it that you mean: {', '.join(choices[:12])}")
    return path


def first_token(tokenizer: dict[str, Any]) -> str | None:
    """What the tokenizer puts before every text, if anything."""
    processor = tokenizer.get("post_processor") or {}
    starts = [step["single"][0] for step in processor.get("processors", [processor]) if step.get("single")]
    return next((start["SpecialToken"]["id"] for start in starts if "SpecialToken" in start), None)
