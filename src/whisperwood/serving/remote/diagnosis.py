"""Advice on how to fix each kind of fault."""

from difflib import SequenceMatcher
from typing import NamedTuple

from whisperwood.serving.exchange import FaultKind, NoReplyError
from whisperwood.serving.remote.survey import Survey, survey
from whisperwood.serving.settings import Settings

_NAMES_SHOWN = 20


class Diagnosis(NamedTuple):
    what: str
    fix: str


_FIXES: dict[FaultKind, str] = {
    "unreachable": "start the server, or correct url (usual ports: vLLM 8000, llama-server 8080, "
    "Ollama 11434, LM Studio 1234); vLLM does not listen until it has loaded",
    "cut off": "read the server's log: it may have run out of memory",
    "timeout": "raise timeout in the entry, or seat a smaller model",
    "address": "set url to the server's OpenAI-compatible address, which usually ends in /v1",
    "model": "load the model on the server, or correct name",
    "busy": "wait, raise timeout so that the game can wait, or give this model fewer seats",
    "loading": "wait until it has loaded, or raise timeout",
    "quota": "add credit to the account",
    "empty": "check the model's chat template and stop tokens, or try grammar = false",
    "refused": "take out of the entry whatever the server objects to, or try grammar = false",
}


def diagnose(fault: NoReplyError, settings: Settings) -> Diagnosis:
    return Diagnosis(str(fault), _fix(fault.cause, settings))


def larger_context(settings: Settings) -> str:
    # A served model may turn out to reason, and would then be given more tokens, so advise room for that.
    tokens = 4096 if settings.reasons or settings.url else 1024
    if not settings.url:
        return f"set context = {tokens} in the entry, or seat a model that can take it"
    return (
        f"serve it with a context of {tokens}: --max-model-len (vLLM), --ctx-size (llama-server), "
        "OLLAMA_CONTEXT_LENGTH or num_ctx (Ollama)" + ("; or lower max_tokens" if settings.max_tokens else "")
    )


def _fix(cause: FaultKind, settings: Settings) -> str:
    if cause == "context":
        return larger_context(settings)
    if cause == "reasoning":
        return (
            'set reasoning_effort = "low" in the entry ("none" if the model allows it), or raise max_tokens'
        )
    if cause == "key":
        if settings.api_key_env:
            return "put the right key in the environment variable that api_key_env names"
        return 'put the key in an environment variable, and name it in the entry: api_key_env = "MY_KEY"'
    if cause in ("address", "model") and settings.url:
        try:
            return _from_survey(survey(settings.url, settings.api_key_env), settings) or _FIXES[cause]
        except NoReplyError:
            pass
    return _FIXES.get(cause, "read the server's log")


def _from_survey(found: Survey, settings: Settings) -> str | None:
    if found.url != settings.url:
        missing = "/v1 is missing: " if found.url == f"{settings.url}/v1" else ""
        return f'{missing}set url = "{found.url}"'
    names = list(found.models)
    if not names or settings.name in names:
        return None
    # With hundreds on offer, those most like the one asked for are the ones to show.
    names.sort(key=lambda name: -SequenceMatcher(None, name.lower(), settings.label.lower()).ratio())
    more = f", and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return f"set name to one that the server has: {', '.join(names[:_NAMES_SHOWN])}{more}"
