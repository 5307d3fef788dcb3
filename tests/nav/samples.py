"""An invented app, and short ways to write others."""

import json

from taskkit.nav.declaration import Declaration
from taskkit.nav.graph import build_graph


def route(path, *searches, actions=(), **fields):
    states = [{"id": f"{path}#{n}", "search": search} for n, search in enumerate(searches or [{}])]
    states[-1]["actions"] = [{"id": action, "label": action, "behavior": "toggle"} for action in actions]
    return {"path": path, "uiStates": states, **fields}


def move(name, source, to, **fields):
    return {"id": name, "from": source, "to": to, **fields}


def graph_of(routes, transitions):
    return build_graph(Declaration.model_validate({"app": "t", "routes": routes, "transitions": transitions}))


def triples(graph):
    return [(edge.source, edge.target, edge.id) for edge in graph.edges]


def write(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(value if isinstance(value, str) else json.dumps(value, indent=2), encoding="utf-8")
    return path


GARDEN = {
    "app": "garden",
    "routes": [
        route("/", entryPoint="home"),
        route("/beds"),
        route("/seeds"),
        route("/plant/:id", {}, {"sheet": "care", "tab": "water"}, actions=["plant.water.toggle"]),
        route("/shed", actions=["shed.lock.toggle"], entryPoint="deepLink"),
    ],
    "transitions": [
        move("beds.open", "/", "/beds", label="打开花圃"),
        move("seeds.open", "/", "/seeds"),
        move("plant.open", ["/beds", "/seeds"], "/plant/:id", params={"id": "string"}),
        move("care.open", "/plant/:id", "/plant/:id", search={"sheet": "care", "tab": "water"}),
        move("pond.open", "/beds", "/pond"),
    ],
}
