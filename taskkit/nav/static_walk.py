"""Following a solution through declarations, without a browser.

The walk keeps every position that the phone may be in. So a step is blocked only if it can be taken from none
of them, and whatever declarations cannot tell is recorded as a doubt.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from taskkit.nav.declaration import Action, Declaration, Origin
from taskkit.nav.graph import build_graph
from taskkit.nav.model import ANYWHERE, Edge, Node
from taskkit.nav.written_steps import WrittenStep, has_placeholder, ids_matching, is_open_ended

MAX_POSITIONS = 2_000

_UNKNOWN = ""  # on a Back stack: any screen, over any history
_STAYING_STEPS = ("system.wait", "system.pick", "system.skim")
_STAYING_BEHAVIORS = ("toggle", "input")


class AppMap:
    """A declaration, read as the running app reads it."""

    def __init__(self, declaration: Declaration) -> None:
        self.graph = build_graph(declaration, rules="runtime")
        self.transitions = declaration.transitions
        self.ids = {move.id for move in self.transitions} | {action.id for _, action in self.graph.actions()}

    def edges_from(self, node: Node, ids: set[str]) -> list[Edge]:
        """The edges with these ids, and the loops that a graph leaves out, such as a tab's to itself."""
        edges = [edge for edge in self.graph.edges_from(node.id) if edge.id in ids]
        unseen = ids - {edge.id for edge in edges}
        return edges + [
            Edge(node.id, node.id, move.id, mode="replace")
            for move in self.transitions
            if move.id in unseen and any(_admits(origin, node) for origin in move.origins)
        ]


def _admits(origin: str | Origin, node: Node) -> bool:
    if isinstance(origin, str):
        return origin in (ANYWHERE, node.route_path)
    return origin.path == node.route_path and all(
        key in node.search if value == "*" else node.search.get(key) == value
        for key, value in origin.search.items()
    )


@dataclass(frozen=True)
class Remark:
    """Something about the step with this index, counted from 0."""

    index: int
    reason: str


@dataclass(frozen=True)
class Walk:
    blocked: Remark | None
    doubts: tuple[Remark, ...]
    taken: tuple[frozenset[str], ...]
    """For each step before the blocked one, the declared ids that it may stand for."""
    ends: tuple[tuple[str, Node], ...]
    """The apps and screens that the walk may end on, as far as they are known."""


def walk(steps: Sequence[WrittenStep], apps: Sequence[str], map_of: Callable[[str], AppMap | None]) -> Walk:
    """Walk the steps of a task on `apps`. `map_of` gives None for an app with no readable declaration."""
    return _Walker(apps, map_of).walk(steps)


@dataclass(frozen=True)
class _Position:
    """The app in front, or None for the home screen, and the Back stack of each open app."""

    app: str | None = None
    stacks: frozenset[tuple[str, tuple[str, ...]]] = frozenset()
    keyboard: bool = False

    @property
    def stack(self) -> tuple[str, ...]:
        return dict(self.stacks).get(self.app or "", ())

    def with_stack(self, stack: tuple[str, ...]) -> _Position:
        stacks = dict(self.stacks) | {self.app or "": stack}
        return _Position(self.app, frozenset(stacks.items()))

    def back(self) -> _Position:
        if self.stack == (_UNKNOWN,):
            return replace(self, keyboard=False)
        return self.with_stack(self.stack[:-1]) if len(self.stack) > 1 else _Position(None, self.stacks)


class _Walker:
    def __init__(self, apps: Sequence[str], map_of: Callable[[str], AppMap | None]) -> None:
        self._apps = list(apps)
        self._map_of = map_of
        self._doubts: dict[int, str] = {}
        self._taken: list[set[str]] = []
        self._visited: set[tuple[str | None, str]] = set()
        self._obstacle: str | None = None

    def walk(self, steps: Sequence[WrittenStep]) -> Walk:
        positions = {self._opened(_Position(), app) for app in self._apps}
        if len(self._apps) != 1:
            # A task on several apps starts on the home screen, but its author may leave the opening out.
            opens = bool(steps) and (steps[0].id or "").startswith("system.")
            positions = {_Position()} if opens or not positions else positions
        blocked = None
        for index, step in enumerate(steps):
            self._taken.append(set())
            self._obstacle = None
            self._visited |= {(position.app, screen) for position in positions for screen in position.stack}
            onward = {after for position in positions for after in self._after(position, step)}
            if not onward:
                blocked = Remark(index, self._obstacle or self._why_blocked(positions, step.id or ""))
                self._taken.pop()
                break
            if len(onward) > MAX_POSITIONS:
                onward = set(self._lost(f"it may lead to more than {MAX_POSITIONS:,} different histories"))
            positions = onward
        doubts = tuple(Remark(*doubt) for doubt in self._doubts.items())
        return Walk(blocked, doubts, tuple(map(frozenset, self._taken)), self._screens(positions))

    def _screens(self, positions: Iterable[_Position]) -> tuple[tuple[str, Node], ...]:
        places = sorted({(position.app, position.stack[-1]) for position in positions if position.app})
        return tuple(
            (app, app_map.graph.node(screen))
            for app, screen in places
            if screen != _UNKNOWN and (app_map := self._map_of(app))
        )

    def _doubt(self, reason: str) -> None:
        self._doubts.setdefault(len(self._taken) - 1, reason)

    def _lost(self, reason: str) -> list[_Position]:
        self._doubt(reason)
        stacks = frozenset((app, (_UNKNOWN,)) for app in self._apps)
        return [_Position(app, stacks) for app in self._apps] or [_Position()]

    def _opened(self, position: _Position, app: str) -> _Position:
        opened = _Position(app, position.stacks)
        app_map = self._map_of(app)
        return opened.with_stack(opened.stack or (app_map.graph.entry if app_map else _UNKNOWN,))

    def _after(self, position: _Position, step: WrittenStep) -> Iterable[_Position]:
        if step.id is None:
            return self._lost("the steps are computed when the task runs")
        if is_open_ended(step.id):
            return self._lost("a parameter decides which step this is")
        if step.id.startswith("system."):
            return self._after_system(position, step.id, dict(step.params))
        if position.app is None:
            return ()
        app_map = self._map_of(position.app)
        if app_map is None:
            self._doubt(f"{position.app} has no declaration that can be read")
            return [position]
        return self._after_control(position, app_map, set(ids_matching(step.id, app_map.ids)))

    def _after_system(self, position: _Position, step_id: str, params: dict[str, str]) -> list[_Position]:
        scrolls = step_id == "system.swipe" and params.get("direction") in ("up", "down")
        if scrolls or step_id in _STAYING_STEPS:
            return [position]
        match step_id:
            case "system.type":
                return [replace(position, keyboard=True)]
            case "system.home":
                return [_Position(None, position.stacks)]
            case "system.back" if "page" in params:
                return self._lost("how far it goes back is decided when the task runs")
            case "system.back":
                # If the keyboard is still open, Back only closes it.
                return [position.back(), *([replace(position, keyboard=False)] if position.keyboard else [])]
            case "system.open":
                app = params.get("app")
                if app is None or has_placeholder(app):
                    return self._lost("which app it opens is decided when the task runs")
                if app not in self._apps:
                    self._apps.append(app)
                return [self._opened(position, app)]
        return self._lost("no declaration says where it leads")

    def _after_control(self, position: _Position, app_map: AppMap, ids: set[str]) -> Iterator[_Position]:
        here = position.stack[-1]
        for node in app_map.graph.nodes if here == _UNKNOWN else [app_map.graph.node(here)]:
            at = position.with_stack((_UNKNOWN, node.id)) if here == _UNKNOWN else position
            for action in node.actions:
                if action.id in ids:
                    self._taken[-1].add(action.id)
                    yield from _after_action(at, action)
            for edge in app_map.edges_from(node, ids):
                if edge.dangling:
                    self._obstacle = f"it leads to {edge.target}, which is no declared screen"
                elif edge.needs_prior_visit and not self._may_have_visited(position.app, edge.target):
                    self._obstacle = f"it needs an earlier visit to {edge.target}"
                else:
                    self._taken[-1].add(edge.id)
                    below = at.stack[:-1] if edge.mode == "replace" else at.stack
                    yield at.with_stack((*below, edge.target))

    def _may_have_visited(self, app: str | None, screen: str) -> bool:
        return not self._visited.isdisjoint({(app, screen), (app, _UNKNOWN)})

    def _why_blocked(self, positions: set[_Position], step_id: str) -> str:
        apps = sorted({position.app for position in positions if position.app})
        if not apps:
            return "the phone is on its home screen by then, with no app in front"
        if not any(ids_matching(step_id, app_map.ids) for app_map in filter(None, map(self._map_of, apps))):
            return f"{' or '.join(apps)} declares no such transition or action"
        screens = " or ".join(node.id for _, node in self._screens(positions))
        return f"it is not offered on {screens or 'any screen'}"


def _after_action(position: _Position, action: Action) -> Iterator[_Position]:
    yield replace(position, keyboard=action.behavior == "input")
    if action.behavior not in _STAYING_BEHAVIORS and len(position.stack) > 1:
        # Saving or choosing often closes the screen, and declarations have no way to say so.
        yield position.back()
