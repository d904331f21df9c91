import re
import shutil
import threading

import pytest
from fake_server import PASS, FakeServer, by_step, chat, error, step_of
from seat_helpers import council_of, run_command

from whisperwood.councils.doctor import examine
from whisperwood.councils.file import read_council
from whisperwood.public.cast import CREATURES
from whisperwood.serving.progress import silent
from whisperwood.training.recipe import prompt_version


@pytest.fixture
def doctor(capsys):
    def run(*words):
        code = run_command("doctor", *words)
        return code, "".join(capsys.readouterr())

    return run


def test_each_seat_is_asked_once_and_each_model_takes_every_step(server, tmp_path, doctor):
    server.reply = PASS.replace("[]", '["buy 1 honey at 30","buy 1 firewood at 9000"]')
    code, said = doctor("--council", server.council(tmp_path))
    assert (code, [*map(step_of, server.prompts)]) == (
        0,
        [*["market"] * 5, "read", "read", "sign", "weigh", "say"],
    )
    assert re.search(r"reading a tip .* honey up\n", said)
    assert "acorns up, but asks stock acorns is right" in said
    assert [line.split()[0] for line in said.splitlines()[1:6]] == list(CREATURES)
    assert "clean, 1 of 2 orders legal" in said
    assert "All is well" in said


def test_a_fault_in_one_step_alone_is_found(server, tmp_path, doctor):
    server.reply = by_step(weigh="I am a fox.")
    code, said = doctor("--council", server.council(tmp_path))
    assert (code, "in weighing, the reply held no decision" in said) == (1, True)


def test_a_long_wait_is_told_while_it_lasts(server, tmp_path):
    told, heard = [], threading.Event()

    def tell(*progress):
        told.append(progress)
        if "speaking" in progress[0]:
            heard.set()

    server.reply = by_step(say=lambda body: heard.wait(20) and '{"say": "Hm."}')
    examine(read_council(server.council(tmp_path)), silent, tell)
    assert (heard.is_set(), told[-2][1:], told[-1]) == (True, (9, 10), ("fake", 10, 10))


def test_an_entry_that_one_deal_leaves_out_is_asked_too(tmp_path, doctor):
    with FakeServer(models=tuple("abcdefg")) as server:
        assert doctor("--council", server.council(tmp_path))[0] == 0
    assert {body["model"] for body in server.requests if "response_format" in body} == set("abcdefg")


@pytest.mark.parametrize(
    ("reply", "fix"),
    [
        (error(400, "This model's maximum context length is 512 tokens."), "--max-model-len"),
        (chat(PASS, prompt_tokens=128), "silently cut the prompt to 128 tokens"),
        (chat(None, "length", reasoning="Hm"), 'reasoning_effort = "low"'),
        (chat('{"thought":"Hm', "length", reasoning="Hm"), 'reasoning_effort = "low"'),
        (chat("Once upon a", "length"), "raise max_tokens"),
        ("I am a fox.", "chat template"),
    ],
)
def test_a_fault_comes_with_its_fix_once(server, tmp_path, doctor, reply, fix):
    server.reply = reply
    code, said = doctor("--council", server.council(tmp_path))
    assert (code, said.count(fix)) == (1, 1)


def test_an_adapter_that_learnt_an_earlier_prompt_is_told_how_to_catch_up(tmp_path, doctor, monkeypatch):
    monkeypatch.setattr("whisperwood.councils.doctor.examine", lambda *_: [])
    shipped = read_council("pocket").models["gpt2"]
    earlier = shutil.copytree(shipped.adapter, tmp_path / "earlier")
    (earlier / "recipe.json").write_text('{"prompt": "a3dfff6db57f"}', encoding="utf-8")
    current = shutil.copytree(shipped.adapter, tmp_path / "current")
    (current / "recipe.json").write_text(f'{{"prompt": "{prompt_version()}"}}', encoding="utf-8")
    entries = {"old": {"adapter": earlier}, "new": {"adapter": current}}
    council = council_of(tmp_path, **{name: it | {"repo": shipped.repo} for name, it in entries.items()})
    said = doctor("--council", council)[1]
    assert f"--base {shipped.repo} --start {earlier}" in said
    assert said.count("will read signs and answer questions badly") == 1


def test_nothing_listening(server, tmp_path, doctor):
    server.stop()
    code, said = doctor("--council", server.council(tmp_path))
    assert (code, said.count("nothing is listening"), said.count("start the server")) == (1, 1, 1)


def test_v1_missing(server, tmp_path, doctor):
    code, said = doctor("--council", server.council(tmp_path, url=server.url.removesuffix("/v1")))
    assert code == 1
    assert f'/v1 is missing: set url = "{server.url}"' in said


def test_an_unknown_model_lists_the_likeliest_names_first(tmp_path, doctor):
    with FakeServer(models=("llama3", "qwen2.5:0.5b")) as server:
        _, said = doctor("--council", council_of(tmp_path, a={"url": server.url, "name": "qwen2.5"}))
    assert "the server has: qwen2.5:0.5b, llama3" in said


def test_a_missing_key_and_a_wrong_one(server, tmp_path, doctor, monkeypatch):
    server.key = "the-right-key"
    assert "put the key in an environment variable" in doctor("--council", server.council(tmp_path))[1]
    monkeypatch.setenv("MY_KEY", "a-wrong-key")
    _, said = doctor("--council", server.council(tmp_path, api_key_env="MY_KEY"))
    assert "put the right key" in said
    assert "a-wrong-key" not in said


def test_an_ollama_that_unloads_the_cast_or_has_a_small_context(tmp_path, doctor):
    def holding(*names, context=4096):
        server.pages["/api/ps"] = {"models": [{"name": name, "context_length": context} for name in names]}
        return doctor("--council", server.council(tmp_path))

    with FakeServer(models=("a", "b:4b")) as server:
        assert holding("a:latest", "b:4b")[0] == 0
        assert "OLLAMA_MAX_LOADED_MODELS=2" in holding("b:4b")[1]
        assert "too small: 512 tokens" in holding("a:latest", "b:4b", context=512)[1]


def test_a_broken_entry_hides_nothing_about_the_rest(server, tmp_path, doctor):
    (tmp_path / "bad.gguf").write_text("no model", encoding="utf-8")
    entries = {"bad": {"path": "bad.gguf"}, "good": {"url": server.url, "name": "fake"}}
    code, said = doctor("--council", council_of(tmp_path, {"moss": "scripted"}, **entries))
    assert code == 1
    assert all(part in said for part in ("not a GGUF file", "clean, 0 of 0", "scripted"))


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("RuntimeError: Could not find nvcc and default cuda_home='/usr/local/cuda' doesn't exist", "devel"),
        ("Please pass the argument `trust_remote_code=True` to allow custom code to be run.", "its makers"),
        (
            "consider setting\n`trust_remote_code=True` in LLM or using the `--trust-remote-code` flag",
            "its makers",
        ),
        ("ValueError: No available memory for the cache blocks.", "one at a time"),
        (
            "Free memory on device (3.1/22.0 GiB) on startup is less than desired GPU memory utilization",
            "stop",
        ),
        (
            "(29.1 GiB KV cache is needed, which is larger than the available KV cache memory",
            "--max-model-len",
        ),
        (
            "ImportError: This modeling file requires the following packages that were not found in your "
            "environment: datamodel_code_generator. Run `pip install datamodel_code_generator`",
            "pip install",
        ),
        ("\x1b[31mtorch.OutOfMemoryError\x1b[0m: CUDA out of memory.", "a card to itself"),
    ],
)
def test_a_vllm_log_is_explained(tmp_path, doctor, line, fix):
    log = tmp_path / "vllm.log"
    healthy = "INFO Initializing an engine with trust_remote_code=True, gpu_memory_utilization=0.9\n"
    log.write_text(healthy, encoding="utf-8")
    assert doctor("--log", log)[0] == 0
    log.write_text(f"{healthy}ERROR {line}\n", encoding="utf-16")
    code, said = doctor("--log", log)
    assert (code, said.count("fix:")) == (1, 1)
    assert fix in said.partition("fix:")[2]


def test_a_council_is_written_from_a_servers_address(tmp_path, doctor, monkeypatch):
    monkeypatch.setenv("MY_KEY", "the-right-key")
    out, names = tmp_path / "found.toml", ('a/Odd "name"', "b/odd-name", "nomic-embed-text", "random")
    with FakeServer(models=names, key="the-right-key") as server:
        asked = ("--server", f"127.0.0.1:{server.port}", "--out", out)
        assert "--api-key-env" in doctor(*asked)[1]
        assert doctor(*asked, "--api-key-env", "MY_KEY")[0] == 0
        assert doctor("--council", out)[0] == 0
        assert doctor(*asked, "--api-key-env", "MY_KEY")[0] == 0
        mine = out.read_text(encoding="utf-8") + "# A note of mine.\n"
        out.write_text(mine, encoding="utf-8")
        assert doctor(*asked, "--api-key-env", "MY_KEY")[0] == 2
        assert out.read_text(encoding="utf-8") == mine
    assert [entry.name for entry in read_council(str(out)).models.values()] == [*names[:2], "random"]
    assert "the-right-key" not in out.read_text(encoding="utf-8")
