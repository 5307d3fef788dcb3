"""Tune a model on demonstrations with TRL: python sft.py DEMOS MODEL OUT [STEPS]

DEMOS is a folder that `taskkit export demos` wrote.
"""

import sys

import torch
from datasets import load_dataset
from trl import SFTConfig, SFTTrainer

demos, model, out, *steps = sys.argv[1:]
rows = load_dataset("parquet", data_files=f"{demos}/train.parquet", split="train")
config = SFTConfig(
    out,
    max_steps=int(steps[0]) if steps else -1,
    per_device_train_batch_size=1,
    learning_rate=2e-4,
    max_length=None,  # a screenshot's tokens must not be cut
    logging_steps=1,
    save_strategy="no",
    bf16=torch.cuda.is_available(),
    gradient_checkpointing=False,
    report_to="none",
)
trainer = SFTTrainer(model, config, train_dataset=rows)
trainer.train()
trainer.save_model()
