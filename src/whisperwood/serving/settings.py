"""Where a model is, and how it is sampled: the part of a council's entry that serving needs."""

import json
import os
import re
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit, urlunsplit

from pydantic import Field, StringConstraints, field_validator, model_validator

from whisperwood.support.files import BACKSLASH_CURE, Strict

Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
Gigabytes = Annotated[float, Field(gt=0, le=10_000)]

EMBEDDED_ONLY = ("revision", "file", "adapter", "bits", "lean", "gpu", "context", "gigabytes", "vllm")
_REMOTE_ONLY = ("name", "api_key_env", "gbnf")


def api_address(typed: str) -> str:
    """An API's base address, however it was pasted."""
    typed = typed.strip()
    try:
        parts = urlsplit(typed if "://" in typed else f"http://{typed}")
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or not typed.isprintable() or " " in typed:
        raise ValueError("should be an address such as http://127.0.0.1:8000/v1")
    if "@" in parts.netloc or parts.query:
        raise ValueError("should hold no password or query; name a key's variable in api_key_env")
    path = re.sub(r"(?i)(/+(chat/completions|models))?/*$", "", parts.path, count=1)
    # A server that listens on every address prints 0.0.0.0, which Windows cannot connect to.
    host = re.sub(r"^0\.0\.0\.0\b", "127.0.0.1", parts.netloc).replace("[::]", "[::1]")
    return urlunsplit((parts.scheme, host, re.sub("/V1$", "/v1", path), "", ""))


def _repo_name(typed: str) -> str:
    name = typed.removeprefix("https://huggingface.co/").rstrip("/")
    if not re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", name, re.ASCII):
        raise ValueError('should be like "owner/model"; a model on this machine is given by path')
    return name


class OnVllm(Strict):
    """What differs when `whisperwood vllm` serves the model."""

    repo: Word | None = None
    gpu_gigabytes: Gigabytes | None = None
    trust_remote_code: bool = False
    flags: tuple[str, ...] = ()

    @field_validator("repo")
    @classmethod
    def _repo(cls, repo: str | None) -> str | None:
        return repo and _repo_name(repo)


class Settings(Strict):
    url: Word | None = None
    name: Word | None = None
    api_key_env: Word | None = None
    gbnf: bool | None = None

    repo: Word | None = None
    revision: Word | None = None
    file: Word | None = None
    # These are plain strings, since pydantic's constraints refuse a file name that is not valid Unicode.
    path: str | None = None
    adapter: str | None = None
    bits: int | None = None
    lean: bool = False
    gpu: bool | None = None
    context: Annotated[int, Field(ge=256, le=2**20)] | None = None
    gigabytes: Gigabytes | None = None
    vllm: OnVllm = OnVllm()

    timeout: Annotated[float, Field(gt=0, le=3600)] | None = None
    temperature: Annotated[float, Field(ge=0, le=2)] = 0.7
    max_tokens: Annotated[int, Field(ge=1, le=32_768)] | None = None
    stop: tuple[Annotated[str, Field(min_length=1)], ...] = ()
    reasoning_effort: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)] | None = None
    extra: dict[str, Any] = Field(default_factory=dict)

    @field_validator("url")
    @classmethod
    def _url(cls, url: str | None) -> str | None:
        return url and api_address(url)

    @field_validator("repo")
    @classmethod
    def _repo(cls, repo: str | None) -> str | None:
        return repo and _repo_name(repo)

    @field_validator("path", "adapter", "file", "name")
    @classmethod
    def _as_typed(cls, path: str | None) -> str | None:
        """TOML reads the start of "C:\\temp" or "C:\\new" as a tab or a new line, without complaint."""
        if path and re.search("[\b\t\n\f\r]", path):
            raise ValueError(BACKSLASH_CURE)
        if path is not None and not path.strip():
            raise ValueError("is empty")
        return path and path.strip()

    @field_validator("bits")
    @classmethod
    def _bits(cls, bits: int | None) -> int | None:
        if bits not in (None, 4, 8):
            raise ValueError("should be 4 or 8")
        return bits

    @field_validator("revision")
    @classmethod
    def _revision(cls, revision: str | None) -> str | None:
        if revision and (".." in revision or not re.fullmatch(r"\w[\w./+-]*", revision, re.ASCII)):
            raise ValueError("should be a commit, a tag or a branch of the repo")
        return revision

    @field_validator("api_key_env")
    @classmethod
    def _variable(cls, variable: str | None) -> str | None:
        # The value is not repeated, since it may well be the key.
        if variable and not re.fullmatch(r"\$?[A-Za-z_][A-Za-z0-9_]*", variable):
            raise ValueError("should be the name of an environment variable, never the key itself")
        return variable and variable.removeprefix("$")

    @field_validator("stop", mode="before")
    @classmethod
    def _one_stop(cls, stop: object) -> object:
        return (stop,) if isinstance(stop, str) else stop

    @field_validator("extra")
    @classmethod
    def _sendable(cls, extra: dict[str, Any]) -> dict[str, Any]:
        if taken := sorted(extra.keys() & {"model", "messages", "prompt", "stream", "max_tokens"}):
            raise ValueError(f"{taken[0]!r} is set by the game, or by a key of its own")
        try:
            json.dumps(extra, allow_nan=False)
        except (TypeError, ValueError):
            raise ValueError("should hold only what JSON can: no dates, inf or nan") from None
        return extra

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if sum(source is not None for source in (self.url, self.repo, self.path)) != 1:
            raise ValueError("needs exactly one of url, repo and path")
        if self.url and not self.name:
            raise ValueError("a url needs a name: the model's name on that server")
        for key in EMBEDDED_ONLY if self.url else _REMOTE_ONLY:
            if getattr(self, key) != type(self).model_fields[key].default:
                raise ValueError(f"{key} goes with {'repo or path' if self.url else 'url'} only")
        if self.revision and not self.repo:
            raise ValueError("revision goes with repo only")
        if self.lean and self.bits:
            raise ValueError("give bits or lean, not both")
        if (self.lean or self.bits) and (self.file or str(self.path).lower().endswith(".gguf")):
            key = "lean" if self.lean else "bits"
            raise ValueError(f"{key} goes with safetensors only; a GGUF file is run as it is")
        if self.file and not (self.repo and self.file.lower().endswith(".gguf")):
            raise ValueError("file names a .gguf inside a repo; a file on this machine is given by path")
        return self

    @property
    def label(self) -> str:
        return self.repo or self.name or str(self.path)

    @property
    def seconds(self) -> float:
        """An embedded model shares the machine with everything else, so it is given longer."""
        return self.timeout or (30 if self.url else 120)

    @property
    def reasons(self) -> bool:
        return self.reasoning_effort not in (None, "none")

    @property
    def cached_tokens(self) -> int:
        """How much of its earlier prompts is worth the memory to keep."""
        return 0

    @property
    def context_cap(self) -> int:
        return self.context or (4096 if self.reasons else 2048)

    def sampling(self, greedy: bool = False) -> dict[str, Any]:
        """The entry's sampling options, as fields of a request."""
        fields: dict[str, Any] = {"temperature": self.temperature}
        if self.stop:
            fields["stop"] = list(self.stop)
        if self.reasoning_effort:
            fields["reasoning_effort"] = self.reasoning_effort
        fields |= self.extra
        # At a temperature of zero, a model that reasons is apt to go round in circles.
        greedy &= not self.reasons
        # In llama.cpp, a dynamic temperature would rise above zero again.
        return fields | {key: 0 for key in ("temperature", "dynatemp_range") if greedy and key in fields}


def locate(typed: str, folder: Path) -> Path:
    """A path as typed in a file that lies in `folder`. Windows separators work everywhere."""
    typed = typed.replace("\\", "/")
    # Names on disk are most often UTF-8, even where the locale says that they are not.
    in_utf8 = os.fsdecode(typed.encode(errors="surrogateescape"))
    places = [folder / os.path.expanduser(name) for name in (typed, in_utf8)]  # noqa: PTH111
    return next(filter(os.path.exists, places), places[0])
