"""One state as a few edits of another, in a form that a test can apply with no library."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from taskkit.state.diff import ORDER, RELATIVE_ORDER, Change, Step
from taskkit.state.edits import GONE, Address, inserted, rewritten, value_at
from taskkit.state.item_pairs import common_subsequence, identity_key, pair_records
from taskkit.state.paths import Added, Key, Removed
from taskkit.state.values import fingerprint

Edit = tuple[str, Address, Any]
"""`set` or `insert` with a value, `move` with a new position, or `remove` with None; and where."""


def edits_for(changes: Sequence[Change]) -> list[Edit]:
    """The edits that make these changes of a `diff`, when they are applied in order."""
    edits: list[Edit] = []
    plain_lists = set()
    for change in changes:
        last, parent = change.steps[-1], _address(change.steps[:-1])
        if isinstance(last.segment, Added | Removed) or _is(change, ORDER):
            edits += [] if parent in plain_lists else _of_plain_values(parent, last.before, last.after)
            plain_lists.add(parent)
        elif _is(change, RELATIVE_ORDER):
            edits += _moves(parent, last.before, last.after)
        elif isinstance(last.after, dict):
            edits.append(
                ("set" if _part(last) in last.after else "remove", (*parent, _part(last)), change.after)
            )
        elif last.new_position is None:
            edits.append(("remove", (*parent, _part(last)), None))
        elif last.old_position is None:
            edits.append(("insert", (*parent, last.new_position), change.after))
        else:
            edits.append(("set", (*parent, last.old_position), change.after))
    return sorted(edits, key=_turn)


def applied(state: Any, edits: Iterable[Edit]) -> Any:
    for verb, address, value in edits:
        if verb == "insert":
            state = inserted(state, address[:-1], int(address[-1]), value)
        elif verb == "move":
            state = inserted(rewritten(state, address, GONE), address[:-1], value, value_at(state, address))
        else:
            state = rewritten(state, address, GONE if verb == "remove" else value)
    return state


def _is(change: Change, order: Key) -> bool:
    return change.steps[-1].segment == order and isinstance(change.steps[-1].after, list)


def _of_plain_values(address: Address, before: list[Any], after: list[Any]) -> list[Edit]:
    """A diff does not say which of two equal values went."""
    staying = common_subsequence([*map(fingerprint, before)], [*map(fingerprint, after)])
    olds, news = ({pair[side] for pair in staying} for side in (0, 1))
    return [
        *(("remove", (*address, at), None) for at in range(len(before)) if at not in olds),
        *(("insert", (*address, at), value) for at, value in enumerate(after) if at not in news),
    ]


def _moves(address: Address, before: list[Any], after: list[Any]) -> Iterator[Edit]:
    """The fewest that put the records which stay into their new order."""
    pairs = pair_records(before, after, identity_key(before) or identity_key(after))
    held: list[Any] = [new for _, new in sorted(pair for pair in pairs if None not in pair)]
    wanted = sorted(held)
    in_place = {wanted[at] for _, at in common_subsequence(held, wanted)}
    for previous, record in zip([None, *wanted], wanted, strict=False):
        if record not in in_place:
            old = held.index(record)
            del held[old]
            new = 0 if previous is None else held.index(previous) + 1
            held.insert(new, record)
            yield "move", (*address, old), new


def _part(step: Step) -> str | int:
    if isinstance(step.segment, Key):
        return step.segment.name
    assert step.old_position is not None
    return step.old_position


def _address(steps: Sequence[Step]) -> Address:
    return tuple(map(_part, steps))


def _turn(edit: Edit) -> tuple[int, ...]:
    """Positions are the old ones until a list is rearranged, so inner lists go first."""
    verb, address, _ = edit
    if verb == "set" or isinstance(position := address[-1], str):
        return (0,)
    return (1, -len(address), *{"remove": (0, -position), "move": (1,), "insert": (2, position)}[verb])
