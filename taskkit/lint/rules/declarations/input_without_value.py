from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import notes, with_action

_INPUT = "id: 'list.title.input', behavior: 'input'"


@rule(
    "TK116",
    "input-without-value",
    "error",
    DeclaredApp,
    bad=notes(with_action(_INPUT)),
    good=notes(with_action(_INPUT + ", paramsSchema: { value: 'string' }")),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """An input action does not declare the `value` that is typed.

    A solution's step types `params.value`, so without it no task can say what to enter.
    """
    for keys, _, action in app.actions():
        if action.behavior == "input" and action.params_schema.get("value") not in ("string", "number"):
            message = f"the input action {action.id} has no text or number `value` in its `paramsSchema`"
            remedy = "Add `value: 'string'` to `paramsSchema`, or write `behavior: 'other'` if it is tapped."
            yield app.problem((*keys, "paramsSchema"), action.id, message, remedy)
