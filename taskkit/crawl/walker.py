"""Getting to a screen of the running app, by the declared edges that turn out to work."""

from __future__ import annotations

from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from taskkit.crawl.lab import Lab
from taskkit.nav.model import Edge, NavGraph, Node
from taskkit.nav.paths import ShortestPaths
from taskkit.nav.routes import screens_at
from taskkit.phone.records import Control
from taskkit.phone.steps import Step

MAX_CONTROLS_TRIED = 4
MAX_OTHER_ITEMS = 12


@dataclass(frozen=True)
class Walk:
    """A way to a screen that was really taken, and what that screen showed."""

    node: Node
    route: str
    controls: list[Control]
    rows: list[list[str]]
    state_of_app: dict[str, Any]
    step: Step | None = None
    origin: Walk | None = None
    """The walk that `step` extends."""

    @property
    def hops(self) -> list[Walk]:
        """This walk and each that it extends, from the first step on."""
        return [*self.origin.hops, self] if self.origin else []

    @property
    def steps(self) -> list[Step]:
        return [hop.step for hop in self.hops if hop.step]

    @property
    def texts(self) -> list[str]:
        return [text for row in self.rows for text in row]

    def tagged(self, control_id: str) -> list[Control]:
        return [control for control in self.controls if control.id == control_id and not control.covered]

    def step_for(self, control: Control, item_keys: Collection[str]) -> Step:
        """The step that takes this control, with only the params that say which item it is for."""
        assert control.id is not None
        params = {key: value for key, value in control.params.items() if type(value) in (str, int)}
        rivals = [other.params for other in self.tagged(control.id) if other.params != control.params]
        if rivals:
            keys = sorted(params, key=lambda key: key not in item_keys)
            telling = [key for key in keys if all(rival.get(key) != params[key] for rival in rivals)]
            return Step(control.id, {key: params[key] for key in telling[:1] or keys})
        known = {str(value) for step in self.steps for value in step.params.values()}
        return Step(control.id, {k: v for k, v in params.items() if k in item_keys and str(v) not in known})


class Walker:
    def __init__(self, lab: Lab, graph: NavGraph) -> None:
        self.lab = lab
        self.graph = graph
        self._walks: dict[str, Walk] = {}
        self._broken: dict[Edge, str] = {}

    async def reach(self, node: str) -> Walk | None:
        """The shortest walk to a screen that works, or None if every way is broken."""
        if not self._walks:
            await self.lab.go([])
            self._walks[self.graph.entry] = await self._look(self.graph.node(self.graph.entry))
        while node not in self._walks:
            working = [edge for edge in self.graph.edges if edge not in self._broken]
            graph = NavGraph(self.graph.app, self.graph.entry, self.graph.nodes, working)
            path = next(ShortestPaths(graph).paths(node), None)
            if path is None:
                return None
            await self._follow(path)
        return self._walks[node]

    def why_unreached(self, node: str) -> str:
        for edge in next(ShortestPaths(self.graph).paths(node), ()):
            if edge in self._broken:
                return f"its screen {node} was not reached: {self._broken[edge]}"
        return f"no declared path leads to its screen {node}"

    async def variations(self, walk: Walk) -> AsyncIterator[Walk]:
        """`walk`, then the same walk through other items of the last list that it passes."""
        yield walk
        hops = walk.hops
        fork = next((i for i in reversed(range(len(hops))) if hops[i].step and walk.steps[i].params), None)
        if fork is None or (list_page := hops[fork].origin) is None:
            return
        taken = walk.steps[fork]
        others = (list_page.step_for(control, taken.params) for control in list_page.tagged(taken.id))
        for step in [step for step in _distinct(others) if step != taken][:MAX_OTHER_ITEMS]:
            varied: Walk | None = list_page
            for hop, next_step in zip(hops[fork:], [step, *walk.steps[fork + 1 :]], strict=True):
                arrival = await self._take(varied, next_step, hop.node) if varied else None
                varied = arrival if isinstance(arrival, Walk) else None
            if varied:
                yield varied

    async def _follow(self, path: Sequence[Edge]) -> None:
        walk = self._walks[self.graph.entry]
        for edge in path:
            arrival = self._walks.get(edge.target) or await self._cross(walk, edge)
            if isinstance(arrival, str):
                self._broken[edge] = arrival
                return
            walk = self._walks[edge.target] = arrival

    async def _cross(self, start: Walk, edge: Edge) -> Walk | str:
        """The walk that takes `edge` from its source, or why there is none."""
        target = self.graph.node(edge.target)
        problem = f"{start.node.id} has no control for {edge.id}"
        async for walk in self.variations(start):
            controls = sorted(walk.tagged(edge.id), key=lambda control: not _leads_to(control, target))
            for step in _distinct(walk.step_for(control, edge.params) for control in controls)[
                :MAX_CONTROLS_TRIED
            ]:
                arrival = await self._take(walk, step, target)
                if isinstance(arrival, Walk):
                    return arrival
                problem = arrival
        return problem

    async def _take(self, walk: Walk, step: Step, target: Node) -> Walk | str:
        replay = await self.lab.go([*walk.steps, step])
        if replay.failure:
            return replay.failure.message.partition("\n")[0]
        route = await self.lab.phone.route()
        if route.get("app") != self.lab.app or target not in screens_at(self.graph, route["path"]):
            return f"{step.id} led to {route.get('path', 'the home screen')}, not to {target.id}"
        return await self._look(target, step, walk)

    async def _look(self, node: Node, step: Step | None = None, origin: Walk | None = None) -> Walk:
        phone = self.lab.phone
        route = (await phone.route()).get("path", "")
        state = (await phone.get_state())["apps"].get(self.lab.app) or {}
        return Walk(node, route, await phone.controls(), await phone.rows(), state, step, origin)


def _leads_to(control: Control, target: Node) -> bool:
    """Whether the control's params agree with what the target fixes: its query, or a part of its path."""
    values = {key: str(value) for key, value in control.params.items()}
    if agreeing := [values[key] == wanted for key, wanted in target.search.items() if key in values]:
        return all(agreeing)
    return any(value in target.route_path.split("/") for value in values.values())


def _distinct(steps: Iterable[Step]) -> list[Step]:
    return list({str(step): step for step in steps}.values())
