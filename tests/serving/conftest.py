import huggingface_hub
import pytest
from fake_hub import FakeHub
from fake_server import FakeServer
from tiny_models import tiny_model

from whisperwood.councils.seating import open_council


@pytest.fixture
def server():
    with FakeServer() as fake:
        yield fake


@pytest.fixture
def seat(server, tmp_path):
    councils = []

    def seated(report=None, **keys):
        councils.append(open_council(server.council(tmp_path, **keys), report))
        return councils[-1].minds["m0"]

    yield seated
    for council in councils:
        council.close()


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """Keeps made-up models out of the user's own cache."""
    monkeypatch.setenv("WHISPERWOOD_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def tiny(tmp_path, cache):
    return tiny_model(tmp_path / "tiny")


@pytest.fixture
def hub(tiny, tmp_path, monkeypatch):
    constants = huggingface_hub.constants
    with FakeHub(tiny) as fake:
        monkeypatch.setattr(constants, "ENDPOINT", fake.url)
        address = fake.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        yield fake
