from __future__ import annotations

from collections.abc import Iterator

from taskkit.base.jsonfile import KeyPath
from taskkit.lint.apps.declared import DeclaredApp, path_of, path_parameters, targets_of
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HOME, NOTE, notes


@rule(
    "TK111",
    "path-parameter-mismatch",
    "warning",
    DeclaredApp,
    bad=notes(
        HOME, NOTE, transition="id: 'note.open', from: '/', to: '/note/:id', params: { noteId: 'string' }"
    ),
    good=notes(
        HOME, NOTE, transition="id: 'note.open', from: '/', to: '/note/:id', params: { id: 'string' }"
    ),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """The `params` of a route or a transition are not the `:parameters` of its path.

    Solutions supply what `params` lists. A parameter left out cannot be filled, and one too many is dropped.
    """
    for keys, route in app.routes():
        yield from _compare(app, keys, f"the route {route.path}", list(route.params), [route.path], set())
    for keys, transition in app.transitions():
        paths = targets_of(transition)
        if "params" not in transition.model_fields_set or not paths or app.parameters_at(paths) is None:
            continue
        # A parameter of the page that is left is inherited, and a query value is handed over like one.
        inherited = [set(path_parameters(path_of(origin))) for origin in transition.origins]
        optional = set(transition.search_params).union(set.intersection(*inherited) if inherited else ())
        if transition.cases:
            optional |= transition.params.keys()  # a case may choose by any of them
        name = f"the transition {transition.id}"
        yield from _compare(app, keys, name, list(transition.params), paths, optional)


def _compare(
    app: DeclaredApp, keys: KeyPath, name: str, given: list[str], paths: list[str], optional: set[str]
) -> Iterator[Problem]:
    needed = {parameter: path for path in paths for parameter in path_parameters(path)}
    lacking = [parameter for parameter in needed if parameter not in given and parameter not in optional]
    surplus = [
        key for key in given if key not in needed and key not in optional and not paths[0].endswith("*")
    ]
    for parameter in lacking:
        remedy = (
            f"Rename `{surplus.pop(0)}` to `{parameter}`."
            if surplus
            else f"Add `{parameter}: 'string'` to `params`."
        )
        message = f"`params` of {name} lacks `{parameter}`, which {needed[parameter]} needs"
        yield app.problem((*keys, "params"), f"{parameter} of {name}", message, remedy)
    for key in surplus:
        message = f"`params` of {name} has `{key}`, but {paths[0]} has no :{key}"
        remedy = "Remove it. A value for the query belongs in `searchParams` and the route's `queryParams`."
        yield app.problem((*keys, "params", key), f"{key} of {name}", message, remedy)
