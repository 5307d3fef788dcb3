"""The subjects of the rules about tasks."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from taskkit.base.errors import TaskkitError
from taskkit.lint.project import Project
from taskkit.lint.rule import Problem
from taskkit.lint.tasks.definitions import MUTATORS, Class, Function, Module
from taskkit.lint.tasks.evaluator import Evaluator
from taskkit.lint.tasks.names import Scope
from taskkit.lint.tasks.values import Place, Value
from taskkit.workspace.catalog import Misplaced

Library = Literal["bench_env", "taskkit"]


class TaskCode:
    """A task or a file of tasks, for rules that look at both."""

    file: Path

    @property
    def app(self) -> str | None:
        return None

    @property
    def task(self) -> str | None:
        return None


@dataclass(eq=False)
class Task(TaskCode):
    """A task class, which has a `definition`, or a task spec, which has a `spec`."""

    project: Project
    suite: str
    name: str
    file: Path
    line: int
    base: str
    """BaseTask, CriteriaTask or AnswerTask."""
    library: Library
    """Whose task classes it extends, or will extend."""
    definition: Class | None = None
    spec: Value | None = None
    _attributes: dict[str, Value | None] = field(default_factory=dict, init=False, repr=False)

    @property
    def id(self) -> str:
        return f"{self.suite}.{self.name}"

    @property
    def task(self) -> str:
        return self.id

    @cached_property
    def apps(self) -> tuple[str, ...] | None:
        """None if they cannot be told."""
        apps = self.attribute("apps")
        if apps is None:
            return ()
        listed = isinstance(apps.data, list | tuple) and all(isinstance(app, str) for app in apps.data)
        return tuple(apps.data) if listed else None

    @property
    def app(self) -> str | None:
        return self.apps[0] if self.apps else None

    @property
    def node(self) -> ast.ClassDef | None:
        return self.definition.node if self.definition else None

    @cached_property
    def classes(self) -> list[Class]:
        """Its class and those of its ancestors that are not the library's, nearest first."""
        lineage = self._evaluator.lineage(self.definition) if self.definition else []
        return [ancestor for ancestor in lineage if isinstance(ancestor, Class)]

    @property
    def is_opaque(self) -> bool:
        """Whether an ancestor cannot be read, so that the task may have methods which are not listed."""
        return self.definition is not None and None in self._evaluator.lineage(self.definition)

    def attribute(self, name: str) -> Value | None:
        """None if the task leaves it to the library. Unknown if only running the task would tell."""
        if name not in self._attributes:
            self._attributes[name] = self.spec.get(name) if self.spec else self._class_attribute(name)
        return self._attributes[name]

    def method(self, name: str, after: Class | None = None) -> Function | None:
        """A method or property, unless it is the library's. With `after`, the one that `super()` finds."""
        if after is None:
            return self.methods.get(name)
        later = self.classes[self.classes.index(after) + 1 :] if after in self.classes else []
        return next((method for cls in later if (method := self._methods_of(cls).get(name))), None)

    @cached_property
    def methods(self) -> dict[str, Function]:
        """Inherited ones too. The `owner` of each is the class that defines it."""
        found: dict[str, Function] = {}
        for cls in reversed(self.classes):
            found = {name: method for name, method in found.items() if name not in cls.bindings}
            found |= self._methods_of(cls)
        return found

    def resolve(self, node: ast.AST, function: Function) -> Value:
        """The value of an expression in any function. For a call's `func`, its definition or full name."""
        own = self.definition if function.owner in self.classes else None
        return self._evaluator.evaluate(node, self._evaluator.inside(function, own))

    def reached(self, functions: Iterable[Function]) -> list[Function]:
        """These functions, and all in the workspace that they call, however indirectly."""
        found = list(dict.fromkeys(functions))
        seen = set(found)
        for function in found:
            for _, callee in self.callees(function):
                if isinstance(callee, Function) and callee not in seen:
                    seen.add(callee)
                    found.append(callee)
        return found

    def callees(self, function: Function) -> list[tuple[ast.Call, object]]:
        """Each call in a function, with what it calls."""
        known = self.project.shared(_callees)
        key = (function, self.definition if function.owner in self.classes else None)
        if key not in known:
            known[key] = [(call, self._callee(call, function)) for call in function.calls]
        return known[key]

    @cached_property
    def names_in_code(self) -> set[str]:
        """The placeholders in the strings of its methods, which the library's helpers may fill."""
        nodes = (node for method in self.methods.values() for node in method.nodes)
        texts = (node.value for node in nodes if isinstance(node, ast.Constant))
        return {name for text in texts if isinstance(text, str) for name in re.findall(r"\{(\w+)", text)}

    def problem(self, key: str, message: str, remedy: str) -> Problem:
        """A problem at the task's first line."""
        return Problem(key, message, remedy, self.line)

    @cached_property
    def _evaluator(self) -> Evaluator:
        return self.project.shared(Evaluator)

    def _methods_of(self, cls: Class) -> dict[str, Function]:
        return {
            name: self._evaluator.function_of(cls.module, node, cls)
            for name, bindings in cls.bindings.items()
            if isinstance(node := bindings[-1].target, ast.FunctionDef | ast.AsyncFunctionDef)
        }

    def _callee(self, call: ast.Call, function: Function) -> object:
        match call.func:
            case ast.Attribute(value=ast.Call(func=ast.Name(id="super")), attr=name):
                return self.method(name, after=function.owner)
        return self.resolve(call.func, function).data

    def _class_attribute(self, name: str) -> Value | None:
        assert self.definition is not None
        if place := self._set_at_run_time.get(name):
            return place.unknown()
        value = self._evaluator.member(self.definition, name)
        if value and isinstance(value.data, Function) and value.data.is_property:
            returned = self._evaluator.returned(self._evaluator.inside(value.data, self.definition))
            return returned or Place(value.file, value.line, value.node).unknown()
        return value

    @cached_property
    def _set_at_run_time(self) -> dict[str, Place]:
        """The attributes that its methods assign or change in place."""
        found = {}
        for method in self.methods.values():
            for node in method.nodes if method.is_method else ():
                if (
                    isinstance(node, ast.Attribute)
                    and getattr(node.value, "id", None) in method.arguments[:1]
                ):
                    outer: ast.AST = node
                    while (
                        isinstance(parent := method.parents[outer], ast.Subscript) and parent.value is outer
                    ):
                        outer = parent
                    stored = isinstance(getattr(outer, "ctx", None), ast.Store)
                    if stored or getattr(parent, "attr", None) in MUTATORS:
                        found[node.attr] = Scope(method.module).place(node)
        return found


@dataclass(eq=False)
class TaskFile(TaskCode):
    """A Python file of a suite: one that holds tasks, or (`is_support`) its `app.py`."""

    project: Project
    suite: str
    module: Module
    tasks: list[Task]
    is_support: bool = False

    def __post_init__(self) -> None:
        self.file = self.module.file

    @cached_property
    def classes(self) -> list[Class]:
        evaluator = self.project.shared(Evaluator)
        body = self.module.tree.body
        return [evaluator.class_of(self.module, node) for node in body if isinstance(node, ast.ClassDef)]

    @cached_property
    def functions(self) -> list[Function]:
        """Those of the module, and the methods of its classes."""
        evaluator = self.project.shared(Evaluator)
        bodies = [(None, self.module.tree.body), *((cls, cls.node.body) for cls in self.classes)]
        return [
            evaluator.function_of(self.module, node, owner)
            for owner, body in bodies
            for node in body
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        ]

    def resolve(self, node: ast.AST, function: Function | None = None) -> Value:
        """The value of an expression in a function, or at the top of the file."""
        evaluator = self.project.shared(Evaluator)
        return evaluator.evaluate(node, evaluator.inside(function) if function else Scope(self.module))


@dataclass(eq=False)
class SpecMistake:
    """Something in a task spec that `new-task` would refuse."""

    file: Path
    task: str | None
    error: TaskkitError
    app: None = None


@dataclass(eq=False)
class MisplacedTask:
    """A task class in a file that is not searched for tasks."""

    file: Path
    found: Misplaced
    task: None = None
    app: None = None


def _callees(_: Project) -> dict[tuple[Function, Class | None], list[tuple[ast.Call, object]]]:
    return {}
