"""A plan as a Docker Compose file, and as a shell script.

Both start one server at a time: two that start together each count the other's memory as their own, and fail.
"""

import shlex
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from whisperwood.serving.vllm.plan import KEY_VARIABLE, VERSION, Service
from whisperwood.support.text import readable

# It holds nvcc, which vLLM's sampler needs at start-up and a plain Python image lacks.
IMAGE = f"vllm/vllm-openai:v{VERSION}"

_NEEDS_KEY = f"${{{KEY_VARIABLE}:?set it to a secret of your choosing}}"
_PROBE = "from urllib.request import *; build_opener(ProxyHandler({})).open('http://127.0.0.1:%s/health')"

_SCRIPT = f"""\
#!/bin/sh
# Needs `pip install vllm=={VERSION}` and curl. Ctrl-C stops every server.
set -eu
cd "$(dirname "$0")"
export {KEY_VARIABLE}="{_NEEDS_KEY}"
# The default sampler compiles its kernels, which takes nvcc.
command -v nvcc >/dev/null || export VLLM_USE_FLASHINFER_SAMPLER=0

servers=""
trap 'kill $servers 2>/dev/null || true; wait' EXIT
trap 'exit 130' INT TERM

# start NAME CARD PORT COMMAND...
start() {{
    name=$1 card=$2 port=$3
    shift 3
    echo "Starting $name; its log is $name.log" >&2
    CUDA_VISIBLE_DEVICES=$card "$@" >"$name.log" 2>&1 &
    servers="$servers $!"
    until curl --fail --silent --noproxy '*' --max-time 5 "http://127.0.0.1:$port/health" >/dev/null; do
        if ! kill -0 $! 2>/dev/null; then
            echo "$name did not start. Try: whisperwood doctor --log $PWD/$name.log" >&2
            exit 1
        fi
        sleep 1
    done
}}

"""


def shell_script(services: Sequence[Service], listen: str) -> str:
    starts = [
        f"start {service.name} {service.card} {service.port} \\\n    "
        + shlex.join(["vllm", "serve", *service.arguments(str(service.model), listen)])
        for service in services
    ]
    return _SCRIPT + "\n".join([*starts, "", 'echo "Every server is ready." >&2', "wait", ""])


def compose_file(services: Sequence[Service], listen: str) -> str:
    described = {service.name: _described(service, listen) for service in services}
    for before, service in pairwise(services):
        described[service.name]["depends_on"] = {before.name: {"condition": "service_healthy"}}
    return yaml.safe_dump(
        {"name": "whisperwood", "services": described, "volumes": {"hub": {}}},
        sort_keys=False,
        allow_unicode=True,
        width=200,
    )


def _described(service: Service, listen: str) -> dict[str, Any]:
    model, volumes = service.model, [_mount(".", "/council"), "hub:/root/.cache/huggingface"]
    if isinstance(model, Path):
        volumes.append(_mount(_literal(str(model)), "/model"))
        model = "/model"
    card = {"driver": "nvidia", "device_ids": [str(service.card)], "capabilities": ["gpu"]}
    return {
        "image": IMAGE,
        "entrypoint": ["vllm", "serve"],
        "command": [_literal(word) for word in service.arguments(model, "0.0.0.0")],
        "working_dir": "/council",
        "environment": {KEY_VARIABLE: _NEEDS_KEY, "HF_TOKEN": None},
        "ports": [f"{listen}:{service.port}:{service.port}"],
        "volumes": volumes,
        "ipc": "host",
        "deploy": {"resources": {"reservations": {"devices": [card]}}},
        "healthcheck": {
            "test": ["CMD", "python3", "-c", _PROBE % service.port],
            "interval": "10s",
            "timeout": "10s",
            # The first start downloads the weights.
            "start_period": "1h",
        },
    }


def _mount(source: str, target: str) -> object:
    return {"type": "bind", "source": source, "target": target, "read_only": True}


def _literal(word: str) -> str:
    """Compose would take `$name` for a variable."""
    return readable(word).replace("$", "$$")
