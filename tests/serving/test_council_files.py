import codecs

import pytest
from tiny_models import tiny_adapter

from whisperwood.councils.file import built_in_councils, read_council
from whisperwood.councils.seating import open_council
from whisperwood.public.cast import CREATURES
from whisperwood.serving.weights.store import trained_adapter
from whisperwood.support.errors import BadInputError

PLAIN = """\
[models.big]
url = "http://127.0.0.1:8000/v1"  # café
name = "Org/Big"
timeout = 30

[seats]
oona = "big"
moss = "scripted"
"""

AS_TYPED = {
    "BOM": codecs.BOM_UTF8 + PLAIN.encode(),
    "CRLF": PLAIN.replace("\n", "\r\n").encode(),
    "UTF-16": PLAIN.encode("utf-16"),
    "UTF-16 unmarked": PLAIN.encode("utf-16-be"),
    "blank lines": PLAIN.replace("\n", "\n\n  \n").encode(),
    "letter case": PLAIN.replace("models.big", "Models.BIG")
    .replace("url", "URL")
    .replace("oona", "Oona")
    .encode(),
    "seat's case": PLAIN.replace('"big"', '" Big "').replace("scripted", "Scripted").encode(),
    "trailing slash": PLAIN.replace("/v1", "/v1/").encode(),
    "whole endpoint": PLAIN.replace("/v1", "/v1/chat/completions").encode(),
    "no scheme": PLAIN.replace("http://", "").encode(),
    "quoted number": PLAIN.replace("30", '"30"').encode(),
}


def read(folder, raw):
    (folder / "c.toml").write_bytes(raw.encode() if isinstance(raw, str) else raw)
    return read_council(str(folder / "c.toml"))


@pytest.mark.parametrize("raw", AS_TYPED.values(), ids=AS_TYPED)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, raw):
    council = read(tmp_path, raw)
    big = council.models["big"]
    assert (big.url, big.name, big.timeout) == ("http://127.0.0.1:8000/v1", "Org/Big", 30)
    assert council.seats == {"oona": "big", "moss": "scripted"}


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("timeout", "timout", "did you mean 'timeout'"),
        ("[models.", "[model.", "did you mean 'models'"),
        ("[seats]", "[seat]", "did you mean 'seats'"),
        ("oona", "ona", "did you mean 'oona'"),
        ('"big"', '"bigg"', "did you mean 'big'"),
        ("timeout = 30", "vllm = { trust_remote_cod = true }", "did you mean 'trust_remote_code'"),
        ("timeout = 30", 'vlm = { repo = "a/b" }', "did you mean 'vllm'"),
        ("timeout = 30", 'template = "$markt"', "did you mean 'market'"),
        ("timeout = 30", 'repo = "a/b"', "exactly one of url, repo and path"),
        ("timeout = 30", 'market = "beliefs"', 'market = "beliefs" goes with prompt = "terse" only'),
        ("timeout = 30", "context = 4096", "context goes with repo or path only"),
        ("timeout = 30", 'URL = "http://127.0.0.1:1"', "given twice"),
        ("30", "-1", "timeout"),
        ("30", "true", "should be a number"),
        ("30", "nan", "timeout"),
        ('name = "Org/Big"', "", "a url needs a name"),
        ("http://", "ftp://", "should be an address"),
        ("models.big", "models", "a heading of its own"),
        ('"Org/Big"', "Org/Big", "not valid TOML.*line 3"),
        (PLAIN, '[models.a]\npath = "C:\\Users\\me\\a.gguf"', "line 2.*single quotes"),
        (PLAIN, '[models.a]\npath = "D:\\models\\a.gguf"', "line 2.*single quotes"),
        (PLAIN, '[models.a]\npath = "tuned\\"', "single quotes"),
        (PLAIN, '[models.a]\npath = "C:\\temp\\new.gguf"', "path: .*single quotes"),
        (PLAIN, '[models.a]\nrepo = "a/b"\nrevision = "../c"', "a commit, a tag or a branch"),
        ("timeout = 30", "extra = { top_p = 0.9, }", "remove the comma"),
        (PLAIN, "", "names no model"),
        (PLAIN, '[models.a]\npath = "gone.gguf"', "there is no .*gone.gguf"),
    ],
)
def test_a_mistake_is_named(tmp_path, right, wrong, message):
    with pytest.raises(BadInputError, match=message):
        read(tmp_path, PLAIN.replace(right, wrong))


@pytest.mark.parametrize(
    "line", ['api_key = "sk-secret"', 'api_key_env = "sk-secret"', 'url = "http://me:sk-secret@127.0.0.1/v1"']
)
def test_a_key_typed_into_the_file_is_refused_and_not_repeated(tmp_path, line):
    with pytest.raises(BadInputError, match="api_key_env") as refusal:
        read(tmp_path, f'[models.a]\nname = "a"\n{line}')
    assert "secret" not in str(refusal.value)


def test_a_heading_may_hold_dots(tmp_path):
    names = ["qwen2", "qwen2.5", "qwen2.5-0.5b", "llama3.2", "my.own"]
    tables = "".join(f'[models.{name}]\nrepo = "a/{name}"\n' for name in names)
    council = read(tmp_path, f'{tables}[models.llama3.2.extra]\ntop_p = 0.5\n[seats]\npip = "Qwen2.5"')
    assert {name: entry.repo for name, entry in council.models.items()} == {n: f"a/{n}" for n in names}
    assert (council.models["llama3.2"].extra, council.seats) == ({"top_p": 0.5}, {"pip": "qwen2.5"})


def test_a_misspelt_council_suggests_the_right_one():
    with pytest.raises(BadInputError, match="did you mean 'pocket'"):
        read_council("pockit")


@pytest.mark.parametrize("name", built_in_councils())
def test_every_built_in_council_reads_in_any_case(name):
    assert read_council(name.upper()).name == name


def test_paths_count_from_the_file_and_an_adapter_brings_its_base(tmp_path, tiny):
    adapter = tiny_adapter(tmp_path / "adapters" / "mine", tiny)
    entry = read(tmp_path, "[models.a]\npath = 'adapters\\mine\\'").models["a"]
    assert (entry.path, entry.adapter) == (str(tiny), str(adapter))


@pytest.mark.parametrize("keys", ['path = "tuned"', 'repo = "a/b"\nadapter = "tuned"'])
def test_an_adapter_from_mlx_is_named_as_one(tmp_path, keys):
    (tmp_path / "tuned").mkdir()
    (tmp_path / "tuned" / "adapters.safetensors").touch()
    (tmp_path / "tuned" / "adapter_config.json").write_text('{"model": "a/b", "fine_tune_type": "lora"}')
    with pytest.raises(BadInputError, match=r"from mlx-lm.*mlx_lm\.fuse"):
        read(tmp_path, f"[models.a]\n{keys}")


def test_grand_plays_qwen_untuned_with_a_notice_until_it_is_trained():
    before = read_council("grand")
    assert (before.models["qwen"].adapter, before.models["qwen"].prompt) == (None, "instructed")
    assert "whisperwood train --base Qwen/Qwen2.5-0.5B-Instruct" in before.notices[0]
    adapter = tiny_adapter(trained_adapter("Qwen/Qwen2.5-0.5B-Instruct"), "any", "qwen2")
    after = read_council("grand")
    assert (after.models["qwen"].adapter, after.models["qwen"].prompt) == (str(adapter), "terse")
    assert not after.notices


def test_free_seats_go_to_the_models_and_fixed_ones_stay(server, tmp_path):
    read(tmp_path, PLAIN.replace("http://127.0.0.1:8000/v1", server.url).replace("Org/Big", "fake"))
    with open_council(str(tmp_path / "c.toml")) as council:
        for luck in range(5):
            assert council.deal(luck) == dict.fromkeys(CREATURES, "big") | {"moss": "scripted"}
