"""The value of an expression, as far as the source alone decides it."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace

from taskkit.lint.project import Project
from taskkit.lint.tasks import operations
from taskkit.lint.tasks.definitions import Class, External, Function
from taskkit.lint.tasks.modules import Modules
from taskkit.lint.tasks.names import Instance, Names, Scope
from taskkit.lint.tasks.values import Place, Value

# Past these, an expression is unknown.
_MAX_DEPTH = 80
_MAX_STEPS = 50_000
_KINDS: dict[type, type] = {ast.List: list, ast.Tuple: tuple, ast.Set: set}


class _UndecidedError(Exception):
    """A comprehension depends on something unknown."""


class Evaluator(Names):
    """One for a run: `project.shared(Evaluator)`."""

    def __init__(self, project: Project) -> None:
        super().__init__(Modules(project))
        self._depth = 0
        self._steps = 0
        self._running: set[Function] = set()

    def evaluate(self, node: ast.AST, scope: Scope) -> Value:
        place = scope.place(node)
        if isinstance(node, ast.Constant):
            return place.plain(node.value)
        self._steps = self._steps + 1 if self._depth else 0
        if self._depth > _MAX_DEPTH or self._steps > _MAX_STEPS:
            return place.unknown()
        self._depth += 1
        try:
            return self._expression(node, scope, place)
        except (_UndecidedError, RecursionError):
            return place.unknown()
        finally:
            self._depth -= 1

    def inside(self, function: Function, cls: Class | None = None) -> Scope:
        """The scope of a function's body. In a method, `self` is an instance of `cls` or of its own class."""
        cls = cls or function.owner
        given = {}
        if cls and function.is_method and function.arguments:
            key = (Instance, cls)
            if key not in self._values:
                self._values[key] = Scope(cls.module).place(cls.node).plain(Instance(cls))
            given[function.arguments[0]] = self._values[key]
        return Scope(function.module, function=function, given=given)

    def returned(self, scope: Scope) -> Value | None:
        """What a function returns, if it does nothing but assign names and return."""
        function = scope.function
        if function is None or function in self._running or isinstance(function.node, ast.AsyncFunctionDef):
            return None
        match function.body:
            case [*steps, ast.Return(value=ast.expr() as result)] if all(map(_only_binds, steps)):
                self._running.add(function)
                try:
                    return self.evaluate(result, scope)
                finally:
                    self._running.remove(function)
        return None

    def _expression(self, node: ast.AST, scope: Scope, place: Place) -> Value:
        def value(inner: ast.AST) -> Value:
            return self.evaluate(inner, scope)

        match node:
            case ast.Name(id=name):
                return operations.shared(self.lookup(name, scope, place))
            case ast.Attribute(value=holder, attr=name):
                return operations.shared(self.attribute(value(holder).data, name, place))
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
                elements, complete = self._spread(items, scope)
                return place.sequence(elements, _KINDS[type(node)], complete=complete)
            case ast.Dict(keys=keys, values=values):
                pairs = []
                for key, item in zip(keys, values, strict=True):
                    pairs += [(value(key), value(item))] if key else operations.spread_pairs(value(item))
                return operations.merged(place, pairs)
            case ast.Lambda():
                return place.plain(self.function_of(scope.module, node, scope.owner))
            case ast.Call():
                return self._call(node, scope, place)
            case ast.Subscript(value=whole, slice=index):
                return operations.shared(operations.subscript(place, value(whole), value(index)))
            case ast.Slice(lower=lower, upper=upper, step=None):
                bounds = [value(bound).data if bound else None for bound in (lower, upper)]
                if all(isinstance(bound, int | None) for bound in bounds):
                    return place.plain(slice(*bounds))
            case ast.BinOp(left=left, op=operator, right=right):
                return operations.operate(place, operator, value(left), value(right))
            case ast.Compare(left=left, ops=[comparison], comparators=[right]):
                return operations.operate(place, comparison, value(left), value(right))
            case ast.UnaryOp(op=sign, operand=operand):
                return operations.operate(place, sign, value(operand))
            case ast.IfExp(test=test, body=body, orelse=otherwise):
                return value(body if self._holds(test, scope) else otherwise)
            case ast.JoinedStr(values=parts):
                return operations.call_method(
                    place, place.plain(""), "join", [place.sequence(map(value, parts))]
                )
            case ast.FormattedValue(value=inner, conversion=-1, format_spec=layout):
                return operations.formatted(place, value(inner), value(layout) if layout else place.plain(""))
            case ast.ListComp(elt=item, generators=loops) | ast.GeneratorExp(elt=item, generators=loops):
                return place.sequence(self.evaluate(item, turn) for turn in self._turns(loops, scope))
            case ast.DictComp(key=key, value=item, generators=loops):
                turns = self._turns(loops, scope)
                return place.mapping((self.evaluate(key, turn), self.evaluate(item, turn)) for turn in turns)
        return place.unknown()

    def _spread(self, items: Sequence[ast.expr], scope: Scope) -> tuple[list[Value], bool]:
        elements: list[Value] = []
        complete = True
        for item in items:
            if not isinstance(item, ast.Starred):
                elements.append(self.evaluate(item, scope))
            elif (inner := operations.iterated(whole := self.evaluate(item.value, scope))) is not None:
                elements += inner
            else:
                elements += whole.elements() or [scope.place(item).unknown()]
                complete = False
        return elements, complete

    def _holds(self, test: ast.expr, scope: Scope) -> bool:
        verdict = self.evaluate(test, scope)
        if not operations.is_plain(verdict):
            raise _UndecidedError
        return bool(verdict.data)

    def _turns(self, loops: Sequence[ast.comprehension], scope: Scope) -> Iterator[Scope]:
        if not loops:
            yield scope
            return
        elements = operations.iterated(self.evaluate(loops[0].iter, scope))
        if elements is None:
            raise _UndecidedError
        for element in elements:
            self._steps += 1
            if self._steps > _MAX_STEPS:
                raise _UndecidedError
            turn = replace(scope, given={**scope.given, **_unpacked(loops[0].target, element)})
            if all(self._holds(test, turn) for test in loops[0].ifs):
                yield from self._turns(loops[1:], turn)

    def _call(self, node: ast.Call, scope: Scope, place: Place) -> Value:
        callee = self.evaluate(node.func, scope).data
        if isinstance(callee, Class):
            return place.plain(Instance(callee))
        given, complete = self._spread(node.args, scope)
        keywords: dict[str, Value] = {}
        for keyword in node.keywords:
            argument = self.evaluate(keyword.value, scope)
            pairs = (
                [(place.plain(keyword.arg), argument)] if keyword.arg else operations.spread_pairs(argument)
            )
            complete &= all(key.text for key, _ in pairs)
            keywords |= {key.data: item for key, item in pairs}
        if not complete:
            return place.unknown()
        match callee, node.func:
            case External(name="copy.copy" | "copy.deepcopy" | "builtins.staticmethod"), _ if given:
                return given[0]
            case External(name=name), _ if name.startswith("builtins."):
                return operations.call_builtin(place, name.removeprefix("builtins."), given, keywords)
            case Function(), _ if set(callee.decorators) <= {"staticmethod", "classmethod"}:
                return self.returned(self._entered(callee, node, scope, given, keywords)) or place.unknown()
            case _, ast.Attribute(value=receiver, attr=name) if not keywords:
                return operations.call_method(place, self.evaluate(receiver, scope), name, given)
        return place.unknown()

    def _entered(
        self, callee: Function, call: ast.Call, caller: Scope, given: list[Value], keywords: dict[str, Value]
    ) -> Scope:
        """The scope of the callee's body, with the arguments of this call."""
        if callee.is_method and isinstance(call.func, ast.Attribute):
            given = [self.evaluate(call.func.value, caller), *given]
        signature = callee.node.args
        defaults = [
            *zip(reversed(callee.arguments), reversed(signature.defaults), strict=False),
            *zip((argument.arg for argument in signature.kwonlyargs), signature.kw_defaults, strict=True),
        ]
        bound = {name: self.evaluate(default, Scope(callee.module)) for name, default in defaults if default}
        bound |= dict(zip(callee.arguments, given, strict=False)) | keywords
        unchanged = {name: value for name, value in bound.items() if len(callee.bindings.get(name, ())) == 1}
        return Scope(callee.module, function=callee, given=unchanged)


def _only_binds(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign | ast.AnnAssign | ast.Import | ast.ImportFrom)


def _unpacked(target: ast.expr, value: Value) -> dict[str, Value]:
    if isinstance(target, ast.Name):
        return {target.id: value}
    if isinstance(target, ast.Tuple) and value.complete and len(target.elts) == len(value.elements()):
        parts = (_unpacked(inner, part) for inner, part in zip(target.elts, value.children, strict=True))
        return {name: item for part in parts for name, item in part.items()}
    raise _UndecidedError
