"""Learning which parts of a request a server rejects, and changing requests to suit it."""

import re
from typing import Any

from whisperwood.serving.chat import chat_body
from whisperwood.serving.exchange import REASONING_TOKENS, WARM_UP, Completion, NoReplyError, Request
from whisperwood.serving.settings import Settings

# The changes that alter how a model plays. Each is named in the reply's trace, and explained in reports.
CONCESSIONS = {
    "schema-refused": "refused the grammar, so it played without one",
    "schema-simplified": "refused part of the grammar, so it played under a simpler one",
    "schema-missed": "threw away replies that missed the grammar, so those were asked for again without it",
    "temperature-refused": "refused the temperature, so it played at the server's own",
    "greedy-refused": "refused a temperature of 0, so it read and weighed at the entry's own",
    "seed-refused": "refused the seed, so its replies do not repeat",
}

Changes = frozenset[str]

_ABOUT_SCHEMA = re.compile(r"response.format|schema|grammar|structured.output", re.IGNORECASE)


def simplified(schema: dict[str, Any]) -> dict[str, Any]:
    """The nearest schema that OpenAI's strict mode takes: no `anyOf` at the top, and no optional field."""
    fields = {
        name: field if name in schema["required"] else {"anyOf": [{"type": "null"}, field]}
        for name, field in schema["properties"].items()
    }
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _keys(request: Request) -> str:
    """What tells one step's schema from another's. A server that takes one may still refuse the next."""
    return " ".join((request.schema or {}).get("required", ()))


class Dialect:
    """`kept` holds the changes that every request gets."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.kept: Changes = frozenset()
        # The constraints that the server has accepted: a reply's keys, and the change that gives it up.
        self._accepted: set[tuple[str, str | None]] = set()

    def body(self, request: Request, changes: Changes) -> dict[str, Any]:
        gbnf = self._gbnf(request)
        if changes & {"schema-refused", "schema-missed"}:
            request, gbnf = request._replace(schema=None), None
        elif gbnf:
            request = request._replace(schema=None)
        elif request.schema and "schema-simplified" in changes:
            request = request._replace(schema=simplified(request.schema))
        greedy = request.greedy and "greedy-refused" not in changes
        body = chat_body(self._settings, request._replace(greedy=greedy))
        if gbnf:
            body["structured_outputs"] = {"grammar": gbnf}
        if "reasoning" in changes and request != WARM_UP:
            body["max_tokens"] = REASONING_TOKENS
        if "max_completion_tokens" in changes:
            body["max_completion_tokens"] = body.pop("max_tokens")
        return {field: value for field, value in body.items() if f"{field}-refused" not in changes}

    def _gbnf(self, request: Request) -> str | None:
        """The grammar to send, if any. A model that reasons gets the schema instead, as when embedded."""
        return request.gbnf if self._settings.gbnf and not self._settings.reasons else None

    def _looser(self, request: Request, changes: Changes) -> str | None:
        """The next step by which the constraint can be given up."""
        if not request.schema or changes & {"schema-refused", "schema-missed"}:
            return None
        simpler = self.body(request, changes | {"schema-simplified"}) != self.body(request, changes)
        return "schema-simplified" if simpler else "schema-refused"

    def may_think_longer(self, request: Request, changes: Changes) -> bool:
        """Whether to ask again with more tokens for reasoning. An entry's own `max_tokens` is obeyed."""
        fixed = self._settings.max_tokens or "reasoning" in changes
        return not fixed and WARM_UP.max_tokens < request.max_tokens < REASONING_TOKENS

    def remedy(self, fault: NoReplyError, request: Request, changes: Changes) -> str | None:
        """The further change that might get the request past this fault."""
        words, looser = str(fault), self._looser(request, changes)
        warmer = self.body(request, changes | {"greedy-refused"}) != self.body(request, changes)
        if fault.cause == "reasoning":
            return "reasoning" if self.may_think_longer(request, changes) else None
        if fault.cause == "misfit":
            return looser and "schema-missed"
        if fault.cause == "refused":
            if "max_completion_tokens" in words and "max_completion_tokens" not in changes:
                return "max_completion_tokens"
            if warmer and "temperature" in words:
                return "greedy-refused"
            for field in ("temperature", "seed"):
                if field in words and f"{field}-refused" not in changes:
                    return f"{field}-refused"
            if _ABOUT_SCHEMA.search(words):
                return looser
        # These errors do not clearly blame the constraint, so it is suspected only if it has never worked.
        failed_on_it = fault.cause == "server" and (_ABOUT_SCHEMA.search(words) or "HTTP 501" in words)
        if (
            looser
            and (fault.cause == "refused" or failed_on_it)
            and (_keys(request), looser) not in self._accepted
        ):
            return looser
        return "greedy-refused" if warmer and fault.cause == "refused" else None

    def worked(self, request: Request, changes: Changes, completion: Completion) -> None:
        """Keep the changes that later requests will need too."""
        if looser := self._looser(request, changes):
            self._accepted |= {(_keys(request), looser), (_keys(request), "schema-refused")}
        thought = completion.reasoned or completion.completion_tokens > request.max_tokens
        self.kept |= changes - {"schema-missed"} - (set() if thought else {"reasoning"})

    def concessions(self, request: Request, changes: Changes) -> tuple[str, ...]:
        """Those of the `CONCESSIONS` that made a difference to this request."""
        sent = self.body(request, changes)
        return tuple(name for name in CONCESSIONS if self.body(request, changes - {name}) != sent)
