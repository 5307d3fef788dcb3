from __future__ import annotations

from collections.abc import Iterator

from pydantic import BaseModel

from taskkit.base.errors import nearest
from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HELP, HOME, notes
from taskkit.lint.rules.declarations._parts import parts
from taskkit.nav.declaration import Action, Case, Control, Route, ScrollContainer, Transition

_AVAILABILITY = ("always", "requires_prior_visit")
_TYPES = ("string", "number", "boolean")
_CHOICES: dict[type[BaseModel], dict[str, tuple[str, ...]]] = {
    Route: {"entry_point": ("none", "home", "deepLink", "both")},
    ScrollContainer: {"direction": ("vertical", "horizontal")},
    Action: {
        "behavior": ("toggle", "select", "input", "submit", "open", "close", "modify", "other"),
        "scope": ("item",),
    },
    Transition: {"mode": ("push", "replace"), "availability": _AVAILABILITY},
    Case: {"availability": _AVAILABILITY},
    Control: {
        "gesture": ("tap", "longPress", "doubleTap", "back"),
        "placement": ("content", "topbar", "tabbar", "fab", "drawer", "none"),
    },
}


@rule(
    "TK109",
    "invalid-value",
    "error",
    DeclaredApp,
    bad=notes(HOME, HELP, transition="id: 'help.open', from: '/', to: '/help', mode: 'modal'"),
    good=notes(HOME, HELP, transition="id: 'help.open', from: '/', to: '/help', mode: 'push'"),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """A field such as `mode`, `entryPoint`, `gesture` or a parameter's type has a value that does not exist.

    Nothing refuses it at run time: the default is silently used in its place.
    """
    for keys, name, part in parts(app):
        fields = type(part).model_fields
        values = [
            ([str(fields[field].alias)], getattr(part, field), choices)
            for field, choices in _CHOICES.get(type(part), {}).items()
        ]
        for field in ("params", "query_params", "search_params", "params_schema"):
            if field in fields:
                types = getattr(part, field) or {}
                values += [([str(fields[field].alias), key], value, _TYPES) for key, value in types.items()]
        for inner, value, choices in values:
            if value is not None and value not in choices:
                key, ranked = ".".join(inner), dict.fromkeys([*nearest(str(value), choices), *choices])
                message = f"`{key}` of {name} is {value!r}, which does not exist"
                yield app.problem(
                    (*keys, *inner), f"{key} of {name}", message, f"Write one of: {', '.join(ranked)}."
                )
