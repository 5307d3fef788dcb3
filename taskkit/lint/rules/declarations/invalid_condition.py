from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.declared import DeclaredApp, suggestion
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.declarations._examples import notes, with_states

# Each operator's operands, in every form that it has.
_OPERANDS: dict[str, list[tuple[str, ...]]] = {
    "always": [()],
    "not": [("item",)],
    "eq": [("ref", "equals"), ("left", "right")],
    **{op: [("items",)] for op in ("and", "or")},
    **{op: [("ref",)] for op in ("exists", "empty", "notEmpty")},
    **{op: [("ref", "value")] for op in ("equals", "notEquals")},
    **{op: [("ref", "param")] for op in ("memberOf", "paramEq", "paramNeq")},
    **{op: [("left", "right")] for op in ("in", "match", "gt", "gte", "lt", "lte")},
}
_STATE = "id: 'note.base', search: {},\n        stateCondition: { op: 'memberOf', ref: 'starred', param: "


@rule(
    "TK114",
    "invalid-condition",
    "error",
    DeclaredApp,
    bad=notes(with_states(_STATE + "'noteId' }", path="/note/:id")),
    good=notes(with_states(_STATE + "'id' }", path="/note/:id")),
)
def check(app: DeclaredApp) -> Iterator[Problem]:
    """A condition has an unknown `op`, lacks an operand, or tests a parameter that does not exist there.

    It can never be decided, so what it guards is kept whatever the data says.
    """
    for keys, owner, parameters, condition in app.conditions():
        op, parameter = str(condition.get("op", "")), condition.get("param")
        name = f"a condition of {owner}"
        if op not in _OPERANDS:
            message = f"{name} has the unknown `op` {op!r}" if op else f"{name} has no `op`"
            yield app.problem(
                (*keys, "op"), f"{owner} {op}", message, f"Write an operator.{suggestion(op, _OPERANDS)}"
            )
        elif lacking := min(
            ([key for key in form if key not in condition] for form in _OPERANDS[op]), key=len
        ):
            listed = " and ".join(f"`{key}`" for key in lacking)
            yield app.problem(
                keys, f"{owner} {op}", f"{name} lacks {listed}, which `{op}` needs", f"Add {listed}."
            )
        elif isinstance(parameter, str) and parameters is not None and parameter not in parameters:
            message = f"{name} tests the parameter `{parameter}`, which does not exist there"
            remedy = f"Name a parameter of the route or the control.{suggestion(parameter, parameters)}"
            yield app.problem((*keys, "param"), f"{owner} {parameter}", message, remedy)
