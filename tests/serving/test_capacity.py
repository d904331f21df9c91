"""`--council grand` says what it will download, and checks that it fits, before it fetches anything."""

import os
import re
from types import SimpleNamespace

import pytest
from gguf import GGUFReader
from seat_helpers import QUESTION, council_of

from whisperwood.councils.seating import open_council
from whisperwood.serving.embedded import capacity
from whisperwood.serving.embedded.footprint import context_bytes, layer_bytes, layers_within
from whisperwood.serving.weights import hub, hub_cache
from whisperwood.serving.weights.convert import model_to_gguf
from whisperwood.support.errors import BadInputError

GB = 10**9
MINICPM3 = {"block_count": 62, "context_length": 32_768, "embedding_length": 2560}
MINICPM3 |= {"attention.head_count": 40, "attention.head_count_kv": 40, "attention.key_length": 96}
MINICPM3 = {"general.architecture": "minicpm3"} | {f"minicpm3.{key}": MINICPM3[key] for key in MINICPM3}


@pytest.fixture
def open_grand(monkeypatch, tmp_path, cache):
    def no_download(repo, *_):
        raise BadInputError(f"would now fetch {repo}")

    def attempt(disk, memory, free):
        monkeypatch.setattr(hub_cache, "cache_folder", lambda: tmp_path)
        monkeypatch.setattr(hub, "download", no_download)
        monkeypatch.setattr(hub, "header", lambda repo, file, _: MINICPM3 if "cpm" in file else {"any": 0})
        monkeypatch.setattr(capacity, "graphics_bytes", lambda separate: 0)
        monkeypatch.setattr(capacity.shutil, "disk_usage", lambda _: SimpleNamespace(free=disk * GB))
        held = SimpleNamespace(total=memory * GB, available=free * GB)
        monkeypatch.setattr(capacity.psutil, "virtual_memory", lambda: held)
        steps = []
        with pytest.raises(BadInputError) as stop:
            open_council("grand", steps.append)
        return " ".join(step.text for step in steps), str(stop.value)

    return attempt


def test_every_file_and_the_total_are_named_first(open_grand):
    said, stop = open_grand(disk=100, memory=64, free=60)
    assert said.count(".gguf (") == 4
    assert "Downloading 17.9 GB" in said or "Downloading 18.0 GB" in said
    assert "would now fetch" in stop


def test_too_little_disk_or_memory_stops_it(open_grand):
    assert "has 5.0 GB free" in open_grand(disk=5, memory=64, free=60)[1]
    assert "this machine has 8.0 GB" in open_grand(disk=100, memory=8, free=6)[1]


def test_memory_that_is_only_busy_gets_a_notice(open_grand):
    said, stop = open_grand(disk=100, memory=64, free=6)
    assert "only 6.0 GB is free" in said
    assert "would now fetch" in stop


def test_the_context_counts_toward_memory_before_the_download(open_grand):
    # The weights and their processes would fit; MiniCPM3's context is another 1.6 GB, and its prompts 1.1.
    assert "need about 22.8 GB" in open_grand(disk=100, memory=21, free=21)[1]


def test_a_context_is_reckoned_block_by_block():
    sizes = {"block_count": 3, "context_length": 1000, "embedding_length": 64, "attention.head_count": 4}
    header = {"general.architecture": "a"} | {f"a.{key}": size for key, size in sizes.items()}
    assert context_bytes(header, 2048) == [2 * 4 * 32 * 1000] * 3
    assert context_bytes(header | {"a.attention.head_count_kv": (0, 1, 2)}, 500) == [0, 32_000, 64_000]


def test_layers_go_to_the_card_from_the_head_down_while_they_fit(tiny, tmp_path):
    model_to_gguf(tiny, tmp_path / "tiny.gguf")
    stored = {tensor.name: tensor.n_bytes for tensor in GGUFReader(tmp_path / "tiny.gguf").tensors}
    head, block = stored["token_embd.weight"], sum(stored[name] for name in stored if "blk.1." in name)
    layers = layer_bytes(tmp_path / "tiny.gguf", 256)
    assert layers == pytest.approx([head, *[block + 2 * 64 * 256] * 2], abs=32)
    frees = (0, head + 99, sum(layers) - 1, sum(layers) + 1)
    assert [layers_within(layers, free) for free in frees] == [0, 1, 2, 3]


# Run at the start of the model's process: a card with this much to spare, on which loading fails.
BAD_CARD = """
import sys, xllamacpp
card = xllamacpp.ggml_backend_dev_type.GGML_BACKEND_DEVICE_TYPE_GPU
xllamacpp.get_device_info = lambda: [{"name": "CUDA0", "type": card, "memory_free": 2**30 + %d}]
def server(params, real=xllamacpp.Server):
    if params.n_gpu_layers or params.fit_params:
        print(f"failed to allocate {params.n_gpu_layers} layers", file=sys.stderr, flush=True)
        raise RuntimeError
    return real(params)
xllamacpp.Server = server
"""


@pytest.mark.parametrize(
    ("keys", "large", "room", "notice"),
    [
        ({}, False, True, ""),
        ({}, True, True, "runs on the CPU.*failed to allocate 2 layers"),
        ({"gpu": False}, True, True, ""),
        ({"gpu": True}, False, True, "runs on the CPU.*failed to allocate 2 layers"),
        ({"gpu": True}, False, False, "runs on the CPU.*finds none with room"),
    ],
)
def test_the_card_is_tried_for_large_models_or_on_request_and_a_failure_there_is_told(
    tiny, tmp_path, monkeypatch, keys, large, room, notice
):
    monkeypatch.setattr("whisperwood.serving.embedded.runtime._LARGE_BYTES", 0 if large else GB)
    model_to_gguf(tiny, tmp_path / "tiny.gguf")
    spare = sum(layer_bytes(tmp_path / "tiny.gguf", 2048)) - 1 if room else 0
    (tmp_path / "sitecustomize.py").write_text(BAD_CARD % spare, encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    steps = []
    with open_council(council_of(tmp_path, m={"path": "tiny.gguf"} | keys), steps.append) as council:
        assert not council.minds["m"].decide(QUESTION).stand_in
    said = "".join(step.text for step in steps)
    assert re.search(notice, said) if notice else not said
