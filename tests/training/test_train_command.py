"""`whisperwood train`: its refusals, and a few real steps on tiny random models of each family."""

import json
from importlib.util import find_spec

import pytest
from fake_server import PASS, FakeServer, sage
from filelock import FileLock
from seat_helpers import QUESTION, council_of, run_command
from tiny_families import tiny_family
from tiny_models import tiny_model

from whisperwood.cli.counting import Counting
from whisperwood.councils.seating import open_council
from whisperwood.minds.market.prompt import terse
from whisperwood.serving.weights.convert import model_to_gguf
from whisperwood.serving.weights.families import FAMILIES
from whisperwood.serving.weights.store import prepare, trained_adapter
from whisperwood.training.data.lessons import Lesson
from whisperwood.training.optim.packing import Tokens, pack
from whisperwood.training.recipe import prompt_version

# They all need PyTorch.
pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WHISPERWOOD_CACHE", str(tmp_path / "cache"))


@pytest.fixture(autouse=True)
def extra(monkeypatch):
    if not find_spec("peft"):
        pytest.skip("needs the [train] extra")
    # The trainer reads these to shortlist tokens, but a tiny vocabulary is on the shortlist whole.
    monkeypatch.setattr("whisperwood.training.trainer._EARLY_SHEETS", 1)


@pytest.fixture
def tiny(tmp_path):
    return tiny_model(tmp_path / "tiny")


def train(base, *flags, steps=2, judge=0):
    return run_command("train", "--base", base, "--games", "1", "--steps", steps, "--judge", judge, *flags)


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--quirk", "blod"], "did you mean 'bold'"),
        (["--teacher", "pockt"], "did you mean 'pocket'"),
        (["--teacher", "absent.jsonl"], "there is no file"),
        (["--teacher", "random", "--quirk", "bold"], "scripted teacher only"),
        (["--course", "fluent"], "did you mean 'fluency'"),
        (["--teacher", "random", "--course", "fluency"], "--course goes with the scripted teacher only"),
        (["--base", "./no such/folder"], "--base"),
        (["--seed", "999999999"], "for judging"),
        (["--teacher", "self"], "needs --start"),
        (["--start", "nowhere"], "no adapter_model.safetensors in nowhere"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(flags, complaint, tiny, home, capsys):
    assert train(tiny, *flags) == 2
    assert complaint in capsys.readouterr().err
    assert not home.exists()


def test_a_start_with_only_its_weights_is_told_what_it_lacks(tiny, tmp_path, capsys):
    (tmp_path / "adapter_model.safetensors").touch()
    assert train(tiny, "--start", tmp_path) == 2
    assert "no adapter_config.json" in capsys.readouterr().err


def test_other_families_other_files_and_other_runs_are_refused(tiny, tmp_path, capsys):
    assert train(tiny, "--out", tmp_path) == 2
    work = tmp_path / "busy" / "checkpoint"
    work.mkdir(parents=True)
    with FileLock(work / "lock"):
        assert train(tiny, "--out", work.parent) == 2
    (tiny / "config.json").write_text('{"model_type": "t5"}', encoding="utf-8")
    assert train(tiny) == 2
    crowded, busy, foreign = capsys.readouterr().err.splitlines()
    assert "holds other files" in crowded
    assert "in use" in busy
    assert "not 't5'" in foreign


@pytest.mark.parametrize("family", FAMILIES)
def test_a_packed_tree_and_its_saved_adapter_match_plain_peft(family, tmp_path):
    import torch
    from peft import PeftModel
    from transformers import AutoModelForCausalLM

    from whisperwood.training.optim.lora_model import best_hardware
    from whisperwood.training.trainer import Trainer

    base, lessons = tiny_family(tmp_path / "tiny", family), [Lesson(terse(QUESTION.view), PASS)]
    hardware = best_hardware()._replace(precision="float32")
    trainer = Trainer(base, lambda step: lessons, 0, tmp_path / "state.pt", hardware)
    losses = list(trainer.learn(8))
    assert losses[-1] < losses[0] - 0.1
    trainer.write_adapter(tmp_path / "adapter", str(base))
    plain = PeftModel.from_pretrained(AutoModelForCausalLM.from_pretrained(base), tmp_path / "adapter")
    branches = [Tokens([*range(10, 120), turn], [turn + 1]) for turn in (200, 300)]
    with torch.no_grad():
        ours = trainer.learner.logits(pack(branches)).log_softmax(-1).cpu()
        theirs = plain(torch.tensor([branch.prompt for branch in branches])).logits[:, -1].log_softmax(-1)
    assert torch.allclose(ours, theirs, atol=0.02)


def test_a_model_of_small_weights_takes_steps_that_are_small_alike():
    """At GPT-2's rate, Granite's loss is worse after sixty steps than before the first."""
    import torch

    from whisperwood.training.optim.muon import Muon

    def moved(size):
        weights = {name: torch.zeros(8, 8, requires_grad=True) for name in ("lora_A", "lora_B")}
        for weight in weights.values():
            weight.grad = torch.eye(8)
        Muon(weights, dict.fromkeys(weights, lambda rows: rows), size).step(1)
        return (weights["lora_B"].norm() / weights["lora_A"].norm()).item()

    assert [moved(size) for size in (0.02, 0.12, 0.2)] == pytest.approx([1 / 6, 1, 1])


class _IntegerKernel:
    """oneDNN's product of integers, in plain arithmetic, for a processor that lacks it."""

    @staticmethod
    def qlinear_prepack(weights, shape):
        return weights

    @staticmethod
    def qlinear_pointwise(rows, scale, zero, weights, scales, *_):
        return ((rows.int() - zero) @ weights.int().T) * scale * scales


@pytest.mark.parametrize(("precision", "native"), [("int8", True), ("int8", False), ("bfloat16", True)])
def test_narrow_numbers_keep_the_gradient(precision, native, tiny, monkeypatch):
    import torch

    from whisperwood.training.optim import int8
    from whisperwood.training.optim.lora_model import Hardware, LoraModel, best_hardware

    def gradient(precision):
        device = best_hardware().device if precision == "bfloat16" else "cpu"
        learner = LoraModel(str(tiny), 4, 0, Hardware(device, precision))
        learner.loss(pack([Tokens([*range(10, 60)], [*range(90, 140)])])).backward()
        return torch.cat([weight.grad.flatten() for weight in learner.weights.values()]).cpu()

    if not (native and int8.available()):
        monkeypatch.setattr(torch.ops, "onednn", _IntegerKernel)
    products, multiply = [], int8.Int8Weight.multiply

    def counted(weight, rows, *, backwards):
        products.append(backwards)
        return multiply(weight, rows, backwards=backwards)

    monkeypatch.setattr(int8.Int8Weight, "multiply", counted)
    assert 0.98 < torch.cosine_similarity(gradient(precision), gradient("float32"), dim=0) < 1
    assert set(products) == ({False, True} if precision == "int8" else set())


@pytest.mark.parametrize("family", ["llama", "gpt2", "gemma3", "granitemoehybrid"])
def test_from_nothing_to_a_seated_model(family, tmp_path, capsys):
    base = tmp_path / "tiny"
    base = tiny_model(base, family, template=None) if family == "gpt2" else tiny_family(base, family)
    assert train(base, judge=2) == 0
    assert "2 of 2    valid and legal, with the grammar" in capsys.readouterr().out
    out = trained_adapter(str(base))
    assert json.loads((out / "recipe.json").read_bytes())["prompt"] == prompt_version()
    assert run_command("vllm", "--council", out / "council.toml", "--out", tmp_path / "vllm") == 0
    # As the grand council seats it, on a GGUF build; and as the file that Ollama is given.
    model_to_gguf(base, tmp_path / "base.gguf")
    entries = {
        "grand": {"path": str(tmp_path / "base.gguf"), "adapter": f"trained:{base}"},
        "merged": {"path": str(out / "model.gguf"), "prompt": "terse"},
    }
    with open_council(council_of(tmp_path, **entries)) as council:
        assert council.minds["grand"].entry.prompt == "terse"
        assert [mind.decide(QUESTION).status for mind in council.minds.values()] == ["clean", "clean"]


@pytest.mark.parametrize("family", ["llama", "gpt2"])
def test_an_adapter_trained_in_four_bits_plays_beside_the_very_weights_that_it_saw(family, tmp_path):
    import gguf
    from numpy.testing import assert_array_equal

    from whisperwood.training.optim.lora_model import Hardware, LoraModel

    base, out = tiny_model(tmp_path / "tiny", family), tmp_path / "out"
    assert train(base, "--four-bits", "--course", "fluency", "--out", out) == 0
    assert json.loads((out / "recipe.json").read_bytes())["command"].endswith("--course fluency --four-bits")
    with open_council(str(out / "council.toml")) as council:
        (mind,) = council.minds.values()
        assert mind.decide(QUESTION).status == "clean"
    files = prepare(mind.entry)
    assert files.adapter
    (played,) = (it for it in gguf.GGUFReader(files.model).tensors if it.name == "blk.0.ffn_down.weight")
    learner = LoraModel(str(base), 4, 0, Hardware("cpu", "float32"), four_bits=True)
    name = "0.mlp.down_proj.base_layer.weight" if family == "llama" else "0.mlp.c_proj.base_layer.weight"
    (seen,) = (weight for own, weight in learner.model.named_parameters() if own.endswith(name))
    assert played.tensor_type.name == "Q4_0"
    assert_array_equal(
        gguf.dequantize(played.data, played.tensor_type), seen if family == "llama" else seen.T
    )
    assert "Q4_0" not in {it.tensor_type.name for it in gguf.GGUFReader(out / "model.gguf").tensors}


def test_a_resumed_run_ends_as_an_unbroken_one(tiny, tmp_path, monkeypatch, capsys):
    def interrupt(self, doing, done, total):
        if doing.startswith("training") and done == 2:
            raise KeyboardInterrupt

    whole, broken = tmp_path / "whole", tmp_path / "broken"
    assert train(tiny, "--out", whole, steps=4) == 0
    with monkeypatch.context() as patched:
        patched.setattr(Counting, "__call__", interrupt)
        patched.setattr("whisperwood.training.trainer._SAVE_SECONDS", -1)
        assert train(tiny, "--out", broken, steps=4) == 130
    assert train(tiny, "--out", broken, "--quirk", "bold", steps=4) == 2
    assert train(tiny, "--out", broken, steps=4) == 0
    told = capsys.readouterr().err
    assert "whose quirk was none" in told
    assert "from the checkpoint at step 2" in told
    first, second = ((out / "adapter_model.safetensors").read_bytes() for out in (whole, broken))
    assert first == second

    (broken / "checkpoint" / "state.pt").write_bytes(b"rubbish")
    assert train(tiny, "--out", broken) == 2
    assert "damaged" in capsys.readouterr().err
    assert train(tiny, "--out", broken, "--fresh", steps=1) == 0


def test_improve_run_again_keeps_edits_and_plays_on(tiny, tmp_path, monkeypatch, capsys):
    def improve(*flags):
        size = ("--games", 1, "--steps", 1, "--days", 1, "--judge", 1)
        return run_command("improve", tmp_path / "first", "--out", out, *size, *flags)

    out, lesson = tmp_path / "better", Lesson(terse(QUESTION.view), PASS)
    monkeypatch.setattr("whisperwood.training.data.teachers.labels_of", lambda mind, seed: [lesson])
    assert (train(tiny, "--out", tmp_path / "first"), improve()) == (0, 0)
    edited = [out / "adapter" / name for name in ("council.toml", "Modelfile", "template.jinja")]
    for path in edited:
        path.write_text("mine")
    capsys.readouterr()
    assert improve("--judge", 2) == 0
    told = capsys.readouterr().err
    assert ("Continuing: 3 of 6" in told, told.count("has been edited")) == (True, 3)

    assert improve("--seed", 1) == 2
    assert "--fresh" in capsys.readouterr().err
    assert improve("--seed", 1, "--fresh") == 0
    assert {path.read_text() for path in edited} == {"mine"}
    assert sorted(path.parent.name for path in out.glob("*/report.html")) == ["duel", "duel-1"]
    (out / "adapter/model.gguf").write_text("mine")
    assert (improve("--seed", 1), (out / "adapter/model.gguf").read_text()) == (2, "mine")


def test_training_can_start_from_an_adapter_of_the_same_base(tiny, tmp_path, capsys):
    from safetensors.numpy import load_file

    def apart(*folders):
        one, other = (load_file(tmp_path / folder / "adapter_model.safetensors") for folder in folders)
        return sum(abs(one[name].astype(float) - other[name]).sum() for name in one)

    start = ("--start", tmp_path / "first")
    assert train(tiny, "--out", tmp_path / "first", steps=4) == 0
    assert train(tiny, "--out", tmp_path / "on", "--seed", 5, *start, steps=1) == 0
    assert train(tiny, "--out", tmp_path / "anew", "--seed", 5, steps=1) == 0
    assert 0 < apart("first", "on") < apart("first", "anew") / 10
    assert json.loads((tmp_path / "on" / "recipe.json").read_bytes())["earlier"]["steps"] == 4
    assert train(tiny_model(tmp_path / "other", "gpt2"), "--out", tmp_path / "wrong", *start) == 2
    assert "trained on another model" in capsys.readouterr().err


def test_a_served_model_and_its_traces_can_teach(tiny, tmp_path, capsys):
    traces = tmp_path / "traces.jsonl"
    with FakeServer(sage) as server:
        council = server.council(tmp_path)
        run_command("simulate", "--council", council, "--seed", 1, "--days", "2", "--traces", traces)
        assert train(tiny, "--teacher", council, "--out", tmp_path / "served") == 0
    assert train(tiny, "--teacher", traces, "--out", tmp_path / "traced") == 0
    told = capsys.readouterr().err
    assert " of 6 decisions" in told
    assert "Kept 10 of 10 decisions" in told
