"""A guide's V, fitted to recorded successes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from taskkit.base.errors import TaskkitError
from taskkit.episodes.episode_file import RecordedEpisode
from taskkit.rl.rewards import fit_values

Feature = tuple[str, ...]


@dataclass(frozen=True)
class FittedGuide:
    weights: dict[str, dict[Feature, float]]

    def __call__(self, info: Mapping[str, Any]) -> float:
        """What no demonstration of the task has shown counts as nothing."""
        own = self.weights.get(info["task"], {})
        return sum(own.get(feature, 0.0) for feature in _features(info))


def _features(state: Mapping[str, Any]) -> tuple[Feature, Feature]:
    """Neither depends on the seed's items, so the fit carries over to other instances."""
    progress = f"{state['progress']:.3f}"
    return (progress,), (progress, state["app"], state["screen"])


def fit_guide(episodes: Iterable[RecordedEpisode], discount: float = 0.99) -> FittedGuide:
    """A `guide_value` for the environment, from the successes among these episodes."""
    walks = defaultdict(list)
    for episode in episodes:
        if episode.end and episode.end.success:
            states = [episode.start, *episode.steps[:-1]]
            walks[episode.start.task].append([_features(vars(state)) for state in states])
    if not walks:
        raise TaskkitError(
            "none of the episodes is a success", remedy="Record the actions of `env.solution()`."
        )
    return FittedGuide({task: _fit(each, discount) for task, each in walks.items()})


def _fit(walks: list[list[tuple[Feature, Feature]]], discount: float) -> dict[Feature, float]:
    names = sorted({feature for walk in walks for state in walk for feature in state})
    tables = [[[name in state for name in names] for state in walk] for walk in walks]
    return dict(zip(names, fit_values(tables, discount).tolist(), strict=True))
