"""The metrics of some episodes, and what they say about each template."""

from __future__ import annotations

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Literal, TypeVar

from pydantic import BaseModel, Field

from taskkit.base.plurals import counted
from taskkit.episodes.outcome import Outcome
from taskkit.episodes.scoring.estimates import Estimate, estimate, pass_at
from taskkit.episodes.scoring.results import Result, Results

Name = TypeVar("Name", bound=Hashable)

_NONE = "(none)"
MIN_EPISODES = 5
# The least success and progress of each level, by which MobileGym's paper labels its test split.
_THRESHOLDS = {"L1": (0.75, 0.75), "L2": (0.25, 0.5), "L3": (math.ulp(0), 0.25), "L4": (0, 0)}


class Metrics(BaseModel):
    episodes: int
    errors: int
    sr: Estimate = Field(description="Successes, of the episodes without an error.")
    pr: Estimate = Field(description="Mean progress.")
    fc: Estimate = Field(description="Ended with COMPLETE, and no success.")
    use: Estimate = Field(description="With side effects.")
    ot: Estimate = Field(description="Met the goal, and ran out of steps.")
    pass_at: dict[int, Estimate]
    dense_reward: float


class TemplateScore(BaseModel):
    id: str
    episodes: int = Field(description="Without those that had an error.")
    successes: int
    difficulty: str
    flag: Literal["always", "never"] | None = None
    proposed_difficulty: str | None = Field(default=None, description="Given if there are enough episodes.")
    reason: str | None = None


class Oddity(BaseModel):
    """A sign that the task is at fault, and not the agent."""

    task: str
    reason: str
    file: str | None = None


class Scores(BaseModel):
    version: Literal[1] = 1
    confidence: float
    overall: Metrics
    by_app: dict[str, Metrics]
    by_difficulty: dict[str, Metrics]
    templates: list[TemplateScore]
    worth_reading: list[Oddity] = []
    notes: list[str] = []


def scores_of(results: Results, ks: Sequence[int], confidence: float, min_episodes: int) -> Scores:
    episodes = results.episodes

    def table(names: Callable[[Result], Iterable[str]]) -> dict[str, Metrics]:
        groups = _grouped(episodes, names)
        return {name: _metrics(groups[name], ks, confidence) for name in sorted(groups)}

    trials = [len(each) for each in _trials(episodes)]
    few = [(k, count) for k in ks if (count := sum(tried < k for tried in trials))]
    notes = [
        f"pass@{k} is too low for {counted(count, 'instance')} with fewer than {k} trials."
        for k, count in few
    ]
    templates = _grouped(episodes, lambda each: [each.task])
    return Scores(
        confidence=confidence,
        overall=_metrics(episodes, ks, confidence),
        by_app=table(lambda each: set(each.apps) or [_NONE]),
        by_difficulty=table(lambda each: [each.difficulty or _NONE]),
        templates=[_template_score(name, templates[name], min_episodes) for name in sorted(templates)],
        notes=[*results.notes, *notes],
    )


def default_ks(episodes: Sequence[Result]) -> list[int]:
    """1, and as many trials as most instances have."""
    return sorted({1, statistics.mode([len(each) for each in _trials(episodes)] or [1])})


def _grouped(
    episodes: Iterable[Result], names: Callable[[Result], Iterable[Name]]
) -> dict[Name, list[Result]]:
    groups = defaultdict(list)
    for episode in episodes:
        for name in names(episode):
            groups[name].append(episode)
    return groups


def _judged(episodes: Iterable[Result]) -> list[Result]:
    return [each for each in episodes if not each.outcome.error]


def _trials(episodes: Iterable[Result]) -> list[list[Result]]:
    return list(_grouped(_judged(episodes), lambda each: [each.instance]).values())


def _successes(episodes: Iterable[Result]) -> list[Result]:
    return [each for each in episodes if each.outcome.success]


def _metrics(episodes: Sequence[Result], ks: Sequence[int], confidence: float) -> Metrics:
    def mean(among: Iterable[Result], value: Callable[[Outcome], float]) -> Estimate:
        return estimate(((each.task, value(each.outcome)) for each in among), confidence)

    judged = _judged(episodes)
    counts = [(trials[0].task, len(trials), len(_successes(trials))) for trials in _trials(episodes)]
    return Metrics(
        episodes=len(episodes),
        errors=len(episodes) - len(judged),
        sr=mean(judged, lambda ended: ended.success),
        pr=mean(episodes, lambda ended: ended.progress),
        fc=mean(episodes, lambda ended: ended.false_complete),
        use=mean(episodes, lambda ended: not ended.clean),
        ot=mean(episodes, lambda ended: ended.overdue),
        pass_at={
            k: estimate(((task, pass_at(k, n, won)) for task, n, won in counts), confidence) for k in ks
        },
        dense_reward=statistics.fmean(each.outcome.dense_reward() for each in episodes),
    )


def _template_score(name: str, episodes: Sequence[Result], min_episodes: int) -> TemplateScore:
    judged = _judged(episodes)
    won = _successes(judged)
    score = TemplateScore(
        id=name, episodes=len(judged), successes=len(won), difficulty=episodes[-1].difficulty
    )
    if len(judged) >= min_episodes:
        score.flag = "always" if len(won) == len(judged) else None if won else "never"
        score.proposed_difficulty, score.reason = _proposal(judged, won)
    return score


def _proposal(judged: Sequence[Result], won: Sequence[Result]) -> tuple[str, str]:
    success, progress = len(won) / len(judged), statistics.fmean(each.outcome.progress for each in judged)
    level = next(own for own, least in _THRESHOLDS.items() if success >= least[0] and progress >= least[1])
    return level, f"{success:.0%} succeed, and the mean progress is {progress:.0%}"
