"""Checking a declaration against the running app: every screen, every edge and every action."""

from __future__ import annotations

from collections.abc import Callable

from taskkit.appmodel.crawl.declared_actions import effort_of, perform
from taskkit.appmodel.crawl.fallback_steps import untagged_taps
from taskkit.appmodel.crawl.goals import Setback
from taskkit.appmodel.crawl.record import ActionResult, Budget, EdgeResult, RecordedStep, ScreenResult
from taskkit.appmodel.crawl.walk import Walk
from taskkit.appmodel.crawl.walker import Walker
from taskkit.nav.model import ANYWHERE, Edge
from taskkit.nav.routes import screens_at
from taskkit.phone.steps import Step

MAX_STRAY_CONTROLS = 12

Report = Callable[[str], None]


class DeclaredCrawl:
    def __init__(self, walker: Walker, report: Report) -> None:
        self._walker = walker
        self._graph = walker.graph
        self._report = report
        self._walks: dict[str, Walk] = {}

    async def screens(self) -> list[ScreenResult]:
        results = []
        for number, node in enumerate(self._graph.nodes, start=1):
            self._report(f"screen {number}/{len(self._graph.nodes)} {node.id}")
            result = ScreenResult(id=node.id, status="not-reached", description=node.description)
            if walk := await self._walker.reach(node.id):
                self._walks[node.id] = walk
                result.status, result.route, result.way = "reached", walk.sight.route, walk.way
            else:
                result.cause = self._walker.why_unreached(node.id)
            results.append(result)
        return results

    async def edges(self) -> list[EdgeResult]:
        results = []
        for number, edge in enumerate(self._graph.edges, start=1):
            self._report(f"edge {number}/{len(self._graph.edges)} {edge.id}")
            results.append(await self._try_edge(edge))
        return results

    async def actions(self) -> list[ActionResult]:
        actions = self._graph.actions()
        results = []
        for number, (node, action) in enumerate(actions, start=1):
            self._report(f"action {number}/{len(actions)} {action.id}")
            results.append(await perform(self._walker, node, action))
        return results

    async def undeclared(self) -> tuple[list[EdgeResult], Budget]:
        """Try the controls that no declared edge accounts for, and keep those that lead to another screen."""
        found: dict[tuple[str, str, str], EdgeResult] = {}
        budget = Budget(limit=MAX_STRAY_CONTROLS * len(self._walks), spent=0, untried=0)
        for number, walk in enumerate(self._walks.values(), start=1):
            self._report(f"other controls {number}/{len(self._walks)} {walk.node.id}")
            strays = self._stray_controls(walk)
            budget.spent += len(strays[:MAX_STRAY_CONTROLS])
            budget.untried += len(strays[MAX_STRAY_CONTROLS:])
            for step, label in strays[:MAX_STRAY_CONTROLS]:
                if move := await self._try_stray(walk, step, label):
                    found.setdefault((move.source, move.target, move.id), move)
        return list(found.values()), budget

    async def _try_edge(self, edge: Edge) -> EdgeResult:
        result = EdgeResult(
            source=edge.source, target=edge.target, id=edge.id, label=edge.label, status="worked"
        )
        start = self._source_of(edge)
        if start is None:
            result.status = "source-not-reached"
            is_declared = edge.source in self._graph
            result.cause = (
                self._walker.why_unreached(edge.source)
                if is_declared
                else f"{edge.source} is no declared screen"
            )
            return result
        arrival = await self._walker.cross(start, edge, hard=not edge.dangling)
        if isinstance(arrival, Setback):
            result.status, result.cause, result.way = arrival.status, arrival.cause, start.way
            if edge.dangling and arrival.status != "led-elsewhere":
                result.cause += f"; also, {edge.target} is no declared screen"
            return result
        assert arrival.origin is not None
        source = arrival.origin.on_arrival
        is_tagged = arrival.move[-1].id == edge.id
        untagged = (
            None
            if is_tagged
            else f"no control has its tag, but {', '.join(map(str, arrival.move))} leads there"
        )
        result.note = "; ".join(filter(None, [effort_of(arrival.origin), untagged])) or None
        result.way = source.way
        result.steps = [*map(RecordedStep.of, arrival.steps[len(source.steps) :])]
        return result

    def _source_of(self, edge: Edge) -> Walk | None:
        if edge.source != ANYWHERE:
            return self._walks.get(edge.source)
        offering = (
            walk for walk in self._walks.values() if walk.tagged(edge.id) and walk.node.id != edge.target
        )
        return next(offering, self._walks[self._graph.entry])

    def _stray_controls(self, walk: Walk) -> list[tuple[Step, str]]:
        declared = {edge.id for edge in self._graph.edges_from(walk.node.id)}
        tagged: dict[str, tuple[Step, str]] = {}
        for control in walk.controls:
            is_stray = control.id and control.id not in declared and not control.id.startswith("system.")
            if control.kind == "trigger" and is_stray and not control.covered:
                tagged.setdefault(str(control.id), (walk.step_for(control, control.params), control.label))
        return [*tagged.values(), *((move.steps[0], move.label) for move in untagged_taps(walk))]

    async def _try_stray(self, walk: Walk, step: Step, label: str) -> EdgeResult | None:
        sight = await self._walker.observer.see(walk.way, [step], before=walk.sight)
        if not sight.route or sight.route == walk.sight.route:
            return None
        targets = screens_at(self._graph, sight.route)
        target = targets[0].id if targets else sight.route.partition("?")[0]
        if target == walk.node.id:
            return None
        if step.id == "system.tap":
            # An untagged control that a declared edge explains, or that only goes back, is no news.
            declared = {edge.target for edge in self._graph.edges_from(walk.node.id)}
            if target in declared or (walk.origin and target == walk.origin.node.id):
                return None
        return EdgeResult(
            source=walk.node.id,
            target=target,
            id=step.id,
            status="worked",
            label=label.partition("\n")[0],
            steps=[RecordedStep.of(step)],
            way=walk.way,
        )
