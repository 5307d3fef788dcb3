from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.declared import DeclaredApp, path_of
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HELP, notes, with_states
from taskkit.nav.screens import values_of

_TABS = with_states("id: 'list.all', search: { tab: 'all' }")


@rule(
    "TK121",
    "bare-path-without-base",
    "convention",
    DeclaredApp,
    bad=notes(_TABS, HELP, transition="id: 'help.open', from: '/', to: '/help'"),
    good=notes(
        _TABS, HELP, transition="id: 'help.open', from: { path: '/', search: { tab: '*' } }, to: '/help'"
    ),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """`from` is a bare path, but every state of that route has a `search`.

    The running app takes a bare path for any state, and the graph for the base state. The edges that dangle
    as a result are reported by `dangling-edge`.
    """
    for keys, transition, origin in app.origins():
        path = path_of(origin)
        is_bare = isinstance(origin, str) or not values_of(origin.search)
        states = app.screens.of_route.get(path, []) if is_bare else []
        if states and all(state.search for state in states):
            yield app.problem(
                keys,
                f"{transition.id} {path}",
                f"{transition.id} starts on the bare path {path}, which has no base state",
                f"Write `{{ path: '{path}', search: {{ {next(iter(states[0].search))}: '*' }} }}`.",
            )
