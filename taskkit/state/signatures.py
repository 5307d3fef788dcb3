"""Changes in a form that two runs can be compared by, whatever ids the app gave to new records."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from taskkit.state.diff import Change
from taskkit.state.paths import Filter, Key, Segment, render

# A shorter id, or a small number, may stand in another place by chance.
_SHORTEST_TELLING_ID = 6


def digest(value: Any) -> str:
    """Of JSON data. The order of keys does not count, and a null equals a missing key."""
    text = json.dumps(_without_nulls(value), sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list) else value


class NewIds:
    """Names the records that `changes` add `<new 1>`, `<new 2>` and so on, list by list."""

    def __init__(self, changes: Iterable[Change], before: dict[str, Any]) -> None:
        self._names: dict[str, str] = {}
        text_of = cache(lambda section: json.dumps(_section(before, section)))
        for change in sorted(changes, key=_home):
            for record_id in filter(None, [_own_id(change), *_inner_ids(change)]):
                # A line of a cart goes by the id of its product, which says what was added.
                if json.dumps(record_id) not in text_of(change.segments[:2]):
                    self._names.setdefault(record_id, f"<new {len(self._names) + 1}>")
        telling = sorted((name for name in self._names if len(name) >= _SHORTEST_TELLING_ID), key=len)
        self._pattern = re.compile("|".join(map(re.escape, reversed(telling)))) if telling else None

    def in_text(self, text: str) -> str:
        return self._pattern.sub(lambda match: self._names[match[0]], text) if self._pattern else text

    def in_changes(self, changes: Sequence[Change]) -> list[Change]:
        """Renamed, and in the order of their paths."""
        return sorted(map(self._in_change, changes), key=lambda change: change.path)

    def _in_change(self, change: Change) -> Change:
        segments, after = list(change.segments), change.after
        if (record_id := _own_id(change)) in self._names:
            name, last = self._names[record_id], segments[-1]
            after = {**after, getattr(last, "field", "id"): name}
            segments[-1] = Filter(last.field, name) if isinstance(last, Filter) else Key(name)
        return Change(self.in_text(render(segments)), self._in_value(change.before), self._in_value(after))

    def _in_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.in_text(key): self._in_value(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._in_value(item) for item in value]
        return self.in_text(value) if isinstance(value, str) else value


def _own_id(change: Change) -> str:
    """Of the record that it adds, if it adds one."""
    last = change.segments[-1]
    if change.before is not None or not isinstance(change.after, dict):
        return ""
    if isinstance(last, Filter):
        return last.value
    return last.name if isinstance(last, Key) and change.after.get("id") == last.name else ""


def _home(change: Change) -> str:
    """The records of one list keep their order, whatever their ids."""
    return render(change.segments[:-1] if _own_id(change) else change.segments)


def _inner_ids(change: Change) -> Iterator[str]:
    return _ids_in({"id": change.after} if change.segments[-1] == Key("id") else change.after)


def _ids_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        if isinstance(found := value.get("id"), str) and len(found) >= _SHORTEST_TELLING_ID:
            yield found
        value = [value[key] for key in sorted(value)]
    for item in value if isinstance(value, list) else ():
        yield from _ids_in(item)


def _section(state: Any, keys: Sequence[Segment]) -> Any:
    for key in keys:
        state = state.get(getattr(key, "name", None)) if isinstance(state, dict) else None
    return state
