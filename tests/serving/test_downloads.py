"""What comes from the hub is the right revision and intact, and every refusal names its cause and cure."""

import json
import re
import shutil

import huggingface_hub
import pytest
from fake_hub import COMMIT, REPO
from seat_helpers import council_of, run_command
from tiny_models import tiny_adapter

from whisperwood.councils.file import read_council
from whisperwood.councils.seating import open_council
from whisperwood.serving.embedded import capacity
from whisperwood.serving.settings import Settings
from whisperwood.serving.weights import hub_cache, revisions
from whisperwood.serving.weights.convert import model_to_gguf
from whisperwood.serving.weights.hub import download
from whisperwood.serving.weights.store import converted, prepare
from whisperwood.support.errors import BadInputError

WEIGHTS, OLDER = "model.safetensors", "a" * 40


def unfinished():
    return list(hub_cache.cache_folder().rglob("*.incomplete"))


def spoil(file):
    whole = file.read_bytes()
    file.write_bytes(whole[: len(whole) // 2].ljust(len(whole), b"\0"))


def leave(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    return file


@pytest.mark.parametrize("name", [WEIGHTS, "tokenizer.json"])
def test_a_file_that_arrives_damaged_is_fetched_again(hub, tiny, name):
    hub.damage[name] = 1
    assert (download(REPO, None) / name).read_bytes() == (tiny / name).read_bytes()
    assert not unfinished()


def test_weights_that_keep_arriving_damaged_are_named_and_not_kept(hub, cache):
    hub.damage[WEIGHTS] = 9
    with pytest.raises(BadInputError, match=r"model\.safetensors arrived damaged twice"):
        prepare(Settings(repo=REPO))
    assert (hub_cache.cached(REPO, None, "main"), unfinished(), list(cache.glob("*.gguf"))) == (None, [], [])


def test_weights_that_lie_damaged_in_the_cache_are_not_converted(hub, tiny):
    spoil(download(REPO, None) / WEIGHTS)
    assert (download(REPO, None) / WEIGHTS).read_bytes() == (tiny / WEIGHTS).read_bytes()


@pytest.mark.parametrize("file", [None, "tiny.gguf"])
def test_the_doctor_mends_a_model_that_was_seated_damaged(hub, tiny, tmp_path, capsys, file):
    model_to_gguf(tiny, tiny / "tiny.gguf")
    seated = prepare(Settings(repo=REPO, file=file)).model
    right = seated.read_bytes()
    spoil(seated)
    spoil(seated if file else download(REPO, None) / WEIGHTS)
    leave(hub_cache.repo_folder(REPO) / "blobs/a.0f.incomplete", b"x")
    entry = {"repo": REPO, "max_tokens": 1} | ({"file": file} if file else {})
    run_command("doctor", "--council", council_of(tmp_path, m=entry))
    assert "is damaged, so it is downloaded again" in capsys.readouterr().err
    assert seated.read_bytes() == right
    assert not unfinished()


def test_an_interrupted_download_goes_on_where_it_stopped(hub, tiny, monkeypatch):
    def interrupt(step):
        if hub.starts:
            raise KeyboardInterrupt

    whole = (tiny / WEIGHTS).read_bytes()
    monkeypatch.setattr(huggingface_hub.constants, "DOWNLOAD_CHUNK_SIZE", 1024)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DOWNLOAD_TIMEOUT", 0.5)
    monkeypatch.setattr("huggingface_hub.file_download.time.sleep", interrupt)
    hub.flowing.clear()
    with pytest.raises(KeyboardInterrupt):
        download(REPO, None)
    hub.flowing.set()
    assert (download(REPO, None) / WEIGHTS).read_bytes() == whole
    assert hub.starts == [0, len(whole) // 2 // 1024 * 1024]
    assert not unfinished()


@pytest.mark.parametrize("size", [100, 10**7])
def test_the_beginning_of_another_version_is_not_built_upon(hub, tiny, size):
    leave(hub_cache.draft_of(REPO, WEIGHTS), b"x" * size)
    assert (download(REPO, None) / WEIGHTS).read_bytes() == (tiny / WEIGHTS).read_bytes()
    assert not unfinished()


def test_what_has_arrived_needs_no_more_disk(hub, tiny, monkeypatch):
    whole, claimed = (tiny / WEIGHTS).read_bytes(), []
    leave(hub_cache.draft_of(REPO, WEIGHTS), whole[:-1000])
    monkeypatch.setattr(capacity, "_check_disk", lambda downloads, _: claimed.append(downloads))
    capacity.check_capacity([Settings(repo=REPO)], print)
    assert claimed == [1000]


def test_litter_is_cleared_unless_another_program_is_still_writing_it(hub):
    dead, live = (leave(hub_cache.repo_folder(REPO) / f"blobs/{n}.0f.incomplete", b"x") for n in "ab")
    with hub_cache.lock_of(REPO, live):
        download(REPO, None)
    assert (dead.exists(), live.exists()) == (False, True)


def test_without_links_a_file_is_stored_once(hub, tiny, monkeypatch):
    monkeypatch.setattr("huggingface_hub.file_download.are_symlinks_supported", lambda *_: False)
    assert (download(REPO, None) / WEIGHTS).read_bytes() == (tiny / WEIGHTS).read_bytes()
    assert not list((hub_cache.repo_folder(REPO) / "blobs").iterdir())


@pytest.mark.parametrize("council", ["pocket", "untuned"])
def test_every_shipped_base_is_pinned_to_a_commit(council):
    for entry in read_council(council).models.values():
        assert re.fullmatch("[0-9a-f]{40}", revisions.revision_of(entry))


@pytest.mark.parametrize("named_by", ["the game", "the entry", "the adapter"])
def test_a_pinned_model_stays_when_its_maker_replaces_it(hub, tiny, tmp_path, monkeypatch, named_by):
    hub.folders[OLDER] = shutil.copytree(tiny, tmp_path / "older")
    adapter = tiny_adapter(tmp_path / "adapter", REPO)
    right = prepare(Settings(path=str(tiny), adapter=str(adapter))).model.read_bytes()
    spoil(tiny / WEIGHTS)
    settings = Settings(repo=REPO, adapter=str(adapter))
    if named_by == "the game":
        monkeypatch.setitem(revisions.PINNED, REPO, OLDER)
    else:
        assert prepare(settings).model.read_bytes() != right
    if named_by == "the entry":
        settings = settings.model_copy(update={"revision": OLDER})
    if named_by == "the adapter":
        config = adapter / "adapter_config.json"
        config.write_text(json.dumps(json.loads(config.read_text()) | {"revision": OLDER}))
    assert prepare(settings).model.read_bytes() == right


@pytest.mark.slow
def test_training_records_the_commit_of_its_base(hub, tmp_path):
    pytest.importorskip("peft")
    steps = ("--games", 1, "--steps", 1, "--judge", 0)
    assert run_command("train", "--base", REPO, *steps, "--out", tmp_path / "new") == 0
    (entry,) = read_council(str(tmp_path / "new" / "council.toml")).models.values()
    assert revisions.revision_of(entry) == COMMIT


def test_a_pin_keeps_what_was_downloaded_and_converted_before_it(hub, monkeypatch):
    before = prepare(Settings(repo=REPO)).model
    monkeypatch.setitem(revisions.PINNED, REPO, COMMIT)
    hub.asked.clear()
    assert converted(Settings(repo=REPO)) == before
    assert (download(REPO, None).name, hub.asked) == (COMMIT, [])


@pytest.mark.parametrize("request_", ["/tree/", "HEAD", f"GET /{REPO}/resolve/main/{WEIGHTS}"])
@pytest.mark.parametrize(
    ("status", "headers", "said"),
    [
        (401, {"X-Error-Code": "GatedRepo"}, "gated.*accept its terms"),
        (401, {"X-Error-Code": "RepoNotFound"}, "no such model.*check the name"),
        (
            401,
            {"X-Error-Message": "Invalid credentials in Authorization header"},
            "rejects your token.*renew",
        ),
        (403, {"X-Error-Message": "hf_secret lacks a right"}, r"forbidden.* \*\*\* lacks a right.*HF_TOKEN"),
        (403, {"X-Error-Message": "Access to this resource is disabled."}, "withdrawn.*another model"),
        (404, {"X-Error-Code": "RevisionNotFound"}, "no revision main.*another revision"),
        (404, {}, "did not give.*HF_ENDPOINT"),
        (407, {}, "proxy wants a login.*HTTPS_PROXY"),
        (429, {}, "rate limit.*later"),
        (503, {}, "out of order.*later"),
    ],
)
def test_a_refusal_names_its_cause_and_its_cure(hub, monkeypatch, request_, status, headers, said):
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    monkeypatch.setattr("huggingface_hub.utils._http.time.sleep", lambda _: None)
    hub.refusal, hub.refused = (status, headers, b""), request_
    with pytest.raises(BadInputError, match=said):
        download(REPO, None)


@pytest.mark.parametrize("request_", ["/tree/", "HEAD"])
def test_a_page_that_asks_for_a_login_is_not_taken_for_the_hub(hub, request_):
    hub.refusal, hub.refused = (200, {}, b"<html>Welcome to the hotel</html>"), request_
    with pytest.raises(BadInputError, match="sign in to this network"):
        download(REPO, None)


@pytest.mark.parametrize("token", ["“hf_secret”", "hf_secret\vx"])
def test_a_badly_pasted_token_is_named_and_not_shown(hub, monkeypatch, token):
    monkeypatch.setenv("HF_TOKEN", token)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", False)
    with pytest.raises(BadInputError, match="paste it into HF_TOKEN again") as refusal:
        download(REPO, None)
    assert "secret" not in str(refusal.value)


def test_offline_mode_is_named(hub, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(BadInputError, match="unset HF_HUB_OFFLINE"):
        download(REPO, None)


@pytest.mark.parametrize(
    ("runtime", "cure"),
    [
        ("import signal; signal.raise_signal(signal.SIGILL)", "AVX2.*build it"),
        ("def get_system_info(): return 'CPU : AVX2 = 1 |'", "AVX2.*build it"),
        ("raise ImportError('DLL load failed while importing xllamacpp')", r"Visual C\+\+"),
        ("raise ImportError('libgomp.so.1: cannot open shared object file')", "libgomp1"),
    ],
)
def test_a_runtime_that_cannot_run_is_named_before_the_weights_are_fetched(
    hub, tiny, tmp_path, monkeypatch, runtime, cure
):
    leave(tmp_path / "broken" / "xllamacpp.py", runtime.encode())
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "broken"), prepend=":")
    monkeypatch.setattr("whisperwood.serving.embedded.prerequisites.cpu_features", {"AVX2": False})
    for entry in ({"repo": REPO}, {"path": tiny}):
        with pytest.raises(BadInputError, match=cure):
            open_council(council_of(tmp_path, m=entry))
    assert not hub.starts
