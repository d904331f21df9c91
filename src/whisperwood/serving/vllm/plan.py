"""One `vllm serve` for each model: its arguments, the files it reads, and its share of a graphics card."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from whisperwood.serving.framing import jinja_template
from whisperwood.serving.progress import OnProgress
from whisperwood.serving.settings import Settings
from whisperwood.serving.vllm.adapters import Files, lora_rank, merged, own_tokenizer
from whisperwood.serving.weights import hub
from whisperwood.serving.weights.adapters import CONFIG, WEIGHTS
from whisperwood.serving.weights.folders import chat_template, read_json, weight_bytes
from whisperwood.serving.weights.revisions import revision_of
from whisperwood.support.errors import BadInputError

VERSION = "0.35.0"
KEY_VARIABLE = "VLLM_API_KEY"

USABLE_SHARE = 0.92
_MOST_SLACK = 1.25
# The memory needed beyond the weights, for the KV cache, CUDA graphs and working space.
_CACHE_SHARE, _WORKING_GIGABYTES = 0.15, 2
# A model held to a schema can otherwise write white space until its tokens run out.
_STRUCTURED = json.dumps({"backend": "xgrammar", "disable_any_whitespace": True}, separators=(",", ":"))


@dataclass
class Service:
    """`model` is a repo, a folder of the user's, or a folder under the output folder ("./...").

    `files` are what its server reads from that folder, so that the folder can go to another machine.
    """

    name: str
    model: str | Path
    served_as: str
    gigabytes: float
    flags: list[str] = field(default_factory=list)
    files: Files = field(default_factory=dict)
    port: int = 0
    card: int = 0
    share: float = 0.0

    def arguments(self, model: str, host: str) -> list[str]:
        where = ["--host", host, "--port", str(self.port), "--gpu-memory-utilization", f"{self.share:.2f}"]
        return [model, *where, *self.flags]


class _Base(NamedTuple):
    config: dict[str, Any]
    folder: Path
    gigabytes: float


def why_not(settings: Settings) -> str | None:
    """Why vLLM cannot take over this entry, if it cannot."""
    if settings.url:
        return "it has a server already"
    if settings.adapter and not Path(settings.adapter).is_dir():
        return "vLLM reads an adapter as a PEFT folder, not as GGUF"
    if not settings.vllm.repo and (settings.file or (settings.path and not Path(settings.path).is_dir())):
        return 'vLLM reads no GGUF; name the original with vllm = { repo = "owner/model" }'
    return None


def service_for(name: str, settings: Settings, report: OnProgress, *, tuned: bool) -> Service:
    model: str | Path = settings.vllm.repo or settings.repo or Path(settings.label)
    label = model if isinstance(model, str) else model.name
    revision = revision_of(settings, model) if isinstance(model, str) else None
    # An entry that gives its own figures needs no look at the hub.
    described = settings.vllm.repo and settings.vllm.gpu_gigabytes and not (tuned or settings.adapter)
    base = None if described else _base(model, revision)
    config = base.config if base else {}
    longest = config.get("max_position_embeddings") or config.get("n_positions") or settings.context_cap
    estimate = (base.gigabytes if base else 0) * (1 + _CACHE_SHARE) + _WORKING_GIGABYTES
    service = Service(name, model, label, settings.vllm.gpu_gigabytes or estimate)
    flags = service.flags
    flags += ["--served-model-name", label, "--max-model-len", str(min(settings.context_cap, longest))]
    flags += ["--max-num-seqs", "16", "--structured-outputs-config", _STRUCTURED]
    # A model's own generation_config.json may penalise repetition, and a reply must copy goods and prices.
    flags += ["--generation-config", "vllm"]
    if settings.vllm.trust_remote_code:
        flags.append("--trust-remote-code")
    adapter = Path(settings.adapter) if settings.adapter else None
    if base and (template := _template(base.folder, adapter, tuned=tuned)):
        service.files[f"templates/{name}.jinja"] = template.encode
        flags += ["--chat-template", f"./templates/{name}.jinja"]
    if config.get("model_type") == "gpt2":
        # Its logits lie near -100, where bfloat16 cannot tell them apart.
        flags += ["--dtype", "float16"]
    if adapter and (rank := lora_rank(adapter, config.get("model_type"))):
        place, tokenizer = f"adapters/{name}", own_tokenizer(adapter)
        files = tokenizer | {file: (adapter / file).read_bytes for file in (CONFIG, WEIGHTS)}
        service.files |= {f"{place}/{file}": make for file, make in files.items()}
        service.served_as = f"{label}-tuned"
        flags += ["--enable-lora", "--max-lora-rank", str(rank)]
        flags += ["--lora-modules", f"{service.served_as}=./{place}"]
        flags += ["--tokenizer", f"./{place}"] if tokenizer else []
    elif adapter:
        folder = cache(
            lambda: hub.download(model, None, report, revision) if isinstance(model, str) else model
        )
        service.files |= {f"models/{name}/{file}": make for file, make in merged(folder, adapter).items()}
        service.model = f"./models/{name}"
    if revision and revision != "main" and service.model == model:
        flags += ["--revision", revision]
    flags += settings.vllm.flags
    return service


def _base(model: str | Path, revision: str | None) -> _Base:
    folder, size = (
        hub.description(model, revision) if isinstance(model, str) else (model, weight_bytes(model))
    )
    return _Base(read_json(folder / "config.json"), folder, size / 10**9)


def _template(base: Path, adapter: Path | None, *, tuned: bool) -> str | None:
    """The chat template to serve, unless the base's own will do. An adapter's is the one that it learnt."""
    own = chat_template(adapter) if adapter else None
    return jinja_template(base, adapter) if tuned or not (own or chat_template(base)) else own


def place(services: Mapping[str, Service], card_gigabytes: float, first_port: int) -> list[Service]:
    """Fill as few cards as will do, and return the services in the order of starting: largest first."""
    usable = card_gigabytes * USABLE_SHARE
    ordered = sorted(services.values(), key=lambda service: -service.gigabytes)
    taken: list[float] = []
    for service in ordered:
        if service.gigabytes > usable:
            raise BadInputError(
                f"{service.served_as} needs a card of {math.ceil(service.gigabytes / USABLE_SHARE)} GB, "
                f"and --gpu-gb is {card_gigabytes:g}"
            )
        fits = (card for card, used in enumerate(taken) if used + service.gigabytes <= usable)
        service.card = next(fits, len(taken))
        if service.card == len(taken):
            taken.append(0)
        taken[service.card] += service.gigabytes
    for number, service in enumerate(ordered):
        slack = min(_MOST_SLACK, usable / taken[service.card])
        service.share = max(0.01, round(service.gigabytes * slack / card_gigabytes, 2))
        service.port = first_port + number
    return ordered
