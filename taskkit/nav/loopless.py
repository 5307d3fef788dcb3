"""Paths that show no screen twice: shortest first, or counted up to a depth.

A path ends on the first goal that it meets. Parallel edges make different paths. None takes an edge that
needs an earlier visit, since that would be a second one.
"""

from __future__ import annotations

import heapq
from collections import deque
from collections.abc import Collection, Iterator
from itertools import count

from taskkit.nav.model import Edge
from taskkit.nav.paths import Steps
from taskkit.nav.screen_steps import Moves

MAX_DEPTH = 100
MAX_COUNTING_WORK = 3_000_000


def shortest_first(moves: Moves, start: str, goals: Collection[str]) -> Iterator[Steps]:
    """Every loopless path by length, each after a few searches (Yen's algorithm, with Lawler's splitting)."""
    # An entry stands for the paths that share its first `fixed` steps, and then take none of `barred`.
    queue: list[tuple[int, int, Steps, int, frozenset[int]]] = []
    order = count()

    def offer(prefix: Steps, barred: frozenset[int]) -> None:
        if (path := _complete(moves, start, prefix, barred, goals)) is not None:
            heapq.heappush(queue, (len(path), next(order), path, len(prefix), barred))

    offer((), frozenset())
    while queue:
        _, _, path, fixed, barred = heapq.heappop(queue)
        yield path
        for position in range(fixed, len(path)):
            offer(path[:position], (barred if position == fixed else frozenset()) | {id(path[position])})


def _complete(
    moves: Moves, start: str, prefix: Steps, barred: frozenset[int], goals: Collection[str]
) -> Steps | None:
    fork = prefix[-1].target if prefix else start
    used = {start, *(edge.target for edge in prefix)}
    arrivals: dict[str, tuple[str, Edge]] = {}
    queue = deque([fork])
    while queue:
        here = queue.popleft()
        if here in goals:
            tail = []
            while here != fork:
                here, edge = arrivals[here]
                tail.append(edge)
            return (*prefix, *reversed(tail))
        for edge in moves[here]:
            if edge.target not in used and not (here == fork and id(edge) in barred):
                used.add(edge.target)
                arrivals[edge.target] = here, edge
                queue.append(edge.target)
    return None


class TooManyToCountError(Exception):
    """Counting simple paths is hard in general, and this graph is one of the hard ones."""


class SimplePaths:
    """The loopless paths of at most `depth` steps, numbered by length.

    Two beginnings that leave the same screens within reach have the same endings, so those are counted once.
    """

    def __init__(self, moves: Moves, start: str, goals: Collection[str], depth: int) -> None:
        self._moves = moves
        self._start = start
        self._goals = goals
        self._depth = depth
        self._to_goal = moves.distances_to(goals, start)
        self._free = frozenset(self._to_goal)
        self._known: dict[tuple[str, int, frozenset[str]], list[int]] = {}
        self._work = 0
        self._by_length = self._endings(start, depth, self._free)
        self.count = sum(self._by_length)

    def path_at(self, index: int) -> Steps:
        length = 0
        while index >= self._by_length[length]:
            index -= self._by_length[length]
            length += 1
        path: list[Edge] = []
        here, free = self._start, self._free
        for taken in range(length):
            self._work = 0  # the limit is on counting; this only repeats a part of it
            left = self._depth - taken
            free = self._within_reach(here, left, free)
            for edge in self._moves[here]:
                if edge.target in free:
                    ways = self._endings(edge.target, left - 1, free)[length - taken - 1]
                    if index < ways:
                        break
                    index -= ways
            path.append(edge)
            here = edge.target
        return tuple(path)

    def _endings(self, here: str, left: int, free: frozenset[str]) -> list[int]:
        """For each length up to `left`, how many paths lead from `here` to a goal over `free` screens."""
        if here in self._goals:
            return [1] + [0] * left
        free = self._within_reach(here, left, free)
        key = (here, left, free)
        if key not in self._known:
            totals = [0] * (left + 1)
            for edge in self._moves[here]:
                if edge.target in free:
                    for length, ways in enumerate(self._endings(edge.target, left - 1, free), 1):
                        totals[length] += ways
            self._known[key] = totals
        return self._known[key]

    def _within_reach(self, here: str, left: int, free: frozenset[str]) -> frozenset[str]:
        """Those of `free` that may still lie on a path from `here` to a goal."""
        found = {here}
        frontier = [here]
        while frontier:
            left -= 1
            edges = [edge for screen in frontier if screen not in self._goals for edge in self._moves[screen]]
            self._work += len(edges)
            targets = {edge.target for edge in edges} & free
            frontier = [screen for screen in targets - found if self._to_goal[screen] <= left]
            found.update(frontier)
        if self._work > MAX_COUNTING_WORK:
            raise TooManyToCountError
        return frozenset(found - {here})
