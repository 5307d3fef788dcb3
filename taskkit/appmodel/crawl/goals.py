"""What a crawl looks for on a screen: the way along an edge, or an action's control."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

from taskkit.appmodel.crawl.observer import Observer, Sight
from taskkit.appmodel.crawl.record import Status
from taskkit.appmodel.crawl.walk import Walk, distinct
from taskkit.nav.declaration import Action, Condition
from taskkit.nav.model import Edge, NavGraph, Node
from taskkit.nav.routes import screens_at
from taskkit.phone.records import Control
from taskkit.phone.steps import Step

MAX_CONTROLS_TRIED = 4


@dataclass(frozen=True)
class Setback:
    """Why something did not work."""

    status: Status
    cause: str


def setback_of(sight: Sight) -> Setback:
    statuses: dict[str | None, Status] = {"covered": "covered", "disabled": "disabled", "crashed": "crashed"}
    return Setback(statuses.get(sight.failure, "no-such-control"), sight.message)


class Goal(ABC):
    def __init__(self, control_id: str, hints: list[str], conditions: list[Condition | None]) -> None:
        self.id = control_id
        self.hints = hints
        """Words that are likely to stand on or near the control."""
        self.conditions = [condition for condition in conditions if condition]
        self.setback: Setback | None = None
        """What the control did the first time that it was there and did not work."""

    @abstractmethod
    async def finish(self, walk: Walk, *, page_through: bool = False) -> Walk | None:
        """Meet the goal from this page, by its tagged control. `page_through` scrolls a long list for it."""

    def arrival(self, sight: Sight) -> Node | None:
        """The screen that the goal is to reach, if this is it."""
        return None

    def _note(self, setback: Setback) -> None:
        self.setback = self.setback or setback


class EdgeGoal(Goal):
    def __init__(self, observer: Observer, graph: NavGraph, edge: Edge) -> None:
        self._observer = observer
        self._graph = graph
        self._edge = edge
        self._target = graph.node(edge.target)
        super().__init__(
            edge.id,
            [self._target.description, edge.label],
            [edge.condition, edge.when, self._target.condition],
        )

    def arrival(self, sight: Sight) -> Node | None:
        return self._target if sight.route and self._target in screens_at(self._graph, sight.route) else None

    async def finish(self, walk: Walk, *, page_through: bool = False) -> Walk | None:
        controls = sorted(walk.tagged(self.id), key=lambda control: not self._promises_target(control))
        steps = distinct(walk.step_for(control, self._edge.params) for control in controls)
        for step in steps[:MAX_CONTROLS_TRIED] or [Step(self.id)] * page_through:
            sight = await self._observer.see(walk.way, [step], before=walk.sight)
            if self.arrival(sight):
                return walk.then([step], self._target, sight)
            if sight.failure is None:
                self._note(Setback("led-elsewhere", self._describe_detour(walk, sight)))
            elif sight.failure != "missing":
                self._note(setback_of(sight))
        return None

    def _promises_target(self, control: Control) -> bool:
        """Whether the control's params agree with what the target fixes: its query, or a part of its path."""
        values = {key: str(value) for key, value in control.params.items()}
        if agreeing := [
            values[key] == wanted for key, wanted in self._target.search.items() if key in values
        ]:
            return all(agreeing)
        return any(value in self._target.route_path.split("/") for value in values.values())

    def _describe_detour(self, walk: Walk, sight: Sight) -> str:
        if sight.route == walk.sight.route:
            return f"its control leaves the app on {sight.route}, and does not open {self._target.id}"
        missing = ", which is no declared screen" if self._target.missing else ""
        return f"its control leads to {sight.route or 'outside the app'}, not to {self._target.id}{missing}"


class ActionGoal(Goal):
    def __init__(self, observer: Observer, action: Action) -> None:
        self._observer = observer
        super().__init__(action.id, [action.label], [action.condition])

    async def finish(self, walk: Walk, *, page_through: bool = False) -> Walk | None:
        if walk.tagged(self.id):
            return walk
        if page_through:
            sight = await self._observer.see(walk.way, [Step(self.id)], before=walk.sight)
            if sight.failure is None:
                return walk
            if sight.failure != "missing":
                self._note(setback_of(sight))
        return None
