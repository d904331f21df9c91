"""Make the shipped SmolLM2-135M harder to fool, with TRL: python examples/teach_discernment.py OUT"""

import random
import sys
from collections import defaultdict
from importlib.resources import files

import numpy as np
from datasets import Dataset
from peft import AutoPeftModelForCausalLM
from trl import SFTConfig, SFTTrainer

from whisperwood.env import cases, readings, reward, tokenizer_for

BASE = "HuggingFaceTB/SmolLM2-135M-Instruct"
ADAPTER = files("whisperwood") / "minds/adapters/smollm2-135m"
GAMES, EACH_ANSWER, READINGS = 200, 130, 60

# A weighing has five legal replies, so all are tried. Stories with the same evidence pool their rewards.
rows, earned = cases(games=GAMES, prompt="terse"), defaultdict(lambda: np.zeros(5))
for row in rows:
    earned[row["evidence"]] += reward(row["replies"], [row["state"]] * 5)
by_answer = defaultdict(list)
for row in rows:
    best = {"role": "assistant", "content": row["replies"][earned[row["evidence"]].argmax()]}
    by_answer[best["content"]].append({"prompt": row["prompt"], "completion": [best]})
# Doubt is the best answer to most stories. Taught in that proportion, a small model comes to doubt them all.
lessons = [it for alike in by_answer.values() for it in random.Random(0).choices(alike, k=EACH_ANSWER)]
# A few of these keep it from forgetting how to read.
lessons += readings(READINGS, prompt="terse")

config = SFTConfig(
    sys.argv[1],
    num_train_epochs=1,
    per_device_train_batch_size=8,
    learning_rate=4e-4,
    warmup_steps=5,
    bf16=False,
    gradient_checkpointing=False,
    save_strategy="no",
    report_to="none",
)
trainer = SFTTrainer(
    AutoPeftModelForCausalLM.from_pretrained(ADAPTER, is_trainable=True, dtype="float32"),
    config,
    train_dataset=Dataset.from_list(lessons),
    processing_class=tokenizer_for(BASE, "terse"),
)
trainer.train()
trainer.save_model()
