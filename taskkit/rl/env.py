"""One phone as a Gymnasium environment."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded

from taskkit.episodes.actions import Action
from taskkit.rl.player import Info, Player, reset_all, step_all
from taskkit.rl.settings import Settings
from taskkit.rl.spaces import Actions, Observation, observation_space, pixels_of
from taskkit.rl.vector import PhoneVectorEnv, group_of


class PhoneEnv(gymnasium.Env[Observation, Any]):
    """`task` is a task's id, or selectors to sample from. docs/training.md lists the options."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 1}  # noqa: RUF012 (as Gymnasium declares it)

    def __init__(self, task: str | Sequence[str], **options: Any) -> None:
        settings = Settings.of(options)
        self._player = Player(task, settings)
        self.render_mode = settings.render_mode
        self.observation_space = observation_space(settings.observed, settings.scale)
        self.action_space = Actions()

    @property
    def tasks(self) -> list[str]:
        return list(self._player.tasks)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """`seed` is also the task's seed, as in `validate --seed`. Without one, that is drawn."""
        super().reset(seed=seed)
        reset_all([self._player], [self._player.opening_request(self.np_random, seed, options or {})])
        return self._player.observation(), self._player.info()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        player = self._player
        if player.has_ended:
            raise ResetNeeded("The episode has ended: call reset() first.")
        [reward] = step_all([player], [action])
        return player.observation(), reward, *player.ending(), player.info()

    def fork(self, count: int) -> PhoneVectorEnv:
        """A group of copies of the episode as it stands, in the same browser. Close it when it is done."""
        return group_of(self._player, count)

    def solution(self) -> list[Action]:
        """The actions that solve this episode's instance from its very start, up to COMPLETE."""
        return self._player.solution()

    def render(self) -> Any:
        return pixels_of(self._player.rollout.frame) if self.render_mode else None

    def close(self) -> None:
        self._player.close()
