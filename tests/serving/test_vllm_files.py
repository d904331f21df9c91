import json
import os
import shlex
import subprocess
import sys

import numpy as np
import pytest
import yaml
from safetensors.numpy import load_file, save_file
from seat_helpers import council_of, eventually, free_port, program, run_command
from tiny_models import tiny_adapter, tiny_model

from whisperwood.councils.file import read_council
from whisperwood.serving.framing import framed


def written(out, *words):
    assert run_command("vllm", "--out", out, *words) == 0
    services = yaml.safe_load((out / "compose.yaml").read_text(encoding="utf-8"))["services"]
    return services, read_council(str(out / "council.toml"))


def flag(service, name):
    command = service["command"]
    return command[command.index(name) + 1]


def card(service):
    return service["deploy"]["resources"]["reservations"]["devices"][0]["device_ids"][0]


@pytest.mark.parametrize(("gigabytes", "cards"), [(24, 3), (48, 1), (80, 1)])
def test_grand_fits_its_cards_and_starts_in_order(tmp_path, gigabytes, cards):
    services, council = written(tmp_path, "--gpu-gb", gigabytes)
    shares = {}
    for before, (name, service) in zip([None, *services], services.items(), strict=False):
        shares[card(service)] = shares.get(card(service), 0) + float(
            flag(service, "--gpu-memory-utilization")
        )
        assert service.get("depends_on") == (before and {before: {"condition": "service_healthy"}})
        assert "--trust-remote-code" not in service["command"]
        assert flag(service, "--generation-config") == "vllm"
        assert int(flag(service, "--max-model-len")) <= 4096
        assert service["ports"][0].startswith("127.0.0.1:")
        entry = council.models[name]
        assert entry.url == f"http://127.0.0.1:{flag(service, '--port')}/v1"
        assert (entry.name, entry.api_key_env) == (flag(service, "--served-model-name"), "VLLM_API_KEY")
        assert entry.gbnf
    assert len(shares) == cards
    assert max(shares.values()) < 0.95
    assert council.models["gpt-oss"].reasoning_effort == "low"


def test_the_script_runs_the_same_commands(tmp_path):
    services, _ = written(tmp_path, "--host", "gpu-box")
    script = (tmp_path / "serve.sh").read_text(encoding="utf-8")
    commands = [shlex.split(line)[2:] for line in script.splitlines() if "vllm serve" in line]
    assert commands == [service["command"] for service in services.values()]


def test_adapters_templates_and_what_vllm_cannot_serve(tmp_path, server, capsys):
    import jinja2

    llama, gpt2 = tiny_model(tmp_path / "llama"), tiny_model(tmp_path / "gpt2", "gpt2", template=None)
    (tmp_path / "mine.gguf").touch()
    path = council_of(
        tmp_path,
        {"moss": "scripted", "pip": "my llama"},
        **{"my llama": {"path": llama, "adapter": tiny_adapter(tmp_path / "a", llama), "prompt": "terse"}},
        gpt2={"path": tiny_adapter(tmp_path / "b", gpt2, "gpt2")},
        gguf={"path": "mine.gguf"},
        far={"url": server.url, "name": "fake"},
    )
    out = tmp_path / "out"
    services, council = written(out, "--council", path)
    assert capsys.readouterr().err.count("stays as it is") == 2
    assert (set(services), council.seats) == ({"my-llama", "gpt2"}, {"moss": "scripted", "pip": "my llama"})
    assert (council.models["gguf"].path, council.models["far"].url) == (
        str(tmp_path / "mine.gguf"),
        server.url,
    )

    served_as, adapter = flag(services["my-llama"], "--lora-modules").split("=")
    assert (council.models["my llama"].name, council.models["my llama"].prompt) == (served_as, "terse")
    assert (out / adapter / "adapter_model.safetensors").exists()
    for name, own_template in (("my-llama", "<|im_start|>"), ("gpt2", None)):
        template = jinja2.Template(
            (out / flag(services[name], "--chat-template")).read_text(encoding="utf-8")
        )
        assert template.render(messages=[{"role": "user", "content": "Hi"}]) == framed("Hi", own_template)

    layer = "transformer.h.0.mlp.c_fc"
    lora = load_file(tmp_path / "b/adapter_model.safetensors")
    change = (
        2 * lora[f"base_model.model.{layer}.lora_B.weight"] @ lora[f"base_model.model.{layer}.lora_A.weight"]
    )
    merged, base = (
        load_file(at / "model.safetensors") for at in (out / services["gpt2"]["command"][0], gpt2)
    )
    assert np.allclose(merged[f"{layer}.weight"], base[f"{layer}.weight"] + change.T, atol=1e-3)


def adapted(tmp_path, config=None, tensors=None, **entry):
    """The service and the output folder for a tiny adapter with these additions."""
    adapter = tmp_path / "a"
    if not adapter.exists():
        tiny_adapter(adapter, tiny_model(tmp_path / "llama"))
    settings, weights = adapter / "adapter_config.json", adapter / "adapter_model.safetensors"
    settings.write_text(json.dumps(json.loads(settings.read_bytes()) | (config or {})), encoding="utf-8")
    save_file(load_file(weights) | (tensors or {}), weights)
    services, _ = written(tmp_path / "out", "--council", council_of(tmp_path, m={"path": adapter} | entry))
    return services["m"], tmp_path / "out"


def test_the_largest_rank_of_any_layer_is_allowed(tmp_path):
    service, _ = adapted(tmp_path, {"rank_pattern": {"q_proj": 48}})
    assert flag(service, "--max-lora-rank") == "64"


@pytest.mark.parametrize("declared", [["embed_tokens", "lm_head"], None])
def test_an_adapter_that_replaces_weights_is_merged_into_its_base(tmp_path, declared):
    base = load_file(tiny_model(tmp_path / "twin") / "model.safetensors")
    rows, width = base["model.embed_tokens.weight"].shape
    grown = {
        name: np.full((rows + 2, width), number, np.float32)
        for number, name in enumerate(("model.embed_tokens.weight", "lm_head.weight"), 1)
    }
    saved = {f"base_model.model.{name}": tensor for name, tensor in grown.items()}
    service, out = adapted(tmp_path, {"modules_to_save": declared}, saved)
    assert "--enable-lora" not in service["command"]
    folder = out / service["command"][0]
    merged, config = (
        load_file(folder / "model.safetensors"),
        json.loads((folder / "config.json").read_bytes()),
    )
    assert all(np.array_equal(merged[name], tensor) for name, tensor in grown.items())
    assert (config["vocab_size"], config["tie_word_embeddings"]) == (rows + 2, False)


@pytest.mark.parametrize(("prompt", "rendered"), [("instructed", "Q: Hi A:"), ("terse", "Hi\n")])
def test_an_adapters_own_template_and_tokenizer_are_served(tmp_path, prompt, rendered):
    import jinja2

    adapter = tiny_adapter(tmp_path / "a", tiny_model(tmp_path / "llama"))
    (adapter / "chat_template.jinja").write_text("Q: {{ messages[0].content }} A:", encoding="utf-8")
    (adapter / "tokenizer.json").write_bytes(
        tokens := (tmp_path / "llama/tokenizer.json").read_bytes() + b" "
    )
    service, out = adapted(tmp_path, prompt=prompt)
    template = jinja2.Template((out / flag(service, "--chat-template")).read_text(encoding="utf-8"))
    assert template.render(messages=[{"role": "user", "content": "Hi"}]) == rendered
    assert (out / flag(service, "--tokenizer") / "tokenizer.json").read_bytes() == tokens


def test_vllm_fetches_the_revision_that_the_game_would(tmp_path):
    entry = {"repo": "a/b", "revision": "v2", "vllm": {"repo": "a/b", "gpu_gigabytes": 4}}
    services, _ = written(tmp_path / "out", "--council", council_of(tmp_path, m=entry))
    assert flag(services["m"], "--revision") == "v2"


def test_remote_code_is_trusted_where_an_entry_asks(tmp_path):
    service, _ = adapted(tmp_path, vllm={"trust_remote_code": True})
    assert "--trust-remote-code" in service["command"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--gpu-gb", 16), "needs a card of"),
        (("--gpu-gb", "nan"), "--gpu-gb"),
        (("--council", "scripted"), "no model for vLLM"),
        (("--host", "http://box"), "--host"),
    ],
)
def test_what_cannot_work_is_refused(tmp_path, capsys, words, message):
    assert run_command("vllm", "--out", tmp_path, *words) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "compose.yaml").exists()


def everything_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "name",
    [
        "compose.yaml",
        "serve.sh",
        "council.toml",
        "templates/llama.jinja",
        "adapters/llama/adapter_model.safetensors",
        "models/gpt2/model.safetensors",
        "models/gpt2/tokenizer.json",
    ],
)
def test_only_its_own_unedited_files_are_replaced(tmp_path, capsys, name):
    llama, gpt2 = tiny_model(tmp_path / "llama"), tiny_model(tmp_path / "gpt2", "gpt2", template=None)
    council = council_of(
        tmp_path,
        llama={"path": tiny_adapter(tmp_path / "a", llama), "prompt": "terse"},
        gpt2={"path": tiny_adapter(tmp_path / "b", gpt2, "gpt2")},
    )
    out, theirs = tmp_path / "out", tmp_path / "out" / name
    theirs.parent.mkdir(parents=True)
    theirs.write_bytes(b"mine")
    assert run_command("vllm", "--council", council, "--out", out) == 2
    assert str(theirs) in capsys.readouterr().err
    assert everything_in(out) == {theirs: b"mine"}

    theirs.unlink()
    written(out, "--council", council)
    _, served = written(out, "--council", council, "--port", 9000)
    assert {entry.url[-7:-4] for entry in served.models.values()} == {"900"}

    theirs.write_bytes(theirs.read_bytes() + b"\n# mine")
    before = everything_in(out)
    assert run_command("vllm", "--council", council, "--out", out) == 2
    assert everything_in(out) == before


def test_the_council_being_read_is_not_replaced_under_another_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = '[models.a]\nrepo = "a/b"\nvllm = { repo = "a/b", gpu_gigabytes = 4 }\n'
    (tmp_path / "council.toml").write_text(text, encoding="utf-8")
    assert run_command("vllm", "--council", "council.toml", "--out", f"../{tmp_path.name}") == 2
    assert everything_in(tmp_path) == {tmp_path / "council.toml": text.encode()}


@pytest.mark.slow
def test_docker_compose_accepts_the_file_and_insists_on_a_key(tmp_path, monkeypatch):
    services, _ = written(tmp_path)
    command = [program("docker-compose"), "-f", tmp_path / "compose.yaml", "config", "--format", "json"]
    monkeypatch.delenv("VLLM_API_KEY", raising=False)
    assert b"VLLM_API_KEY" in subprocess.run(command, capture_output=True).stderr
    monkeypatch.setenv("VLLM_API_KEY", "secret")
    for name, service in json.loads(subprocess.check_output(command))["services"].items():
        assert (service["command"], service["environment"]["VLLM_API_KEY"]) == (
            services[name]["command"],
            "secret",
        )


FAKE_VLLM = """\
import http.server, os, sys, time
def note(event):
    with open("events", "a") as events:
        print(event, os.getpid(), file=events)
note("started")
if "MiniCPM3" in sys.argv[2] and os.environ.get("FAIL"):
    sys.exit(1)
open("health", "w").close()
time.sleep(0.3)
server = http.server.HTTPServer(("127.0.0.1", int(sys.argv[6])), http.server.SimpleHTTPRequestHandler)
note("listening")
server.serve_forever()
"""


@pytest.mark.slow
@pytest.mark.parametrize("fails", [False, True])
def test_the_script_waits_for_each_server_and_leaves_none_behind(tmp_path, monkeypatch, fails):
    import psutil

    program("curl")
    written(tmp_path, "--port", free_port() % 10_000 + 20_000)
    (tmp_path / "vllm").write_text(f"#!{sys.executable}\n{FAKE_VLLM}", encoding="utf-8")
    (tmp_path / "vllm").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("VLLM_API_KEY", "secret")
    monkeypatch.setenv("FAIL", "yes" * fails)
    with subprocess.Popen(
        [program("sh"), tmp_path / "serve.sh"], stderr=subprocess.PIPE, text=True
    ) as script:
        last = next(line for line in script.stderr if not line.startswith("Starting"))
        script.terminate()
    events = [line.split() for line in (tmp_path / "events").read_text(encoding="utf-8").splitlines()]
    assert [event for event, _ in events] == (["started", "listening"] * 4)[: 3 if fails else 8]
    assert ("whisperwood doctor --log" if fails else "Every server is ready") in last
    eventually(lambda: not any(psutil.pid_exists(int(pid)) for _, pid in events))
