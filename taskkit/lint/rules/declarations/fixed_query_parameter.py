from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import notes
from taskkit.nav.screens import values_of

_ROUTE = "{ path: '/', uiStates: [{ id: 'list.menu', search: { menu: 'open' } }], queryParams: "


@rule(
    "TK122",
    "fixed-query-parameter",
    "convention",
    DeclaredApp,
    bad=notes(_ROUTE + "{ menu: 'string' } }"),
    good=notes(_ROUTE + "{} }"),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """A key is both fixed by a state's `search` and free in the route's `queryParams`.

    The screen's id then has the key twice, and transitions that supply it do not lead to that state.
    """
    for keys, route in app.routes():
        for key in route.query_params:
            if state := next((state for state in route.ui_states if key in values_of(state.search)), None):
                message = f"`{key}` is in `queryParams` of {route.path}, but the state {state.id} fixes it"
                remedy = "Keep it in `search` if its values are few and known, else in `queryParams`."
                yield app.problem((*keys, "queryParams", key), f"{route.path} {key}", message, remedy)
