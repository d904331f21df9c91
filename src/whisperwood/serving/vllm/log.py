"""Diagnosing why vLLM did not start, from its log."""

import re

from whisperwood.serving.remote.diagnosis import Diagnosis
from whisperwood.serving.vllm.launchers import IMAGE

_SIGNS = {
    r"could not find nvcc|nvcc\W{0,3}(command )?not found"
    r"|no such file or directory: \S{0,200}nvcc": Diagnosis(
        "vLLM could not find nvcc, the CUDA compiler, to build its kernels",
        f"run the {IMAGE} image or a CUDA devel image, or set VLLM_USE_FLASHINFER_SAMPLER=0",
    ),
    # Every log lists its arguments, trust_remote_code among them, so the name alone is no sign.
    r"(the argument|setting|the option) `?trust_remote_code=True|contains custom code": Diagnosis(
        "the model brings code of its own, and trust_remote_code is not set",
        "if you trust its makers, add vllm = { trust_remote_code = true } to its entry (--trust-remote-code)",
    ),
    r"requires the following packages that were not found|(importing|named) '?datamodel_code_gen": Diagnosis(
        "the model's own code imports a package that vLLM lacks",
        "take trust_remote_code out of its entry (MiniCPM3 does not need it), or pip install the package "
        f"that the log names beside vLLM; with Docker, in an image built FROM {IMAGE}",
    ),
    r"less than desired GPU memory utilization": Diagnosis(
        "lack of memory: the server's share of the card is not free",
        "stop whatever else uses the card, or lower --gpu-memory-utilization",
    ),
    r"no available memory for the cache blocks": Diagnosis(
        "lack of memory: the weights left no room for the context",
        "start the servers one at a time, and raise vllm.gpu_gigabytes (--gpu-memory-utilization)",
    ),
    r"larger than the (available KV cache|maximum number of tokens that can be stored)": Diagnosis(
        "lack of memory: the context is longer than the card can hold",
        "set context = 2048 in its entry (--max-model-len), or raise vllm.gpu_gigabytes",
    ),
    r"CUDA (error: )?out of memory|OutOfMemoryError|not enough GPU memory": Diagnosis(
        "lack of memory: the card ran out",
        "give it a card to itself or a larger one; `whisperwood vllm --gpu-gb` must be the card's size",
    ),
    r"NVIDIA driver on your system is too old|driver version is insufficient": Diagnosis(
        "the NVIDIA driver is too old for this vLLM's CUDA", "install driver 580 or newer"
    ),
    r"GatedRepoError|cannot access gated repo": Diagnosis(
        "the model is gated", "accept its terms on the hub, then set HF_TOKEN"
    ),
    r"address already in use": Diagnosis("the port is taken", "choose others with `whisperwood vllm --port`"),
}


def diagnose_log(log: str) -> list[Diagnosis]:
    # Terminals colour a log and wrap its lines.
    plain = " ".join(re.sub(r"\x1b\[[\d;]{0,20}m", "", log).split())
    return [diagnosis for sign, diagnosis in _SIGNS.items() if re.search(sign, plain, re.IGNORECASE)]
