"""TRL's own trainers learn from the very tokens that the game then sends to what they saved."""

import json
import re
from dataclasses import replace

import manual
import pytest
from seat_helpers import QUESTION, council_of, run_command
from tiny_models import CHATML, tiny_model

from whisperwood.councils.seating import open_council
from whisperwood.engine.game import questions
from whisperwood.env import reward, situations, tokenizer_for
from whisperwood.public.judgement import consider
from whisperwood.world.opening import new_world
from whisperwood.world.rulebook import load_rules

pytestmark = pytest.mark.slow

# It adds a system turn as SmolLM2's does, and closes the reasoning on request as Qwen3's does.
TALKATIVE = (
    "<|im_start|>system\nBe kind.{% if enable_thinking is defined and not enable_thinking %} /no_think"
    "{% endif %}<|im_end|>\n" + CHATML
)
WITH_BOS = "{{ bos_token }}{% for m in messages %}{{ m.role }}: {{ m.content }}{{ eos_token }}{% endfor %}"
WITH_BOS += "{% if add_generation_prompt %}assistant:{% endif %}"


def add_bos(folder):
    """Its tokenizer puts a token before every text, as Llama's does."""
    from tokenizers import Tokenizer, processors

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.post_processor = processors.TemplateProcessing("<|endoftext|> $A", None, [("<|endoftext|>", 0)])
    tokenizer.save(str(folder / "tokenizer.json"))
    options = json.loads((folder / "tokenizer_config.json").read_text())
    (folder / "tokenizer_config.json").write_text(json.dumps(options | {"bos_token": "<|endoftext|>"}))


def first_rows(form, out):
    """For each trainer, a row of the first morning of seed 1."""
    assert run_command("simulate", "--council", "scripted", "--seed", 1, "--days", 2, "--save") == 0
    for rows in ("chat", "pairs"):
        assert run_command("export", 1, "--format", rows, "--prompt", form, "--out", out) == 0
    chat, pair = (json.loads((out / f"{it}.jsonl").read_text().splitlines()[0]) for it in ("chat", "pairs"))
    situation = situations(1, seed=1, days=2, patron="idle", prompt=form)[0]
    return {"SFT": chat, "DPO": pair, "GRPO": situation | {"creature": "fenn"}}


def trained(name, base, row, tokenizer, out):
    """Takes one step and saves the result. Gives the tokens of a sequence that the loss was taken on."""
    import trl
    from datasets import Dataset
    from peft import LoraConfig
    from transformers import AutoModelForCausalLM

    sizes, more = {
        "SFT": ({"max_length": None}, {}),
        "DPO": ({"max_length": None}, {"peft_config": LoraConfig(r=2, task_type="CAUSAL_LM")}),
        "GRPO": ({"num_generations": 2, "max_completion_length": 2}, {"reward_funcs": reward}),
    }[name]
    quick = {"max_steps": 1, "per_device_train_batch_size": 2}
    config = getattr(trl, f"{name}Config")(
        out, use_cpu=True, bf16=False, save_strategy="no", **quick, **sizes
    )
    model = AutoModelForCausalLM.from_pretrained(base)
    trainer = getattr(trl, f"{name}Trainer")(
        model, args=config, train_dataset=Dataset.from_list([row]), processing_class=tokenizer, **more
    )
    seen = []
    trainer.model.get_input_embeddings().register_forward_pre_hook(lambda _, given: seen.append(given[0]))
    trainer.train()
    trainer.save_model()
    return seen[-1][0].tolist()


@pytest.mark.parametrize(
    ("form", "template", "ours"),
    [
        ("terse", None, True),
        ("terse", TALKATIVE, True),
        ("terse", WITH_BOS, True),
        ("instructed", None, True),
        ("instructed", TALKATIVE, True),
        ("terse", "<|im_start|>system\nBe kind.<|im_end|>\n" + CHATML, False),
    ],
    ids=["terse-none", "terse-chatml", "terse-bos", "instructed-none", "instructed-chatml", "trls-default"],
)
def test_what_is_trained_on_is_what_is_played(form, template, ours, tmp_path, monkeypatch):
    pytest.importorskip("trl")
    monkeypatch.setenv("WHISPERWOOD_CACHE", str(tmp_path / "cache"))
    base, rows = tiny_model(tmp_path / "base", template=template), first_rows(form, tmp_path / "rows")
    if template == WITH_BOS:
        add_bos(base)
    learnt = {
        name: trained(name, base, row, tokenizer_for(base, form) if ours else None, tmp_path / name)
        for name, row in rows.items()
    }
    mornings = {it.view.creature: it for it in questions(new_world(load_rules(days=2), 1))}
    entries = {name.lower(): {"path": tmp_path / name, "prompt": form} for name in rows}
    with open_council(council_of(tmp_path, **entries)) as council:
        for name, row in rows.items():
            mind, question = council.minds[name.lower()], mornings[row["creature"]]
            if name != "GRPO":
                # An exported morning has the conclusions on which its mind traded.
                outlook = consider(question.view).outlook
                question = question._replace(view=replace(question.view, outlook=outlook))
            text = mind.model.prompt(mind.request(question, grammar=True))
            played = mind.model.post("/tokenize", {"content": text, "add_special": True})["tokens"]
            assert learnt[name][: len(played)] == played, name
            if reply := row.get("chosen") or row.get("messages"):
                rest = tokenizer_for(base).decode(learnt[name][len(played) :])
                assert rest.startswith(f"{reply[-1]['content']}<|im_end|>"), name
            else:
                assert len(learnt[name]) == len(played) + 2


def test_the_documented_script_gives_a_model_that_plays(tmp_path, monkeypatch):
    pytest.importorskip("trl")
    script = (manual.ROOT / "examples/teach_discernment.py").read_text(encoding="utf-8")
    shortened = re.sub(r"(?m)^(GAMES, .*) = .*", r"\1 = 2, 1, 2", script)
    assert shortened != script
    monkeypatch.setattr("sys.argv", ["teach_discernment.py", str(tmp_path / "shrewd")])
    exec(shortened, {})
    with open_council(council_of(tmp_path, m={"path": "shrewd", "prompt": "terse"})) as council:
        assert council.minds["m"].decide(QUESTION).status == "clean"
