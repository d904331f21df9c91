import os
import signal

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and the processes that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Tests run side by side, and the idle threads of PyTorch and NumPy would spin on the other test's core.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# llama.cpp ignores that, and its threads wait for each other many times over when a core is shared.
os.environ.setdefault("OMP_THREAD_LIMIT", "1")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test saves its games in a folder of its own."""
    monkeypatch.setenv("WHISPERWOOD_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def pytest_collection_modifyitems(items):
    """Tests that take minutes are marked `slow(first=True)`, so that no core is left idle at the end."""
    items.sort(key=lambda item: not any(mark.kwargs.get("first") for mark in item.iter_markers("slow")))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI skips nothing, but: {report.longrepr}"
    return report
