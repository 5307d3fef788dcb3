"""The narrowest `expected_changes` that excuses what an evaluator warned of in valid runs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from taskkit.appmodel.traces import is_trace
from taskkit.base.names import words
from taskkit.base.templates import escape, placeholder
from taskkit.state.paths import Added, Filter, Index, Key, Quota, Removed, Segment, parse, render

Run = tuple[Sequence[Mapping[str, Any]], Mapping[str, str]]
"""A run's warnings, and the parameter behind each value that may turn up in their paths."""

_Path = tuple[Segment, ...]
# Such an id is the same in every replay only because the driver fixes the clock and the random numbers.
_TIMED_OR_RANDOM = re.compile(r"[0-9]{10}|(?=[a-z0-9]{6})[a-z0-9]*[0-9][a-z]")


def is_timed_or_random(record_id: str) -> bool:
    return _TIMED_OR_RANDOM.search(record_id) is not None


def allow_list(runs: Iterable[Run], app: str) -> list[str]:
    paths: dict[_Path, None] = {}
    quotas: Counter[_Path] = Counter()
    for warnings, parameters in runs:
        additions: Counter[_Path] = Counter()
        for warning in warnings:
            path, is_new = _generalised(parse(warning["field"]), parameters, warning["before"] is None)
            if is_new:
                additions[path] += 1
            else:
                paths[path] = None
        quotas |= additions
    allowed = [*paths, *((*path, Quota(count)) for path, count in quotas.items())]
    narrow = [path for path in allowed if not any(path[:length] in paths for length in range(len(path)))]
    return sorted(_relative(path, app) for path in narrow)


def search_traces(state: Mapping[str, Any], app: str) -> list[str]:
    """What a search leaves in an app, from the root of the state. Any agent may look an item up that way."""
    own = state["apps"][app]
    inner = (f"{key}.{name}" for key, value in own.items() if isinstance(value, dict) for name in value)
    paths = [f"apps.{app}.{path}" for path in (*own, *inner) if "search" in words(path.rpartition(".")[2])]
    return [path for path in paths if re.fullmatch(r"[\w.]+", path) and "._" not in path and is_trace(path)]


def _generalised(path: _Path, parameters: Mapping[str, str], is_addition: bool) -> tuple[_Path, bool]:
    """The path with placeholders, or the list that it adds to: a new record's id differs in every run."""
    parts: list[Segment] = []
    inside_item = False
    for position, segment in enumerate(path):
        text = segment.name if isinstance(segment, Key) else getattr(segment, "value", "")
        is_new = is_addition and position == len(path) - 1
        if position > 1 and text in parameters:
            parts.append(_with_text(segment, placeholder(parameters[text])))
            inside_item = True
        elif isinstance(segment, Key) and not (is_new and is_timed_or_random(text)):
            parts.append(Key(escape(text)))
        elif is_new:
            return tuple(parts), True
        elif inside_item:  # what an item holds differs from item to item
            break
        else:
            parts.append(segment if isinstance(segment, Index) else _with_text(segment, escape(text)))
    return tuple(parts), False


def _with_text(segment: Segment, text: str) -> Segment:
    return replace(segment, value=text) if isinstance(segment, Filter | Added | Removed) else Key(text)


def _relative(path: _Path, app: str) -> str:
    # A first key that looks like a root would be read as one.
    is_own = path[:2] == (Key("apps"), Key(app)) and len(path) > 2
    return render(path[2:] if is_own and path[2] not in (Key("apps"), Key("os"), Key(app)) else path)
