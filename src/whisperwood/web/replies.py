"""Answers as JSON. Every failure has a catalogue `key`, its `facts`, and a `message` in English."""

import json
from dataclasses import fields
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from whisperwood.play.saves import OvertakenError
from whisperwood.public.errors import BadInputError
from whisperwood.public.text import one_line
from whisperwood.web.opened import SealedError
from whisperwood.world.moves import RefusedError

FAILURES = (RefusedError, BadInputError, RequestValidationError, HTTPException)


class Reply(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        # ASCII escapes can hold even a lone surrogate from a model.
        return json.dumps(content, default=_as_table, separators=(",", ":")).encode()


def _as_table(thing: Any) -> dict[str, Any]:
    if isinstance(thing, BaseModel):
        return thing.model_dump()
    return {field.name: getattr(thing, field.name) for field in fields(thing)}


def problem(message: str, key: str = "problem.plain") -> dict[str, Any]:
    return {"key": key, "facts": {"message": message}, "message": message}


def refusal(error: RefusedError) -> dict[str, Any]:
    return {"key": f"refusal.{error.code}", "facts": error.facts, "message": str(error)}


def explain(_: Request, error: Exception) -> Response:
    match error:
        case RefusedError():
            return Reply(refusal(error), 409)
        case OvertakenError():
            return Reply(problem(str(error), "problem.overtaken"), 409)
        case SealedError():
            return Reply(problem(str(error)), 403)
        case RequestValidationError():
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"]))
            return Reply(
                problem(one_line(f"{where}: {first['msg'].removeprefix('Value error, ')}", 300)), 422
            )
        case HTTPException():
            return Reply(problem(error.detail), error.status_code, error.headers)
    return Reply(problem(str(error)), 400)
