"""An invented app, and a short way to bind it."""

from taskkit.nav.data.bound_graph import bind_graph
from taskkit.nav.declaration import Declaration
from taskkit.nav.graph import build_graph

DATA = {
    "plants": [
        {"id": "fern", "name": "Fern", "thirsty": True, "notes": [{"id": 1}, {"id": 2}]},
        {"id": "moss", "name": "Moss", "thirsty": False, "notes": []},
    ],
    "owner": {"favourite": "fern", "age": 1, "pet": None},
    "beds": {"south": {"size": 2}, "north": {"size": 5}},
    "seeds": [],
}


def source(ref, mapping=None, **more):
    return {"ref": ref, "paramMapping": mapping or {"id": "id"}, **more}


def move(name, start, to, data_source=None, **more):
    return {"id": name, "from": start, "to": to, "dataSource": data_source, **more}


def declaration(routes, transitions):
    routes = [{"path": route} if isinstance(route, str) else route for route in routes]
    return {
        "app": "garden",
        "routes": [{"path": "/", "entryPoint": "home"}, *routes],
        "transitions": transitions,
    }


def bind(routes, transitions, data=DATA, **options):
    declared = Declaration.model_validate(declaration(routes, transitions))
    return bind_graph(build_graph(declared), declared.transitions, data, source="test", **options)


def ids(graph):
    return [node.id for node in graph.nodes]


def ends(graph, name):
    return [(edge.source, edge.target) for edge in graph.edges if edge.id == name]


OPEN = move("open", "/", "/plant/:id", source("plants", labelField="name"))
