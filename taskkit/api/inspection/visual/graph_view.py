"""An app's graph as SVG, with what each of its shapes stands for."""

from __future__ import annotations

from functools import cache

from pydantic import BaseModel, Field

from taskkit.nav.model import Edge, NavGraph
from taskkit.nav.picture.dot import Drawing, arrow_kind
from taskkit.nav.picture.render import chinese_font, drawing_of, lay_out
from taskkit.nav.picture.scene import View, compose

WHOLE_UP_TO = 300
NEIGHBOURHOOD = 100
DOT_SECONDS = 60

font = cache(chinese_font)


class BoxView(BaseModel):
    kind: str
    screens: list[str]
    folded: list[str] = Field(description="The keys of the edges that leave it and have no arrow.")


class ArrowView(BaseModel):
    kind: str
    source: str
    target: str
    edges: list[str]


class IndexedScreen(BaseModel):
    id: str
    description: str
    actions: dict[str, str] = Field(description="Labels by id.")
    transitions: dict[str, str] = Field(description="Those that lead here.")


class GraphView(BaseModel):
    """`boxes` and `arrows` go by their ids in `svg`. `screens` has all, drawn or not."""

    app: str
    entry: str
    svg: str
    boxes: dict[str, BoxView]
    arrows: dict[str, ArrowView]
    screens: list[IndexedScreen]
    edges: int
    around: str | None = Field(description="The centre, if only a neighbourhood is drawn.")


def edge_key(source: str, transition: str, target: str) -> str:
    return f"{source}\n{transition}\n{target}"


def key_of(edge: Edge) -> str:
    return edge_key(edge.source, edge.id, edge.target)


def centre_of(graph: NavGraph, by_route: bool, around: str | None) -> str | None:
    """None if the whole graph is to be drawn."""
    boxes = {node.route_path if by_route else node.id for node in graph.nodes}
    if len(boxes) <= WHOLE_UP_TO:
        return None
    return around if around and around in graph else graph.entry


def drawing_for(graph: NavGraph, by_route: bool, centre: str | None) -> Drawing:
    view = View(by_route, around=[centre], nearest=NEIGHBOURHOOD) if centre else View(by_route)
    return drawing_of(compose(graph, view, graph.app), font(), heading=False)


def graph_view(graph: NavGraph, by_route: bool, centre: str | None) -> GraphView:
    drawing = drawing_for(graph, by_route, centre)
    names = {box.key: name for name, box in drawing.boxes.items()}
    arrivals: dict[str, dict[str, str]] = {}
    for edge in graph.edges:
        arrivals.setdefault(edge.target, {})[edge.id] = edge.label
    return GraphView(
        app=graph.app,
        entry=graph.entry,
        svg=lay_out(drawing, "", "svg", DOT_SECONDS).decode(),
        boxes={
            name: BoxView(
                kind=box.kind,
                screens=[node.id for node in box.nodes if not node.missing],
                folded=list(map(key_of, box.folded)),
            )
            for name, box in drawing.boxes.items()
        },
        arrows={
            name: ArrowView(
                kind=arrow_kind(arrow),
                source=names[arrow.source],
                target=names[arrow.target],
                edges=list(map(key_of, arrow.edges)),
            )
            for name, arrow in drawing.arrows.items()
        },
        screens=[
            IndexedScreen(
                id=node.id,
                description=node.description,
                actions={action.id: action.label for action in node.actions},
                transitions=arrivals.get(node.id, {}),
            )
            for node in graph.nodes
        ],
        edges=len(graph.edges),
        around=centre,
    )
