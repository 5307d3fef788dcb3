from __future__ import annotations

from collections.abc import Iterator

from taskkit.base.jsonfile import KeyPath
from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import notes, with_states


@rule(
    "TK104",
    "duplicate-id",
    "error",
    DeclaredApp,
    bad=notes(with_states("id: 'list.base', search: {}", "id: 'list.base', search: { menu: 'open' }")),
    good=notes(with_states("id: 'list.base', search: {}", "id: 'list.menu', search: { menu: 'open' }")),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """Two routes have one path, or two transitions, states or actions have one id.

    Only the first is ever found. An action may be offered by several states of one route, if it is the same.
    """
    named = [("route", route.path, (*keys, "path")) for keys, route in app.routes()]
    named += [("transition", transition.id, (*keys, "id")) for keys, transition in app.transitions()]
    named += [
        ("state", state.id, (*keys, "id"))
        for keys, _, state in app.states()
        if "id" in state.model_fields_set
    ]
    named += [("action", action.id, (*keys, "id")) for keys, _, action in app.actions()]
    firsts: dict[tuple[str, str], KeyPath] = {}
    for kind, name, keys in named:
        first = firsts.setdefault((kind, name), keys)
        if first != keys:
            remedy = f"Rename or remove one of the two. The first is on line {app.document.line_of(first)}."
            yield app.problem(keys, f"{kind} {name}", f"the {kind} {name} is declared twice", remedy)
