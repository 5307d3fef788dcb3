"""A spec's goals as a program, so that the one judge pass writes their checks."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from taskkit.appmodel.format import Argument, Effect, Operation
from taskkit.base.templates import placeholder, placeholders_in, sole_placeholder
from taskkit.program.codegen.spec import TaskSpec
from taskkit.program.findings import Findings, NewRecord
from taskkit.program.judge import Judge
from taskkit.program.schema import Schema
from taskkit.program.tree import TEXT, Call, Constant, Expr, Picked, Program
from taskkit.program.types import Types


def typed_criteria(spec: TaskSpec) -> dict[str, Any]:
    """Those that hold what the solution types. `criteria` would refuse a space after it."""
    steps = (step for path in spec.optimal_paths for step in path if not isinstance(step, str))
    typed = {sole_placeholder(step.params.get("value")) for step in steps if ".select" not in step.id}
    texts = {name for name, each in spec.parameters.items() if name in typed and each.holds_text}
    return {
        path: goal
        for path, goal in spec.criteria.items()
        if path != "route" and sole_placeholder(goal) in texts
    }


def judge_of(spec: TaskSpec) -> Judge | None:
    """For the goals that no class attribute can state. Each calls an operation with that one effect."""
    calls = [_call(site, spec, effect) for site, effect in enumerate(_effects(spec))]
    program = Program(Path(spec.name), "", tuple(spec.apps), tuple(calls), ())
    findings = Findings(new_records={call.site: NewRecord({}, among=None) for call in calls})
    allowed = [*map(spec.absolute, spec.expected_changes)]
    return Judge(program, Types(Schema({}), program), findings, allowed) if calls else None


def _effects(spec: TaskSpec) -> Iterator[Effect]:
    for path, goal in typed_criteria(spec).items():
        yield Effect(kind="set", path=spec.absolute(path), value=goal)
    for member in spec.contains:
        path = spec.absolute(member.path)
        fields = {member.key: member.value} if member.key else {}
        yield Effect(kind="add" if member.present else "remove", path=path, value=member.value, fields=fields)
    for creation in spec.creates:
        yield Effect(kind="create", path=spec.absolute(creation.path), fields=creation.content)


def _call(site: int, spec: TaskSpec, effect: Effect) -> Call:
    """A constant in a new record becomes an argument, since a judge asks only for what a call gives."""
    arguments: dict[str, Expr] = {
        name: Picked(name, TEXT) for name in placeholders_in([effect.path, effect.value, effect.fields])
    }
    fields = dict(effect.fields)
    for at, (key, value) in enumerate(fields.items()):
        if not isinstance(value, str | list | dict) or not any(placeholders_in(value)):
            arguments[f"_{at}"] = Constant(value.format() if isinstance(value, str) else value, TEXT)
            fields[key] = placeholder(f"_{at}")
    operation = Operation.model_construct(
        name=spec.name,
        arguments=[Argument.model_construct(name=name, type="text") for name in arguments],
        effects=[effect.but(fields=fields)],
    )
    return Call(site, "goal", spec.apps[0], operation, arguments, 0)
