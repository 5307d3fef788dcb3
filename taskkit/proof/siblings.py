"""Doing to one record what a run did to another."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from taskkit.state.diff import Change
from taskkit.state.edits import GONE, Address, inserted, locate, path_of, rewritten, value_at
from taskkit.state.paths import parse


def done_to(state: Any, start: Any, sibling: Address, changes: Sequence[Change]) -> Any | None:
    """`state` with these changes made to the record that `start` has at `sibling`.

    None if that record is gone, or does not stand as the changed one stood.
    """
    own = parse(path_of(start, sibling))
    result = state
    for change in changes:
        rest, last = change.segments[len(sibling) :], change.steps[-1]
        is_new_item = bool(rest) and last.new_position is not None and last.old_position is None
        address = locate(result, (*own, *(rest[:-1] if is_new_item else rest)))
        if address is None:
            return None
        held = value_at(result, address)
        if is_new_item and isinstance(held, list):
            result = inserted(result, address, len(held) if last.new_position else 0, change.after)
        elif not rest and change.after is None:
            result = rewritten(result, address, GONE)
        elif not is_new_item and held != change.after and bool(held) | bool(change.after):
            result = rewritten(result, address, change.after)
    return None if result is state else result
