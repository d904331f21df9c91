"""Downloads, conversions and runtimes that are interrupted, in whole processes as a player runs them."""

import os
import signal
import sys
from contextlib import suppress

import psutil
import pytest
from fake_hub import REPO, FakeHub
from seat_helpers import council_of, eventually, start_python

from whisperwood.serving.weights.convert import model_to_gguf

pytestmark = pytest.mark.slow

PLAY = "from whisperwood.cli import main; main()"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture
def hub(tiny, tmp_path, monkeypatch):
    with FakeHub(tiny) as fake:
        monkeypatch.setenv("HF_ENDPOINT", fake.url)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        for inherited in ("HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN"):
            monkeypatch.delenv(inherited, raising=False)
        yield fake


@pytest.fixture
def game(tmp_path, hub):
    def start(before="", **entry):
        council = council_of(tmp_path, m={"repo": REPO} | entry)
        return start_python(f"{before}\n{PLAY}", "simulate", "--days", 1, "--council", council)

    return start


def ending(process):
    _, said = process.communicate(timeout=120)
    assert "Traceback" not in said
    return process.returncode, said


def test_a_download_is_announced_and_after_it_no_network_or_pytorch_is_needed(game, hub):
    no_torch = (
        "import sys; sys.modules.update(dict.fromkeys(['torch', 'transformers', 'peft', 'tokenizers']))"
    )
    code, said = ending(game(no_torch))
    assert code == 0
    assert f"once: {REPO}" in said
    hub.asked.clear()
    assert ending(game(no_torch))[0] == 0
    assert hub.asked == []


def test_a_gguf_is_fetched_by_name_in_any_letter_case_and_only_once(game, hub, tiny):
    model_to_gguf(tiny, tiny / "Tiny-Q8_0.gguf")
    assert ending(game(file="tiny-q8_0.gguf"))[0] == 0
    hub.asked.clear()
    assert ending(game(file="tiny-q8_0.gguf"))[0] == 0
    assert hub.asked == []
    assert "did you mean 'Tiny-Q8_0.gguf'" in ending(game(file="tiny-q4_0.gguf"))[1]


def test_an_unknown_model_and_a_hub_out_of_reach_are_named(game, hub):
    code, said = ending(game(repo="someone/else"))
    assert (code, "no such model" in said) == (2, True)
    hub.server_close()
    code, said = ending(game())
    assert (code, "the download failed" in said) == (2, True)


def test_a_killed_download_is_finished_next_time(game, hub):
    hub.flowing.clear()
    process = game()
    assert hub.stalled.wait(60)
    process.kill()
    process.communicate()
    hub.flowing.set()
    assert ending(game())[0] == 0


def test_a_killed_conversion_is_done_again(game, cache):
    dying = "import gguf, os; gguf.quantize = lambda *_: os._exit(9)"
    assert ending(game(dying))[0] == 9
    assert [file.suffix for file in cache.iterdir() if file.stat().st_size] == [".part"]
    assert ending(game())[0] == 0
    assert [file.suffix for file in cache.iterdir() if file.stat().st_size] == [".gguf"]


def test_two_copies_started_at_once_download_and_convert_once(game, hub):
    hub.flowing.clear()
    copies = [game(), game()]
    eventually(lambda: sum("/tree/" in asked for asked in hub.asked) >= 3)
    hub.flowing.set()
    endings = [ending(copy) for copy in copies]
    assert [code for code, _ in endings] == [0, 0]
    assert sum("converting" in said for _, said in endings) == 1
    assert sum(asked.startswith("GET") and asked.endswith(".safetensors") for asked in hub.asked) == 1


@posix_only
def test_a_disk_that_fills_is_named_and_spoils_nothing(game, cache):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))"
    code, said = ending(game(full))
    assert (code, "HF_HOME moves downloads" in said) == (2, True)
    assert ending(game())[0] == 0
    next(cache.glob("*.gguf")).unlink()
    code, said = ending(game(full))
    assert (code, "WHISPERWOOD_CACHE moves" in said) == (2, True)
    assert not any(file.stat().st_size for file in cache.iterdir())


def test_a_cache_that_cannot_be_written_is_named(game, cache):
    cache.write_text("a file where the folder should be", encoding="utf-8")
    code, said = ending(game())
    assert (code, f"cannot write to {cache}" in said) == (2, True)


def test_a_converted_model_that_was_damaged_is_made_again(game, cache):
    assert ending(game())[0] == 0
    (model,) = cache.glob("*.gguf")
    whole = model.read_bytes()
    model.write_bytes(whole[: len(whole) // 2])
    assert ending(game())[0] == 0
    assert model.read_bytes() == whole


@posix_only
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_model_process_outlives_the_game(tmp_path, tiny, how):
    council = council_of(tmp_path, a={"path": tiny}, b={"path": tiny})
    words = ("simulate", "--games", 1000, "--council", council, "--traces", tmp_path / "traces.jsonl")
    process = start_python(PLAY, *words, start_new_session=True)
    eventually(lambda: (tmp_path / "traces.jsonl").exists() and (tmp_path / "traces.jsonl").stat().st_size)
    models = psutil.Process(process.pid).children()
    assert len(models) == 2
    # A terminal sends Ctrl-C to the whole group.
    (os.killpg if how == "SIGINT" else os.kill)(process.pid, getattr(signal, how))
    ending(process)

    def alive(model):
        with suppress(psutil.NoSuchProcess):
            return model.status() != psutil.STATUS_ZOMBIE

    eventually(lambda: not any(map(alive, models)))


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a name's encoding does not follow the locale")
@pytest.mark.parametrize(("folder", "locale"), [("Věra 模型".encode(), "C"), (b"Zo\xeb", "C.UTF-8")])
def test_a_model_plays_whatever_the_letters_of_its_path_and_the_locale(
    tiny, tmp_path, monkeypatch, folder, locale
):
    folder = tmp_path / os.fsdecode(folder)
    folder.mkdir()
    model_to_gguf(tiny, folder / "modèle.gguf")
    council = council_of(folder, m={"path": "modèle.gguf"})
    for name, value in {"LC_ALL": locale, "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    words = ("duel", folder / "modèle.gguf", f"{council}:m", "--days", 1, "--games", 1, "--seat", "pip")
    code, said = ending(start_python(PLAY, *words, "--out", folder / "duel"))
    assert code == 0, said
    assert "modèle.gguf" in (folder / "duel" / "results.csv").read_text(encoding="utf-8")
