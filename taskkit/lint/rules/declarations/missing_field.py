from __future__ import annotations

from collections.abc import Iterator

from pydantic import BaseModel

from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HOME, notes
from taskkit.lint.rules.declarations._parts import parts
from taskkit.nav.declaration import Action, Case, Control, Route, Transition, UiState

# What to write for each field that a part needs.
_NEEDED: dict[type[BaseModel], dict[str, str]] = {
    Route: {
        "component": "the name of the function that draws the page",
        "entryPoint": "'none', or 'home' for the first page",
    },
    UiState: {
        "id": "a name such as 'list.base'",
        "search": "{} for the base state, else the query that shows it, such as { menu: 'open' }",
    },
    Action: {
        "label": "the words on its control",
        "behavior": "'toggle', 'select', 'input', 'submit' or 'other'",
    },
    Transition: {
        "to": "the path that it leads to",
        "label": "the words on its control",
        "mode": "'push' or 'replace'",
        "search": "{}, or the query of the state that it opens",
        "searchParams": "{}, or the type of each query value that the control supplies",
        "params": "{}, or the type of each parameter of `to`",
        "ui": "{ placement: 'content', icon: '', gesture: 'tap' }",
    },
    Control: {"gesture": "'tap', 'longPress' or 'doubleTap'"},
    Case: {"when": "a condition, or { op: 'always' } for the last case"},
}


@rule(
    "TK108",
    "missing-field",
    "error",
    DeclaredApp,
    bad=notes("{ path: '/', component: 'List' }"),
    good=notes(HOME),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """A part of a declaration lacks a field that the format requires.

    taskkit assumes a default to draw the graph, but MobileGym's analyzer and runtime stop at such a part.
    """
    if not (app.document.value.get("app") or app.document.value.get("appId")):
        yield app.problem((), "app", "the declaration has no `app`", f"Add `app: '{app.app}'`.")
    for keys, name, part in parts(app):
        fields = type(part).model_fields
        given = {fields[field].alias for field in part.model_fields_set if field in fields}
        if isinstance(part, Transition) and part.cases and all(case.to for case in part.cases):
            given.add("to")
        for key, value in _NEEDED.get(type(part), {}).items():
            if key not in given:
                yield app.problem(
                    keys, f"{key} of {name}", f"{name} has no `{key}`", f"Add `{key}`: {value}."
                )
    for keys, transition, entry in app.data_sources():
        for key, value in (
            ("ref", "the path of a list in the app's data"),
            ("paramMapping", "{ parameter: 'field' }"),
        ):
            if key not in entry:
                name = f"the `dataSource` of {transition.id}"
                yield app.problem(
                    keys, f"{key} of {name}", f"{name} has no `{key}`", f"Add `{key}`: {value}."
                )
