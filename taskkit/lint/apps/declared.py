"""A declaration with the place of each of its parts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

from taskkit.base.errors import nearest
from taskkit.base.jsonfile import Document, KeyPath
from taskkit.lint.rule import Problem
from taskkit.nav.declaration import Action, Case, Declaration, Origin, Route, Transition, UiState
from taskkit.nav.graph import NavGraph, build_graph
from taskkit.nav.health import Health, examine
from taskkit.nav.load import declaration_of
from taskkit.nav.paths import ShortestPaths
from taskkit.nav.screens import Screens

_FEW = 12


@dataclass(frozen=True)
class Branch:
    """One place that a transition leads to: a case, or the transition itself."""

    keys: KeyPath
    transition: Transition
    written: Transition | Case
    to: str | None


class DeclaredApp:
    """The subject of the rules on declarations. `manifest_id` is None where there is no manifest."""

    task = None

    def __init__(self, document: Document, manifest_id: str | None = None) -> None:
        self.document = document
        self.file: Path = document.path
        self.declaration: Declaration = declaration_of(document)
        self.manifest_id = manifest_id
        self.app: str = manifest_id or self.declaration.app
        self.graph: NavGraph = build_graph(self.declaration)
        # The runtime's graph only explains why a screen is unreachable.
        paths = ShortestPaths(self.graph)
        is_whole = all(paths.distance(node.id) is not None for node in self.graph.nodes)
        self.health: Health = examine(
            self.graph, None if is_whole else build_graph(self.declaration, "runtime")
        )

    @cached_property
    def screens(self) -> Screens:
        return Screens(self.declaration.routes)

    def problem(self, keys: KeyPath, key: str, message: str, remedy: str) -> Problem:
        return Problem(key, message, remedy, self.document.line_of(keys), file=self.file)

    def routes(self) -> Iterator[tuple[KeyPath, Route]]:
        for index, route in enumerate(self.declaration.routes):
            yield ("routes", index), route

    def states(self) -> Iterator[tuple[KeyPath, Route, UiState]]:
        for keys, route in self.routes():
            for index, state in enumerate(route.ui_states):
                yield (*keys, "uiStates", index), route, state

    def actions(self) -> Iterator[tuple[KeyPath, Route, Action]]:
        """Each action once a route, though a constant may put it into several of its states."""
        seen: dict[tuple[str, str], tuple[UiState, Action]] = {}
        for keys, route, state in self.states():
            for index, action in enumerate(state.actions):
                first_state, first = seen.setdefault((route.path, action.id), (state, action))
                if first_state is state or first != action:
                    yield (*keys, "actions", index), route, action

    def transitions(self) -> Iterator[tuple[KeyPath, Transition]]:
        for index, transition in enumerate(self.declaration.transitions):
            yield ("transitions", index), transition

    def origins(self) -> Iterator[tuple[KeyPath, Transition, str | Origin]]:
        for keys, transition in self.transitions():
            for index, origin in enumerate(transition.origins):
                yield (*keys, "from", index), transition, origin

    def branches(self) -> Iterator[Branch]:
        for keys, transition in self.transitions():
            if not transition.cases:
                yield Branch(keys, transition, transition, transition.to)
            for index, case in enumerate(transition.cases):
                yield Branch((*keys, "cases", index), transition, case, case.to or transition.to)

    def data_sources(self) -> Iterator[tuple[KeyPath, Transition, dict[str, Any]]]:
        for keys, transition in self.transitions():
            if isinstance(transition.data_source, dict):
                yield (*keys, "dataSource"), transition, transition.data_source
            else:
                for index, entry in enumerate(transition.data_source or ()):
                    yield (*keys, "dataSource", index), transition, entry

    def conditions(self) -> Iterator[tuple[KeyPath, str, set[str] | None, dict[str, Any]]]:
        """Each condition and inner condition: whose it is, and the parameters that it can see, if known."""
        for keys, route, state in self.states():
            names = self.parameters_at([route.path])
            yield from _nested((*keys, "stateCondition"), state.id, names, state.state_condition)
        for keys, route, action in self.actions():
            names = (self.parameters_at([route.path]) or set()) | action.params_schema.keys()
            yield from _nested((*keys, "condition"), action.id, names, action.condition)
        for keys, transition in self.transitions():
            if not transition.cases and not transition.ui.condition:
                continue
            names = self.parameters_at([*map(path_of, transition.origins), *targets_of(transition)])
            if names is not None:
                names |= {*transition.params, *transition.search_params}
            yield from _nested((*keys, "ui", "condition"), transition.id, names, transition.ui.condition)
            for index, case in enumerate(transition.cases):
                # The control may hand a case any parameter, only to choose by it.
                yield from _nested((*keys, "cases", index, "when"), transition.id, None, case.when)

    def parameters_at(self, paths: Iterable[str]) -> set[str] | None:
        """The path and query parameters of these routes. None if one of them is no declared route."""
        names: set[str] = set()
        for path in paths:
            if path not in self.screens.routes:
                return None
            names.update(path_parameters(path), self.screens.routes[path].query_params)
        return names

    def keys_of_screen(self, screen: str) -> KeyPath:
        return self._screen_keys.get(screen, ("routes",))

    @cached_property
    def _screen_keys(self) -> dict[str, KeyPath]:
        found: dict[str, KeyPath] = {}
        for keys, route in self.routes():
            for node in self.screens.of_route.get(route.path, ()):
                own = (i for i, state in enumerate(route.ui_states) if state.id == node.state_id)
                found.setdefault(node.id, (*keys, "uiStates", next(own, 0)))
        return found


def _nested(
    keys: KeyPath, owner: str, names: set[str] | None, condition: object
) -> Iterator[tuple[KeyPath, str, set[str] | None, dict[str, Any]]]:
    if isinstance(condition, dict):
        yield keys, owner, names, condition
        yield from _nested((*keys, "item"), owner, names, condition.get("item"))
        if isinstance(items := condition.get("items"), list):
            for index, item in enumerate(items):
                yield from _nested((*keys, "items", index), owner, names, item)


def path_of(origin: str | Origin) -> str:
    return origin if isinstance(origin, str) else origin.path


def targets_of(transition: Transition) -> list[str]:
    paths = [case.to or transition.to for case in transition.cases] or [transition.to]
    return [path for path in paths if path]


def path_parameters(path: str) -> list[str]:
    return [part[1:].removesuffix("?") for part in path.split("/") if part.startswith(":")]


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence to end a remedy with, or nothing where no name is known."""
    names = sorted(known)
    # Of a few names the best is worth a look. Of many, only a close one is.
    names = nearest(name, names, 3) if len(names) <= _FEW else get_close_matches(name, names, cutoff=0.7)
    return f" Nearest: {', '.join(names)}" if names else ""
