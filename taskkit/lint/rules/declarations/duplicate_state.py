from __future__ import annotations

from collections.abc import Iterator

from taskkit.base.jsonfile import KeyPath
from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import notes, with_states
from taskkit.nav.declaration import UiState
from taskkit.nav.screens import values_of


@rule(
    "TK105",
    "duplicate-state",
    "warning",
    DeclaredApp,
    bad=notes(with_states("id: 'list.base', search: {}", "id: 'list.menu', search: {}")),
    good=notes(with_states("id: 'list.base', search: {}", "id: 'list.menu', search: { menu: 'open' }")),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """Two states of a route have the same `search`, such as two base states.

    Only the query string tells states apart, whatever the order of its keys, so the two are one screen.
    """
    firsts: dict[tuple[KeyPath, frozenset[tuple[str, str]]], UiState] = {}
    for keys, route, state in app.states():
        if "search" not in state.model_fields_set:
            continue
        first = firsts.setdefault((keys[:2], frozenset(values_of(state.search).items())), state)
        if first is not state:
            yield app.problem(
                (*keys, "search"),
                state.id,
                f"the state {state.id} of {route.path} has the same `search` as {first.id}",
                "Give it a `search` of its own, or merge the two states.",
            )
