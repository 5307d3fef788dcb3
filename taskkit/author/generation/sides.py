"""Whether a goal is for training or for testing."""

from __future__ import annotations

import hashlib

from taskkit.base.errors import TaskkitError
from taskkit.lint.goal_overlap import benchmark_of, generated
from taskkit.lint.project import Project
from taskkit.workspace.layout import Layout
from taskkit.workspace.ledger import Composition, Side


class Sides:
    """Reads the benchmark and the ledgers once, when it is made."""

    def __init__(self, layout: Layout, seed: int, test_share: float = 0.2) -> None:
        if not 0 <= test_share <= 1:
            raise TaskkitError(f"the test share is {test_share}", remedy="Give a number from 0 to 1.")
        project = Project(layout)
        self._seed, self._test_share = seed, test_share
        self._decided: dict[tuple[str, ...], Side] = {}
        self._benchmark = benchmark_of(project)
        entries = sorted(project.shared(generated).values(), key=lambda entry: entry.side == "test")
        # Where the ledgers disagree, the test side comes last and wins.
        self._settled = {goal.key: entry.side for entry in entries for goal in entry.compositions}

    def overlaps(self, goal: Composition) -> list[str]:
        """The hand-written test tasks that the goal matches."""
        return self._benchmark.matches(goal)

    def side_of(self, goal: Composition) -> Side:
        key = (goal.key, *(action for own in goal.goals for action in own.actions))
        if key not in self._decided:
            self._decided[key] = self._decide(goal)
        return self._decided[key]

    def _decide(self, goal: Composition) -> Side:
        if self.overlaps(goal):
            return "test"
        if goal.key in self._settled:
            return self._settled[goal.key]
        digest = hashlib.sha256(f"{self._seed} {goal.key}".encode()).digest()
        return "test" if int.from_bytes(digest[:4], "big") < self._test_share * 2**32 else "train"
