"""A multi-turn agent loop for verl. The rows of `export tasks` ask for it by its name."""

from __future__ import annotations

import asyncio
from contextlib import closing
from functools import cache
from typing import Any
from uuid import uuid4

from verl.experimental.agent_loop.agent_loop import AgentLoopBase, AgentLoopOutput

from taskkit.base.errors import TaskkitError
from taskkit.rl.dialogue import Dialogues


class PhoneAgentLoop(AgentLoopBase):
    """`phone`, in the loop's entry of verl's configuration, holds the options of `PhoneEnv`."""

    def __init__(self, *args: Any, phone: dict[str, Any] | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        observation = "screenshot" if self.processor else "elements"
        self._options = tuple(sorted(({"observation": observation} | dict(phone or {})).items()))

    async def run(self, sampling_params: dict[str, Any], **row: Any) -> AgentLoopOutput:
        instance, limit = row["extra_info"], self.rollout_config.response_length
        dialogue = await asyncio.to_thread(
            _dialogues(self._options).begin, instance["task_id"], int(instance["seed"])
        )
        with closing(dialogue):
            messages, mask, request = dialogue.messages, list[int](), uuid4().hex
            images = _images(messages)
            ids = await self.ct_build_initial_tokens(messages, images=images)
            while True:
                reply = await self.server_manager.generate(
                    request_id=request, prompt_ids=ids, sampling_params=sampling_params, image_data=images
                )
                merged, mask, _ = await self.ct_merge_assistant_token(ids, reply.token_ids, mask, None)
                ids = merged.token_ids
                if len(mask) > limit:  # a reply that is cut off must not be rewarded
                    break
                said = self.tokenizer.decode(reply.token_ids, skip_special_tokens=True)
                await asyncio.to_thread(dialogue.answer, said)
                if dialogue.has_ended:
                    break
                merged, longer, _ = await self.ct_merge_context_msg(messages[:-1], messages, ids, mask, None)
                if len(longer) >= limit:
                    break
                ids, mask, images = merged.token_ids, longer, _images(messages)
            if error := dialogue.player.info().get("error"):
                raise TaskkitError(f"the episode has no verdict: {error}")
        start = len(ids) - len(mask)
        return AgentLoopOutput(
            prompt_ids=ids[:start],
            response_ids=ids[start:][:limit],
            response_mask=mask[:limit],
            multi_modal_data={"images": images} if images else {},
            reward_score=dialogue.reward,
            num_turns=len(messages) - 1,
            metrics={},
            extra_fields={"turn_scores": [], "tool_rewards": []},
        )


@cache
def _dialogues(options: tuple[tuple[str, Any], ...]) -> Dialogues:
    """One browser for all episodes of a worker."""
    return Dialogues([], **dict(options))


def _images(messages: list[dict[str, Any]]) -> list[Any] | None:
    parts = [part for each in messages if isinstance(each["content"], list) for part in each["content"]]
    return [part["image"] for part in parts if part["type"] == "image"] or None
