"""A task spec as a program, so that the same passes write its judge, its start state and its class."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from taskkit.appmodel.format import AppModel, Argument, Effect, Operation, Option
from taskkit.appmodel.world import World
from taskkit.base.templates import placeholder, placeholders_in, sole_placeholder, strict
from taskkit.program.codegen.spec import Parameter, TaskSpec, as_data
from taskkit.program.declaration import ROUTE
from taskkit.program.findings import Findings, NewRecord
from taskkit.program.lexicon import Lexicon
from taskkit.program.schema import AppSchema, Schema
from taskkit.program.task_class import TaskClass
from taskkit.program.tree import (
    TEXT,
    Apply,
    Ask,
    Call,
    Constant,
    Expr,
    Mention,
    Pick,
    Picked,
    Program,
    Stated,
)
from taskkit.program.types import Types
from taskkit.source.python_literals import Code
from taskkit.state.paths import Filter, Key, parse

_COPIED = (
    "objective", "composition", "difficulty", "max_steps", "capabilities", "answer", "answer_fields",
    "answer_hint", "optimal_paths", "waivers",
)  # fmt: skip
_NEEDS_CODE = {"only", "without", "having", "follows", "table"}
_KEY = re.compile(r"[^.\[\]]+(\[\w+=[^]]+])?")
_RECORD = re.compile(r"(.*)\[(\w+)=([^]]*)]")


@dataclass(frozen=True)
class _Change:
    """One entry of a spec. It becomes a call of an operation that has just this effect."""

    effect: Effect
    role: Literal["goal", "given"] = "goal"
    is_declared: bool = False
    starts_unmet: bool = False
    choices: tuple[Any, ...] = ()
    """Of a value that is one of several."""


def class_of(spec: TaskSpec, lexicon: Lexicon) -> TaskClass:
    """A spec needs no app model, so the program's apps are blank."""
    typed = _typed_criteria(spec)
    changes = [*_givens(spec), *_criteria(spec, typed), *_list_goals(spec)]
    calls = [_call(site, spec, change) for site, change in enumerate(changes)]
    if ROUTE in spec.criteria:
        calls.append(Call(len(calls), "visit", spec.apps[0], Operation.model_construct(), {}, 0, end=""))
    answer = Constant(spec.answer, TEXT)
    questions = [Ask("", answer, Mention((answer,), ()), 0)] * (spec.answer is not None)
    attributes = {name: as_data(getattr(spec, name)) for name in _COPIED} | {
        "parameters": {name: _parameter(each) for name, each in spec.parameters.items()},
        "criteria": {path: goal for path, goal in spec.criteria.items() if path not in typed},
        "expected_changes": list(dict.fromkeys([*typed, *spec.expected_changes])),
    }
    stated = Stated(
        {name: value for name, value in attributes.items() if value not in (None, [], {})},
        spec.doc,
        checked=frozenset(site for site, each in enumerate(changes) if not each.is_declared),
        undone=frozenset(site for site, each in enumerate(changes) if each.starts_unmet and spec.invert),
        unwatched=frozenset(map(spec.absolute, spec.expected_changes)),
        followers={name: _follower(each) for name, each in spec.parameters.items() if each.follows},
    )
    names = {name for call in calls for name, value in call.arguments.items() if value == Picked(name, TEXT)}
    picks, apps = tuple(Pick(name, TEXT, 0) for name in sorted(names)), tuple(spec.apps)
    program = Program(
        Path(spec.name), "", apps, (*calls, *questions), picks, tuple(spec.templates), stated=stated
    )
    findings = Findings(
        new_records={call.site: NewRecord({}, among=None) for call in calls},
        agent_actions=min(map(len, spec.optimal_paths), default=1),
    )
    blank = {app: World(app, {"apps": {app: {}}, "os": {}}, {}) for app in apps}
    schema = Schema({app: AppSchema(AppModel(app=app), blank[app], app, lexicon, lexicon) for app in apps})
    return TaskClass(program, Types(schema, program), findings)


def _typed_criteria(spec: TaskSpec) -> list[str]:
    """Those that hold what the solution types. `criteria` would refuse a space after it."""
    steps = (step for path in spec.optimal_paths for step in path if not isinstance(step, str))
    typed = {sole_placeholder(step.params.get("value")) for step in steps if ".select" not in step.id}
    texts = {name for name, each in spec.parameters.items() if name in typed and each.holds_text}
    return [path for path, goal in spec.criteria.items() if path != ROUTE and sole_placeholder(goal) in texts]


def _givens(spec: TaskSpec) -> Iterator[_Change]:
    for path, value in _leaves({spec.absolute(path): value for path, value in spec.start.items()}):
        if value is None and (record := _RECORD.fullmatch(path)):
            home, key, own = record.groups()
            yield _Change(Effect(kind="remove", path=home, value=own, fields={key: own}), "given")
        else:
            yield _Change(Effect(kind="set", path=path, value=value), "given")


def _leaves(patch: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """An object is merged into the one that is there."""
    for path, value in patch.items():
        if value and isinstance(value, dict) and all(map(_KEY.fullmatch, value)):
            yield from _leaves({f"{path}.{key}": inner for key, inner in value.items()})
        else:
            yield path, value


def _criteria(spec: TaskSpec, typed: list[str]) -> Iterator[_Change]:
    for path, goal in spec.criteria.items():
        if path != ROUTE:
            whole, choices = spec.absolute(path), _choices(spec, goal)
            is_free = _is_writable(whole) and whole not in map(spec.absolute, spec.start)
            yield _Change(
                Effect(kind="set", path=whole, value=goal),
                is_declared=path not in typed,
                starts_unmet=is_free and len(choices) > 1,
                choices=choices,
            )


def _choices(spec: TaskSpec, goal: object) -> tuple[Any, ...]:
    parameter = spec.parameters.get(sole_placeholder(goal) or "")
    if isinstance(goal, bool) or (parameter and parameter.type == "bool"):
        return (False, True)
    return tuple(dict.fromkeys(parameter.stored_values)) if parameter else ()


def _is_writable(path: str) -> bool:
    return all(
        isinstance(part, Key) or (isinstance(part, Filter) and "." not in part.field) for part in parse(path)
    )


def _list_goals(spec: TaskSpec) -> Iterator[_Change]:
    for member in spec.contains:
        path, fields = spec.absolute(member.path), {member.key: member.value} if member.key else {}
        effect = Effect(
            kind="add" if member.present else "remove", path=path, value=member.value, fields=fields
        )
        is_free = path not in map(spec.absolute, spec.start)
        yield _Change(effect, starts_unmet=is_free and (member.present or not member.key))
    for creation in spec.creates:
        yield _Change(Effect(kind="create", path=spec.absolute(creation.path), fields=creation.content))


def _call(site: int, spec: TaskSpec, change: _Change) -> Call:
    """A constant goal becomes an argument, since the passes heed only what a call gives."""
    effect = change.effect
    path, value, fields = strict([effect.path, effect.value, effect.fields])
    given: dict[str, Expr] = {name: Picked(name, TEXT) for name in placeholders_in([path, value, fields])}
    for at, (key, own) in enumerate(fields.items()):
        if not isinstance(own, str | list | dict) or not any(placeholders_in(own)):
            given[f"_{at}"] = Constant(own.format() if isinstance(own, str) else own, TEXT)
            fields[key] = placeholder(f"_{at}")
    arguments = [Argument.model_construct(name=name, type="text") for name in given]
    if change.choices:
        given["_goal"] = given.get(sole_placeholder(value) or "", Constant(value, TEXT))
        options = [Option(label=str(each), stored=each) for each in change.choices]
        arguments.append(Argument.model_construct(name="_goal", type="option", options=options))
        value = "{_goal.stored}"
    operation = Operation.model_construct(
        name=spec.name, arguments=arguments, effects=[effect.but(path=path, value=value, fields=fields)]
    )
    return Call(site, change.role, spec.apps[0], operation, given, 0)


def _parameter(parameter: Parameter) -> dict[str, Any]:
    entry = parameter.model_dump(exclude_none=True, exclude=_NEEDS_CODE)
    if not parameter.needs_sampler:
        return entry
    only, among = dict(parameter.only), ""
    if only:
        among = ", {!r}, {!r}".format(*only.popitem())
    tests = [f"read(each, {key!r})" for key in parameter.having]
    tests += [f"read(each, {key!r}) in {values!r}" for key, values in only.items()]
    tests += [f"read(each, {key!r}) not in {values!r}" for key, values in parameter.without.items()]
    where = f", where=lambda each: {' and '.join(tests)}" * bool(tests)
    sampler = Code(f"one_record({entry.pop('source')!r}, {entry['fields']!r}{among}{where})")
    return {"sampler": sampler, **entry, "fields": {name: name for name in entry["fields"]}}


def _follower(parameter: Parameter) -> Expr:
    table = Constant({value: own for own, value in parameter.table.items()}, TEXT)
    return Apply("table", (Picked(str(parameter.follows), TEXT), table), TEXT)
