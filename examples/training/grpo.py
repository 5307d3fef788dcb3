"""Multi-turn GRPO with TRL: python grpo.py SELECTOR MODEL OUT [STEPS]

The model reads each screen as a list of its elements. Only its own replies are trained on.
"""

import sys
from contextlib import closing

import torch
from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

from taskkit.rl import Dialogues

MOST_TURNS, MOST_TOKENS = 6, 96


def play(dialogue, model, tokenizer):
    """The episode as one row of tokens, in which the mask tells replies from screens."""

    def encode(text):
        return tokenizer.encode(text, add_special_tokens=False)

    def chat():
        return tokenizer.apply_chat_template(dialogue.messages, add_generation_prompt=True, tokenize=False)

    prompt, rest, mask = encode(chat()), [], []
    while not dialogue.has_ended:
        given = torch.tensor([prompt + rest], device=model.device)
        made = model.generate(given, do_sample=True, top_k=0, max_new_tokens=MOST_TOKENS, use_cache=True)
        reply = made[0, given.shape[1] :].tolist()
        rest, mask = rest + reply, mask + [1] * len(reply)
        dialogue.answer(tokenizer.decode(reply, skip_special_tokens=True))
        if not dialogue.has_ended:
            # What the chat template puts after the reply's last token: the next screen.
            screen = encode(chat().rsplit(tokenizer.eos_token, 2)[1] + tokenizer.eos_token)
            screen += encode(chat().rsplit(tokenizer.eos_token, 1)[1])
            rest, mask = rest + screen, mask + [0] * len(screen)
    return {"prompt_ids": prompt, "completion_ids": rest, "env_mask": mask, "earned": dialogue.reward}


def roll_out(prompts, trainer):
    """A prompt names an instance, and comes once for each member of its group."""
    rows = []
    for task, seed in map(str.split, prompts):
        with closing(phones.begin(task, int(seed))) as dialogue, torch.no_grad():
            rows.append(play(dialogue, trainer.model, trainer.processing_class))
    return {key: [row[key] for row in rows] for key in rows[0]} | {"logprobs": None}


def phone_reward(earned, **_):
    return earned


if __name__ == "__main__":
    selector, model, out, *steps = sys.argv[1:]
    with closing(Dialogues(selector, observation="elements", reward="dense", max_steps=MOST_TURNS)) as phones:
        instances = [{"prompt": f"{task} {seed}"} for seed in range(100) for task in phones.tasks]
        config = GRPOConfig(
            out,
            max_steps=int(steps[0]) if steps else -1,
            num_generations=2,
            per_device_train_batch_size=2,
            logging_steps=1,
            save_strategy="no",
            bf16=torch.cuda.is_available(),
            gradient_checkpointing=False,
            report_to="none",
        )
        trainer = GRPOTrainer(
            model, phone_reward, config, train_dataset=Dataset.from_list(instances), rollout_func=roll_out
        )
        trainer.train()
        trainer.save_model()
