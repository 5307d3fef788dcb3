"""Following the state through a task's code, into the accessors and helpers that it calls."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice, product

from taskkit.lint.tasks.definitions import Class, Function
from taskkit.lint.tasks.evaluator import Evaluator
from taskkit.lint.tasks.flow_values import (
    ANY,
    NOTHING,
    Accessor,
    Atom,
    Bound,
    Flow,
    Given,
    Keys,
    Part,
    holding,
    home_of,
    inside,
    of_constant,
    parts,
    texts,
)
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_draws import MAX_DRAWS, Draw, draws, is_scalar

_MAX_DEPTH = 12
_MAX_CALLS = 2_000
_MAX_TEXTS = 64
_PICKERS = ("next", "max", "min", "choice")
_UNCHANGED = ("list", "dict", "set", "tuple", "sorted", "reversed", "iter", "deepcopy", "str", "filter")
_OF_INPUT: dict[str, Atom] = {
    "apps": Part(("apps",)),
    "os": Part(("os",)),
    "apps_init": Part(("apps",), is_final=False),
    "os_init": Part(("os",), is_final=False),
    "answer": Given.REPLY,
    "route": Given.ROUTE,
}
# What `BaseApp` offers for reading a path, which is the first argument.
_GETTERS = (
    "get", "get_list", "field_changed", "list_added", "list_removed", "contains_new", "no_longer_contains",
)  # fmt: skip


@dataclass
class Uses:
    """What a task's code does with the state."""

    final: set[Keys] = field(default_factory=set)
    """All that it reads of the final state."""
    told: set[Keys] = field(default_factory=set)
    """What it holds the agent's reply against, or looks for in another app."""
    functions: set[tuple[str, Keys]] = field(default_factory=set)
    """The names of the accessors' methods that it calls, each with its app."""
    reads_route: bool = False


def possible_draws(task: Task, names: Sequence[str]) -> list[Draw]:
    """The draws of these parameters. Where a sampler decides, their listed values and defaults stand in."""
    if known := draws(task, names):
        return known
    parameters = task.attribute("parameters")
    pools = {}
    for name in names:
        entry = parameters.get(name) if parameters else None
        stated = [entry.get("values"), entry.get("default")] if entry else []
        values = (each.data for value in stated if value for each in value.children or [value])
        pools[name] = list(dict.fromkeys(filter(is_scalar, values))) or [f"{{{name}}}"]
    return [dict(zip(pools, draw, strict=True)) for draw in islice(product(*pools.values()), MAX_DRAWS)]


class Follower:
    """Takes every branch once, so a value is all that it may be."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.uses = Uses()
        self._results: dict[object, Flow] = {}
        self._depth = 0

    def run(self, function: Function, *arguments: Atom) -> Flow:
        return self._enter(function, [frozenset([argument]) for argument in arguments], {})

    def note(self, flow: Flow) -> Flow:
        self.uses.final |= {atom.keys for atom in flow if isinstance(atom, Part) and atom.is_final}
        self.uses.reads_route |= Given.ROUTE in flow
        return flow

    def attribute(self, holder: Atom, name: str) -> Flow:
        match holder:
            case Given.INPUT if name in _OF_INPUT:
                return frozenset([_OF_INPUT[name]])
            case Given.TASK if name in ("p", "params"):
                return frozenset([Given.PARAMETERS])
            case Given.PARAMETERS:
                return NOTHING.union(
                    *(of_constant(draw.get(name)) for draw in possible_draws(self.task, [name]))
                )
            case Given.TASK if self.task.definition:
                return self._member(holder, self.task.definition, name)
            case Accessor(state=state) if name in ("raw", "_state"):
                return state
            case Accessor(of=cls, state=state) if name == "init":
                return frozenset([Accessor(cls, frozenset(Part(part.keys, False) for part in parts(state)))])
            case Accessor(of=cls) | (Class() as cls) if name not in (*_GETTERS, "get_by_path"):
                return self._member(holder, cls, name)
        return NOTHING

    def call(self, callee: Atom, arguments: list[Flow], named: dict[str, Flow]) -> Flow:
        match callee:
            case Class():
                return frozenset([Accessor(callee, frozenset(parts(NOTHING.union(*arguments[:1]))))])
            case Bound(function=function, to=receiver):
                return self._enter(function, [frozenset([receiver]), *arguments], named)
            case Function():
                return self._enter(callee, arguments, named)
        return NOTHING

    def library_call(self, receiver: Flow, name: str, arguments: list[Flow]) -> Flow | None:
        """The result of a method that accessors inherit, or None if this is not one."""
        if name == "get_by_path" and len(arguments) > 1:
            return inside(arguments[0], texts(arguments[1]))
        states = [atom.state for atom in receiver if isinstance(atom, Accessor)]
        if states and name in _GETTERS and arguments:
            self._note_method(name, receiver)
            return inside(NOTHING.union(*states), texts(arguments[0]))
        return None

    def note_arguments(self, receiver: Flow, given: Flow) -> None:
        homes = _homes(receiver)
        for part in parts(given):
            if Given.REPLY in given or (homes and home_of(part.keys) not in homes):
                self.uses.told.add(part.keys)

    def _note_method(self, name: str, receiver: Flow) -> None:
        self.uses.functions |= {(name, home) for home in _homes(receiver)}

    def _member(self, holder: Atom, cls: Class, name: str) -> Flow:
        member = self.task.project.shared(Evaluator).member(cls, name)
        if member is None or not isinstance(function := member.data, Function):
            return of_constant(member.data) if member else NOTHING
        if function.is_property:
            return self.run(function, holder)
        is_bound = function.is_method and (holder is not cls or "classmethod" in function.decorators)
        return frozenset([Bound(function, holder) if is_bound else function])

    def _enter(self, function: Function, arguments: list[Flow], named: dict[str, Flow]) -> Flow:
        key = (function, *arguments, *named.items())
        if key not in self._results and self._depth < _MAX_DEPTH and len(self._results) < _MAX_CALLS:
            self._results[key] = NOTHING  # a function that calls itself finds this
            self._note_method(function.name, NOTHING.union(*arguments[:1]))
            names = dict(zip(function.arguments, arguments, strict=False)) | named
            if isinstance(rest := function.node.args.vararg, ast.arg):
                names[rest.arg] = Body.listed(arguments[len(function.arguments) :])
            self._depth += 1
            self._results[key] = Body(self, function, names).result()
            self._depth -= 1
        return self._results.get(key, NOTHING)


class Body:
    """One call of one function: what its names and expressions may stand for."""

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


def _homes(flow: Flow) -> set[Keys]:
    return {home_of(part.keys) for atom in flow if isinstance(atom, Accessor) for part in parts(atom.state)}
