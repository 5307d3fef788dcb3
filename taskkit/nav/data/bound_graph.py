"""The graph of an app with its data: a screen for each entity, and nothing whose condition is false."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from taskkit.nav.analyzer_format import condition_status
from taskkit.nav.conditions import Evaluator, describe
from taskkit.nav.data.declared_edges import moves_of, path_parameters
from taskkit.nav.data.expansion import Expansion, Instance, Link
from taskkit.nav.data.items import Items
from taskkit.nav.data.refs import as_text, field_of
from taskkit.nav.declaration import Action, Condition, Transition
from taskkit.nav.model import Binding, DataReport, Edge, NavGraph, Node

_Entity = tuple[str, frozenset[tuple[str, str]]]


def bind_graph(
    graph: NavGraph,
    transitions: Iterable[Transition],
    data: Any,
    *,
    source: str,
    limit: int | None = None,
    warnings: Iterable[str] = (),
) -> NavGraph:
    """`graph` bound to `data`, which came from `source`. `limit` bounds the items of each data source."""
    evaluator = Evaluator(data)
    items = Items(evaluator, limit)
    expansion = Expansion(graph, list(moves_of(graph, transitions)), evaluator, items)
    order = {screen.id: position for position, screen in enumerate(graph.nodes)}
    instances = sorted(expansion.instances.values(), key=lambda one: (order[one.screen.id], one.id))
    origins = _origins(expansion.links)
    opened = {link.target.id for link in expansion.links if link.item.values}
    nodes = [_node(one, origins.get(_entity(one)), one.id in opened, evaluator) for one in instances]
    edges = [_edge(link) for link in _distinct(expansion.links)]
    present = {one.screen.id for one in instances}
    omitted = {
        screen.id: f"its condition is false: {describe(screen.condition)}"
        if screen.id in expansion.hidden
        else "with this data, no edge leads to it"
        for screen in graph.nodes
        if screen.id not in present
    }
    cut = dict(sorted(items.cut.items()))
    notes = [*warnings, *_notes(graph, items, limit), *evaluator.sandbox.problems]
    report = DataReport(source, limit, cut, omitted, tuple(notes))
    return NavGraph(
        graph.app, graph.entry, nodes, edges, transition_count=graph.transition_count, data=report
    )


def _notes(graph: NavGraph, items: Items, limit: int | None) -> Iterator[str]:
    if items.cut:
        refs = ", ".join(f"{ref} ({count} items)" for ref, count in sorted(items.cut.items()))
        yield f"--data-limit {limit} cut {refs}"
    if items.unknown:
        yield f"the data does not give {', '.join(sorted(items.unknown))}, so some screens stay unbound"
    if dangling := sum(edge.dangling for edge in graph.edges):
        yield f"dangling edges are left out ({dangling}); the graph without --data shows them"


def _entity(instance: Instance) -> _Entity:
    return instance.screen.route_path, frozenset(instance.bound.items())


def _origins(links: list[Link]) -> dict[_Entity, Link]:
    """For each entity, the link whose item describes it best: one with a label, then the fullest."""

    def rank(link: Link) -> tuple[bool, int, str, str]:
        return _label(link) is None, -len(link.item.entity), link.move.edge.id, link.source.id

    offers: dict[_Entity, list[Link]] = {}
    for link in links:
        if link.item.values and link.target.bound and isinstance(link.item.entity, dict):
            offers.setdefault(_entity(link.target), []).append(link)
    return {entity: min(offered, key=rank) for entity, offered in offers.items()}


def _label(link: Link) -> str | None:
    label = field_of(link.item.entity, str((link.move.data_source or {}).get("labelField")))
    return None if label is None else as_text(label)


def _node(instance: Instance, origin: Link | None, opened: bool, evaluator: Evaluator) -> Node:
    screen, bound = instance.screen, instance.bound
    node = replace(screen, actions=list(_actions(instance, evaluator)), undecided=_undecided(instance.doubts))
    if not (names := path_parameters(screen.route_path)):
        return node
    fields = origin.item.entity.items() if origin else ()
    return replace(
        node,
        id=instance.id,
        template=screen.id,
        bound_params=bound,
        unbound_params=tuple(name for name in names if name not in bound),
        expanded_from=("dataSource" if opened else "inherited") if bound else None,
        label=_label(origin) if origin else None,
        data={key: value for key, value in fields if as_text(value) is not None} or None,
    )


def _actions(instance: Instance, evaluator: Evaluator) -> Iterator[Action]:
    for action in instance.screen.actions:
        truth = evaluator.holds(action.condition or None, instance.bound)
        if truth:
            yield action
        elif truth is None and action.condition:
            status = condition_status(_undecided([action.condition]))
            yield action.model_copy(update={"conditionStatus": status})


def _undecided(doubts: list[Condition]) -> str | None:
    return f"the data does not say whether {' and '.join(map(describe, doubts))}" if doubts else None


def _distinct(links: list[Link]) -> list[Link]:
    """One link for each transition between two screens, the surest, in the order of the declaration."""

    def doubt(link: Link) -> tuple[bool, bool, int]:
        return bool(link.doubts or link.item.undecided), link.move.edge.needs_prior_visit, link.move.position

    surest: dict[tuple[str, str, str], Link] = {}
    for link in sorted(links, key=doubt):
        surest.setdefault((link.move.edge.id, link.source.id, link.target.id), link)
    return sorted(surest.values(), key=lambda link: (link.move.position, link.source.id, link.target.id))


def _edge(link: Link) -> Edge:
    edge = link.move.edge
    binding = {name: Binding("inherited", value) for name, value in link.source.bound.items()}
    binding |= {name: Binding("dataSource", value) for name, value in link.item.values.items()}
    expanded_from = "dataSource" if link.item.values else "inherited" if binding else edge.expanded_from
    for name in path_parameters(link.move.target.route_path):
        binding.setdefault(name, Binding("unbound"))
    return replace(
        edge,
        source=link.source.id,
        target=link.target.id,
        binding=binding,
        data_source=link.move.data_source,
        expanded_from=expanded_from,
        undecided="; ".join(filter(None, (link.item.undecided, _undecided(link.doubts)))) or None,
    )
