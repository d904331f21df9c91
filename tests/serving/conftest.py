import pytest
from fake_server import FakeServer
from tiny_models import tiny_model


@pytest.fixture
def server():
    with FakeServer() as fake:
        yield fake


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """Keeps made-up models out of the user's own cache."""
    monkeypatch.setenv("WHISPERWOOD_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def tiny(tmp_path, cache):
    return tiny_model(tmp_path / "tiny")
