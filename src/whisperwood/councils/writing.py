"""Writing council files: one of a server's models, or one that moves a council's models to vLLM servers."""

import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

import tomli_w

from whisperwood.councils.file import MODEL_FREE, CouncilFile
from whisperwood.minds.entry import Entry
from whisperwood.public.cast import CREATURES
from whisperwood.serving.exchange import NoReplyError
from whisperwood.serving.http import is_local
from whisperwood.serving.progress import OnProgress, notice
from whisperwood.serving.remote.diagnosis import diagnose
from whisperwood.serving.remote.survey import survey
from whisperwood.serving.settings import EMBEDDED_ONLY, Settings
from whisperwood.serving.vllm import modal_app, plan
from whisperwood.serving.vllm.launchers import compose_file, shell_script
from whisperwood.support.errors import BadInputError
from whisperwood.support.outputs import Outputs
from whisperwood.support.text import readable

# Servers list these beside the models that can hold a conversation.
_NO_CHAT = re.compile(r"embed|rerank|whisper-|\btts\b|dall-e|moderation|\bbge\b|minilm", re.IGNORECASE)


def council_at(url: str, key_variable: str | None, report: OnProgress) -> str:
    """A council of the first five chat models on a server."""
    asked = Settings.read({"url": url, "name": "any", "api_key_env": key_variable}, "--server")
    try:
        found = survey(str(asked.url), asked.api_key_env)
    except NoReplyError as fault:
        fix = "name the variable that holds the key with --api-key-env"
        fix = fix if fault.cause == "key" else diagnose(fault, asked).fix
        raise BadInputError(f"{asked.url}: {fault}; {fix}") from None
    names = [name for name in found.models if name and not _NO_CHAT.search(name)]
    if not names:
        raise BadInputError(f"{found.url} lists no chat model; load or pull one there first")
    if len(names) > len(CREATURES):
        report(notice("", f"The server has {len(names)} models; the first {len(CREATURES)} are seated."))
    key = {"api_key_env": asked.api_key_env} if asked.api_key_env else {}
    models: dict[str, dict[str, Any]] = {}
    for name in names[: len(CREATURES)]:
        models[_plain_name(name, models)] = {"url": found.url, "name": name} | key
    return _as_toml(models, {})


def write_vllm(
    file: CouncilFile, out: Path, report: OnProgress, *, card: float, host: str, port: int, modal: bool
) -> list[plan.Service]:
    """Entries that vLLM cannot take over stay as they are. `card` is each GPU's memory, in gigabytes."""
    entries = file.in_play()
    reasons = {name: plan.why_not(entry) for name, entry in entries.items()}
    kept = {name: f"{name} stays as it is: {why}" for name, why in reasons.items() if why}
    if len(kept) == len(entries):
        raise BadInputError("; ".join([f"{file.name} has no model for vLLM to serve", *kept.values()]))
    if not re.fullmatch(r"[\w.-]+", host, re.ASCII):
        raise BadInputError(f"--host should be a machine's name or IPv4 address, not {host[:60]!r}")
    for text in (*file.notices, *(f"{line}." for line in kept.values())):
        report(notice("", text))
    try:
        services: dict[str, plan.Service] = {}
        for name, entry in entries.items():
            if name not in kept:
                plain = _plain_name(name, [service.name for service in services.values()])
                services[name] = plan.service_for(plain, entry, report, tuned=entry.framed)
        ordered = plan.place(services, card, port)
        listen = "127.0.0.1" if is_local(f"http://{host}") else "0.0.0.0"

        def council(address: Callable[[plan.Service], str], key: str) -> str:
            models = {
                name: _served(entry, services.get(name), address, key) for name, entry in entries.items()
            }
            return _as_toml(models, file.seats)

        makers = {
            out / "council.toml": council(lambda it: f"http://{host}:{it.port}", plan.KEY_VARIABLE).encode,
            out / "compose.yaml": compose_file(ordered, listen).encode,
            out / "serve.sh": lambda: shell_script(ordered, listen).encode(errors="surrogateescape"),
        } | {out / name: make for service in ordered for name, make in service.files.items()}
        if modal:
            rented = council(modal_app.address_to_come, modal_app.KEY_VARIABLE)
            makers[out / "modal_app.py"] = lambda: modal_app.modal_app(ordered, rented).encode()
        outputs = Outputs("vllm", makers)
        # All are made before any is written, so that a failed download leaves the folder as it was.
        for path, content in {path: make() for path, make in makers.items()}.items():
            if content is not None:
                outputs.write(path, content)
        (out / "serve.sh").chmod(0o755)
    except OSError as error:
        raise BadInputError(f"{error.filename or out}: {error.strerror}") from None
    return ordered


def _served(
    entry: Entry, service: plan.Service | None, address: Callable[[plan.Service], str], key: str
) -> dict[str, Any]:
    keys = entry.model_dump(mode="json", exclude_defaults=True)
    if not service:
        return keys
    where = {"url": f"{address(service)}/v1", "name": service.served_as}
    quirks = {name: value for name, value in keys.items() if name not in ("repo", "path", *EMBEDDED_ONLY)}
    return where | {"api_key_env": key, "gbnf": True} | quirks


def _plain_name(name: str, taken: Collection[str]) -> str:
    """A form of `name` that is not `taken`, and is safe for an entry, a container or a file."""
    last = re.split(r"[/\\]", name.lower())[-1].removesuffix(".gguf").removesuffix(":latest")
    stem = plain = re.sub("[^a-z0-9]+", "-", last)[:40].strip("-") or "model"
    number = 1
    while plain in taken or plain in MODEL_FREE:
        number += 1
        plain = f"{stem}-{number}"
    return plain


def _as_toml(models: Mapping[str, dict[str, Any]], seats: Mapping[str, str]) -> str:
    tables = {"models": models} | ({"seats": seats} if seats else {})
    return readable(tomli_w.dumps(tables, multiline_strings=True))
