"""Rewards in the shapes that verl and rLLM call for."""

from __future__ import annotations

import json
import threading
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from taskkit.base.errors import TaskkitError
from taskkit.episodes.outcome import Outcome
from taskkit.episodes.replies import actions_in
from taskkit.rl.env import PhoneEnv

_turn = threading.Lock()


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: str,
    extra_info: Mapping[str, Any] | None = None,
    *,
    workspace: Path | str | None = None,
    url: str | None = None,
    reward: str = "dense",
    **_: Any,
) -> dict[str, float]:
    """verl's reward function. It takes the actions in the response again, on the row's own instance.

    A response that runs out without COMPLETE or ABORT counts as one that ran out of steps.
    """
    try:
        truth = json.loads(ground_truth)
        task, seed = str(truth["task"]), int(truth["seed"])
    except (TypeError, ValueError, KeyError):
        remedy = "Use the rows that `taskkit export tasks` writes."
        raise TaskkitError(
            f"the ground truth {ground_truth!r} names no task and seed", remedy=remedy
        ) from None
    with _turn:
        env = _env(workspace, url)
        _observation, info = env.reset(seed=seed, options={"task": task})
        actions = iter(actions_in(solution_str))
        while "stop_reason" not in info:
            info = env.step(next(actions, None))[-1]
    ended = Outcome.model_validate(info | {"error": info["error"] or None})
    score = ended.dense_reward() if reward == "dense" else float(ended.success)
    return {
        "score": score,
        "success": float(ended.success),
        "progress": ended.progress,
        "error": float(bool(ended.error)),
    }


@cache
def _env(workspace: Path | str | None, url: str | None) -> PhoneEnv:
    return PhoneEnv([], workspace=workspace, url=url, observation="elements")


def evaluate_episode(task: Mapping[str, Any], episode: Any) -> tuple[float, bool]:
    """An evaluator for rLLM: the dense reward and the success of an episode of MobileGym's flow."""
    found = episode.artifacts
    reason = found.get("stop_reason")
    ended = Outcome(
        stop_reason=getattr(reason, "value", reason) or "ERROR",
        goal_met=bool(found.get("goal_success")),
        clean=bool(found.get("clean", True)),
        progress=found.get("progress") or 0.0,
        checks=found.get("goal_checks") or [],
        error=found.get("error"),
    )
    return ended.dense_reward(), ended.success
