"""One walk after another, each always heading for the nearest goal that is left."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Sequence
from itertools import count

from taskkit.nav.model import ANYWHERE, Edge
from taskkit.nav.paths import Steps
from taskkit.nav.screen_steps import Moves, back_step, replaces

# A screen, and whether it is the only one on the Back stack.
_Place = tuple[str, bool]


def goal_of(step: Edge) -> Hashable:
    """An action is one goal on however many screens it is offered. Each edge is its own."""
    return step.id if step.mode == "action" else id(step)


class Walker:
    """Covers `steps`, preferring the earlier of those that are equally near."""

    def __init__(
        self, moves: Moves, start: str, steps: Sequence[Edge], max_length: int | None, *, back: bool
    ) -> None:
        self.left = dict.fromkeys(map(goal_of, steps))
        self._moves = moves
        self._start = start
        self._max_length = max_length or sys.maxsize
        self._back = back
        self._offered: dict[str, list[Edge]] = {}
        # Taken from the end. Back undoes a push but not a replace, so replacing comes last.
        for step in sorted(steps, key=replaces)[::-1]:
            self._offered.setdefault(step.source, []).append(step)
        self._homeward = moves.distances_to({start}, start)
        self._steps: list[Edge] = []
        self._stack: list[str] = []
        self._visited: set[str] = set()

    def walk(self, opening: Steps = ()) -> Steps:
        """A walk that begins with `opening`, and goes on while it can reach a goal."""
        self._steps, self._stack, self._visited = [], [self._start], {self._start}
        self._take(opening)
        while self.left and (steps := self._to_nearest(careful=True) or self._to_nearest(careful=False)):
            self._take(steps)
        return tuple(self._steps)

    def _take(self, steps: Sequence[Edge]) -> None:
        for step in steps:
            self._steps.append(step)
            self._visited.add(step.target)
            self.left.pop(goal_of(step), None)
            if step.mode == "back":
                self._stack.pop()
            elif self._keeps_depth(step):
                self._stack[-1] = step.target
            else:
                self._stack.append(step.target)

    def _keeps_depth(self, step: Edge) -> bool:
        return replaces(step) or step.mode == "action" or not self._back

    def _to_nearest(self, *, careful: bool) -> list[Edge]:
        """Some Backs, then a path, then a goal. A `careful` one keeps a way to the start open."""
        stack = self._stack
        if careful and stack[0] not in self._homeward:
            return []
        arrivals: dict[_Place, tuple[_Place, Edge] | int] = {}
        frontier: list[_Place] = []
        for distance in count():
            if distance < len(stack):
                returned = (stack[-1 - distance], distance == len(stack) - 1)
                if returned not in arrivals:
                    arrivals[returned] = distance
                    frontier.insert(0, returned)
            elif not frontier:
                break
            if len(self._steps) + distance >= self._max_length:
                break
            for place in frontier:
                if goal := self._goal_at(place, careful):
                    return [*self._path_to(place, arrivals), goal]
            frontier, previous = [], frontier
            for place in previous:
                for edge in self._moves[place[0]]:
                    onward = (edge.target, place[1] and self._keeps_depth(edge))
                    if onward not in arrivals and self._allows(place, edge, careful):
                        arrivals[onward] = place, edge
                        frontier.append(onward)
        return []

    def _goal_at(self, place: _Place, careful: bool) -> Edge | None:
        for source in (place[0], ANYWHERE):
            steps = self._offered.get(source, [])
            while steps and goal_of(steps[-1]) not in self.left:
                steps.pop()
            for step in reversed(steps):
                if goal_of(step) in self.left and self._allows(place, step, careful):
                    return step
        return None

    def _allows(self, place: _Place, step: Edge, careful: bool) -> bool:
        if step.needs_prior_visit and step.target not in self._visited:
            return False
        return not (careful and place[1] and self._keeps_depth(step) and step.target not in self._homeward)

    def _path_to(self, place: _Place, arrivals: dict[_Place, tuple[_Place, Edge] | int]) -> list[Edge]:
        tail = []
        while not isinstance(arrival := arrivals[place], int):
            place, edge = arrival
            tail.append(edge)
        backs = [back_step(self._stack[-1 - depth], self._stack[-2 - depth]) for depth in range(arrival)]
        return [*backs, *reversed(tail)]
