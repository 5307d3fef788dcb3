"""Making a judge refuse a change to a record that the task is not about.

It serves where no path can name the task's records: it asks the judge again with each change undone.
This file imports only the standard library, so that a benchmark can have a copy.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import reduce, wraps
from typing import Any

Checks = list[dict[str, Any]]
Judge = Callable[[Any, Any], Checks]


def without_extras(path: str, *traces: str) -> Callable[[Judge], Judge]:
    """For `check_goals`: a record at `path` may come, go or change only if some check needs that.

    `path` is from the root of the state. `traces` are the fields of a record that looking at it changes.
    """
    keys = path.split(".")

    def decorate(check_goals: Judge) -> Judge:
        def passes_with(task: Any, input: Any, records: Any) -> bool:
            other, end = copy.copy(input), copy.copy(input.last_obs)
            object.__setattr__(end, "state", _with(end.state, keys, records))
            object.__setattr__(other, "last_obs", end)
            try:
                return all(each.get("passed") for each in check_goals(task, other))
            except Exception:  # the state is of our own making
                return False

        @wraps(check_goals)
        def strict(task: Any, input: Any) -> Checks:
            checks = check_goals(task, input)
            states = (input.init_obs.state, input.last_obs.state)
            before, after = (reduce(lambda node, key: (node or {}).get(key), keys, each) for each in states)
            is_met = all(each.get("passed") for each in checks)
            for name, records in _each_undone(before, after, traces) if is_met else ():
                if passes_with(task, input, records):
                    found = {"expected": "only what the task asks for", "actual": f"{name} changed too"}
                    return [*checks, {"field": path, **found, "passed": False}]
            return checks

        return strict

    return decorate


def _each_undone(before: Any, after: Any, traces: Collection[str]) -> Iterator[tuple[str, Any]]:
    """The records as they would be without the change to one, with the id of that one."""
    old, new = _by_id(before), _by_id(after)
    for name in {**old, **new}:
        if _without(old.get(name), traces) != _without(new.get(name), traces):
            undone = {**new, name: old[name]} if name in old else _without(new, [name])
            yield name, [*undone.values()] if isinstance(after, list) else undone


def _by_id(records: Any) -> dict[str, Any]:
    if not isinstance(records, list):
        return records if isinstance(records, dict) else {}
    found: dict[str, Any] = {}
    for each in records:
        ids = [key for key in each if key == "id" or key.endswith("Id")] if isinstance(each, dict) else []
        name = str(each["id" if "id" in ids else ids[0]] if ids else each)
        while name in found:
            name += " again"
        found[name] = each
    return found


def _without(record: Any, keys: Collection[str]) -> Any:
    return (
        {key: own for key, own in record.items() if key not in keys} if isinstance(record, dict) else record
    )


def _with(node: Any, keys: Sequence[str], value: Any) -> Any:
    return {**node, keys[0]: _with(node[keys[0]], keys[1:], value)} if keys else value
