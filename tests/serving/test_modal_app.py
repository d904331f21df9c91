"""`vllm --modal`, loaded by the real `modal` package. Nothing is deployed, and Modal is never reached."""

import runpy
import subprocess
from types import SimpleNamespace

import modal
import pytest
from seat_helpers import council_of, run_command
from tiny_models import tiny_adapter, tiny_model

from whisperwood.councils.file import read_council


@pytest.fixture
def asked(monkeypatch):
    """The terms of each server that the app defines, and its class."""
    servers, define = [], modal.App.server

    def noting(app, **terms):
        def decorate(kind):
            servers.append((terms, vars(kind)["start"]._get_raw_f()))
            return define(app, **terms)(kind)

        return decorate

    monkeypatch.setattr(modal.App, "server", noting)
    monkeypatch.setattr(subprocess, "Popen", list)
    return servers


def command(start):
    start(server := SimpleNamespace())
    return server.process


def test_each_model_gets_a_closed_server_on_the_smallest_card_that_holds_it(tmp_path, asked):
    assert run_command("vllm", "--modal", "--out", tmp_path) == 0
    runpy.run_path(str(tmp_path / "modal_app.py"))
    assert {terms["name"] for terms, _ in asked} == set(read_council("grand").models)
    for terms, start in asked:
        words = command(start)
        assert (terms["gpu"], terms.get("unauthenticated")) == ("L4", None)
        assert words[words.index("--port") + 1] == str(terms["port"])


def test_the_deployed_addresses_make_a_council(tmp_path, asked, monkeypatch, capsys):
    llama = tiny_model(tmp_path / "it's {mine}")
    entry = {"path": llama, "adapter": tiny_adapter(tmp_path / "a", llama), "prompt": "terse"}
    council = council_of(tmp_path, {"moss": "scripted"}, mine=entry)
    assert run_command("vllm", "--modal", "--council", council, "--out", tmp_path / "out") == 0
    found = SimpleNamespace(get_url=lambda: "https://mine.example/")
    monkeypatch.setattr(modal.Server, "from_name", lambda app, name: found)
    capsys.readouterr()
    runpy.run_path(str(tmp_path / "out/modal_app.py"), run_name="__main__")
    (tmp_path / "modal.toml").write_text(capsys.readouterr().out, encoding="utf-8")
    served = read_council(str(tmp_path / "modal.toml"))
    mine = served.models["mine"]
    assert (mine.url, mine.api_key_env) == ("https://mine.example/v1", "MODAL_PROXY_TOKEN")
    assert (mine.prompt, served.seats) == ("terse", {"moss": "scripted"})
    assert {"/model", f"{mine.name}=./adapters/mine"} <= set(command(asked[0][1]))
