"""A part of the state in words."""

from __future__ import annotations

import json
from collections.abc import Iterator

from taskkit.api.inspection.state import StateView
from taskkit.base.plurals import counted
from taskkit.proof.render.phrases import value_text

_PARTS = {"object": "key", "list": "item", "text": "character"}
_ONE_LINE = 200


def state_lines(view: StateView, paging: str) -> Iterator[str]:
    """`paging` says how to get the rest, with `{}` for its offset."""
    entries = view.entries
    if entries is None:
        yield f"{view.path or 'the state'} = {_whole(view.value)}"
        if view.next_offset:
            yield f"… of {view.size:,} characters. For the rest: {paging.format(view.next_offset)}"
    else:
        if view.type and view.size:
            yield f"{view.path or 'the state'}: {view.type} of {counted(view.size, _PARTS[view.type])}"
        for entry in entries.items:
            yield (
                f"{entry.path} ≈ {entry.outline}"
                if entry.outline
                else f"{entry.path} = {value_text(entry.value)}"
            )
        if not entries.total:
            yield f"Nothing in {view.path or 'the state'} holds that text."
        if entries.next_offset:
            rest = entries.total - entries.next_offset
            yield f"… and {rest:,} more. For those: {paging.format(entries.next_offset)}"
    yield from (f"note: {text}" for text in view.notes)


def _whole(value: object) -> str:
    """A line for each key or item, if all do not fit on one."""
    text = value_text(value)
    if len(text) <= _ONE_LINE or not isinstance(value, dict | list):
        return text
    if isinstance(value, list):
        return "[\n  " + ",\n  ".join(map(value_text, value)) + "\n]"
    pairs = (f"{json.dumps(key, ensure_ascii=False)}: {value_text(item)}" for key, item in value.items())
    return "{\n  " + ",\n  ".join(pairs) + "\n}"
