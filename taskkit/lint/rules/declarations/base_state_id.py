from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import notes, with_states
from taskkit.nav.screens import values_of


@rule(
    "TK120",
    "base-state-id",
    "convention",
    DeclaredApp,
    bad=notes(with_states("id: 'list.main', search: {}")),
    good=notes(with_states("id: 'list.base', search: {}")),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """The state with an empty `search` is not named `*.base`.

    MobileGym's readers and its checker tell a route's plain look by that name.
    """
    for keys, route, state in app.states():
        if (
            {"id", "search"} <= state.model_fields_set
            and not values_of(state.search)
            and not state.id.endswith(".base")
        ):
            message = f"{state.id} is the base state of {route.path}, but its id does not end in .base"
            yield app.problem(
                (*keys, "id"), state.id, message, f"Write `id: '{state.id.rsplit('.', 1)[0]}.base'`."
            )
