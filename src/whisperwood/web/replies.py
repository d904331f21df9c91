"""JSON responses. A failure has the `key` of a phrase, `facts` for its blanks, and an English `message`."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from whisperwood.saves.store import GoneError, OvertakenError, SaveError
from whisperwood.support.errors import BadInputError
from whisperwood.support.text import one_line
from whisperwood.web.ending_view import SealedError
from whisperwood.world.moves import RefusedError

FAILURES = (RefusedError, BadInputError, RequestValidationError, HTTPException)


@dataclass(frozen=True, slots=True)
class Problem:
    key: str
    facts: dict[str, str | int | float]
    message: str


class AsciiJson(JSONResponse):
    def render(self, content: Any) -> bytes:
        # ASCII escapes can hold even a lone surrogate from a model.
        body = asdict(content) if isinstance(content, Problem) else content
        return json.dumps(body, separators=(",", ":")).encode()


def problem(message: str, key: str = "problem.plain") -> Problem:
    return Problem(key, {"message": message}, message)


def refusal(error: RefusedError) -> Problem:
    return Problem(f"refusal.{error.code}", error.facts, str(error))


def explain(_: Request, error: Exception) -> Response:
    match error:
        case RefusedError():
            return AsciiJson(refusal(error), 409)
        case OvertakenError():
            return AsciiJson(problem(str(error), "problem.overtaken"), 409)
        case GoneError():
            return AsciiJson(problem(str(error), "problem.gone"), 400)
        case SaveError():
            return AsciiJson(problem(str(error), "problem.save"), 400)
        case SealedError():
            return AsciiJson(problem(str(error)), 403)
        case RequestValidationError():
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"]))
            return AsciiJson(
                problem(one_line(f"{where}: {first['msg'].removeprefix('Value error, ')}", 300)), 422
            )
        case HTTPException():
            return AsciiJson(problem(error.detail), error.status_code, error.headers)
    return AsciiJson(problem(str(error)), 400)
