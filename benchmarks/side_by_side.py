"""An embedded model that writes several replies at once, and keeps them.

It runs the game's own GGUF file on the game's own llama.cpp, with the same prompts, grammars and sampling.
"""

import hashlib
import json
import secrets
import threading
from pathlib import Path

import httpx
import xllamacpp

from whisperwood.minds.entry import Entry
from whisperwood.serving.exchange import Completion, Request
from whisperwood.serving.framing import framed
from whisperwood.serving.weights.gguf_header import read_header
from whisperwood.serving.weights.store import prepare

SLOTS = 20


class SideBySide:
    """Replies are kept in `folder`, so a run that was stopped carries on."""

    def __init__(self, entry: Entry, folder: Path) -> None:
        self._entry, (model, adapter), key = entry, prepare(entry), secrets.token_urlsafe()
        self._template = read_header(model).get("tokenizer.chat_template")
        params = xllamacpp.CommonParams()
        params.model.path, params.hostnames, params.api_keys = str(model), ["127.0.0.1"], [key]
        params.lora_adapters = [xllamacpp.CommonAdapterLoraInfo(str(adapter), 1.0)] if adapter else []
        params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
        params.ui, params.verbosity = False, 1
        # The instructed briefings are long, and a parley's would push the market's out of a slot.
        params.cache_ram_mib = 0 if entry.tuned else 4096
        params.n_parallel, params.n_ctx, params.n_threads_http = SLOTS, SLOTS * 1024, SLOTS + 4
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = 1
        params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
        self._server = xllamacpp.Server(params)
        # llama.cpp drops an idle connection, which races with its reuse.
        headers = {"Authorization": f"Bearer {key}", "Connection": "close"}
        self._http = httpx.Client(
            base_url=self._server.listening_address, headers=headers, timeout=None, trust_env=False
        )
        self._kept, self._lock = folder / f"{(adapter or model).stem}.jsonl", threading.Lock()
        self._slots = threading.Semaphore(SLOTS)
        self._asking: dict[str, threading.Lock] = {}
        lines = self._kept.read_text(encoding="utf-8").split("\n")[:-1] if self._kept.exists() else []
        self._replies = {digest: Completion(*reply) for digest, reply in map(json.loads, lines)}

    def complete(self, request: Request, watch: object = None) -> Completion:
        if self._entry.prompt == "terse" or not self._template:
            prompt = framed(request.message, self._template)
        else:
            turns = [{"role": "user", "content": request.message}]
            prompt = self._post("/apply-template", {"messages": turns})["prompt"]
        body = {"prompt": prompt, "seed": request.seed, "n_predict": request.max_tokens}
        body |= {"grammar": request.gbnf or ""} | self._entry.sampling()
        digest = hashlib.sha256(json.dumps(body).encode()).hexdigest()
        with self._lock:
            # Games on one seed begin with the same mornings.
            asking = self._asking.setdefault(digest, threading.Lock())
        with asking:
            return self._reply(digest, body)

    def _reply(self, digest: str, body: dict) -> Completion:
        if digest not in self._replies:
            done = self._post("/completion", body)
            counts = done["tokens_evaluated"], done["tokens_predicted"]
            self._replies[digest] = Completion(done["content"], *counts, done["stop_type"] == "limit")
            with self._lock, self._kept.open("a", encoding="utf-8") as file:
                file.write(json.dumps([digest, self._replies[digest]]) + "\n")
        return self._replies[digest]

    def _post(self, endpoint: str, body: dict) -> dict:
        with self._slots:
            return self._http.post(endpoint, json=body).raise_for_status().json()

    def close(self) -> None:
        self._http.close()
