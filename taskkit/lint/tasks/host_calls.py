"""Calls that make a task depend on the machine it runs on: its clock, or unseeded chance."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from taskkit.lint.project import Project
from taskkit.lint.rule import Problem
from taskkit.lint.tasks.definitions import External, Function, dotted_name
from taskkit.lint.tasks.evaluator import Evaluator
from taskkit.lint.tasks.model import Task, TaskCode, TaskFile
from taskkit.lint.tasks.names import Scope
from taskkit.lint.tasks.parameters import parameters_of
from taskkit.lint.tasks.values import Value

_CLOCKS = frozenset({
    "datetime.date.today", "datetime.datetime.today", "datetime.datetime.now", "datetime.datetime.utcnow",
    "time.time", "time.time_ns",
})  # fmt: skip
# These read the clock only when they have no more than so many arguments.
_CLOCKS_BY_DEFAULT = {
    "time.localtime": 0,
    "time.gmtime": 0,
    "time.ctime": 0,
    "time.asctime": 0,
    "time.strftime": 1,
}
_GENERATORS = ("random.Random", "numpy.random.default_rng", "numpy.random.RandomState")
_CHANCE = ("random.", "numpy.random.", "secrets.", "uuid.uuid1", "uuid.uuid4", "os.urandom")
_ATTRIBUTES = ("templates", "criteria", "answer", "answer_fields", "expected_changes")


@dataclass(frozen=True)
class HostCall:
    name: str
    node: ast.Call
    file: Path

    @property
    def is_clock(self) -> bool:
        return self.name in _CLOCKS or len(self.node.args) <= _CLOCKS_BY_DEFAULT.get(self.name, -1)

    @property
    def is_chance(self) -> bool:
        if self.name in _GENERATORS:
            seeds = [*self.node.args, *(keyword.value for keyword in self.node.keywords)]
            return all(isinstance(seed, ast.Constant) and seed.value is None for seed in seeds)
        return self.name.startswith(_CHANCE) and not self.name.endswith(".seed")

    def problem(self, message: str, remedy: str) -> Problem:
        return Problem(self.name, message, remedy, self.node.lineno, file=self.file)


def host_calls(subject: TaskCode, *, in_replaced_defaults: bool) -> list[HostCall]:
    """A task answers for the calls in its class. One in shared code goes to the first file that needs it."""
    if isinstance(subject, Task):
        return [call for call in _calls_of(subject)[in_replaced_defaults] if _is_inside(call, subject)]
    assert isinstance(subject, TaskFile)
    owners = subject.project.shared(_owners)
    outside = (
        call
        for task in subject.tasks
        for call in _calls_of(task)[in_replaced_defaults]
        if not _is_inside(call, task)
    )
    return [
        call
        for call in dict.fromkeys(outside)
        if owners.setdefault((call, in_replaced_defaults), subject.file) == subject.file
    ]


def _owners(_: Project) -> dict[tuple[HostCall, bool], Path]:
    return {}


def _by_task(_: Project) -> dict[Task, tuple[list[HostCall], list[HostCall]]]:
    return {}


def _by_function(_: Project) -> dict[Function, list[HostCall]]:
    return {}


def _is_inside(call: HostCall, task: Task) -> bool:
    last = (task.node and task.node.end_lineno) or 0
    return call.file == task.file and task.line <= call.node.lineno <= last


def _calls_of(task: Task) -> tuple[list[HostCall], list[HostCall]]:
    """Those that decide an episode, and those that only make a default which sampling replaces."""
    found = task.project.shared(_by_task)
    if task not in found:
        values = list(filter(None, map(task.attribute, _ATTRIBUTES)))
        defaults: list[Value] = []
        for parameter in parameters_of(task):
            for key, value in parameter.entry.items():
                (defaults if key.data == "default" and not parameter.is_fixed else values).append(value)
        deciding = _reached_from(task, values, list(task.methods.values()))
        found[task] = deciding, [call for call in _reached_from(task, defaults, []) if call not in deciding]
    return found[task]


def _reached_from(task: Task, values: list[Value], functions: list[Function]) -> list[HostCall]:
    parts = [part for value in values for part in value.walk() if not part.children]
    calls: list[HostCall] = []
    for callee, call, file in _calls_in_declarations(task, [part for part in parts if not part.known]):
        if isinstance(callee, External):
            calls.append(HostCall(callee.name, call, file))
        elif isinstance(callee, Function):
            functions.append(callee)
    known = task.project.shared(_by_function)
    for function in task.reached(
        [*functions, *(part.data for part in parts if isinstance(part.data, Function))]
    ):
        if function not in known:
            known[function] = [
                HostCall(callee.name, call, function.file)
                for call, callee in task.callees(function)
                if isinstance(callee, External) and not callee.name.startswith("builtins.")
            ]
        calls += known[function]
    return [call for call in dict.fromkeys(calls) if call.is_clock or call.is_chance]


def _calls_in_declarations(task: Task, unknown: list[Value]) -> Iterator[tuple[object, ast.Call, Path]]:
    """What is called, on import, to make these values and the constants that they use."""
    evaluator = task.project.shared(Evaluator)
    seen = set()
    for value in unknown:
        module = evaluator.modules.load(value.file)
        if module and isinstance(value.node, ast.expr) and value.node not in seen:
            seen.add(value.node)
            for node in ast.walk(value.node):
                if isinstance(node, ast.Call) and dotted_name(node.func):
                    yield evaluator.evaluate(node.func, Scope(module)).data, node, value.file
                elif (
                    isinstance(node, ast.Name) and not (used := evaluator.evaluate(node, Scope(module))).known
                ):
                    unknown.append(used)
