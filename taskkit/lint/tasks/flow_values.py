"""What an expression of a judge may stand for: parts of the state, and what holds them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum

from taskkit.base.errors import TaskkitError
from taskkit.lint.tasks.definitions import Class, Function
from taskkit.nav.written_steps import has_placeholder
from taskkit.state.paths import Key, Projection, parse

ANY = "*"
_MAX_LENGTH = 10

Keys = tuple[str, ...]
"""A path from the top of the state, with `*` for whatever picks an item."""


class Given(Enum):
    TASK, PARAMETERS, INPUT, REPLY, ROUTE = range(5)


@dataclass(frozen=True)
class Part:
    """A part of the state, or something computed from it."""

    keys: Keys
    is_final: bool = True


@dataclass(frozen=True)
class Accessor:
    of: Class
    state: Flow


@dataclass(frozen=True)
class Held:
    """Something in a list or a dict that the code builds."""

    key: str
    item: Atom


@dataclass(frozen=True)
class Bound:
    function: Function
    to: Atom


Atom = Part | Accessor | Held | Bound | Given | Class | Function | str
Flow = frozenset[Atom]
NOTHING: Flow = frozenset()


def keys_of(path: str) -> Keys:
    try:
        segments = parse(path.replace("[*]", "[]"))
    except TaskkitError:
        return ()
    keys: list[str] = []
    for segment in segments:
        is_named = isinstance(segment, Key) and not (has_placeholder(segment.name) or segment.name.isdigit())
        keys.append(segment.name if is_named and isinstance(segment, Key) else ANY)
        if isinstance(segment, Projection) and not has_placeholder(segment.field):
            keys += segment.field.split(".")
    return tuple(keys)


def home_of(keys: Keys) -> Keys:
    """The app or the provider that a path lies in."""
    return keys[: 2 if keys[:1] == ("apps",) else 3]


def texts(flow: Flow) -> list[str]:
    return sorted(atom for atom in flow if isinstance(atom, str))


def parts(flow: Iterable[Atom]) -> Iterator[Part]:
    for atom in flow:
        if isinstance(atom, Part):
            yield atom
        elif isinstance(atom, Held):
            yield from parts([atom.item])


def holding(flow: Flow, key: str = ANY) -> Flow:
    return frozenset(Held(key, atom) for atom in flow if _depth(atom) < 3)


def inside(flow: Flow, names: Iterable[str] = ()) -> Flow:
    """What lies under one of these keys or paths. With none, any item."""
    names = list(names) or [ANY]
    found: set[Atom] = set()
    for atom in flow:
        if isinstance(atom, Part) and len(atom.keys) < _MAX_LENGTH:
            found |= {Part(atom.keys + keys_of(name), atom.is_final) for name in names}
        elif isinstance(atom, Held) and (atom.key in (ANY, *names) or ANY in names):
            found.add(atom.item)
    return frozenset(found)


def of_constant(data: object) -> Flow:
    if isinstance(data, str | Class | Function):
        return frozenset([data])
    if isinstance(data, dict):
        return NOTHING.union(*(holding(of_constant(item), str(key)) for key, item in data.items()))
    if isinstance(data, list | tuple | set):
        return holding(NOTHING.union(*map(of_constant, data)))
    return NOTHING


def _depth(atom: Atom) -> int:
    return 1 + _depth(atom.item) if isinstance(atom, Held) else 0
