"""One call of one function: what its names and expressions may stand for."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from itertools import islice, product
from typing import TYPE_CHECKING

from taskkit.lint.tasks.definitions import Function
from taskkit.lint.tasks.flow_values import (
    ANY,
    NOTHING,
    Flow,
    Given,
    holding,
    inside,
    of_constant,
    parts,
    texts,
)

if TYPE_CHECKING:
    from taskkit.lint.tasks.flow import Follower

_MAX_TEXTS = 64
_PICKERS = ("next", "max", "min", "choice")
_UNCHANGED = ("list", "dict", "set", "tuple", "sorted", "reversed", "iter", "deepcopy", "str", "filter")


class Body:
    def __init__(self, follower: Follower, function: Function, names: dict[str, Flow]) -> None:
        self._follower, self._function, self._names = follower, function, names
        self._returned = NOTHING
        self._looped = NOTHING

    @staticmethod
    def listed(items: Iterable[Flow]) -> Flow:
        return holding(NOTHING.union(*items))

    def result(self) -> Flow:
        for statement in self._function.body:
            self._value(statement)
        return self._returned

    def _value(self, node: ast.AST | None) -> Flow:
        return self._follower.note(self._evaluate(node)) if node else NOTHING

    def _all(self, nodes: Iterable[ast.AST | None]) -> Flow:
        return NOTHING.union(*map(self._value, nodes))

    def _evaluate(self, node: ast.AST) -> Flow:
        match node:
            case ast.Constant(value=data):
                return of_constant(data)
            case ast.Name(id=name) if name in self._names:
                return self._names[name]
            case ast.Name():
                return of_constant(self._follower.task.resolve(node, self._function).data)
            case ast.Attribute(value=holder, attr=name):
                return self._attribute(self._value(holder), name)
            case ast.Subscript(value=whole, slice=ast.Slice()):
                return self._value(whole)
            case ast.Subscript(value=whole, slice=key):
                return self._under(self._value(whole), self._value(key))
            case ast.Call():
                return self._call(node)
            case ast.JoinedStr(values=pieces):
                flows = [self._value(piece) for piece in pieces]
                spellings = islice(product(*(texts(flow) or ["{}"] for flow in flows)), _MAX_TEXTS)
                return frozenset([*map("".join, spellings), *parts(NOTHING.union(*flows))])
            case ast.List(elts=items) | ast.Set(elts=items):
                return self.listed(map(self._value, items))
            case ast.Tuple(elts=items):
                return NOTHING.union(*(holding(self._value(item), str(at)) for at, item in enumerate(items)))
            case ast.Dict(keys=keys, values=values):
                names = [str(key.value) if isinstance(key, ast.Constant) else ANY for key in keys]
                return NOTHING.union(*map(holding, map(self._value, values), names))
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                tested = self._all(node.generators)
                item = self._value(node.value if isinstance(node, ast.DictComp) else node.elt)
                # With no item of the state in it, it counts those that pass the tests.
                return holding(item or tested)
            case ast.comprehension(target=target, iter=source, ifs=tests):
                self._bind(target, inside(listed := self._value(source)))
                return self._all(tests) or listed
            case ast.For(target=target, iter=source, body=body, orelse=otherwise):
                outer, self._looped = self._looped, self._value(source)
                self._bind(target, inside(self._looped))
                self._all([*body, *otherwise])
                self._looped = outer
            case ast.AugAssign(target=target, value=ast.Constant(value=1)):
                self._bind(target, self._looped)  # it counts the items
            case ast.Assign(targets=targets, value=value):
                assigned = self._value(value)
                for target in targets:
                    self._bind(target, assigned)
            case ast.AnnAssign() | ast.AugAssign() | ast.NamedExpr():
                self._bind(node.target, assigned := self._value(node.value))
                return assigned
            case ast.Return() | ast.Yield():
                returned = self._value(node.value)
                self._returned |= holding(returned) if isinstance(node, ast.Yield) else returned
            case ast.IfExp(test=test, body=body, orelse=otherwise):
                tested = self._value(test)
                chosen = self._all([body, otherwise])
                return chosen if any(parts(chosen)) else chosen | frozenset(parts(tested))
            case ast.Compare():
                self._follower.note_arguments(NOTHING, compared := self._all([node.left, *node.comparators]))
                return frozenset(parts(compared))
            case ast.Raise() | ast.Lambda():
                pass
            case _:
                return self._all(ast.iter_child_nodes(node))
        return NOTHING

    def _attribute(self, holders: Flow, name: str) -> Flow:
        return NOTHING.union(*(self._follower.attribute(holder, name) for holder in holders))

    def _under(self, whole: Flow, key: Flow) -> Flow:
        if Given.PARAMETERS in whole:
            return NOTHING.union(*(self._attribute(whole, name) for name in texts(key)))
        return inside(whole, texts(key))

    def _bind(self, target: ast.AST, flow: Flow) -> None:
        match target:
            case ast.Name(id=name) | ast.arg(arg=name):
                self._names[name] = self._names.get(name, NOTHING) | flow
            case ast.Tuple(elts=targets):
                for position, each in enumerate(targets):
                    self._bind(each, inside(flow, [str(position)]))
            case ast.Subscript(value=whole):
                self._bind(whole, holding(flow))

    def _call(self, node: ast.Call) -> Flow:
        arguments = [self._value(argument) for argument in node.args]
        named = {keyword.arg or "": self._value(keyword.value) for keyword in node.keywords}
        given, first = NOTHING.union(*arguments, *named.values()), NOTHING.union(*arguments[:1])
        if isinstance(node.func, ast.Attribute):
            name, receiver = node.func.attr, self._value(node.func.value)
            callees = self._attribute(receiver, name)
        else:
            name, receiver, callees = getattr(node.func, "id", ""), NOTHING, self._value(node.func)
        self._follower.note_arguments(receiver, given)
        for function in (*node.args, *(keyword.value for keyword in node.keywords)):
            if isinstance(function, ast.Lambda):  # a key or a test for the items of another argument
                for argument in function.args.args:
                    self._bind(argument, inside(given))
                self._value(function.body)
        if (inherited := self._follower.library_call(receiver, name, arguments)) is not None:
            return inherited
        if callees and Given.PARAMETERS not in receiver:
            return NOTHING.union(*(self._follower.call(callee, arguments, named) for callee in callees))
        if name in ("append", "add", "extend", "update") and isinstance(node.func, ast.Attribute):
            self._bind(node.func.value, holding(first) if name in ("append", "add") else first)
        elif name == "get":
            return self._under(receiver, first)
        elif name == "values":
            return holding(inside(receiver))
        elif name in ("items", "enumerate"):
            return holding(holding(inside(receiver | first), "1"))
        elif name in _PICKERS and (len(arguments) == 1 or name == "next"):
            return inside(first)
        elif name != "isinstance":
            return receiver | given if name in _UNCHANGED else receiver | frozenset(parts(given))
        return NOTHING
