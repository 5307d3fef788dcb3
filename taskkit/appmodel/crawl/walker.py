"""Getting to a screen of the running app, by the declared edges that turn out to work."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any
from urllib.parse import quote, urlencode

from taskkit.appmodel.crawl.goals import EdgeGoal, Goal, Setback
from taskkit.appmodel.crawl.observer import Observer, patch_of
from taskkit.appmodel.crawl.preconditions import bound_params, preparations
from taskkit.appmodel.crawl.record import Way
from taskkit.appmodel.crawl.screen_search import seek
from taskkit.appmodel.crawl.walk import Walk, chooses_item, distinct
from taskkit.base.errors import TaskkitError
from taskkit.nav.conditions import describe, evaluate
from taskkit.nav.declaration import Condition
from taskkit.nav.model import Edge, NavGraph, Node
from taskkit.nav.paths import ShortestPaths
from taskkit.nav.routes import screens_at
from taskkit.phone.steps import Step
from taskkit.state.merge import merge

MAX_OTHER_ITEMS = 12
MAX_OTHER_WAYS = 4


class Walker:
    """With `links`, a screen that no edge opens is entered by its route, as no agent could."""

    def __init__(self, observer: Observer, graph: NavGraph, *, links: bool = False) -> None:
        self.observer = observer
        self.graph = graph
        self._links = links
        self._walks: dict[str, Walk] = {}
        self._helpful: defaultdict[str, list[Walk]] = defaultdict(list)
        self._crossings: dict[tuple[Edge, bool], Walk | Setback] = {}

    async def entry(self) -> Walk:
        if self.graph.entry not in self._walks:
            sight = await self.observer.see(Way())
            if sight.failure:
                raise TaskkitError(
                    f"{self.graph.app} does not open: {sight.message}", remedy="Repair the app."
                )
            node = self.graph.node(self.graph.entry)
            self._walks[node.id] = Walk(node, sight, await self.observer.app_state())
        return self._walks[self.graph.entry]

    async def reach(self, node: str) -> Walk | None:
        """A short walk to a screen: by plain taps if they do, else by whatever does."""
        await self.entry()
        for hard in (False, True):
            while node not in self._walks and (path := self._shortest(node, hard)):
                await self._follow(path, hard)
        if node not in self._walks and self._links and (linked := await self._enter_by_link(node)):
            self._walks[node] = linked
        return self._walks.get(node)

    def why_unreached(self, node: str) -> str:
        for edge in next(ShortestPaths(self.graph).paths(node), ()):
            if isinstance(setback := self._crossings.get((edge, True)), Setback):
                return f"{edge.id} from {edge.source} does not work: {setback.cause}"
        return f"no declared path leads to {node}"

    async def cross(self, start: Walk, edge: Edge, *, hard: bool = True) -> Walk | Setback:
        """Take an edge from its source. The walk that is returned may have come there another way."""
        if (edge, hard) not in self._crossings:
            goal = EdgeGoal(self.observer, self.graph, edge)
            self._crossings[edge, hard] = await self.achieve(start, goal, hard=hard)
        return self._crossings[edge, hard]

    async def achieve(self, start: Walk, goal: Goal, *, hard: bool = True) -> Walk | Setback:
        """Meet a goal on a screen. If `hard`, that may take other state, another way in, or further moves."""
        async for walk in self.variations(start):
            if found := await goal.finish(walk):
                return found
        if not hard:
            return goal.setback or _why_absent(start, goal)
        # What brought out one control of a screen, such as opening its keypad, often brings out the next.
        for walk in self._helpful[start.node.id]:
            if found := await goal.finish(walk):
                return found
        if found := await goal.finish(start, page_through=True):
            return found
        likeliest = start
        async for walk in self._other_starts(start, goal):
            if found := await goal.finish(walk):
                return found
            if _unmet(likeliest, goal) and not _unmet(walk, goal):
                likeliest = walk
        crashes = goal.setback is not None and goal.setback.status == "crashed"
        if not crashes and (found := await seek(self.observer, likeliest, goal)):
            page = found if found.node == start.node else found.origin
            self._helpful[start.node.id] += [page] if page else []
            return found
        return goal.setback or _why_absent(likeliest, goal)

    async def variations(self, walk: Walk) -> AsyncIterator[Walk]:
        """`walk`, then the same walk through other items of the last list that it passes."""
        yield walk
        hops = walk.hops
        fork = next((i for i in reversed(range(len(hops))) if chooses_item(hops[i].move[-1])), None)
        if fork is None or (list_page := hops[fork].origin) is None:
            return
        *lead, taken = hops[fork].move
        others = distinct(list_page.step_for(control, taken.params) for control in list_page.tagged(taken.id))
        for step in [step for step in others if step != taken][:MAX_OTHER_ITEMS]:
            first = await self._take(list_page, [*lead, step], hops[fork].node)
            if first and (varied := await self._retrace(first, hops[fork + 1 :])):
                yield varied

    def _shortest(self, node: str, hard: bool) -> Sequence[Edge] | None:
        working = [e for e in self.graph.edges if not isinstance(self._crossings.get((e, hard)), Setback)]
        graph = NavGraph(self.graph.app, self.graph.entry, self.graph.nodes, working)
        return next(ShortestPaths(graph).paths(node), None)

    async def _follow(self, path: Sequence[Edge], hard: bool) -> None:
        walk = await self.entry()
        for edge in path:
            arrival = self._walks.get(edge.target) or await self.cross(walk, edge, hard=hard)
            if isinstance(arrival, Setback):
                return
            walk = self._walks[edge.target] = arrival

    async def _other_starts(self, start: Walk, goal: Goal) -> AsyncIterator[Walk]:
        """The same screen with other state, or entered by another edge."""
        wanted = " ".join([goal.id, start.node.route_path.rpartition("/")[2]])
        for prepare in preparations(start, goal.conditions, wanted):
            root = await self._root(start.start.node, {**start.prepare, **prepare}, start.link)
            if root and (walk := await self._retrace(root, start.hops)):
                yield walk
        if ":" in start.node.id:
            arrivals = [e for e in self.graph.edges if e.target == start.node.id and e.source in self._walks]
            for edge in [edge for edge in arrivals if edge.source != start.node.id][:MAX_OTHER_WAYS]:
                if isinstance(other := await self.cross(self._walks[edge.source], edge, hard=False), Walk):
                    yield other

    async def _enter_by_link(self, node_id: str) -> Walk | None:
        """The screen by its own route, or by an edge from a screen that its route opens."""
        if walk := await self._link_to(self.graph.node(node_id)):
            return walk
        for edge in [
            edge for edge in self.graph.edges if edge.target == node_id and edge.source in self.graph
        ]:
            source = self._walks.get(edge.source) or await self._link_to(self.graph.node(edge.source))
            if source and isinstance(arrival := await self.cross(source, edge), Walk):
                return arrival
        return None

    async def _link_to(self, node: Node) -> Walk | None:
        """Path parameters take the values that they had on a screen whose route begins alike."""
        parts = node.route_path.split("/")
        fixed = max((index + 1 for index, part in enumerate(parts) if part.startswith(":")), default=0)
        kin = (
            walk for walk in self._walks.values() if walk.node.route_path.split("/")[:fixed] == parts[:fixed]
        )
        if (relative := next(kin, None)) is None:
            return None
        values = {f":{name}": quote(value, safe="") for name, value in bound_params(relative).items()}
        path = "/".join(values.get(part, part) for part in parts)
        return await self._root(node, {}, f"{path}?{urlencode(node.search)}" if node.search else path)

    async def _root(self, node: Node, prepare: Mapping[str, Any], link: str | None) -> Walk | None:
        way = Way(prepare=dict(prepare), link=link)
        sight = await self.observer.see(way)
        if not self._is_at(node, sight.route) or not (sight.controls or sight.rows):
            return None
        return Walk(node, sight, merge((await self.entry()).state_of_app, patch_of(way)), prepare, link)

    async def _retrace(self, start: Walk, hops: Sequence[Walk]) -> Walk | None:
        walk: Walk | None = start
        for hop in hops:
            walk = await self._take(walk, hop.move, hop.node) if walk else None
        return walk

    async def _take(self, walk: Walk, move: Sequence[Step], node: Node) -> Walk | None:
        sight = await self.observer.see(walk.way, move, before=walk.sight)
        return walk.then(move, node, sight) if self._is_at(node, sight.route) else None

    def _is_at(self, node: Node, route: str | None) -> bool:
        return route is not None and node in screens_at(self.graph, route)


def _unmet(walk: Walk, goal: Goal) -> Condition | None:
    """The first of the goal's conditions that is not known to hold on this page."""
    bound = bound_params(walk)
    return next((each for each in goal.conditions if not evaluate(each, walk.state_of_app, bound)), None)


def _why_absent(walk: Walk, goal: Goal) -> Setback:
    if condition := _unmet(walk, goal):
        return Setback("condition-unmet", f"it needs that {describe(condition)}, which could not be arranged")
    return Setback("no-such-control", f"no control on {walk.sight.route} has the tag {goal.id}")
