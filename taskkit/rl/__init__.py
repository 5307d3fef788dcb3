"""Proven tasks as a Gymnasium environment, and the signals that trainers take.

Importing it registers `taskkit/Phone-v0`.
"""

from __future__ import annotations

from taskkit.base.installation import install_remedy

try:
    import gymnasium
    import PIL  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"taskkit.rl needs {error.name}. {install_remedy('rl')}", name=error.name
    ) from None

from taskkit.episodes.episode_file import read_episodes
from taskkit.rl.dialogue import Dialogues
from taskkit.rl.env import PhoneEnv
from taskkit.rl.fitted_guide import fit_guide
from taskkit.rl.rewards import (
    dense_reward,
    discounted_returns,
    earned_progress,
    fit_values,
    group_advantages,
    guide_rewards,
    shortest_path_adjusted,
    step_penalties,
)
from taskkit.rl.sampling import PositiveReplay, failure_weights
from taskkit.rl.trainers import compute_score, evaluate_episode
from taskkit.rl.vector import PhoneVectorEnv

__all__ = [
    "Dialogues",
    "PhoneEnv",
    "PhoneVectorEnv",
    "PositiveReplay",
    "compute_score",
    "dense_reward",
    "discounted_returns",
    "earned_progress",
    "evaluate_episode",
    "failure_weights",
    "fit_guide",
    "fit_values",
    "group_advantages",
    "guide_rewards",
    "read_episodes",
    "shortest_path_adjusted",
    "step_penalties",
]

gymnasium.register(
    "taskkit/Phone-v0",
    entry_point="taskkit.rl.env:PhoneEnv",
    vector_entry_point="taskkit.rl.vector:PhoneVectorEnv",
)
