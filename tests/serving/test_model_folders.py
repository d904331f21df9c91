"""Folders as the hub, git and other tools leave them: each plays the right model, or is refused."""

import json
import shutil

import gguf
import numpy as np
import pytest
from fake_hub import REPO
from gguf import GGUFReader
from safetensors.numpy import load_file, save_file
from seat_helpers import QUESTION, council_of, run_command
from tiny_models import CHATML, WIDTH, tiny_adapter, tiny_model

from whisperwood.councils.file import read_council
from whisperwood.councils.seating import open_council
from whisperwood.serving.framing import framed, jinja_template
from whisperwood.serving.weights import hub as our_hub
from whisperwood.serving.weights.convert import model_to_gguf
from whisperwood.serving.weights.folders import INDEX, chat_template
from whisperwood.serving.weights.gguf_header import read_header
from whisperwood.support.errors import BadInputError

POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"


def change(file, **keys):
    file.write_text(json.dumps(json.loads(file.read_bytes()) | keys), encoding="utf-8")


def converted(folder):
    model_to_gguf(folder, out := folder.parent / "out.gguf")
    return out.read_bytes()


def shard(folder, weights, count):
    places = {name: f"model-{1 + n % count:05}-of-{count:05}.safetensors" for n, name in enumerate(weights)}
    for file in set(places.values()):
        save_file({name: weights[name] for name in weights if places[name] == file}, folder / file)
    (folder / INDEX).write_text(json.dumps({"weight_map": places}), encoding="utf-8")


def save_again_in_shards(folder):
    """In two, over a worthless save in three."""
    weights = load_file(folder / "model.safetensors")
    shard(folder, {name: array * 0 for name, array in weights.items()}, 3)
    shard(folder, weights, 2)


def in_parts(model, file):
    """`model` as a GGUF build in three parts."""
    model_to_gguf(model, whole := model.parent / "whole.gguf")
    reader = GGUFReader(whole)
    writer = gguf.GGUFWriter(file, "llama", split_max_tensors=8)
    for key, field in reader.fields.items():
        if not key.startswith(("GGUF.", "general.architecture")):
            writer.add_key_value(key, field.contents(), field.types[0])
    for tensor in reader.tensors:
        writer.add_tensor(tensor.name, tensor.data, raw_dtype=tensor.tensor_type)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return sorted(file.parent.glob(f"{file.stem}-*.gguf"))


@pytest.fixture
def refusal(tmp_path, cache):
    def refused(**entry):
        with pytest.raises(BadInputError) as stop:
            open_council(council_of(tmp_path, m=entry))
        return str(stop.value)

    return refused


def test_only_the_indexed_shards_are_read_and_two_saves_are_never_guessed_between(tiny, refusal):
    right = converted(tiny)
    save_again_in_shards(tiny)
    assert "different saves" in refusal(path=tiny)
    (tiny / "model.safetensors").unlink()
    assert converted(tiny) == right
    (tiny / "model-00002-of-00002.safetensors").unlink()
    assert "model-00002-of-00002.safetensors is missing" in refusal(path=tiny)
    (tiny / INDEX).unlink()
    assert "different saves" in refusal(path=tiny)


def test_only_the_indexed_shards_are_downloaded(hub, tiny):
    right = converted(tiny)
    save_again_in_shards(tiny)
    (tiny / "model.safetensors").unlink()
    assert converted(our_hub.download(REPO, None)) == right
    assert not [asked for asked in hub.asked if "of-00003" in asked]


def test_the_default_of_several_templates_is_used(tiny, tmp_path, refusal):
    named = [{"name": "tool_use", "template": "Tools!"}, {"name": "default", "template": CHATML}]
    change(tiny / "tokenizer_config.json", chat_template=named)
    with open_council(council_of(tmp_path, m={"path": tiny})) as council:
        mind = council.minds["m"]
        assert mind.model.prompt(mind.request(QUESTION, grammar=True)).startswith("<|im_start|>user\n")
    assert framed("Hi", chat_template(tiny)) == "Hi\n"
    change(tiny / "tokenizer_config.json", chat_template=named[:1])
    assert "no chat template is named default" in refusal(path=tiny)


def test_a_model_that_could_reason_is_told_not_to_unless_its_entry_says_so(tmp_path, cache):
    closed = "{% if enable_thinking is defined and not enable_thinking %}<think></think>{% endif %}"
    model = tiny_model(tmp_path / "tiny", template=CHATML + closed)
    entries = {"plain": {"path": model}, "deep": {"path": model, "reasoning_effort": "low"}}
    with open_council(council_of(tmp_path, **entries)) as council:
        prompts = [mind.model.prompt(mind.request(QUESTION, grammar=True)) for mind in council.minds.values()]
    assert [prompt.endswith("</think>") for prompt in prompts] == [True, False]


def test_a_served_frame_keeps_the_first_token_of_a_model_that_has_one(tmp_path):
    model = tiny_model(tmp_path / "tiny")
    assert "bos_token" not in jinja_template(model)
    adding = {"post_processor": {"single": [{"SpecialToken": {"id": "<s>"}}, {"Sequence": {"id": "A"}}]}}
    (model / "tokenizer.json").write_text(json.dumps(adding), encoding="utf-8")
    assert jinja_template(model).startswith("{{ bos_token }}")


def test_a_gguf_build_plays_from_its_folder_or_any_part_and_through_links(tiny, tmp_path, refusal):
    (folder := tmp_path / "build").mkdir()
    files = in_parts(tiny, folder / "tiny.gguf")
    (folder / "mmproj-tiny.gguf").touch()
    for number, file in enumerate(files):
        file.symlink_to(file.rename(tmp_path / f"blob{number}"))
    entries = {"whole": {"path": "whole.gguf"}, "folder": {"path": folder}, "last": {"path": files[-1]}}
    with open_council(council_of(tmp_path, **entries)) as council:
        ((stand_in, _),) = {
            (answer.stand_in, answer.raw) for answer in (m.decide(QUESTION) for m in council.minds.values())
        }
    assert not stand_in
    files[1].unlink()
    assert f"{files[1].name} is missing" in refusal(path=folder)
    (folder / "other.gguf").touch()
    assert f"you mean: other.gguf, {files[0].name}" in refusal(path=folder)


@pytest.mark.parametrize(
    "file", ["model.safetensors", "tokenizer.json", "tiny.gguf", "a/adapter_model.safetensors"]
)
def test_a_clone_without_lfs_is_named(tiny, refusal, file):
    adapter = tiny_adapter(tiny / "a", tiny)
    (tiny / file).write_text(POINTER, encoding="utf-8")
    assert "git lfs pull" in refusal(path=tiny / file if "gguf" in file else tiny, adapter=adapter)


def test_weights_that_cannot_be_read_are_named(tiny, tmp_path, refusal):
    file = tiny / "model.safetensors"
    weights = load_file(file)
    assert "name the model inside it that you mean: tiny" in refusal(path=tmp_path)
    assert "give their folder" in refusal(path=file)
    file.write_bytes(file.read_bytes()[:-9])
    assert "cut short" in refusal(path=tiny)
    save_file(weights | {"score.weight": np.ones((2, WIDTH), np.float32)}, file)
    assert "score.weight is no part of the language model" in refusal(path=tiny)
    save_file(weights | {"model.layers.0.mlp.up_proj.weight": np.ones(9, np.uint8)}, file)
    assert "already quantised" in refusal(path=tiny)
    save_file(weights, file)
    change(tiny / "config.json", tie_word_embeddings=False)
    assert "lacks its embeddings or its head" in refusal(path=tiny)
    file.rename(tiny / "pytorch_model.bin")
    assert "pickled weights" in refusal(path=tiny)


UNPLAYABLE = [
    ({"model_type": "t5"}, "not 't5'; use a GGUF build"),
    ({"quantization_config": {"quant_method": "awq"}}, "quantised (awq); give the 16-bit model"),
    ({"quantization": {"bits": 4}}, "quantised (4 bits)"),
    ({"rope_scaling": {"type": "yarn", "factor": 4}}, "by 'yarn'"),
    ({"hidden_act": "relu"}, "its activation is 'relu'"),
    ({"model_type": "granitemoehybrid", "layer_types": ["mamba"]}, "Mamba"),
    ({"model_type": "smollm3", "no_rope_layers": [0, 1]}, "every fourth layer"),
    ({"model_type": "gemma3_text", "final_logit_softcapping": 30}, "unlike the smaller Gemmas"),
    ({"vocab_size": 300}, "resize_token_embeddings"),
]


@pytest.mark.parametrize(("keys", "cause"), UNPLAYABLE)
def test_what_cannot_play_is_refused_before_any_weights_are_fetched(hub, tiny, refusal, keys, cause):
    change(tiny / "config.json", **keys)
    assert cause in refusal(repo=REPO)
    assert not [asked for asked in hub.asked if asked.endswith(".safetensors")]


def test_training_refuses_them_as_early(hub, tiny, home, monkeypatch, capsys):
    monkeypatch.setattr("whisperwood.training.pipeline.find_spec", bool)
    change(tiny / "config.json", quantization_config={"quant_method": "gptq"})
    assert run_command("train", "--base", REPO) == 2
    assert "already quantised" in capsys.readouterr().err
    assert not [asked for asked in hub.asked if asked.endswith(".safetensors")]
    assert not home.exists()


def test_a_gguf_on_the_hub_is_judged_by_its_first_bytes(hub, tiny, tmp_path, refusal, monkeypatch):
    model_to_gguf(tiny, tiny / "tiny.gguf")
    monkeypatch.setattr(our_hub, "_HEADER_BYTES", 1024)
    assert our_hub.header(REPO, "tiny.gguf", "main")["llama.block_count"] == 2
    adapter = tiny_adapter(tmp_path / "other", tiny, "gpt2")
    assert "trained on another model" in refusal(repo=REPO, file="tiny.gguf", adapter=adapter)
    assert "a GGUF adapter is wanted" in refusal(repo=REPO, file="tiny.gguf", adapter=tiny / "tiny.gguf")
    assert not hub.starts


def test_the_embeddings_decide_the_size_of_the_vocabulary(tiny, refusal):
    right, file = converted(tiny), tiny / "tokenizer.json"
    rows, added = (
        json.loads((tiny / "config.json").read_bytes())["vocab_size"],
        json.loads(file.read_bytes())["added_tokens"],
    )
    change(tiny / "config.json", vocab_size=rows + 9)
    change(file, added_tokens=[*added, {"id": rows, "content": "[PAD]", "special": True}])
    assert converted(tiny) == right
    change(tiny / "tokenizer_config.json", eos_token="[PAD]")
    assert f"its tokenizer has {rows + 1} tokens, and its embeddings {rows}" in refusal(path=tiny)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"init_lora_weights": "pissa_niter_4"}, "'pissa_niter_4' had rewritten; merge it"),
        ({"init_lora_weights": "olora"}, "'olora' had rewritten"),
        ({"init_lora_weights": "loftq"}, "'loftq' had rewritten"),
        ({"alora_invocation_tokens": [5]}, "activated LoRA"),
        ({"use_dora": True}, "use_dora"),
        ({"layer_replication": [[0, 2]]}, "layer_replication"),
        ({"peft_type": "IA3"}, "IA3"),
    ],
)
def test_an_adapter_that_is_no_plain_sum_is_refused_here_and_for_vllm(tiny, tmp_path, refusal, keys, cause):
    change(tiny_adapter(tmp_path / "a", tiny) / "adapter_config.json", **keys)
    assert cause in refusal(path="a")
    council = council_of(tmp_path, m={"path": tiny, "adapter": "a"})
    assert run_command("vllm", "--council", council, "--out", tmp_path / "vllm") == 2


def test_an_adapter_brings_its_own_template(tiny, tmp_path):
    adapter = tiny_adapter(tmp_path / "a", tiny)
    (adapter / "chat_template.jinja").write_text("Learnt: {{ messages[0].content }}", encoding="utf-8")
    model_to_gguf(tiny, tmp_path / "out.gguf", adapter=adapter)
    assert read_header(tmp_path / "out.gguf")["tokenizer.chat_template"].startswith("Learnt")


def test_a_folder_with_both_a_model_and_an_adapter_is_not_guessed_at(tiny, refusal):
    assert "both a model and an adapter" in refusal(path=tiny_adapter(tiny, tiny))


def test_a_relative_base_is_found_above_the_adapter_or_else_named(hub, tiny, tmp_path, refusal):
    base = shutil.copytree(tiny, tmp_path / "work" / "models" / "base")
    adapter = tiny_adapter(tmp_path / "work" / "runs" / "one", "models/base")
    assert read_council(council_of(tmp_path, m={"path": adapter})).models["m"].path == str(base)
    shutil.rmtree(base)
    assert "it is the base of the adapter" in refusal(path=adapter)
    assert "its base model './gone/base' is not found" in refusal(path=tiny_adapter(adapter, "./gone/base"))
