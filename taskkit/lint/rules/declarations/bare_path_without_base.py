from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HELP, notes, with_states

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
        states = app.screens.of_route.get(origin, []) if isinstance(origin, str) else []
        if states and all(state.search for state in states):
            yield app.problem(
                keys,
                f"{transition.id} {origin}",
                f"{transition.id} starts on the bare path {origin}, which has no base state",
                f"Write `{{ path: '{origin}', search: {{ {next(iter(states[0].search))}: '*' }} }}`.",
            )
