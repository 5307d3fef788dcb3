"""One screen of an app: what can be done there, the ways to it, and the tasks that use it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

from taskkit.api.inspection.descriptions import ListedScreen, Move, Screen, ScreenAction, ScreenTask, Ways
from taskkit.api.inspection.uses import TaskUse, current_tasks, task_uses
from taskkit.appmodel.crawl.cache import cached_crawl, graph_with_crawl
from taskkit.appmodel.crawl.record import Crawl, EdgeResult, RecordedStep, Status
from taskkit.base.errors import TaskkitError
from taskkit.nav.declaration import Action
from taskkit.nav.model import Edge, NavGraph, Node
from taskkit.nav.paths import ShortestPaths
from taskkit.nav.selection import Selection
from taskkit.nav.targets import target_named, why_unreachable
from taskkit.nav.trajectories import to_targets
from taskkit.workspace.apps import App
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.layout import Layout

__all__ = ["Atlas", "Move", "Screen", "ScreenAction", "ScreenTask", "load_atlas"]

WAYS_LISTED = 3


class Atlas:
    """All that is known of an app without a browser. A server may keep one for as long as no file changes."""

    def __init__(self, graph: NavGraph, crawl: Crawl | None, uses: Sequence[TaskUse]) -> None:
        self.graph = graph
        self.crawl = crawl
        self.uses = uses
        self._found = crawl or Crawl(app=graph.app, entry=graph.entry)

    @cached_property
    def _paths(self) -> ShortestPaths:
        return ShortestPaths(self.graph)

    def screen(self, name: str | None = None) -> Screen:
        """The home screen, or the nearest of those that `name` stands for as a target of `path`."""
        node = self._node(name)
        seen = next((screen for screen in self._found.screens if screen.id == node.id), None)
        ways = list(islice(self._paths.paths(node.id), WAYS_LISTED))
        way = seen.way if seen and seen.status == "reached" else None
        actions = self._actions(node)
        return Screen(
            app=self.graph.app,
            id=node.id,
            description=node.label or node.description,
            component=node.component,
            other_states=[
                n.id for n in self.graph.nodes if n.route_path == node.route_path and n is not node
            ],
            actions=actions,
            transitions=self._transitions(node),
            ways=[list(map(self.move, steps)) for steps in ways],
            way_count=self._paths.count(node.id),
            unreachable=None if ways or (way and not way.link) else why_unreachable(self.graph, [node.id]),
            tasks=self._tasks(node, [action.id for action in actions]),
            crawled=self.crawl is not None,
            crawled_way=way,
            cause=seen.cause if seen else None,
            screenshot=seen.screenshot if seen else None,
            shows=seen.shows if seen else [],
        )

    def screens(self, find: str | None = None) -> list[ListedScreen]:
        """Every screen with its actions; or those in whose id or label each word of `find` occurs."""
        words = (find or "").casefold().split()

        def fits(*texts: str) -> bool:
            return all(word in " ".join(texts).casefold() for word in words)

        listed = []
        for node in self.graph.nodes:
            own = (node.id, node.description)
            actions = {a.id: a.label for a in node.actions if fits(*own, a.id, a.label, a.description)}
            if actions or fits(*own):
                listed.append(ListedScreen(id=node.id, description=node.description, actions=actions))
        return listed

    def ways(self, targets: Sequence[str], *, start: str | None = None, limit: int = WAYS_LISTED) -> Ways:
        """The tied shortest ways to a screen or an action, or through several in turn, actions included."""
        try:
            found = to_targets(self.graph, targets, Selection(limit), start=start)
        except TaskkitError as error:
            # A move of several steps is no edge, so the crawl may know a way that the graph lacks.
            way = self.screen(targets[0]).crawled_way if len(targets) == 1 and not start else None
            if way and way.steps and not (way.link or way.prepare):
                error.remedy = f"The crawl got there by {', '.join(str(s.to_step()) for s in way.steps)}."
            raise
        ways = []
        for steps in found:
            moves = list(map(self.move, steps))
            for stop in reversed(found.stops(steps)):
                if stop.action:
                    moves.insert(stop.after, self._deed(self.graph.node(stop.node), stop.action.id))
            ways.append(moves)
        return Ways(start=found.start, node=found.node.id, count=found.count, ways=ways)

    def _deed(self, node: Node, action_id: str) -> Move:
        action = next(action for action in self._actions(node) if action.id == action_id)
        return Move(
            target=node.id, **action.model_dump(exclude={"description", "behavior", "note", "changes"})
        )

    def move(self, edge: Edge) -> Move:
        """An edge, with what the crawl saw of it."""
        if edge.id.startswith("system."):  # no declaration has it, and its params are values
            step = RecordedStep(id=edge.id, params=edge.params)
            status: Status | None = "worked" if edge.params else None
            return Move(id=edge.id, label=edge.label, target=edge.target, status=status, steps=[step])
        parameters = {**edge.params, **edge.search_params}
        move = Move(id=edge.id, label=edge.label, target=edge.target, parameters=parameters)
        if edge.expanded_from == "searchParams" or edge.search.keys() & edge.search_params.keys():
            move.params = {key: value for key, value in edge.search.items() if value is not None}
        if tried := self._tried_moves.get((edge.source, edge.id, edge.target)):
            move.status, move.cause, move.steps = tried.status, tried.cause, tried.steps
        return move

    @cached_property
    def _tried_moves(self) -> dict[tuple[str, str, str], EdgeResult]:
        moves = (*self._found.undeclared, *self._found.edges)
        return {(move.source, move.id, move.target): move for move in moves}

    def _node(self, name: str | None) -> Node:
        if name is None:
            return self.graph.node(self.graph.entry)
        distances = {
            screen: self._paths.distance(screen) for screen in target_named(self.graph, name).screens
        }
        return self.graph.node(min(distances, key=lambda s: (distances[s] is None, distances[s] or 0)))

    def _actions(self, node: Node) -> list[ScreenAction]:
        tried = {action.id: action for action in self._found.actions if action.node == node.id}
        offered = {action.id: action for action in node.actions}
        for result in tried.values():
            offered.setdefault(result.id, Action(id=result.id, label=result.label, behavior=result.behavior))
        actions = []
        for action in offered.values():
            described = action.model_dump(include={"id", "label", "description", "behavior"})
            if action.id in tried:
                described |= tried[action.id].model_dump(
                    include={"status", "cause", "note", "steps", "changes"}
                )
            actions.append(ScreenAction(**described, parameters=action.params_schema))
        return actions

    def _transitions(self, node: Node) -> list[Move]:
        moves = list(map(self.move, self.graph.edges_from(node.id)))
        # A graph has no edge for a move of several steps.
        listed = {(move.id, move.target) for move in moves}
        moves += [
            Move(id=found.id, label=found.label, target=found.target, status=found.status, steps=found.steps)
            for found in self._tried_moves.values()
            if found.source == node.id and len(found.steps) > 1 and (found.id, found.target) not in listed
        ]
        return list({move.model_dump_json(): move for move in moves}.values())

    def _tasks(self, node: Node, actions: Sequence[str]) -> list[ScreenTask]:
        tasks = []
        for use in self.uses:
            taken = [action for action in actions if action in use.actions]
            if taken or node.id in use.screens:
                tasks.append(ScreenTask(id=use.id, file=use.file, line=use.line, actions=taken))
        return sorted(tasks, key=lambda task: not task.actions)


def load_atlas(
    layout: Layout, app: App, *, tasks: Iterable[TaskRef] | None = None, url: str | None = None
) -> Atlas:
    """The app's declaration and its cached crawl. It needs one of the two."""
    graph = app.graph() if app.declaration_path or app.error else None
    crawl = cached_crawl(layout, app, url)
    if crawl:
        graph = graph_with_crawl(app.id, graph, crawl)
    if graph is None:
        raise TaskkitError(
            f"{app.id} has no navigation declaration, and has not been crawled as it is now",
            remedy=f"Run `taskkit crawl {app.id}` first.",
        )
    return Atlas(
        graph, crawl, task_uses(layout, graph, crawl, current_tasks(layout) if tasks is None else tasks)
    )
