from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.declared import DeclaredApp, suggestion
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import notes
from taskkit.lint.rules.declarations._parts import parts

_DATA_SOURCE_KEYS = ("from", "ref", "paramMapping", "labelField", "filterFn")
# Keys that say something to people or editors only.
_REMARKS = ("description", "notes", "$schema", "$comment")


@rule(
    "TK110",
    "unknown-key",
    "warning",
    DeclaredApp,
    bad=notes("{ path: '/', states: [] }"),
    good=notes("{ path: '/', uiStates: [] }"),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """A part of a declaration has a key that the format does not know.

    It is ignored, so whatever it was meant to declare is lost.
    """
    found = []
    for keys, name, part in parts(app):
        if extra := [key for key in part.model_extra or () if keys or key != "appId"]:
            found.append(
                (keys, name, extra, [str(field.alias) for field in type(part).model_fields.values()])
            )
    for keys, transition, entry in app.data_sources():
        found.append((keys, f"the `dataSource` of {transition.id}", list(entry), list(_DATA_SOURCE_KEYS)))
    for keys, name, written, known in found:
        for key in written:
            if key not in known and key not in _REMARKS:
                remedy = f"Rename or remove it.{suggestion(key, known)}"
                yield app.problem(
                    (*keys, key), f"{key} of {name}", f"{name} has the unknown key `{key}`", remedy
                )
