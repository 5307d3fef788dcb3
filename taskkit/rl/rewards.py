"""Rewards and advantages, as functions on arrays."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from taskkit.base.errors import TaskkitError
from taskkit.episodes import outcome

Floats = NDArray[np.float64]

# Rewards that differ by less, as sums in another order do, count as equal.
_ROUNDING = 1e-9


def earned_progress(checks: Sequence[Mapping[str, Any]]) -> float:
    """The share of checks that pass. To have submitted a sheet with a wrong answer does not count."""
    passing = sum(bool(check.get("passed")) for check in checks)
    return outcome.earned_progress(checks, passing / len(checks)) if checks else 0.0


def dense_reward(
    progress: ArrayLike,
    goal_met: ArrayLike,
    clean: ArrayLike,
    stop_reason: ArrayLike,
    error: ArrayLike = False,
) -> Floats:
    """MobileGym's reward for each episode. `progress` is its `earned_progress`."""

    def one(share: float, is_met: bool, is_clean: bool, reason: str, broke: Any) -> float:
        ended = outcome.Outcome(
            stop_reason=reason,
            goal_met=is_met,
            clean=is_clean,
            progress=share,
            error="yes" if broke else None,
        )
        return ended.dense_reward()

    return np.asarray(np.vectorize(one, otypes=[float])(progress, goal_met, clean, stop_reason, error))


def step_penalties(invalid: ArrayLike, step: float = 0.0, invalid_action: float = 0.0) -> Floats:
    """What to add to each step's reward: `-step`, and `-invalid_action` more where it was invalid."""
    return np.asarray(0.0 - step - invalid_action * np.asarray(invalid, dtype=bool))


def guide_rewards(
    values: ArrayLike, coefficient: float = 1.0, decay: float = 1.0, episode: int = 0
) -> Floats:
    """V(s') - V(s) for each step, from V of the start and of each state after it.

    The weight, `coefficient * decay ** episode`, is the same for a whole episode, so a loop earns nothing.
    """
    return np.asarray(coefficient * decay**episode * np.diff(np.asarray(values, dtype=float)))


def discounted_returns(rewards: ArrayLike, discount: float = 0.99) -> Floats:
    """For each step of one episode, its reward and the discounted ones after it."""
    returns = np.array(rewards, dtype=float)
    for step in range(len(returns) - 2, -1, -1):
        returns[step] += discount * returns[step + 1]
    return returns


def fit_values(demonstrations: Sequence[ArrayLike], discount: float = 0.99) -> Floats:
    """The weights w for which `features @ w` is nearest, by least squares, to the return from each state.

    A demonstration is a success: a row of features for each state that it acts in, and a reward of 1 for
    its last action. Of equally good weights, the smallest are taken.
    """
    features = [np.atleast_2d(np.asarray(each, dtype=float)) for each in demonstrations]
    if not features:
        raise TaskkitError("there is no demonstration to fit to", remedy="Give at least one success.")
    returns = [discount ** np.arange(len(each) - 1, -1, -1.0) for each in features]
    return np.asarray(
        np.linalg.lstsq(np.concatenate(features), np.concatenate(returns), rcond=None)[0], float
    )


def group_advantages(rewards: ArrayLike) -> Floats:
    """(R - mean) / std within each group, which is the last axis. A group of equal rewards gets zeros.

    std is the sample standard deviation, as in verl.
    """
    values = np.asarray(rewards, dtype=float)
    if not np.isfinite(values).all():
        raise TaskkitError("a reward is not a finite number", remedy="Leave out the episodes that have none.")
    if not values.size:
        return values
    spread = values.std(axis=-1, keepdims=True, ddof=min(1, values.shape[-1] - 1))
    differs = spread > _ROUNDING * np.maximum(np.abs(values).max(axis=-1, keepdims=True), 1)
    centred = values - values.mean(axis=-1, keepdims=True)
    return np.asarray(np.divide(centred, spread, out=np.zeros_like(values), where=differs))


def shortest_path_adjusted(
    rewards: ArrayLike,
    lengths: ArrayLike,
    successes: ArrayLike,
    alpha: float = 1.0,
    shortest: ArrayLike | None = None,
) -> Floats:
    """r * (1 - alpha * (T - Tmin) / T) for the successes of each group, which is the last axis.

    Tmin is the group's shortest success, or `shortest`, one for each group. To beat that earns no more.
    """
    values, steps = np.asarray(rewards, dtype=float), np.asarray(lengths, dtype=float)
    won = np.asarray(successes, dtype=bool)
    if shortest is None:
        least = np.where(won, steps, np.inf).min(axis=-1, keepdims=True, initial=np.inf)
    else:
        least = np.asarray(shortest, dtype=float)[..., np.newaxis]
    wasted = np.maximum(steps - least, 0) / np.maximum(steps, 1)
    return np.asarray(np.where(won, values * (1 - alpha * wasted), values))
