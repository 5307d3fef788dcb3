"""The part of a state that some paths read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from taskkit.state.diff import identity_key
from taskkit.state.paths import Filter, Key, Segment, find, parse


def excerpt(state: Mapping[str, Any], paths: Iterable[str]) -> dict[str, Any]:
    """A small state in which each path reads what it reads in `state`."""
    return dict(_keep(state, [parse(path) for path in paths]))


def _keep(node: Any, paths: Sequence[Sequence[Segment]]) -> Any:
    if not all(paths):
        return node
    if isinstance(node, dict):
        keys = dict.fromkeys(
            path[0].name for path in paths if isinstance(path[0], Key) and path[0].name in node
        )
        return {key: _keep(node[key], [path[1:] for path in paths if path[0] == Key(key)]) for key in keys}
    filters = [path[0] for path in paths if isinstance(path[0], Filter)]
    if not isinstance(node, list) or len(filters) < len(paths):
        return node  # positions only hold in the whole list
    fields = {identity_key(node), *(wanted.field for wanted in filters)}
    naming = [parse(field) for field in sorted(field for field in fields if field)]
    kept = []
    for position, item in enumerate(node):
        if rests := [path[1:] for path in paths if find(node, path[0]) == position]:
            kept.append(_keep(item, [*naming, *rests]))
    return kept
