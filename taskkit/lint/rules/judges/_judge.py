"""What a task's judge is made of."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from taskkit.lint.project import Project
from taskkit.lint.rule import Problem
from taskkit.lint.tasks.definitions import Function
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.reads import reads_of

_CHECK_KEYS = frozenset({"field", "expected", "actual", "passed", "reason"})
_BRANCHES = (ast.If, ast.IfExp, ast.For, ast.While, ast.Try, ast.Match, ast.Raise, ast.Assert)


@dataclass(frozen=True)
class Check:
    """A dict that a judge spells out as one of its checks."""

    function: Function
    node: ast.expr
    entries: dict[str, ast.expr]

    @property
    def name(self) -> str:
        field = self.entries.get("field")
        return str(field.value) if isinstance(field, ast.Constant) else "passed"

    @property
    def title(self) -> str:
        return f"the check {self.name!r}" if self.name != "passed" else f"a check of {self.function.name}"

    def is_always(self, verdict: bool) -> bool:
        return is_constant(self.entries.get("passed"), verdict)

    def problem(self, message: str, remedy: str, key: str | None = None) -> Problem:
        return self.function.problem(self.node, key or self.name, message, remedy)


def is_constant(node: ast.AST | None, value: object) -> bool:
    return isinstance(node, ast.Constant) and node.value is value


def judge_functions(task: Task) -> list[Function]:
    """`check_goals` and `is_successful`, and what they call in the task's own classes and file."""
    known = task.project.shared(_functions_by_task)
    if task not in known:
        found = [method for name in ("check_goals", "is_successful") if (method := task.method(name))]
        for function in found:
            found += [callee for callee in _own_callees(task, function) if callee not in found]
        known[task] = found
    return known[task]


def _functions_by_task(_: Project) -> dict[Task, list[Function]]:
    return {}


def _own_callees(task: Task, function: Function) -> dict[Function, None]:
    callees: list[object] = []
    for call in function.calls:
        match call.func:
            case ast.Attribute(value=ast.Name(id="self"), attr=name):
                callees.append(task.method(name))
            case ast.Attribute(value=ast.Call(func=ast.Name(id="super")), attr=name):
                callees.append(task.method(name, after=function.owner))
            case ast.Name(id=name) if name in function.module.bindings:
                callee = task.resolve(call.func, function).data
                callees.append(callee if getattr(callee, "module", None) is function.module else None)
    return {callee: None for callee in callees if isinstance(callee, Function)}


def judge_uses(task: Task, *names: str) -> bool:
    """Whether the task's own judge takes one of these attributes or functions, or hands the task on."""
    functions = judge_functions(task)
    for function in functions:
        for node in function.nodes:
            match node:
                case ast.Attribute(attr=name) | ast.Name(id=name) if name in names:
                    return True
                case ast.Call(args=arguments) if any(getattr(a, "id", None) == "self" for a in arguments):
                    return True
    taken = reads_of(task, *(function for function in functions if function.is_method)).attributes
    return task.is_opaque or not taken.isdisjoint(names)


def defers_to_library(task: Task) -> bool:
    """Whether the library's `check_goals` runs: the task has none, or its own calls it."""
    own = [function for function in judge_functions(task) if function.name == "check_goals"]
    return (
        not own
        or task.is_opaque
        or any(isinstance(node, ast.Attribute) and node.attr == "check_goals" for node in own[-1].nodes)
    )


def checks_of(task: Task) -> Iterator[Check]:
    for function in judge_functions(task):
        for node in function.nodes:
            entries = _entries(node)
            if entries and isinstance(node, ast.expr) and _is_check(function, node, entries):
                yield Check(function, node, entries)


def _entries(node: ast.AST) -> dict[str, ast.expr]:
    """Empty unless the node is a dict whose keys are all spelt out."""
    match node:
        case ast.Dict(keys=keys, values=values):
            names = [key.value if isinstance(key, ast.Constant) else None for key in keys]
        case ast.Call(func=ast.Name(id="dict"), args=[], keywords=keywords):
            names, values = [keyword.arg for keyword in keywords], [keyword.value for keyword in keywords]
        case _:
            return {}
    return {} if None in names else dict(zip(map(str, names), values, strict=True))


def _is_check(function: Function, node: ast.expr, entries: dict[str, ast.expr]) -> bool:
    parent = function.parents[node]
    is_listed = isinstance(parent, ast.List | ast.ListComp)
    if function.name == "check_goals" and is_listed and isinstance(function.parents[parent], ast.Return):
        return True
    is_appended = isinstance(parent, ast.Call) and getattr(parent.func, "attr", None) == "append"
    is_whole = is_listed or is_appended or isinstance(parent, ast.Return)
    if "passed" in entries:
        return is_whole or "field" in entries
    is_completed = any(
        isinstance(other, ast.Subscript) and isinstance(other.ctx, ast.Store) for other in function.nodes
    )
    return is_whole and not is_completed and "field" in entries and len(_CHECK_KEYS & entries.keys()) > 1


def returned(function: Function) -> list[ast.expr]:
    return [node.value for node in function.nodes if isinstance(node, ast.Return) and node.value]


def has_branches(function: Function) -> bool:
    return any(isinstance(node, _BRANCHES) for node in function.nodes)


def always_passing_method(task: Task) -> Function | None:
    """The method that judges the task, if it passes whatever happened."""
    goals, whole = task.method("check_goals"), task.method("is_successful")
    if goals and not has_branches(goals):
        passing = [check.node for check in checks_of(task) if check.is_always(True)]
        match returned(goals):
            case [ast.List(elts=[_, *_] as items)] if all(item in passing for item in items):
                return goals
    decides = task.base == "BaseTask" and (goals is None or returns_no_checks(goals))
    if whole and decides and (results := returned(whole)) and all(is_constant(r, True) for r in results):
        return None if any(isinstance(node, ast.Raise | ast.Assert) for node in whole.nodes) else whole
    return None


def returns_no_checks(function: Function) -> bool:
    if any(isinstance(node, ast.Raise) for node in function.nodes):
        return False
    return all(isinstance(result, ast.List) and not result.elts for result in returned(function))


def has_answer(task: Task) -> bool:
    answer = task.attribute("answer")
    return bool(task.method("get_answer") or (answer and answer.data is not None))
