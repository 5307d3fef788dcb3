"""What a patch does to a state: the rules of the simulator's `setState`."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from taskkit.state.lazy_copy import copied
from taskkit.state.paths import Filter, Key, parse

_APPEND = re.compile(r"(\w+)\[\]", re.ASCII)
_MATCHING = re.compile(r"(\w+)\[(\w+)=(.+)\]", re.ASCII)


def merge(state: dict[str, Any], patch: dict[str, Any]) -> dict[str, Any]:
    """A patched copy of `state`, sharing nothing with either argument.

    Objects merge, and every other value replaces. The key `list[]` appends an item, or a list of
    them. The key `list[field=value]` patches every matching item or, given None, deletes them.
    """
    merged: dict[str, Any] = _apply(copied(state), patch)
    return merged


def _apply(target: Any, patch: Any) -> Any:
    if not (isinstance(target, dict) and isinstance(patch, dict)):
        return copied(patch)
    for key, value in patch.items():
        if matching := _MATCHING.fullmatch(key):
            name, field, text = matching.groups()
            if isinstance(target.get(name), list):
                target[name] = _patch_matches(target[name], field, text, value)
        elif append := _APPEND.fullmatch(key):
            items = target.get(append[1])
            more = copied(value if isinstance(value, list) else [value])
            target[append[1]] = items + more if isinstance(items, list) else more
        else:
            target[key] = _apply(target.get(key), value)
    return target


def _patch_matches(items: list[Any], field: str, text: str, patch: Any) -> list[Any]:
    def matches(item: Any) -> bool:
        return isinstance(item, dict) and field in item and _as_javascript_text(item[field]) == text

    if patch is None:
        return [item for item in items if not matches(item)]
    return [_apply(item, patch) if matches(item) else item for item in items]


def _as_javascript_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value if isinstance(value, str) else json.dumps(value)


def as_patch(values: Mapping[str, Any]) -> dict[str, Any]:
    """A `set_state` patch that puts each value at its path of keys and filters."""
    patch: dict[str, Any] = {}
    for path, value in values.items():
        keys: list[str] = []
        for segment in parse(path):
            if isinstance(segment, Filter):
                keys[-1] += f"[{segment.field}={segment.value}]"
            elif isinstance(segment, Key):
                keys.append(segment.name)
        holder = patch
        for key in keys[:-1]:
            if not isinstance(holder.get(key), dict):
                holder[key] = {}
            holder = holder[key]
        holder[keys[-1]] = value
    return patch
