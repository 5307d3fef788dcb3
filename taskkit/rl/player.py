"""One environment's episodes, with their rewards and recordings. Single and vector environments share it."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from copy import copy, deepcopy
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded

from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.episodes.actions import Action
from taskkit.episodes.episode_writer import EpisodeWriter
from taskkit.episodes.host import Host
from taskkit.episodes.messages import Request, Start, Wants
from taskkit.episodes.rollout import Rollout, Rules, Turn, advance, begin, first_request, raising
from taskkit.proof.solutions_file import entries_of
from taskkit.rl.settings import Settings, check_names, check_number
from taskkit.rl.spaces import Observation, observation_of
from taskkit.workspace.builds import check_built_for
from taskkit.workspace.layout import find_layout
from taskkit.workspace.selectors import required_tasks

Info = dict[str, Any]

_SEEDS = 2**31
_WHOLE_SOLUTION = 2**31


class Player:
    def __init__(self, task: str | Sequence[str], settings: Settings) -> None:
        layout = find_layout(settings.workspace)
        selectors = [task] if isinstance(task, str | Path) else task
        self.tasks = {each.id: each for each in required_tasks(layout, selectors, settings.url)}
        for each in self.tasks.values():
            if each.problem:
                raise TaskkitError(each.problem)
        check_built_for(layout, list(self.tasks.values()), settings.url)
        self.settings = settings
        self.host = Host(layout, settings.url, settings.scale, settings.allow_hosts)
        self._solutions = entries_of(Path(settings.solutions).absolute()) if settings.solutions else {}
        self._seat: int | None = None
        self._rollout: Rollout | None = None
        self._rewards: list[float] = []
        self._writer: EpisodeWriter | None = None
        self._episodes = 0
        self._guide = self._value = 0.0

    @property
    def rollout(self) -> Rollout:
        if self._rollout is None:
            raise ResetNeeded("There is no episode yet: call reset() first.")
        return self._rollout

    @property
    def has_ended(self) -> bool:
        return self.rollout.outcome is not None

    def sibling(self) -> Player:
        """With the same tasks and browser, and no episode."""
        other = copy(self)
        other._seat = other._rollout = other._writer = None
        return other

    def opening_request(
        self, random: np.random.Generator, seed: int | None, options: Mapping[str, Any]
    ) -> Request:
        check_names(options, ("task", "start_after", "guide"))
        ids, settings = list(self.tasks), self.settings
        task = options.get("task", ids[random.integers(len(ids))])
        if task not in self.tasks:
            raise unknown_name("task", str(task), ids)
        drawn = int(random.integers(_SEEDS))
        try:
            along = operator.index(options.get("start_after", settings.start_after))
        except TypeError:
            raise TaskkitError("`start_after` counts actions", remedy="Give a whole number.") from None
        guide = options.get("guide", settings.guide * settings.guide_decay**self._episodes)
        check_number("guide", guide, 0)
        self._guide, self._rollout = float(guide), None
        written = self._solutions.get(task)
        start = Start(self.tasks[task], drawn if seed is None else seed, written.file if written else None)
        return first_request(
            self.host, self._own_seat(), start, settings.wants(guide or settings.guide), along
        )

    def begin_with(self, rollout: Rollout) -> None:
        self._rollout, self._rewards, self._writer = rollout, [], None
        self._episodes += 1
        self._value = self._guide_value()

    def twin(self) -> Player:
        twin = self.sibling()
        twin._rollout, twin._rewards = self.rollout.twin(twin._own_seat()), list(self._rewards)
        return twin

    def reward_for(self, turn: Turn) -> float:
        settings, outcome = self.settings, self.rollout.outcome
        before, self._value = self._value, self._guide_value()
        reward = self._guide * (self._value - before) - settings.step_penalty
        reward -= settings.invalid_penalty * bool(turn.invalid)
        if outcome:
            reward += outcome.dense_reward() if settings.reward == "dense" else outcome.success
        self._rewards.append(reward)
        self._record()
        return reward

    def ending(self) -> tuple[bool, bool]:
        """Whether the episode is terminated, and whether it is truncated."""
        outcome = self.rollout.outcome
        is_terminated = outcome is not None and outcome.is_finished
        return is_terminated, outcome is not None and not is_terminated

    def observation(self) -> Observation:
        return observation_of(self.rollout.frame, self.rollout.opening.instruction, self.settings.observed)

    def info(self) -> Info:
        rollout = self.rollout
        frame, last = rollout.frame, rollout.turns[-1] if rollout.turns else None
        info: Info = {
            "task": rollout.start.task.id,
            "seed": rollout.start.seed,
            "step": len(rollout.turns),
            "budget": rollout.budget,
            "app": frame.route.get("app", ""),
            "route": frame.route.get("path", ""),
            "screen": frame.screen,
            "progress": frame.judgement.progress,
            "state_hash": frame.state_hash,
            "page_hash": frame.page_hash,
            "invalid": (last and last.invalid) or "",
            "replaced": bool(last and last.replaced),
        }
        if frame.steps_left is not None:
            info["steps_left"] = frame.steps_left
        if outcome := rollout.outcome:
            info |= deepcopy(vars(outcome)) | {"success": outcome.success, "error": outcome.error or ""}
        return info

    def solution(self) -> list[Action]:
        seat = self.host.take_seat()
        try:
            request = first_request(self.host, seat, self.rollout.start, Wants(), _WHOLE_SOLUTION)
            [solved] = begin(self.host, [request], Rules())
        finally:
            self.host.leave(seat)
        return [*solved.opening.lead_in, {"type": "COMPLETE"}]

    def close(self) -> None:
        seat, self._seat, self._rollout = self._seat, None, None
        if seat is not None:
            self.host.leave(seat)

    def _own_seat(self) -> int:
        if self._seat is None:
            self._seat = self.host.take_seat()
        return self._seat

    def _guide_value(self) -> float:
        frame = self.rollout.frame
        if self.settings.guide_value and self._guide:
            return float(self.settings.guide_value(self.info()))
        return -(frame.steps_left or 0) / max(frame.solution_steps or 0, 1)

    def _record(self) -> None:
        """From the first step on, since an episode that is only forked has none. A fork's file is whole."""
        settings, turns = self.settings, self.rollout.turns
        if settings.record is None:
            return
        written = len(turns) - 1 if self._writer else 0
        self._writer = self._writer or EpisodeWriter(
            Path(settings.record), self.rollout, settings.scale, screenshots=settings.record_screenshots
        )
        for turn, reward in zip(turns[written:], self._rewards[written:], strict=True):
            self._writer.add(turn, reward)


def reset_all(players: Sequence[Player], requests: Sequence[Request]) -> None:
    if players:
        rollouts = begin(players[0].host, requests, players[0].settings.rules)
        for player, rollout in zip(players, rollouts, strict=True):
            player.begin_with(rollout)


def step_all(players: Sequence[Player], actions: Sequence[object]) -> list[float]:
    if not players:
        return []
    turns = advance(players[0].host, [player.rollout for player in players], actions)
    return [player.reward_for(turn) for player, turn in zip(players, turns, strict=True)]


def forks_of(player: Player, count: int) -> list[Player]:
    check_number("count", count, 1)
    if player.has_ended:
        raise ResetNeeded("The episode has ended, so it cannot be forked: call reset() first.")
    twins = [player.twin() for _ in range(count)]
    try:
        raising(player.host.ask([twin.rollout.request() for twin in twins]))
    except BaseException:
        for twin in twins:
            twin.close()
        raise
    return twins
