from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import notes, with_action

_STAR = "id: 'list.star.toggle', scope: 'item'"


@rule(
    "TK117",
    "item-without-identifier",
    "error",
    DeclaredApp,
    bad=notes(with_action(_STAR)),
    good=notes(with_action(_STAR + ", paramsSchema: { noteId: 'string' }")),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """An action on one item of a list has no parameter that says which item.

    Every row then carries the same tag, and a solution cannot choose between them.
    """
    for keys, _, action in app.actions():
        types = [kind for key, kind in action.params_schema.items() if key not in ("value", "to")]
        if action.scope == "item" and "string" not in types and "number" not in types:
            message = f"the action {action.id} has `scope: 'item'`, but no identifier in its `paramsSchema`"
            remedy = "Add one, such as `paramsSchema: { itemId: 'string' }`."
            yield app.problem((*keys, "scope"), action.id, message, remedy)
