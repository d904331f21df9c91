"""Teach SmolLM2-135M to tell true stories from false, with TRL: python examples/teach_discernment.py OUT"""

import random
import sys
from collections import defaultdict

import numpy as np
from datasets import Dataset
from peft import LoraConfig
from trl import SFTConfig, SFTTrainer

from whisperwood.env import cases, readings, reward, tokenizer_for

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
WEIGHINGS, READINGS = 280, 440

# A weighing has five legal replies, so all are tried. Stories with the same evidence pool their rewards.
rows, earned = cases(games=30, prompt="terse"), defaultdict(lambda: np.zeros(5))
for row in rows:
    earned[row["evidence"]] += reward(row["replies"], [row["state"]] * 5)
lessons = [
    {
        "prompt": row["prompt"],
        "completion": [{"role": "assistant", "content": row["replies"][earned[row["evidence"]].argmax()]}],
    }
    for row in random.Random(0).sample(rows, WEIGHINGS)
]
# It can weigh only what it has read, and an untuned model this small misreads most stories and signs.
lessons += readings(READINGS, prompt="terse")

config = SFTConfig(
    sys.argv[1],
    num_train_epochs=1,
    per_device_train_batch_size=8,
    train_sampling_strategy="group_by_length",
    learning_rate=2e-3,
    warmup_steps=5,
    bf16=False,
    gradient_checkpointing=False,
    save_strategy="no",
    report_to="none",
)
# Training only the upper layers shortens the backward pass.
targets = ["q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj"]
lora = LoraConfig(
    r=16,
    lora_alpha=32,
    target_modules=targets,
    layers_to_transform=list(range(18, 30)),
    task_type="CAUSAL_LM",
)
trainer = SFTTrainer(
    MODEL,
    config,
    train_dataset=Dataset.from_list(lessons),
    processing_class=tokenizer_for(MODEL, "terse"),
    peft_config=lora,
)
trainer.train()
trainer.save_model()
