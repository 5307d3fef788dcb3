"""What a name or an attribute refers to, across modules and base classes."""

from __future__ import annotations

import ast
import builtins
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field

from taskkit.lint.tasks.definitions import Binding, Class, External, Function, FunctionNode, Import, Module
from taskkit.lint.tasks.modules import Modules
from taskkit.lint.tasks.values import Place, Value

TASK_BASES = ("CriteriaTask", "AnswerTask", "BaseTask")
_HARMLESS_BASES = ("builtins.object", "abc.ABC", "typing.Generic", "typing.Protocol")


@dataclass(frozen=True)
class Instance:
    """An object of a class of the workspace: `self`, or `Clock(state)`."""

    of: Class


@dataclass(frozen=True)
class Scope:
    module: Module
    owner: Class | None = None
    """The class whose body this is."""
    function: Function | None = None
    before: ast.stmt | None = None
    """The statement that is being evaluated, which sees only what was bound before it."""
    given: Mapping[str, Value] = field(default_factory=dict)

    def place(self, node: ast.AST) -> Place:
        return Place(self.module.file, getattr(node, "lineno", 1), node)


class Names(ABC):
    def __init__(self, modules: Modules) -> None:
        self.modules = modules
        self._values: dict[object, Value] = {}
        self._classes: dict[ast.ClassDef, Class] = {}
        self._functions: dict[FunctionNode, Function] = {}
        self._lineages: dict[Class, list[Class | External | None]] = {}
        self._star_searches: set[tuple[Module, str]] = set()

    @abstractmethod
    def evaluate(self, node: ast.AST, scope: Scope) -> Value: ...

    def class_of(self, module: Module, node: ast.ClassDef) -> Class:
        return self._classes.setdefault(node, Class(module, node))

    def function_of(self, module: Module, node: FunctionNode, owner: Class | None = None) -> Function:
        return self._functions.setdefault(node, Function(module, node, owner))

    def lookup(self, name: str, scope: Scope, place: Place) -> Value:
        if name in scope.given:
            return scope.given[name]
        if scope.function and (bindings := scope.function.bindings.get(name)):
            return self._bound(bindings[0], scope) if len(bindings) == 1 else place.unknown()
        if scope.owner and (binding := _last(scope.owner.bindings.get(name, []), scope.before)):
            return self._bound(binding, Scope(scope.module, scope.owner))
        before = scope.owner.node if scope.owner else scope.before
        if found := self._global(scope.module, name, before, place):
            return found
        if name in TASK_BASES or hasattr(builtins, name):
            return place.plain(External(name if name in TASK_BASES else f"builtins.{name}"))
        return place.unknown()

    def attribute(self, holder: object, name: str, place: Place) -> Value:
        match holder:
            case External():
                return place.plain(External(f"{holder.name}.{name}"))
            case Module() if name in TASK_BASES and "bench_env" in holder.file.parts[-3:-1]:
                return place.plain(External(f"bench_env.task.{name}"))
            case Module():
                found = self._global(holder, name, None, place)
                if (found is None or not found.known) and (inner := self.modules.submodule(holder, name)):
                    return place.plain(inner)
                return found or place.unknown()
            case (Class() as cls) | Instance(of=cls):
                return self.member(cls, name) or place.unknown()
        return place.unknown()

    def member(self, cls: Class, name: str) -> Value | None:
        """What the class, or its nearest ancestor in the workspace, binds to a name."""
        for ancestor in self.lineage(cls):
            if ancestor is None:
                return Scope(cls.module).place(cls.node).unknown()
            if isinstance(ancestor, Class):
                if changes := ancestor.module.bindings.get(f"{ancestor.name}.{name}"):
                    return Scope(ancestor.module).place(changes[-1].statement).unknown()
                if bindings := ancestor.bindings.get(name):
                    return self._bound(bindings[-1], Scope(ancestor.module, ancestor))
        return None

    def lineage(self, cls: Class) -> list[Class | External | None]:
        """The class and its ancestors, nearest first. None is one that cannot be read."""
        if cls not in self._lineages:
            self._lineages[cls] = [cls]
            found = [ancestor for base in cls.node.bases for ancestor in self._ancestors(cls, base)]
            # A shared ancestor comes after all its heirs.
            self._lineages[cls] = [cls, *reversed(dict.fromkeys(reversed(found)))]
        return self._lineages[cls]

    def _ancestors(self, cls: Class, written: ast.expr) -> list[Class | External | None]:
        written = written.value if isinstance(written, ast.Subscript) else written
        base = self.evaluate(written, Scope(cls.module, before=cls.node)).data
        if isinstance(base, Class):
            return [External(f"bench_env.{base.name}")] if _is_library_base(base) else self.lineage(base)
        if isinstance(base, External) and base.name.rpartition(".")[2] in (*TASK_BASES, "BaseApp"):
            return [base]
        if (last := getattr(written, "attr", getattr(written, "id", None))) in TASK_BASES:
            return [External(last)]
        return [] if isinstance(base, External) and base.name in _HARMLESS_BASES else [None]

    def _global(self, module: Module, name: str, before: ast.stmt | None, place: Place) -> Value | None:
        bindings = module.bindings.get(name, [])
        if bindings and bindings[-1].target is None:
            return place.unknown()
        if binding := _last(bindings, before):
            return self._bound(binding, Scope(module))
        if (module, name) in self._star_searches:
            return None
        self._star_searches.add((module, name))
        try:
            for star in reversed(module.bindings.get("*", [])):
                source = (
                    self.modules.imported(module, star.target) if isinstance(star.target, Import) else None
                )
                if isinstance(source, Module) and (found := self._global(source, name, None, place)):
                    return found
            return None
        finally:
            self._star_searches.remove((module, name))

    def _bound(self, binding: Binding, scope: Scope) -> Value:
        key = (binding, *scope.given.values())
        if key not in self._values:
            # A definition that needs itself finds this.
            self._values[key] = scope.place(binding.statement).unknown()
            self._values[key] = self._target(binding, scope)
        return self._values[key]

    def _target(self, binding: Binding, scope: Scope) -> Value:
        place = scope.place(binding.statement)
        match binding.target:
            case None:
                return place.unknown()
            case Import(name=name) as wanted:
                source = self.modules.imported(scope.module, wanted)
                if source is None:
                    return place.unknown()
                return self.attribute(source, name, place) if name else place.plain(source)
            case ast.ClassDef() as node:
                return place.plain(self.class_of(scope.module, node))
            case ast.FunctionDef() | ast.AsyncFunctionDef() as node:
                return place.plain(self.function_of(scope.module, node, scope.owner))
            case node if scope.function:
                return self.evaluate(node, scope)
            case node:
                return self.evaluate(node, Scope(scope.module, scope.owner, before=binding.statement))


def _is_library_base(cls: Class) -> bool:
    return cls.name in TASK_BASES and "bench_env" in cls.module.file.parts[-3:-1]


def _last(bindings: list[Binding], before: ast.stmt | None) -> Binding | None:
    for binding in reversed(bindings):
        statement = binding.statement
        if before is None or (statement.lineno, statement.col_offset) < (before.lineno, before.col_offset):
            return binding
    return None
