"""Which parameters a task's code reads and writes."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from taskkit.lint.tasks.definitions import Function
from taskkit.lint.tasks.model import Task

_HOLDERS = ("p", "params")


@dataclass
class Reads:
    parameters: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)
    """The parameters that it assigns."""
    required: dict[str, list[tuple[Function, ast.expr]]] = field(default_factory=dict)
    """Where each is read in a way that raises if it is missing."""
    attributes: set[str] = field(default_factory=set)
    """What else it takes from the task: `criteria` for `self.criteria`."""
    escapes: bool = False
    """Whether it hands the task or its parameters to code that cannot be followed, which may read any."""
    writes_unknown: bool = False
    """Whether it assigns parameters whose names cannot be told."""


def reads_of(task: Task, *functions: Function) -> Reads:
    """What functions whose first argument is the task read of it, through their helpers too."""
    collector = _Collector(task)
    for function in functions:
        if "staticmethod" not in function.decorators:
            collector.visit(function)
    return collector.reads


class _Collector:
    """Follows a function into the methods, properties and functions that it gives the task to."""

    def __init__(self, task: Task) -> None:
        self.reads = Reads()
        self._task = task
        self._seen: set[tuple[Function, str]] = set()

    def visit(self, function: Function, position: int = 0) -> None:
        """`position` is that of the argument which is the task."""
        if (
            position >= len(function.arguments)
            or (function, name := function.arguments[position]) in self._seen
        ):
            return
        self._seen.add((function, name))
        for node in function.nodes:
            if isinstance(node, ast.Name) and node.id == name:
                self._use_of_task(function, node)
            elif isinstance(node, ast.Name) and node.id == "super":
                self._use_of_super(function, node)

    def _use_of_task(self, function: Function, node: ast.Name) -> None:
        match function.parents[node]:
            case ast.Attribute(attr=name) as holder if name in _HOLDERS:
                self._use_of_parameters(function, holder, by_key=name == "params")
            case ast.Attribute(attr=name):
                self.reads.attributes.add(name)
                if (method := self._task.method(name)) and "staticmethod" not in method.decorators:
                    self.visit(method)
            case ast.Call() as call if isinstance(
                callee := self._task.resolve(call.func, function).data, Function
            ):
                bound = callee.is_method and not isinstance(
                    self._receiver(call, function), type(callee.owner)
                )
                self.visit(callee, call.args.index(node) + bound)
            case _:
                self.reads.escapes = True

    def _receiver(self, call: ast.Call, function: Function) -> object:
        return self._task.resolve(getattr(call.func, "value", call.func), function).data

    def _use_of_super(self, function: Function, node: ast.Name) -> None:
        taken = function.parents.get(function.parents[node])
        if isinstance(taken, ast.Attribute):
            self.reads.attributes.add(f"super.{taken.attr}")
            if method := self._task.method(taken.attr, after=function.owner):
                self.visit(method)

    def _use_of_parameters(self, function: Function, node: ast.expr, *, by_key: bool) -> None:
        parent = function.parents[node]
        call = function.parents.get(parent)
        if isinstance(parent, ast.Attribute | ast.Subscript) and isinstance(parent.ctx, ast.Load):
            self._note_required(function, parent, by_key=by_key)
        match parent, call:
            case ast.Subscript(slice=key, ctx=context), _ if parent.value is node:
                self._note(function, key, written=isinstance(context, ast.Store))
            case ast.Attribute(attr=name, ctx=context), _ if not by_key:
                (self.reads.written if isinstance(context, ast.Store) else self.reads.parameters).add(name)
            case ast.Attribute(attr="get" | "pop" | "setdefault" as name), ast.Call(args=[key, *_]):
                self._note(function, key, written=name == "setdefault")
            case ast.Attribute(attr="update"), ast.Call(args=given, keywords=keywords):
                for source in (self._task.resolve(argument, function) for argument in given):
                    self.reads.written |= {key.data for key in source.keys if key.text}
                    self.reads.writes_unknown |= not source.complete
                self.reads.written |= {keyword.arg for keyword in keywords if keyword.arg}
                self.reads.writes_unknown |= any(keyword.arg is None for keyword in keywords)
            case ast.Assign(targets=[ast.Name(id=alias) as target], value=value), _ if value is node:
                if (function, alias) not in self._seen:
                    self._seen.add((function, alias))
                    for use in function.nodes:
                        if isinstance(use, ast.Name) and use.id == alias and use is not target:
                            self._use_of_parameters(function, use, by_key=by_key)
            case _:
                self.reads.escapes = True
                self.reads.writes_unknown |= isinstance(getattr(node, "ctx", None), ast.Store)

    def _note(self, function: Function, key: ast.expr, *, written: bool) -> None:
        name = self._task.resolve(key, function).text
        if name is not None:
            (self.reads.written if written else self.reads.parameters).add(name)
        elif written:
            self.reads.writes_unknown = True
        else:
            self.reads.escapes = True

    def _note_required(
        self, function: Function, node: ast.Attribute | ast.Subscript, *, by_key: bool
    ) -> None:
        if isinstance(node, ast.Subscript):
            name = self._task.resolve(node.slice, function).text
        else:
            name = None if by_key else node.attr
        if name:
            self.reads.required.setdefault(name, []).append((function, node))
