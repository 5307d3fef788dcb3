"""A few short walks that take every edge, or perform every action, of a graph.

The shortest such set is NP-hard to find. These come from always going to the nearest thing left, with Back
where that is shorter, and from keeping the best of several orders.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.nav.itinerary import Itineraries
from taskkit.nav.model import ANYWHERE, Edge, NavGraph
from taskkit.nav.paths import ShortestPaths, Steps
from taskkit.nav.screen_steps import Moves, action_step, step_to_json
from taskkit.nav.targets import remembered_screens, start_screens
from taskkit.nav.tour_walker import Walker, goal_of

COVERS = ("edges", "actions")

_MAX_ORDERS = 12
_GOALS_IN_ALL_ORDERS = 4_000


@dataclass(frozen=True)
class Walk:
    """Steps from a fresh start. The `mode` of a step is also `back` for Back, and `action` for an action."""

    start: str
    steps: Steps

    def to_json(self) -> dict[str, Any]:
        return {"start": self.start, "length": len(self.steps), "steps": list(map(step_to_json, self.steps))}


@dataclass(frozen=True)
class Uncovered:
    step: Edge
    reason: str

    def to_json(self) -> dict[str, Any]:
        step = self.step
        return {"id": step.id, "source": step.source, "target": step.target, "reason": self.reason}


@dataclass(frozen=True)
class Tour:
    """Walks that cover all of the app's `total` edges or actions but those in `uncovered`."""

    app: str
    cover: str
    total: int
    walks: tuple[Walk, ...]
    uncovered: tuple[Uncovered, ...]

    @property
    def covered(self) -> int:
        return self.total - len(self.uncovered)

    @property
    def length(self) -> int:
        return sum(len(walk.steps) for walk in self.walks)

    def to_json(self) -> dict[str, Any]:
        return {
            "app": self.app,
            "cover": self.cover,
            "total": self.total,
            "covered": self.covered,
            "length": self.length,
            "walks": [walk.to_json() for walk in self.walks],
            "uncovered": [item.to_json() for item in self.uncovered],
        }


def plan_tour(
    graph: NavGraph,
    cover: str = "edges",
    *,
    start: str | None = None,
    deep_links: bool = False,
    max_length: int | None = None,
    back: bool = True,
) -> Tour:
    if cover not in COVERS:
        raise unknown_name("thing to cover", cover, COVERS)
    if max_length is not None and max_length < 1:
        raise TaskkitError(f"a walk of {max_length} steps covers nothing", remedy="Allow at least 1.")
    steps = graph.edges if cover == "edges" else [action_step(*offer) for offer in graph.actions()]
    goals: dict[Hashable, list[Edge]] = {}
    for step in steps:
        goals.setdefault(goal_of(step), []).append(step)
    left = dict(goals)
    walks: list[Walk] = []
    needs: dict[Hashable, int] = {}
    for screen in start_screens(graph, start, deep_links):
        planner = _Planner(graph, screen, max_length, back)
        within_limit = []
        for goal, ways in left.items():
            if (need := planner.steps_needed(ways)) is not None:
                needs[goal] = min(need, needs.get(goal, need))
                within_limit += ways if max_length is None or need <= max_length else []
        walks += planner.best_walks(within_limit)
        for step in within_limit:
            left.pop(goal_of(step), None)
    uncovered = (Uncovered(ways[0], _reason(ways[0], needs.get(goal))) for goal, ways in left.items())
    return Tour(graph.app, cover, len(goals), tuple(walks), tuple(uncovered))


def _reason(step: Edge, need: int | None) -> str:
    if step.dangling:
        return f"its {step.missing[0]} is no declared screen"
    if need is not None:
        return f"it takes a walk of {need} steps"
    if step.needs_prior_visit:
        return "no walk reaches its screen after a visit to its target"
    return "its screen cannot be reached"


class _Planner:
    """Walks from one start."""

    def __init__(self, graph: NavGraph, start: str, max_length: int | None, back: bool) -> None:
        self._graph = graph
        self._start = start
        self._max_length = max_length
        self._back = back
        self._moves = Moves(graph, prior_visits=True)
        self._shortest = ShortestPaths(graph, start)
        self._unlocking: dict[Hashable, Steps] = {}

    def steps_needed(self, ways: Sequence[Edge]) -> int | None:
        """The length of the shortest walk that ends in one of `ways`."""
        distances = [self._distance(step) for step in ways if not step.dangling]
        return min((distance + 1 for distance in distances if distance is not None), default=None)

    def _distance(self, step: Edge) -> int | None:
        if not step.needs_prior_visit:
            return 0 if step.source == ANYWHERE else self._shortest.distance(step.source)
        goals = [{screen} for screen in (step.target, step.source) if screen != ANYWHERE]
        if any(self._shortest.distance(screen) is None for (screen,) in goals):
            return None
        walks = Itineraries(self._moves, self._start, goals, remembered_screens(self._graph), back=self._back)
        if not walks.count:
            return None
        self._unlocking[goal_of(step)] = (*walks.path_at(0), step)
        return walks.length

    def best_walks(self, steps: Sequence[Edge]) -> list[Walk]:
        if not steps:
            return []
        orders = [list(steps)]
        shuffler = random.Random(0)
        for _ in range(1, min(_MAX_ORDERS, _GOALS_IN_ALL_ORDERS // len(steps))):
            orders.append(shuffler.sample(steps, len(steps)))
        wanted = set(map(goal_of, steps))
        tours = (_trimmed(list(self._walks(order)), wanted) for order in orders)
        best = min(tours, key=lambda walks: (len(walks), sum(map(len, walks))))
        return [Walk(self._start, walk) for walk in best]

    def _walks(self, steps: Sequence[Edge]) -> Iterator[Steps]:
        walker = Walker(self._moves, self._start, steps, self._max_length, back=self._back)
        while walker.left:
            # Once only edges that need a visit are left, a walk must set out to make that visit.
            yield walker.walk() or walker.walk(self._unlocking[next(iter(walker.left))])


def _trimmed(walks: list[Steps], wanted: set[Hashable]) -> list[Steps]:
    """The walks without last steps whose goals are also met elsewhere."""
    times = Counter(goal_of(step) for walk in walks for step in walk)
    kept = []
    for walk in walks:
        end = len(walk)
        while end and ((goal := goal_of(walk[end - 1])) not in wanted or times[goal] > 1):
            times[goal] -= 1
            end -= 1
        kept.append(walk[:end])
    return list(filter(None, kept))
