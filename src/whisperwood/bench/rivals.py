"""The usual ways to run the same weights: a stock llama-server, and transformers.

Each writes exactly as many tokens as our runtime did, without a grammar.
"""

import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from whisperwood.serving.embedded.cores import usable_cores
from whisperwood.serving.exchange import NoReplyError
from whisperwood.serving.http import HttpClient
from whisperwood.serving.progress import OnProgress
from whisperwood.serving.settings import Settings
from whisperwood.serving.weights.revisions import revision_of
from whisperwood.serving.weights.store import model_folder, prepare

_SECONDS = 600
_OUR_BUILD = """
import sys, threading, xllamacpp
flags = dict(zip(sys.argv[2::2], sys.argv[3::2]))
params = xllamacpp.CommonParams()
params.cpuparams.n_threads = params.cpuparams_batch.n_threads = int(sys.argv[1])
params.model.path, params.port = flags["--model"], int(flags["--port"])
if "--lora" in flags:
    params.lora_adapters = [xllamacpp.CommonAdapterLoraInfo(flags["--lora"], 1.0)]
server = xllamacpp.Server(params)
threading.Event().wait()
"""


class Job(NamedTuple):
    """One request as our runtime answered it. `name` is the council entry that was asked."""

    name: str
    prompt: str
    prompt_tokens: int
    reply_tokens: int


class MissingError(Exception):
    """Why a rival cannot be run here."""


Runner = Callable[[Job], None]


def _installed_server(models: Mapping[str, Settings], report: OnProgress) -> AbstractContextManager[Runner]:
    program = shutil.which("llama-server")
    if not program:
        raise MissingError("llama-server is not on PATH")
    return _stock_servers([program], models, report)


def _our_build(models: Mapping[str, Settings], report: OnProgress) -> AbstractContextManager[Runner]:
    """Builds of llama.cpp differ in speed, so timing ours with default settings shows what tuning gains."""
    return _stock_servers([sys.executable, "-c", _OUR_BUILD, str(usable_cores())], models, report)


@contextmanager
def _stock_servers(
    program: list[str], models: Mapping[str, Settings], report: OnProgress
) -> Iterator[Runner]:
    """Starts a server for each model, given its Q8_0 file and a port and no other flag."""

    def run(job: Job) -> None:
        asked = {"prompt": job.prompt, "n_predict": job.reply_tokens, "ignore_eos": True, "seed": 0}
        written = http.call(f"{addresses[job.name]}/completion", asked, _SECONDS)["tokens_predicted"]
        if written != job.reply_tokens:
            raise MissingError(f"llama-server wrote {written} tokens where {job.reply_tokens} were asked for")

    with ExitStack() as running:
        http, addresses = running.enter_context(closing(HttpClient("http://127.0.0.1"))), {}
        try:
            for name, settings in models.items():
                with socket.create_server(("127.0.0.1", 0)) as spare:
                    port = spare.getsockname()[1]
                files = prepare(settings.model_copy(update={"lean": False, "bits": None}), report)
                command = [*program, "--model", str(files.model), "--port", str(port)]
                command += ["--lora", str(files.adapter)] if files.adapter else []
                server = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
                running.callback(server.wait)
                running.callback(server.kill)
                addresses[name] = f"http://127.0.0.1:{port}"
                while not _healthy(http, addresses[name]):
                    if server.poll() is not None:
                        raise MissingError(f"llama-server could not load {files.model}")
                    time.sleep(0.1)
                run(Job(name, "Hello", 1, 2))
            yield run
        except NoReplyError as fault:
            raise MissingError(f"llama-server: {fault}") from None


def _healthy(http: HttpClient, address: str) -> bool:
    try:
        return bool(http.call(f"{address}/health", None, _SECONDS))
    except NoReplyError:
        return False


@contextmanager
def _transformers(models: Mapping[str, Settings], report: OnProgress) -> Iterator[Runner]:
    """In float32 on the CPU, with the adapter merged in."""
    for settings in models.values():
        local = [Path(path) for path in (settings.path, settings.adapter) if path]
        if settings.file or not all(path.is_dir() for path in local):
            raise MissingError(f"{settings.label} is only here as GGUF")
    try:
        import peft
        import torch
        import transformers
    except ImportError:
        raise MissingError("it comes with the [train] extra") from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()

    def run(job: Job) -> None:
        tokenizer, model = loaded[job.name]
        length = {"min_new_tokens": job.reply_tokens, "max_new_tokens": job.reply_tokens}
        with torch.inference_mode():
            model.generate(**tokenizer(job.prompt, return_tensors="pt"), **length, do_sample=True)

    loaded: dict[str, tuple[Any, Any]] = {}
    for name, settings in models.items():
        folder = (
            model_folder(settings.repo, report, revision_of(settings)) if settings.repo else settings.path
        )
        model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
        if settings.adapter:
            model = peft.PeftModel.from_pretrained(model, settings.adapter).merge_and_unload()
        loaded[name] = transformers.AutoTokenizer.from_pretrained(folder), model.eval()
        run(Job(name, "Hello", 1, 2))
    yield run


RIVALS: dict[str, Callable[[Mapping[str, Settings], OnProgress], AbstractContextManager[Runner]]] = {
    "our llama.cpp, default settings": _our_build,
    "llama-server": _installed_server,
    "transformers": _transformers,
}
