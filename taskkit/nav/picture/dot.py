"""A scene as DOT. Ids are synthetic, since Graphviz reads `/chat/:id` as a node and a port."""

from __future__ import annotations

from dataclasses import dataclass

import graphviz  # type: ignore[import-untyped]

from taskkit.base.plurals import counted
from taskkit.nav.model import Edge
from taskkit.nav.picture.scene import Arrow, Box, Scene
from taskkit.nav.picture.text import markup, printable, tooltip, wrapped

_INK, _GREY, _BLUE, _RED, _ORANGE = "#1f2328", "#57606a", "#0b5cc4", "#c62828", "#d95f00"
_LABELS_SHOWN = 3

# For each kind, its words in the legend and its look.
_BOXES = {
    "entry": ("entry", {"fillcolor": "#c9efd0", "color": "#1a7f37", "peripheries": "2"}),
    "screen": ("reachable", {"fillcolor": "white", "color": _GREY}),
    "unreachable": (
        "unreachable",
        {"fillcolor": "#ffeeb0", "color": "#8a6500", "style": "rounded,filled,dashed"},
    ),
    "missing": ("not declared", {"fillcolor": "#ffe3e0", "color": _RED, "style": "filled,dashed"}),
    "anywhere": ("every screen", {"fillcolor": "#dcebff", "color": _BLUE}),
}
_MARKED = {"color": _ORANGE, "penwidth": "3"}
_ARROWS = {
    "path": ("the path, with its steps numbered", {"color": _ORANGE, "penwidth": "3"}),
    "dangling": ("dangling edge", {"color": _RED, "style": "dashed"}),
    "folded": (
        "shared by several screens and drawn once; the others count it as a folded edge",
        {"color": _BLUE, "penwidth": "1.6"},
    ),
    "visit": ("only after an earlier visit", {"color": _GREY, "style": "dotted"}),
    "plain": ("transition", {"color": _GREY}),
}


@dataclass(frozen=True)
class Drawing:
    """`notes` has the full text of each box, arrow and cluster. All go by their id in `graph`."""

    graph: graphviz.Digraph
    notes: dict[str, str]
    boxes: dict[str, Box]
    arrows: dict[str, Arrow]

    def source(self) -> str:
        return str(self.graph.source)


def to_dot(scene: Scene, font: str, *, tooltips: bool, heading: bool = True) -> Drawing:
    graph = graphviz.Digraph(
        "navigation",
        graph_attr={"rankdir": "LR", "nodesep": "0.2", "ranksep": "0.3", "pad": "0.2", "fontname": font},
        node_attr={"shape": "box", "style": "rounded,filled", "margin": "0.1,0.04", "fontname": font},
        edge_attr={"arrowsize": "0.7", "fontname": font},
    )
    if heading:
        graph.attr(label=_heading(scene), labelloc="t", labeljust="l")
    # The old ranking fails on some clusters. A longer search gives a quarter fewer crossings.
    graph.attr(newrank="true", mclimit="10" if len(scene.arrows) < 500 else "1")
    notes: dict[str, str] = {}

    def noted(name: str, text: str) -> dict[str, str]:
        notes[name] = printable(text)
        return {"id": name, "tooltip": graphviz.nohtml(tooltip(text))} if tooltips else {"id": name}

    names = {key: f"n{number}" for number, key in enumerate(scene.boxes)}
    for number, (route, boxes) in enumerate(_by_route(scene).items()):
        clustered = len(boxes) > 1
        parent = graphviz.Digraph(f"cluster_{number}") if clustered else graph
        for box in boxes:
            look = _BOXES[box.kind][1] | (_MARKED if box.marked else {})
            name = names[box.key]
            parent.node(
                name, _box_label(box, scene.by_route, clustered), **look, **noted(name, _box_note(box))
            )
        if clustered:
            label = _label([markup(line, 12, _INK) for line in wrapped(route, 48, 2)])
            look = {"style": "rounded,filled", "fillcolor": "#f1f3f6", "color": "#c5ccd4"}
            parent.attr(label=label, labeljust="c", **look, **noted(f"c{number}", route))
            graph.subgraph(parent)
    arrows = {f"e{number}": arrow for number, arrow in enumerate(scene.arrows)}
    for name, arrow in arrows.items():
        look = _ARROWS[arrow_kind(arrow)][1] | noted(name, _arrow_note(arrow))
        tail, head = names[arrow.source], names[arrow.target]
        if _leads_back(scene.boxes[arrow.source], scene.boxes[arrow.target]):
            # Laid out the other way round, so that depth grows from left to right.
            tail, head, look = head, tail, look | {"dir": "back"}
        graph.edge(tail, head, _arrow_label(arrow), **look)
    return Drawing(graph, notes, {names[key]: box for key, box in scene.boxes.items()}, arrows)


def _by_route(scene: Scene) -> dict[str, list[Box]]:
    routes: dict[str, list[Box]] = {}
    for box in scene.boxes.values():
        routes.setdefault(box.key.partition("?")[0], []).append(box)
    return routes


def _leads_back(source: Box, target: Box) -> bool:
    return source.depth is not None and target.depth is not None and target.depth < source.depth


def _label(lines: list[str]) -> str:
    if not lines:
        return ""
    rows = "".join(f"<tr><td>{line}</td></tr>" for line in lines)
    return f'<<table border="0" cellspacing="0" cellpadding="0">{rows}</table>>'


def _box_label(box: Box, by_route: bool, clustered: bool) -> str:
    node = box.nodes[0]
    if box.kind == "anywhere":
        return _label([markup("every screen", 13, _INK)])
    name = node.route_path if by_route and not node.missing else node.id.removesuffix("#missing-route")
    if clustered and "?" in name:
        name = name[name.index("?") :]
    entity = node.label if node.label and not by_route else ""
    title = [*wrapped(node.description, 30, 2), *wrapped(entity, 30, 1)]
    lines = [markup(line, 13, _INK) for line in title]
    lines += [markup(line, *((10, _GREY) if title else (12, _INK))) for line in wrapped(name, 42, 3)]
    actions = len({action.id for node in box.nodes for action in node.actions})
    counts = [
        counted(len(box.nodes), "state") if len(box.nodes) > 1 else "",
        counted(box.inner, "inner edge") if box.inner else "",
        counted(actions, "action") if actions else "",
        "condition unknown" if node.undecided else "",
        counted(len(box.folded), "folded edge") if box.folded else "",
        f"{counted(box.outside, 'edge')} beyond" if box.outside else "",
    ]
    lines += [markup(line, 10, _BLUE) for line in wrapped(", ".join(filter(None, counts)), 40, 3)]
    return _label(lines)


def _box_note(box: Box) -> str:
    lines = [f"{node.id}  {node.description}".strip() for node in box.nodes]
    lines += [f"action {action.id}  {action.label}" for node in box.nodes for action in node.actions]
    lines += [f"folded: {_edge_note(edge)}" for edge in box.folded]
    return "\n".join(dict.fromkeys(lines))


def arrow_kind(arrow: Arrow) -> str:
    if arrow.steps:
        return "path"
    if any(edge.dangling for edge in arrow.edges):
        return "dangling"
    if arrow.also_from:
        return "folded"
    return "visit" if all(edge.needs_prior_visit for edge in arrow.edges) else "plain"


def _arrow_label(arrow: Arrow) -> str:
    # An edge that fans out ends its label with the target's description, which the box shows.
    labels = list(dict.fromkeys(_own_label(edge).strip() or edge.id for edge in arrow.edges))
    if arrow.steps:
        labels[0] = f"{', '.join(map(str, arrow.steps))}. {labels[0]}"
    height = 2 if len(labels) == 1 else 1
    lines = [line for label in labels[:_LABELS_SHOWN] for line in wrapped(label, 30, height)]
    if len(labels) > _LABELS_SHOWN:
        lines.append(f"+{len(labels) - _LABELS_SHOWN} more")
    if arrow.also_from:
        lines.append(f"(also from {len(set(arrow.also_from))} more)")
    return _label([markup(line, 11, _ARROWS[arrow_kind(arrow)][1]["color"]) for line in lines])


def _own_label(edge: Edge) -> str:
    return edge.label.partition(" → ")[0] if edge.expanded_from else edge.label


def _edge_note(edge: Edge) -> str:
    return f"{edge.id}: {edge.source} → {edge.target}  {edge.label}".strip()


def _arrow_note(arrow: Arrow) -> str:
    lines = [*map(_edge_note, arrow.edges), *(f"also from {source}" for source in arrow.also_from)]
    return "\n".join(dict.fromkeys(lines))


def _heading(scene: Scene) -> str:
    """The title, over a legend of the kinds that the picture has."""
    box_kinds = {box.kind for box in scene.boxes.values()}
    arrow_kinds = set(map(arrow_kind, scene.arrows))
    swatches = [
        f'<td border="1" color="{look["color"]}" bgcolor="{look["fillcolor"]}">{markup(words, 12, _INK)}</td>'
        for kind, (words, look) in _BOXES.items()
        if kind in box_kinds
    ]
    strokes = {"dashed": "- - →", "dotted": "···→", None: "——→"}
    samples = [
        f"<td>{markup(strokes[look.get('style')] + ' ' + words, 12, look['color'])}</td>"
        for kind, (words, look) in _ARROWS.items()
        if kind in arrow_kinds
    ]
    rows = [markup(line, 18, _INK) for line in wrapped(scene.title, 90, 3)]
    rows += [
        f'<table border="0" cellspacing="4" cellpadding="3"><tr>{"".join(cells)}</tr></table>'
        for cells in (swatches, samples)
        if cells
    ]
    body = "".join(f'<tr><td align="left">{row}</td></tr>' for row in rows)
    return f'<<table border="0" cellspacing="0">{body}</table>>'
