"""A plain program as a task spec, for an author who would rather go on from data."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from taskkit.appmodel.calls import names_in
from taskkit.appmodel.format import Effect
from taskkit.base.templates import placeholder
from taskkit.program.calls import Bound
from taskkit.program.codegen.spec import TaskSpec
from taskkit.program.declaration import ROUTE, Declaration
from taskkit.program.expressions import Computed
from taskkit.program.findings import Row
from taskkit.program.judge import home_and_id
from taskkit.program.schema import EACH
from taskkit.program.task_class import Instance, TaskClass
from taskkit.program.tree import Picked

_COPIED = ("templates", "apps", "objective", "composition", "difficulty", "capabilities", "answer_fields")


def spec_of(written: TaskClass, name: str, declaration: Declaration, start: Instance) -> TaskSpec | None:
    """It has the same goals and steps, and no decoys. None if a spec cannot say them."""
    program = written.program
    columns, attributes = declaration.columns, written.attributes(declaration, start.params)
    if not (columns and declaration.paths) or declaration.starter.said or program.calls("given"):
        return None
    spec: dict[str, Any] = {key: attributes[key] for key in _COPIED if key in attributes}
    spec |= {"criteria": {}, "contains": [], "creates": [], "start": {}, "expected_changes": []}
    try:
        for call in declaration.program.calls("goal", "visit"):
            _add_call(spec, declaration, Bound(call, declaration.types))
        spec |= {"name": name, "answer": declaration.answer, "optimal_paths": declaration.paths}
        spec["expected_changes"] = [each for each in spec["expected_changes"] if each not in spec["criteria"]]
        entries = (each for rows in columns.draws for each in _parameters(written, declaration, rows, spec))
        return TaskSpec.model_validate(spec | {"parameters": dict(entries)})
    except (Computed, ValueError):
        return None


def _add_call(spec: dict[str, Any], declaration: Declaration, bound: Bound) -> None:
    call, relative = bound.call, declaration.relative
    spec["start"] |= {relative(path): value for path, value in bound.declared(call.operation.start).items()}
    if call.end is not None:
        spec["criteria"][ROUTE] = bound.declared(call.end)
    for effect in bound.asked if call.role == "goal" else ():
        _add_goal(spec, declaration, bound, effect)
    changes = declaration.judge.changes_of(call) if call.role == "goal" else declaration.findings.traces
    changes = [re.sub(r"\[\w+=\*]\[(?=\w)", "[", each) for each in changes]
    # A spec has no star for the records that an agent looks at, so it allows the solution's own.
    for own in (each.name for each in bound.ids().values() if isinstance(each, Picked)):
        changes = [each.replace("=*]", f"={placeholder(own)}]") for each in changes]
    allowed = [*spec["expected_changes"], *(relative(each) for each in changes if "=*]" not in each)]
    spec["expected_changes"] = list(dict.fromkeys(allowed))


def _add_goal(spec: dict[str, Any], declaration: Declaration, bound: Bound, effect: Effect) -> None:
    path = declaration.relative(bound.declared(effect.path))
    if effect.kind == "set" and bound.moment(effect) is None:
        spec["criteria"][path] = bound.declared(effect.value)
        if not names_in(effect.value) and effect.before is not None and not isinstance(effect.value, bool):
            spec["start"][path] = effect.before
    elif effect.kind in ("add", "remove"):
        goal = {"path": path, "value": bound.declared(effect.value), "present": effect.kind == "add"}
        spec["contains"].append(goal)
    elif effect.kind == "delete" and (key := re.search(r"\[(\w+)=[^]]*]$", path)):
        home, own = home_and_id(path)
        spec["contains"].append({"path": home, "value": own, "key": key[1], "present": False})
    elif effect.kind == "create" and not any(bound.moment(effect, key) for key in effect.fields):
        asked = {k: v for k, v in effect.fields.items() if v is True or (names_in(v) and bound.is_given(v))}
        spec["creates"].append({"path": path, "content": bound.declared(asked)})
    else:
        raise Computed


def _parameters(
    written: TaskClass, declaration: Declaration, rows: Sequence[Row], spec: dict[str, Any]
) -> Iterator[tuple[str, dict[str, Any]]]:
    assert declaration.columns is not None
    name, *others = rows[0]
    if found := declaration.columns.sampled_list(rows):
        path, fields = found
        key = written.types.schema.at(path).key(path + EACH)
        only = {str(key): [row[own] for row in rows for own in fields if fields[own] == key]}
        yield f"_{name}", {"source": path, "fields": fields, "only": only}
        for own, default in rows[0].items():
            yield own, {"type": "int" if isinstance(default, int) else "string", "default": default}
        return
    values = [row[name] for row in rows]
    labels = written.labels(written.types.picks[name], values)
    if len(others) == 1 and isinstance(rows[0][others[0]], bool):  # a switch that stores its opposite
        spec["templates"] = [
            each.replace(placeholder(name), placeholder(others[0])) for each in spec["templates"]
        ]
        name, values = others[0], [row[others[0]] for row in rows]
        others = []
    listed = dict(zip(labels, values, strict=True)) if labels else values
    yield (
        name,
        {"type": "bool" if isinstance(values[0], bool) else "enum", "values": listed, "default": values[0]},
    )
    for own in others:
        table = {str(row[own]): row[name] for row in rows}
        if len(table) < len(rows) or own in written.types.picks:
            raise Computed
        yield own, {"type": "string", "default": str(rows[0][own]), "follows": name, "table": table}
