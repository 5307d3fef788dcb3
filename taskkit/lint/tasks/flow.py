"""Following the state through a task's code, into the accessors and helpers that it calls."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice, product

from taskkit.lint.tasks.definitions import Class, Function
from taskkit.lint.tasks.evaluator import Evaluator
from taskkit.lint.tasks.flow_body import Body
from taskkit.lint.tasks.flow_values import (
    NOTHING,
    Accessor,
    Atom,
    Bound,
    Flow,
    Given,
    Keys,
    Part,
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


def _homes(flow: Flow) -> set[Keys]:
    return {home_of(part.keys) for atom in flow if isinstance(atom, Accessor) for part in parts(atom.state)}
