"""The text form of `taskkit graph`."""

from __future__ import annotations

from taskkit.base.plurals import counted
from taskkit.cli.nav_text import columns, one_line
from taskkit.cli.output import show
from taskkit.nav.declaration import Action
from taskkit.nav.model import ANYWHERE, DataReport, Edge, NavGraph, Node
from taskkit.nav.paths import ShortestPaths


def show_graph(graph: NavGraph) -> None:
    shortest = ShortestPaths(graph, prior_visits=True)
    unreachable = {node.id for node in graph.nodes if shortest.distance(node.id) is None}
    remarks = {graph.entry: "entry", **dict.fromkeys(unreachable, "unreachable")}
    for node in graph.nodes:
        _show_node(graph, node, remarks.get(node.id, ""))
    for source in dict.fromkeys(edge.source for edge in graph.edges if edge.source not in graph):
        _show_node(graph, graph.node(source), "every screen" if source == ANYWHERE else "missing")
    if graph.data:
        _show_data(graph.data)
    totals = [
        counted(len(graph.nodes), "screen"),
        counted(len(graph.edges), "edge"),
        counted(len(graph.actions()), "action"),
    ]
    show(f"{one_line(graph.app)}: {', '.join(totals)}", bold=True)
    dangling = sum(edge.dangling for edge in graph.edges)
    if dangling or unreachable:
        faults = f"{counted(dangling, 'dangling edge')}, {counted(len(unreachable), 'unreachable screen')}"
        show(faults, colour="yellow")
    if graph.node(graph.entry).entry_kind not in ("home", "both"):
        show(f"No route has entryPoint 'home', so {one_line(graph.entry)} is the entry.", colour="yellow")


def _show_data(data: DataReport) -> None:
    show(f"Bound to the data of {one_line(data.source)}", bold=True)
    rows = [("cut", ref, f"the first {data.limit} of {length:,} items") for ref, length in data.cut.items()]
    rows += [("left out", screen, reason) for screen, reason in data.omitted.items()]
    for line in columns(rows):
        show(f"  {line}", colour="yellow")
    show()


def _show_node(graph: NavGraph, node: Node, remark: str) -> None:
    parts = (node.id, node.description, node.label or "", f"({remark})" if remark else "")
    show("  ".join(one_line(part) for part in parts if part), bold=True)
    facts = [f"{name} = {value}" for name, value in node.bound_params.items()]
    facts += [f"{name} is unbound" for name in node.unbound_params]
    facts += [f"unknown: {node.undecided}"] if node.undecided else []
    if facts:
        show(f"  ({one_line('; '.join(facts))})")
    edges = graph.edges_from(node.id, anywhere=False)
    rows = [(edge.id, _destination(edge), _with_doubt(edge.label, edge.undecided)) for edge in edges]
    rows += [(action.id, f"[{action.behavior}]", _action_label(action)) for action in node.actions]
    for line in columns(rows):
        show(f"  {line}")
    show()


def _with_doubt(label: str, doubt: str | None) -> str:
    return f"{label} (unknown: {doubt})" if doubt else label


def _action_label(action: Action) -> str:
    status = (action.model_extra or {}).get("conditionStatus")
    return _with_doubt(action.label, status.get("reason") if isinstance(status, dict) else None)


def _destination(edge: Edge) -> str:
    if "target" in edge.missing:
        return f"-> {edge.target} (missing)"
    return f"-> {edge.target} (after a visit)" if edge.needs_prior_visit else f"-> {edge.target}"
