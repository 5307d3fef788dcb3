from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.declared import DeclaredApp, path_of, suggestion, targets_of
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HOME, notes

_SEARCH = "{ path: '/search', queryParams: { q: 'string' } }"
_OPEN = "id: 'search.open', from: '/', to: '/search', searchParams: "


@rule(
    "TK112",
    "unknown-query-key",
    "warning",
    DeclaredApp,
    bad=notes(HOME, _SEARCH, transition=_OPEN + "{ query: 'string' }"),
    good=notes(HOME, _SEARCH, transition=_OPEN + "{ q: 'string' }"),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """A key of `searchParams` or `preserveParams` is one that no route in question has.

    It is in no state's `search` and not among the `queryParams`, so the graph knows nothing of it.
    """
    for branch in app.branches():
        if branch.to not in app.screens.routes:
            continue
        known = _query_keys(app, [branch.to])
        for key in branch.written.search_params or ():
            if key not in known:
                yield app.problem(
                    (*branch.keys, "searchParams", key),
                    f"{branch.transition.id} {key}",
                    f"{branch.transition.id} supplies `{key}`, which {branch.to} does not declare",
                    f"Add `{key}` to the route's `queryParams`, or correct it.{suggestion(key, known)}",
                )
    for keys, transition in app.transitions():
        paths = [*map(path_of, transition.origins), *targets_of(transition)]
        if not transition.preserve_params or app.parameters_at(paths) is None:
            continue
        known = _query_keys(app, paths)
        for index, key in enumerate(transition.preserve_params):
            if key not in known:
                yield app.problem(
                    (*keys, "preserveParams", index),
                    f"{transition.id} {key}",
                    f"{transition.id} preserves `{key}`, which is in the query of none of its routes",
                    f"Remove it, or declare it in `queryParams`.{suggestion(key, known)}",
                )


def _query_keys(app: DeclaredApp, paths: list[str]) -> set[str]:
    routes = [app.screens.routes[path] for path in paths]
    fixed = {key for route in routes for state in route.ui_states for key in state.search}
    return fixed.union(*(route.query_params for route in routes))
