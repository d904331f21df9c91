"""Starting, watching and ending the child process of one embedded model."""

import json
import os
import re
import secrets
import subprocess
import sys
import tempfile
import threading
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import IO

from whisperwood.serving.embedded.footprint import layer_bytes
from whisperwood.serving.exchange import NoReplyError
from whisperwood.serving.weights.store import ModelFiles
from whisperwood.support.text import one_line

_LOAD_SECONDS = 600
_NO_GPU = "llama.cpp finds none with room, and its standard build has only Metal"
# Large models load one at a time: each measures the GPU's free memory to see how much of it fits there.
_LARGE_BYTES = 10**9
_loading_large = threading.Lock()
# Every token reads all the weights, which on Linux goes faster from huge pages.
_HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}


class Runtime:
    def __init__(
        self, files: ModelFiles, context: int, threads: int, prompt_cache: int, *, gpu: bool | None = None
    ) -> None:
        """Unless `gpu` says otherwise, a small model stays on the CPU, where its replies are reproducible."""
        self.key = secrets.token_urlsafe(24)
        layers = layer_bytes(files.model, context)
        self.bytes = sum(layers)
        self.large = large = self.bytes > _LARGE_BYTES
        # This holds the key, so it goes down a pipe: anyone on the machine can read a command line.
        self._orders = {
            "model": str(files.model),
            "adapter": files.adapter and str(files.adapter),
            "context": context,
            "threads": threads,
            "prompt_cache": prompt_cache,
            "key": self.key,
            "layers": layers if (large if gpu is None else gpu) else [],
            "large": large,
        }
        self._gpu_wanted = gpu
        self._loading = _loading_large if large else nullcontext()
        self._lock = threading.Lock()
        self._closed = False
        self._address = ""
        self.process: subprocess.Popen[bytes] | None = None
        # Why the model has left the GPU for the CPU, if it has.
        self.gpu_failure = ""

    def address(self) -> str:
        """The address of the model's server, which is first started if it is not running."""
        with self._lock:
            if not self._closed and (self.process is None or self.process.poll() is not None):
                self.stop()
                with self._loading:
                    self._address = "" if self._closed else self._start()
            if self._closed:
                self.stop()
                raise NoReplyError("closed", "the council has been closed")
            return self._address

    def _start(self) -> str:
        on_gpu = 0
        with _scratch_file() as log:
            self.process = process = subprocess.Popen(
                [sys.executable, "-P", "-m", "whisperwood.serving.embedded.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                bufsize=0,
                env=_HUGE_PAGES | os.environ,
            )
            assert process.stdin and process.stdout
            load_timeout = threading.Timer(_LOAD_SECONDS, process.kill)
            load_timeout.daemon = True
            load_timeout.start()
            try:
                with suppress(OSError, ValueError), process.stdout:
                    process.stdin.write(json.dumps(self._orders).encode() + b"\n")
                    on_gpu = int(process.stdout.readline())
                    if address := process.stdout.readline().decode().strip():
                        if self._gpu_wanted and self._orders["layers"] and not on_gpu:
                            self.gpu_failure = _NO_GPU
                        return address
            finally:
                load_timeout.cancel()
            self.stop()
            log.seek(0)
            why = _first_error(log.read(2**16).decode(errors="replace")) or f"exit code {process.returncode}"
        if not on_gpu or self._closed:
            raise NoReplyError("server", f"llama.cpp could not load {self._orders['model']}: {why}")
        self._orders["layers"], self.gpu_failure = [], why
        return self._start()

    def stop(self) -> None:
        """End the process. The next `address` starts another."""
        if process := self.process:
            process.kill()
            process.wait()
            if process.stdin:
                process.stdin.close()

    def close(self) -> None:
        self._closed = True
        self.stop()


def _scratch_file() -> IO[bytes]:
    try:
        return tempfile.TemporaryFile()
    except OSError:
        # A full disk should cost only the reason for a failure, not the game.
        return Path(os.devnull).open("w+b")


def _first_error(log: str) -> str:
    """The first error is the cause; the rest are its consequences."""
    lines = [line for line in log.splitlines() if line.strip()]
    errors = [line for line in lines if re.search("error|failed", line, re.IGNORECASE)]
    return one_line(re.sub(r"^[\d.]+ E ", "", (errors or lines or [""])[0]), 240)
