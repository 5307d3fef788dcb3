"""Reading the steps that an author gives: where to look, and the way to a record."""

from __future__ import annotations

import ast
from typing import Any

from pydantic import TypeAdapter, ValidationError

from taskkit.appmodel.calls import names_in
from taskkit.appmodel.format import Argument, Operation, OperationStep, Steps
from taskkit.appmodel.record_ways import choosing_step
from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.base.templates import escape, placeholder
from taskkit.program.schema import AppSchema
from taskkit.program.tree import LOOK, Call, Expr
from taskkit.program.values import Values, literals_of, written_out

_STEP_FORMS = 'Write "tag", tap(words), step("tag", name=value), or a step as the app\'s model has it.'


def read_look(values: Values, app: AppSchema, call: ast.Call, site: int) -> Call:
    steps, arguments = [], dict[str, Expr]()
    for node in call.args:
        match node:
            case ast.Dict():
                steps += _steps([written_out(node, dict, "a step")])
                continue
            case ast.Constant(value=str(tag)):
                params = {}
            case ast.Call(func=ast.Name(id="tap"), args=[words], keywords=[]):
                tag, params = "system.tap", {"text": words}
            case ast.Call(func=ast.Name(id="step"), args=[ast.Constant(value=str(tag))], keywords=named):
                params = {str(each.arg): each.value for each in named}
            case _:
                raise TaskkitError(f"`{ast.unparse(node)}` is no step", remedy=_STEP_FORMS)
        filled = {}
        for key, given in params.items():
            value = values.read(given)
            value = value if value.type.kind == "number" else values.types.mention([value]).arguments[0]
            own = f"value_{len(arguments)}"
            arguments[own], filled[key] = value, placeholder(own)
        steps.append(OperationStep(id=escape(tag), params=filled))
    options = literals_of(call, start=dict, end=str)
    for name in sorted(names_in([[*map(dict, steps)], options]) - arguments.keys()):
        if name not in values.scope:
            raise unknown_name("name", name, values.scope)
        arguments[name] = values.scope[name]
    signature = [
        Argument(name=name, type="record" if value.type.kind == "record" else "text")
        for name, value in arguments.items()
    ]
    way = Operation.model_construct(
        name=LOOK, arguments=signature, steps=steps, start=options.get("start", {})
    )
    return Call(site, "visit", app.id, way, arguments, call.lineno, end=options.get("end"))


def with_way(operation: Operation, node: ast.expr) -> Operation:
    """The steps take the place of its own, up to the one that chooses its record."""
    steps, known = _steps(written_out(node, list, "`via`")), [each.name for each in operation.arguments]
    if strays := sorted(names_in([*map(dict, steps)]) - {*known}):
        raise unknown_name(f"argument of {operation.name}", strays[0], known)
    if (at := choosing_step(operation)) is None:
        raise TaskkitError(f"{operation.name} chooses no record", remedy="Leave `via` out.")
    return operation.but(search_steps=[*steps, *operation.steps[at + 1 :]])


def _steps(written: list[Any]) -> list[OperationStep]:
    try:
        return TypeAdapter(Steps).validate_python(written)
    except ValidationError as error:
        raise TaskkitError(f"a step is malformed: {error.errors()[0]['msg']}", remedy=_STEP_FORMS) from None
