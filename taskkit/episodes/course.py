"""How many steps are left to finish the remaining goals, from wherever an agent stands.

The solution is cut into legs, each ending on the step after which some checks pass for good. The count is
a function of the place, the page's content and the checks that pass, so no loop can change it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from taskkit.episodes.distances import Distances, GraphOf, Place, place_of
from taskkit.episodes.messages import Frame, Start, Wants
from taskkit.episodes.play import Handset, open_play
from taskkit.episodes.solution_actions import Move
from taskkit.workspace.session import Session

Goal = tuple[str, int]
"""A check's field, and which of those with that field it is."""


@dataclass(frozen=True)
class Mark:
    place: Place
    view: str
    passing: frozenset[Goal]


@dataclass(frozen=True)
class _Leg:
    goals: frozenset[Goal]
    first_deed: int
    """The position of the mark on which finding the way ends."""
    end: int


def mark_of(frame: Frame, view: str, graph_of: GraphOf) -> Mark:
    seen: Counter[str] = Counter()
    passing = set()
    for check in frame.judgement.checks:
        name = str(check.get("field", ""))
        seen[name] += 1
        if check["passed"]:
            passing.add((name, seen[name]))
    return Mark(place_of(frame, graph_of), view, frozenset(passing))


class Course:
    def __init__(self, stops: Sequence[Sequence[Mark]], graph_of: GraphOf) -> None:
        """A stop is the phone before a step of a solution and after each swipe towards it, or at the end."""
        self._stops = stops
        self._marks = marks = [stop[0] for stop in stops]
        self._distances = Distances(graph_of, (mark.place for mark in marks))
        self._legs = _legs_of(marks)
        self._goals = marks[-1].passing
        self.length = self.steps_left(marks[0])

    def steps_left(self, now: Mark) -> int:
        remaining = [leg for leg in self._legs if not leg.goals <= now.passing]
        steps, here = 0, now.place
        for leg in remaining:
            whole = (
                self._distances.between(here, self._marks[leg.first_deed].place) + leg.end - leg.first_deed
            )
            steps += min([whole, *(self._within(leg, now) if leg is remaining[0] else ())])
            here = self._marks[leg.end].place
        # What held at the start and was then spoilt takes a step at least.
        spoilt = self._goals - now.passing - {goal for leg in remaining for goal in leg.goals}
        return steps + len(spoilt)

    def _within(self, leg: _Leg, now: Mark) -> list[int]:
        """A half-filled form shows on the page, and in no check."""
        here = [at for at in range(leg.first_deed, leg.end) if self._marks[at].place == now.place]
        alike = [at for at in here if any(mark.view == now.view for mark in self._stops[at])]
        return [leg.end - alike[0]] if alike else [leg.end - at + 1 for at in here[:1]]


def _legs_of(marks: Sequence[Mark]) -> list[_Leg]:
    met_from: dict[int, set[Goal]] = {}
    for goal in marks[-1].passing:
        failing = [at for at, mark in enumerate(marks) if goal not in mark.passing]
        if failing:
            met_from.setdefault(failing[-1] + 1, set()).add(goal)
    legs, begin = [], 0
    for end in sorted(met_from):
        deeds = (at for at in range(begin, end) if _is_a_deed(marks[at].place, marks[at + 1].place))
        legs.append(_Leg(frozenset(met_from[end]), next(deeds, end - 1), end))
        begin = end
    return legs


def _is_a_deed(before: Place, after: Place) -> bool:
    """An app is left from the page that had to be read, so the way leads through that page."""
    return before == after or before.app not in ("", after.app)


async def course_of(session: Session, handset: Handset, start: Start, moves: Sequence[Move]) -> Course:
    async with open_play(session, handset, start) as play:
        stops = [[mark_of(await play.frame(Wants()), play.view, session.graph)]]
        for move in moves:
            await play.act(move.action)
            stops += [[]] if move.ends_step else []
            stops[-1].append(mark_of(await play.frame(Wants()), play.view, session.graph))
    return Course(stops, session.graph)
