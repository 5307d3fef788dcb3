"""Several phones in one browser, stepped together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space, concatenate, create_empty_array
from numpy.typing import NDArray

from taskkit.base.errors import TaskkitError
from taskkit.rl.player import Info, Player, forks_of, reset_all, step_all
from taskkit.rl.settings import Settings, check_number
from taskkit.rl.spaces import Actions, Observation, observation_space, pixels_of

_MODES = (AutoresetMode.NEXT_STEP, AutoresetMode.DISABLED)


class PhoneVectorEnv(VectorEnv[Observation, Any, Any]):
    """With autoreset disabled, an episode that has ended ignores its actions while the others go on."""

    def __init__(
        self,
        num_envs: int,
        task: str | Sequence[str],
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        check_number("num_envs", num_envs, 1)
        mode = next((each for each in _MODES if autoreset_mode in (each, each.value)), None)
        if mode is None:
            names = " or ".join(repr(each.value) for each in _MODES)
            raise TaskkitError(f"`autoreset_mode` cannot be {autoreset_mode!r}", remedy=f"Give {names}.")
        first = Player(task, Settings.of(options))
        self._seat([first, *(first.sibling() for _ in range(num_envs - 1))], mode)

    def _seat(self, players: list[Player], mode: AutoresetMode) -> None:
        settings = players[0].settings
        self._players, self._mode = players, mode
        self._randoms = [seeding.np_random()[0] for _ in players]
        self.num_envs = len(players)
        self.metadata = {"render_modes": ["rgb_array"], "render_fps": 1, "autoreset_mode": mode}
        self.render_mode = settings.render_mode
        self.single_observation_space = observation_space(settings.observed, settings.scale)
        self.single_action_space = Actions()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """One seed s stands for s, s + 1 and so on. `options["reset_mask"]` resets only some."""
        options = dict(options or {})
        mask = options.pop("reset_mask", [True] * self.num_envs)
        if seed is None or isinstance(seed, int):
            super().reset(seed=seed)
            seed = [None if seed is None else seed + place for place in range(self.num_envs)]
        self._check_one_each("seeds", seed)
        self._check_one_each("entries of `reset_mask`", mask)
        self._reset({place: seed[place] for place in range(self.num_envs) if mask[place]}, options)
        return self.observe()

    def step(
        self, actions: Any
    ) -> tuple[Observation, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], Info]:
        self._check_one_each("actions", actions)
        playing = [place for place, player in enumerate(self._players) if not player.has_ended]
        if self._mode is AutoresetMode.NEXT_STEP:
            self._reset(dict.fromkeys(sorted(set(range(self.num_envs)) - set(playing))), {})
        rewards = np.zeros(self.num_envs)
        rewards[playing] = step_all([self._players[at] for at in playing], [actions[at] for at in playing])
        terminated, truncated = np.array([player.ending() for player in self._players]).T.copy()
        observations, infos = self.observe()
        return observations, rewards, terminated, truncated, infos

    def observe(self) -> tuple[Observation, Info]:
        """The observations and infos as they stand, which is where a forked group begins."""
        space, infos = self.single_observation_space, Info()
        for place, player in enumerate(self._players):
            infos = self._add_info(infos, player.info(), place)
        each = [player.observation() for player in self._players]
        empty: Any = create_empty_array(space, self.num_envs)
        observations: Any = concatenate(space, each, empty)
        return observations, infos

    def fork(self, index: int, count: int) -> PhoneVectorEnv:
        """A group of copies of one member's episode as it stands, in the same browser."""
        return group_of(self._players[index], count)

    def render(self) -> Any:
        return (
            tuple(pixels_of(player.rollout.frame) for player in self._players) if self.render_mode else None
        )

    def close_extras(self, **kwargs: Any) -> None:
        for player in getattr(self, "_players", ()):
            player.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _reset(self, seeds: dict[int, int | None], options: dict[str, Any]) -> None:
        for place, seed in seeds.items():
            if seed is not None:
                self._randoms[place] = seeding.np_random(seed)[0]
        requests = [
            self._players[at].opening_request(self._randoms[at], seed, options) for at, seed in seeds.items()
        ]
        reset_all([self._players[place] for place in seeds], requests)

    def _check_one_each(self, what: str, given: Any) -> None:
        if isinstance(given, str | dict) or not hasattr(given, "__len__") or len(given) != self.num_envs:
            raise TaskkitError(
                f"the {what} do not match the environments",
                remedy=f"Give a list of {self.num_envs}, one for each.",
            )


def group_of(player: Player, count: int) -> PhoneVectorEnv:
    group = PhoneVectorEnv.__new__(PhoneVectorEnv)
    group._seat(forks_of(player, count), AutoresetMode.DISABLED)
    return group
