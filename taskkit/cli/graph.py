"""`taskkit graph`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from taskkit.cli.nav_text import columns, counted, one_line
from taskkit.cli.options import format_option, workspace_option
from taskkit.cli.output import show, show_json

if TYPE_CHECKING:
    from taskkit.nav.model import Edge, NavGraph, Node


@click.command("graph")
@click.argument("name", metavar="APP")
@workspace_option
@format_option
def command(name: str, workspace: Path | None, output_format: str) -> None:
    """Show an app's navigation graph: each screen, where it leads, and what can be done on it.

    APP is an app's id, or the path of a declaration (.ts or .json).

    \b
    Example:
      taskkit graph navigation.declaration.ts --format json
    """
    from taskkit.nav.analyzer_format import graph_to_json
    from taskkit.workspace.layout import find_layout

    layout = find_layout(workspace)
    app = layout.resolve(name)
    graph = app.graph()
    if output_format == "json":
        show_json(graph_to_json(graph, layout.relative(app.folder)))
    else:
        _show_graph(graph)


def _show_graph(graph: NavGraph) -> None:
    from taskkit.nav.model import ANYWHERE
    from taskkit.nav.paths import ShortestPaths

    shortest = ShortestPaths(graph, prior_visits=True)
    unreachable = {node.id for node in graph.nodes if shortest.distance(node.id) is None}
    remarks = {graph.entry: "entry", **dict.fromkeys(unreachable, "unreachable")}
    for node in graph.nodes:
        _show_node(graph, node, remarks.get(node.id, ""))
    for source in dict.fromkeys(edge.source for edge in graph.edges if edge.source not in graph):
        _show_node(graph, graph.node(source), "every screen" if source == ANYWHERE else "missing")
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


def _show_node(graph: NavGraph, node: Node, remark: str) -> None:
    parts = (node.id, node.description, f"({remark})" if remark else "")
    show("  ".join(one_line(part) for part in parts if part), bold=True)
    edges = graph.edges_from(node.id, anywhere=False)
    rows = [(edge.id, _destination(edge), edge.label) for edge in edges]
    rows += [(action.id, f"[{action.behavior}]", action.label) for action in node.actions]
    for line in columns(rows):
        show(f"  {line}")
    show()


def _destination(edge: Edge) -> str:
    if "target" in edge.missing:
        return f"-> {edge.target} (missing)"
    return f"-> {edge.target} (after a visit)" if edge.needs_prior_visit else f"-> {edge.target}"
