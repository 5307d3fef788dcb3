"""Changes in a form that two runs can be compared by, whatever ids the app gave to new records."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from taskkit.state.diff import Change
from taskkit.state.paths import Filter, Key, render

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
        added = [(render(each.segments[:-1]), found, each) for each in changes if (found := _own_id(each))]
        self._names: dict[str, str] = {}
        for _, record_id, change in sorted(added, key=lambda entry: entry[0]):
            if not _is_known(record_id, before, change):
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


def _is_known(record_id: str, before: dict[str, Any], change: Change) -> bool:
    """A line of a cart goes by the id of its product, which says what was added."""
    section: Any = before
    for part in change.segments[:2]:
        section = section.get(getattr(part, "name", None)) if isinstance(section, dict) else None
    return json.dumps(record_id) in json.dumps(section)
