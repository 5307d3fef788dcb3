from __future__ import annotations

from collections.abc import Iterator

from taskkit.base.jsonfile import KeyPath
from taskkit.lint.apps.declared import DeclaredApp, path_parameters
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
        paths = [to for branch in transition.cases or [transition] if (to := branch.to or transition.to)]
        if (
            "params" in transition.model_fields_set
            and paths
            and all(to in app.screens.routes for to in paths)
        ):
            # A case may choose by a parameter, and a query value is handed over like one.
            spare = set(transition.params if transition.cases else transition.search_params)
            yield from _compare(
                app, keys, f"the transition {transition.id}", list(transition.params), paths, spare
            )


def _compare(
    app: DeclaredApp, keys: KeyPath, name: str, given: list[str], paths: list[str], spare: set[str]
) -> Iterator[Problem]:
    needed = {parameter: path for path in paths for parameter in path_parameters(path)}
    lacking = [parameter for parameter in needed if parameter not in given]
    surplus = [key for key in given if key not in needed and key not in spare and not paths[0].endswith("*")]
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
