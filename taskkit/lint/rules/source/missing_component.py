from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.declared import suggestion
from taskkit.lint.apps.source import AppSource
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import HELP, HOME, notes
from taskkit.lint.rules.source._examples import screens


@rule(
    "TK209",
    "missing-component",
    "error",
    AppSource,
    bad=notes(HOME, HELP) | screens('note("Empty")'),
    good=notes(HOME, HELP) | screens('note("Empty")', 'note("Ask us")'),
)
def check(source: AppSource) -> Iterator[Problem]:
    """A route names a `component` that the app's `screens.js` does not have.

    The bundled phone draws a route by calling the export of that name, so the page cannot be opened.
    """
    if source.screens is None or not source.complete:
        return
    known = {name for file in source.files.sources.values() for name in file.declared_names}
    for keys, route in source.declared.routes():
        name = route.component
        # Any other mention may be an export under that name.
        if (
            name
            and not source.files.definition(source.screens, name)
            and not any(source.screens.occurrences(name))
        ):
            message = f"the route {route.path} has the component {name}, which screens.js does not export"
            remedy = f"Write `export function {name}(page)`, or correct the name.{suggestion(name, known)}"
            yield source.declared.problem((*keys, "component"), name, message, remedy)
