"""An episode as a chat: each screen is a message, and each reply of the model is an action."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from taskkit.episodes.prompt import SYSTEM, Message, action_in, in_parts, screen_message, screen_text
from taskkit.rl.player import Player, reset_all, step_all
from taskkit.rl.settings import Settings


class Dialogues:
    """Begins episodes that share one browser. It takes what `PhoneEnv` takes, and may be used by threads."""

    def __init__(self, task: str | Sequence[str], **options: Any) -> None:
        self._player = Player(task, Settings.of({"observation": "screenshot"} | options))
        # Held so that the browser outlasts the moments without an episode.
        self._seat = self._player.host.take_seat()

    @property
    def tasks(self) -> list[str]:
        return list(self._player.tasks)

    def begin(self, task: str | None = None, seed: int | None = None) -> Dialogue:
        """A task or a seed that is not given is drawn."""
        player = self._player.sibling()
        try:
            options = {"task": task} if task else {}
            reset_all([player], [player.opening_request(np.random.default_rng(seed), seed, options)])
        except BaseException:
            player.close()
            raise
        return Dialogue(player)

    def close(self) -> None:
        self._player.host.leave(self._seat)


class Dialogue:
    def __init__(self, player: Player) -> None:
        self.player = player
        self.reward = 0.0
        """The sum so far."""
        self.has_ended = False
        system: Message = {"role": "system", "content": SYSTEM}
        self.messages = [in_parts(system) if player.rollout.frame.screenshot else system, self._screen()]

    def answer(self, reply: str) -> float:
        """Takes the reply's action, and gives its reward. Any next screen joins `messages`."""
        [reward] = step_all([self.player], [action_in(reply)])
        self.reward, self.has_ended = self.reward + reward, self.player.has_ended
        said: Message = {"role": "assistant", "content": reply}
        self.messages.append(in_parts(said) if self.player.rollout.frame.screenshot else said)
        if not self.has_ended:
            self.messages.append(self._screen())
        return reward

    def close(self) -> None:
        self.player.close()

    def _screen(self) -> Message:
        rollout = self.player.rollout
        png, elements = rollout.frame.screenshot, rollout.frame.elements or ()
        shown = {"type": "image", "image": Image.open(io.BytesIO(png)).convert("RGB")} if png else None
        return screen_message(rollout.opening.instruction, len(rollout.turns), shown or screen_text(elements))
