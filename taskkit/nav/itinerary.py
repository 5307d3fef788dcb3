"""The shortest walks through several goals in order, with a Back stack.

Stacks are never listed, since there are exponentially many. What can happen above a pushed screen does not
depend on what lies under it, so it is searched once, as a *frame*, and shared by every push that opens it.
"""

from __future__ import annotations

import heapq
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, count
from math import prod

from taskkit.base.errors import TaskkitError
from taskkit.nav.collector import collector_paused
from taskkit.nav.model import Edge
from taskkit.nav.paths import Steps
from taskkit.nav.screen_steps import Moves, back_step, replaces

MAX_WORK = 2_000_000

# How many goals are met, and which of the screens that unlock an edge have been visited.
_Progress = tuple[int, frozenset[str]]


@dataclass(eq=False, slots=True)
class _Walks:
    """Equally long pieces of walk. Each of `forms` is a sequence of steps and of shorter pieces."""

    length: int
    forms: list[tuple[_Walks | Edge, ...]]
    count: int = 0

    def settle(self) -> None:
        self.count = sum(map(_count, self.forms))


def _count(form: tuple[_Walks | Edge, ...]) -> int:
    return prod(part.count for part in form if isinstance(part, _Walks))


@dataclass(eq=False, slots=True)
class _Frame:
    """One level of the stack. `opening` leads from the start of the walk to the push that makes it.

    Back leads to the same screen from all its places, so `exits` has only the nearest for each progress.
    """

    opening: _Walks
    places: dict[tuple[str, _Progress], _Place] = field(default_factory=dict)
    pushes: list[tuple[_Place, Edge]] = field(default_factory=list)
    exits: dict[_Progress, list[_Place]] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class _Place:
    """A screen on top of the stack. `inside` leads there from the opening of its frame."""

    frame: _Frame
    screen: str
    progress: _Progress
    inside: _Walks


class Itineraries:
    """The `count` shortest walks from `start` that meet each of `goals` in turn. With none, `count` is 0.

    A walk has no history before `start`. It takes an edge that needs an earlier visit only to a screen that
    it has shown; `remembered` holds the targets of all such edges. `goals_met` is the most that a walk meets.
    """

    def __init__(
        self,
        moves: Moves,
        start: str,
        goals: Sequence[Collection[str]],
        remembered: Collection[str],
        *,
        back: bool = True,
    ) -> None:
        self._moves = moves
        self._goals = goals
        self._remembered = remembered
        self._back = back
        self._back_step = cache(back_step)
        self._frames: dict[tuple[str, _Progress], _Frame] = {}
        self._queue: list[tuple[int, int, _Place]] = []
        self._work = count()
        self.goals_met = 0
        progress = self._after((0, frozenset()), start)
        self._offer(_Frame(_Walks(0, [()])), start, progress, 0, ())
        self._walks = self._search()
        self.length = self._walks.length
        self.count = self._walks.count

    def path_at(self, index: int) -> Steps:
        steps: list[Edge] = []
        pending: list[tuple[_Walks | Edge, int]] = [(self._walks, index)]
        while pending:
            piece, index = pending.pop()
            if isinstance(piece, Edge):
                steps.append(piece)
                continue
            for form in piece.forms:
                if index < _count(form):
                    break
                index -= _count(form)
            for part in reversed(form):
                index, own = divmod(index, part.count if isinstance(part, _Walks) else 1)
                pending.append((part, own))
        return tuple(steps)

    @collector_paused()
    def _search(self) -> _Walks:
        """Dijkstra's algorithm. A piece is settled after all shorter ones, so its count is then final."""
        finished = _Walks(0, [])
        while self._queue:
            length, _, place = heapq.heappop(self._queue)
            if finished.forms and length > finished.length:
                break
            if place.inside.count:
                continue
            if not place.frame.opening.count:
                place.frame.opening.settle()
            place.inside.settle()
            self.goals_met = max(self.goals_met, place.progress[0])
            if place.progress[0] == len(self._goals):
                finished.length = length
                finished.forms.append((place.frame.opening, place.inside))
            elif not finished.forms:
                self._leave(place)
        finished.settle()
        return finished

    def _leave(self, place: _Place) -> None:
        frame = place.frame
        for edge in self._moves[place.screen]:
            if edge.needs_prior_visit and edge.target not in place.progress[1]:
                continue
            progress = self._after(place.progress, edge.target)
            if replaces(edge) or not self._back:
                self._offer(frame, edge.target, progress, place.inside.length + 1, (place.inside, edge))
            else:
                self._push(place, edge, progress)
        exits = frame.exits.setdefault(place.progress, [])
        if not exits or exits[0].inside.length == place.inside.length:
            exits.append(place)
            for below, edge in frame.pushes:
                self._go_back(below, edge, place)

    def _push(self, place: _Place, edge: Edge, progress: _Progress) -> None:
        length = place.frame.opening.length + place.inside.length + 1
        frame = self._frames.get((edge.target, progress))
        if frame is None:
            frame = self._frames[edge.target, progress] = _Frame(_Walks(length, []))
            self._offer(frame, edge.target, progress, 0, ())
        if length == frame.opening.length:
            frame.opening.forms.append((place.frame.opening, place.inside, edge))
        frame.pushes.append((place, edge))
        for above in chain.from_iterable(frame.exits.values()):
            self._go_back(place, edge, above)

    def _go_back(self, below: _Place, push: Edge, above: _Place) -> None:
        if above.progress != below.progress:  # else the detour gained nothing
            length = below.inside.length + above.inside.length + 2
            form = (below.inside, push, above.inside, self._back_step(above.screen, below.screen))
            self._offer(below.frame, below.screen, self._after(above.progress, below.screen), length, form)

    def _offer(
        self, frame: _Frame, screen: str, progress: _Progress, length: int, form: tuple[_Walks | Edge, ...]
    ) -> None:
        order = next(self._work)
        if order > MAX_WORK:
            raise TaskkitError(
                f"the search for a walk through these targets passes the limit of {MAX_WORK:,} moves",
                remedy="Give fewer targets at a time.",
            )
        place = frame.places.get((screen, progress))
        if place is None:
            place = frame.places[screen, progress] = _Place(frame, screen, progress, _Walks(length, [form]))
        elif length < place.inside.length:
            place.inside = _Walks(length, [form])
        else:
            if length == place.inside.length:
                place.inside.forms.append(form)
            return
        heapq.heappush(self._queue, (frame.opening.length + length, order, place))

    def _after(self, progress: _Progress, screen: str) -> _Progress:
        met, visited = progress
        while met < len(self._goals) and screen in self._goals[met]:
            met += 1
        return met, visited | {screen} if screen in self._remembered else visited
