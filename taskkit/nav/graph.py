"""The graph of a declaration (see docs/graphs.md)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.nav import analyzer_rules, runtime_rules
from taskkit.nav.collector import collector_paused
from taskkit.nav.declaration import Case, Declaration, Transition
from taskkit.nav.model import Edge, NavGraph, Node
from taskkit.nav.screens import Screens, Source

__all__ = ["RULES", "Edge", "NavGraph", "Node", "build_graph"]

MAX_EDGES = 200_000
RULES = ("analyzer", "runtime")

_NO_CASE = Case()


@collector_paused()
def build_graph(declaration: Declaration, rules: str = "analyzer") -> NavGraph:
    """The graph as MobileGym's `analyzer` draws it, or as the app's `runtime` behaves."""
    if rules not in RULES:
        raise unknown_name("rules", rules, RULES)
    screens = Screens(declaration.routes, any_order=rules == "runtime")
    edges = (edge for transition in declaration.transitions for edge in _edges(transition, screens, rules))
    return NavGraph(
        declaration.app,
        screens.entry,
        screens.nodes.values(),
        _distinct(edges, declaration.app),
        transition_count=len(declaration.transitions),
    )


def _distinct(edges: Iterable[Edge], app: str) -> Iterator[Edge]:
    first: dict[tuple[str, str, str], Edge] = {}
    parallel: set[str] = set()
    for count, edge in enumerate(edges, 1):
        if count > MAX_EDGES:
            raise TaskkitError(
                f"the graph of {app} passes the limit of {MAX_EDGES:,} edges at {edge.id!r}",
                remedy="Narrow the `from` or the `searchParams` of that transition.",
            )
        twin = first.setdefault((edge.source, edge.target, edge.id), edge)
        if twin is edge:
            yield edge
        elif (text := repr(edge)) not in parallel and text != repr(twin):
            parallel.add(text)
            yield edge


def _edges(transition: Transition, screens: Screens, rules: str) -> Iterator[Edge]:
    by_runtime = rules == "runtime"
    resolver = runtime_rules if by_runtime else analyzer_rules
    sources: Iterable[Source] = (
        source for origin in transition.origins for source in resolver.sources(origin, screens)
    )
    if by_runtime:
        # A state that satisfies several items of `from` still has one control.
        sources = {source.id: source for source in sources}.values()
    for source in sources:
        for case in transition.cases or [_NO_CASE]:
            edge = _loop(transition, case, source)
            if to := case.to or transition.to:
                yield from resolver.edges(edge, source, to, screens, is_case=case is not _NO_CASE)
            else:
                yield edge


def _loop(transition: Transition, case: Case, source: Source) -> Edge:
    """The edge before its target is known."""
    return Edge(
        source=source.id,
        target=source.id,
        id=transition.id,
        label=transition.label,
        gesture=transition.ui.gesture,
        mode=transition.mode,
        params=transition.params,
        search=transition.search if case.search is None else case.search,
        search_params=transition.search_params if case.search_params is None else case.search_params,
        preserve_params=tuple(transition.preserve_params),
        placement=transition.ui.placement,
        icon=transition.ui.icon,
        condition=transition.ui.condition,
        when=case.when,
        availability=case.availability or transition.availability,
        availability_note=case.availability_note or transition.availability_note,
        from_constraint=source.constraint,
    )
