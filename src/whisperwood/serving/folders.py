"""Reading a model's or an adapter's folder, as Hugging Face lays it out."""

import json
from pathlib import Path
from typing import Any

from whisperwood.public.errors import BadInputError


def read_json(path: Path) -> dict[str, Any]:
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
        return own_file.read_text(encoding="utf-8")
    template = optional_json(folder / "tokenizer_config.json").get("chat_template")
    return template if isinstance(template, str) else None


def weight_bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.glob("model*.safetensors"))
