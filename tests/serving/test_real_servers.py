"""A real llama-server and a real Ollama, started here, from `url` and `name` alone."""

import json
import os
import subprocess
from contextlib import contextmanager, suppress
from dataclasses import replace

import httpx
import jsonschema_rs
import psutil
import pytest
from fake_server import PASS
from seat_helpers import GREETING, QUESTION, council_of, eventually, free_port, program, run_command
from tiny_models import CHATML, reciting_model

from whisperwood.councils.seating import open_council
from whisperwood.minds.model_mind import ModelMind
from whisperwood.minds.steps.say import PLAIN
from whisperwood.minds.thinking import UNSAID
from whisperwood.public.cast import CREATURES
from whisperwood.serving.settings import Settings
from whisperwood.serving.weights.convert import model_to_gguf
from whisperwood.serving.weights.store import prepare

pytestmark = pytest.mark.slow

ONE_SEAT = dict.fromkeys(CREATURES, "scripted") | {"fenn": "m"}
# The machine may be slow; these tests are not about timeouts.
PATIENT = {"timeout": 60, "max_tokens": 500}
# Two stalls make for a short reply.
ASKED = QUESTION._replace(view=replace(QUESTION.view, stalls=QUESTION.view.stalls[:2]))
ONE_THREAD = {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


@pytest.fixture(scope="module")
def gguf():
    return prepare(Settings(repo="HuggingFaceTB/SmolLM2-135M-Instruct")).model


@pytest.fixture(scope="module")
def parrot(tmp_path_factory):
    """A model that answers in one token, for tests that are about the server."""
    folder = tmp_path_factory.mktemp("parrot")
    model_to_gguf(reciting_model(folder, [PASS], CHATML), folder / "parrot.gguf")
    return folder / "parrot.gguf"


@contextmanager
def running(command, health, environment=os.environ):
    def healthy():
        assert process.poll() is None, f"{command[0]} ended"
        with suppress(httpx.HTTPError):
            return httpx.get(health, trust_env=False).is_success

    process = psutil.Popen(
        command, env=environment | ONE_THREAD, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        eventually(healthy)
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            for member in [*process.children(recursive=True), process]:
                member.kill()
        process.wait()


def llama_server(gguf, port, *flags):
    command = [program("llama-server"), "-m", gguf, "--alias", "smol", "--port", str(port), "-t", "1", *flags]
    return running(command, f"http://127.0.0.1:{port}/health")


def assert_held_to_the_schema(mind):
    for prompt in ("instructed", "terse"):
        asked = ModelMind(mind.entry.model_copy(update={"prompt": prompt}), mind.model)
        answer = asked.decide(ASKED)
        # What an untuned model says within the schema differs by processor, and may not be fit to say.
        assert answer.status == "clean" and set(answer.repairs) <= {UNSAID, PLAIN}, answer
        jsonschema_rs.validate(asked.request(ASKED, grammar=True).schema, json.loads(answer.raw))
        assert answer.prompt_tokens and answer.completion_tokens
    seen = []
    written = mind.model.complete(mind.request(GREETING, grammar=True), seen.append).text
    assert len(set(seen)) > 2 and written.strip() == seen[-1].strip()


def test_llama_server_answers_is_killed_and_returns(gguf, parrot, tmp_path):
    port = free_port()
    path = council_of(tmp_path, m={"url": f"http://127.0.0.1:{port}/v1", "name": "smol"} | PATIENT)
    with llama_server(gguf, port, "-c", "2048") as server, open_council(path) as council:
        mind = council.minds["m"]
        assert_held_to_the_schema(mind)
        server.kill()
        server.wait()
        assert "nothing is listening" in mind.decide(ASKED).problem
        with llama_server(parrot, port, "-c", "2048"):
            assert mind.ask(ASKED, grammar=False).raw == PASS


def test_the_doctor_knows_llama_servers_bad_key_and_small_context(parrot, tmp_path, monkeypatch, capsys):
    port = free_port()
    entry = {"url": f"http://127.0.0.1:{port}/v1", "name": "smol", "api_key_env": "MY_KEY"} | PATIENT
    with llama_server(parrot, port, "-c", "256", "--api-key", "the-right-key"):
        for key, fix in (("a-wrong-key", "put the right key"), ("the-right-key", "--ctx-size")):
            monkeypatch.setenv("MY_KEY", key)
            assert run_command("doctor", "--council", council_of(tmp_path, ONE_SEAT, m=entry)) == 1
            assert fix in capsys.readouterr().out


@pytest.fixture(scope="module")
def ollama(gguf, parrot, tmp_path_factory):
    """Holds one model at a time. `cramped` has too small a context."""
    home, host = tmp_path_factory.mktemp("ollama"), f"127.0.0.1:{free_port()}"
    environment = os.environ | {"HOME": str(home), "OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1"}
    environment |= {"OLLAMA_MODELS": str(home / "models"), "OLLAMA_MAX_LOADED_MODELS": "1"}
    with running([program("ollama"), "serve"], f"http://{host}/api/version", environment):
        for name, file, context in (("smol", gguf, 2048), ("parrot", parrot, 2048), ("cramped", parrot, 128)):
            recipe = f"FROM {file}\nPARAMETER num_thread 1\nPARAMETER num_ctx {context}\n"
            (home / "Modelfile").write_text(recipe, encoding="utf-8")
            subprocess.run(
                ["ollama", "create", name], cwd=home, env=environment, check=True, capture_output=True
            )
        yield f"http://{host}"


def test_ollama_answers(ollama, tmp_path):
    with open_council(council_of(tmp_path, m={"url": f"{ollama}/v1", "name": "smol"} | PATIENT)) as council:
        assert_held_to_the_schema(council.minds["m"])


def test_the_doctor_knows_ollamas_faults(ollama, tmp_path, capsys):
    entries = {
        "oona": {"url": ollama, "name": "smol"},
        "fenn": {"url": f"{ollama}/v1", "name": "smoll"},
        "bram": {"url": f"{ollama}/v1", "name": "parrot"} | PATIENT,
        "pip": {"url": f"{ollama}/v1", "name": "cramped"} | PATIENT,
    }
    path = council_of(tmp_path, {who: who for who in entries} | {"moss": "scripted"}, **entries)
    assert run_command("doctor", "--council", path) == 1
    said = capsys.readouterr().out
    for finding in (
        "/v1 is missing",
        "the server has: smol:latest",
        "pip: the context is too small",
        "Ollama keeps unloading the cast",
    ):
        assert finding in said
    assert run_command("doctor", "--server", ollama) == 0
    assert 'name = "cramped:latest"' in capsys.readouterr().out
