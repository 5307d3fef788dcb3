"""Copies of a state with one thing different. A copy shares all else with the original."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from taskkit.state.diff import ORDER, RELATIVE_ORDER, Change
from taskkit.state.item_pairs import identity_key
from taskkit.state.paths import Added, Filter, Index, Key, Removed, Segment, find, held_key, render

Address = tuple[str | int, ...]
"""Keys and positions. Unlike a path, it names one place in one state."""

GONE: Any = object()


def locate(state: Any, segments: Sequence[Segment]) -> Address | None:
    """Where a path leads. Its last key need not exist yet."""
    address: list[str | int] = []
    node, cursor = state, 0
    while cursor < len(segments):
        segment = segments[cursor]
        part: str | int | None
        if isinstance(node, dict):
            part, after = held_key(node, segments, cursor)
            if part is None and cursor == len(segments) - 1 and isinstance(segment, Key):
                return (*address, segment.name)
        elif isinstance(node, list):
            part, after = _position(node, segment), cursor + 1
        else:
            return None
        if part is None:
            return None
        address.append(part)
        node, cursor = node[part], after
    return tuple(address)


def _position(items: list[Any], segment: Segment) -> int | None:
    if isinstance(segment, Added | Removed):
        return next((at for at, item in enumerate(items) if str(item) == segment.value), None)
    return find(items, segment)


def value_at(state: Any, address: Address) -> Any:
    for part in address:
        state = state.get(part) if isinstance(state, dict) else state[part]
    return state


def path_of(state: Any, address: Address) -> str:
    """The address as a diff would name it."""
    segments: list[Segment] = []
    for part in address:
        if isinstance(part, str):
            segments.append(Key(part))
        elif (key := identity_key(state)) and isinstance(state[part], dict) and key in state[part]:
            segments.append(Filter(key, str(state[part][key])))
        else:
            segments.append(Index(part))
        state = value_at(state, (part,))
    return render(segments)


def rewritten(state: Any, address: Address, value: Any) -> Any:
    """The state with `value` at the address, or with nothing there for `GONE`."""
    if not address:
        return value
    copy = state.copy()
    inner = rewritten(value_at(state, address[:1]), address[1:], value)
    if inner is not GONE:
        copy[address[0]] = inner
    elif isinstance(copy, dict):
        copy.pop(address[0], None)
    else:
        del copy[address[0]]
    return copy


def inserted(state: Any, address: Address, position: int, *items: Any) -> Any:
    """The state with further items in the list at the address."""
    held = value_at(state, address)
    return rewritten(state, address, [*held[:position], *items, *held[position:]])


def reverted(state: Any, changes: Iterable[Change]) -> Any:
    """The state without these changes of a `diff`. One that it no longer holds is passed over."""
    for change in reversed(list(changes)):
        last = change.steps[-1]
        if last.segment in (ORDER, RELATIVE_ORDER):
            continue
        if last.old_position is not None and last.new_position is None:
            parent = locate(state, change.segments[:-1])
            items = None if parent is None else value_at(state, parent)
            if parent is not None and isinstance(items, list) and change.before not in items:
                state = inserted(state, parent, last.old_position, change.before)
        elif (address := locate(state, change.segments)) is not None:
            before = GONE if change.before is None and last.old_position is None else change.before
            if value_at(state, address) != change.before:
                state = rewritten(state, address, before)
    return state


def walk(node: Any, address: Address = ()) -> Iterator[tuple[Address, Any]]:
    """Every value with its address, each container before what it holds."""
    yield address, node
    if isinstance(node, dict | list):
        for part, inner in node.items() if isinstance(node, dict) else enumerate(node):
            yield from walk(inner, (*address, part))


def scalars(node: Any, address: Address = ()) -> Iterator[tuple[Address, str | int | float]]:
    """Every text and number with its address."""
    for place, value in walk(node, address):
        if isinstance(value, str | int | float) and not isinstance(value, bool):
            yield place, value
