from types import SimpleNamespace

import pytest

from whisperwood.serving.embedded import capacity, cores
from whisperwood.serving.settings import Settings
from whisperwood.support import container
from whisperwood.support.errors import BadInputError

VERSION_1 = "4:memory:/docker/1\n3:cpu,cpuacct:/docker/1\n0::/"


@pytest.fixture
def confine(tmp_path, monkeypatch):
    def write(groups, limits):
        files = {f"sys/fs/cgroup/{name}": text for name, text in limits.items()}
        for name, text in (files | {"proc/self/cgroup": groups}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    monkeypatch.setattr(container, "_ROOT", tmp_path)
    return write


@pytest.mark.parametrize(
    ("groups", "limits", "threads"),
    [
        ("0::/", {"cpu.max": "max 100000"}, 32),
        ("0::/", {"cpu.max": "250000 100000"}, 2),
        ("0::/", {"cpu.max": "50000 100000"}, 1),
        ("0::/a/b", {"a/cpu.max": "300000 100000", "a/b/cpu.max": "800000 100000"}, 3),
        (VERSION_1, {"cpu/cpu.cfs_quota_us": 400000, "cpu/cpu.cfs_period_us": 100000}, 4),
        (VERSION_1, {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}, 32),
    ],
)
def test_threads_keep_to_the_cpu_quota(confine, monkeypatch, groups, limits, threads):
    confine(groups, limits)
    process = SimpleNamespace(cpu_affinity=lambda: range(64))
    monkeypatch.setattr(
        cores, "psutil", SimpleNamespace(cpu_count=lambda logical: 32, Process=lambda: process)
    )
    assert cores.usable_cores() == threads


@pytest.mark.parametrize(
    ("groups", "file"), [("0::/", "memory.max"), (VERSION_1, "memory/memory.limit_in_bytes")]
)
def test_models_that_would_get_the_container_killed_are_refused(confine, tiny, groups, file):
    confine(groups, {file: 50 * 10**6})
    with pytest.raises(BadInputError, match="has 50 MB"):
        capacity.check_capacity([Settings(path=str(tiny), gpu=False)], print)
