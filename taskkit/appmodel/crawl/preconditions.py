"""State to set so that a control appears."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from taskkit.appmodel.crawl.fallback_steps import likeness
from taskkit.appmodel.crawl.walk import Walk
from taskkit.base.errors import TaskkitError
from taskkit.base.templates import PLACEHOLDER
from taskkit.nav.declaration import Condition
from taskkit.nav.routes import path_values
from taskkit.state.leaves import leaves
from taskkit.state.paths import Filter, Key, lookup, parse, render

MAX_FLAGS_TRIED = 4


def bound_params(walk: Walk) -> dict[str, str]:
    """The values of the path parameters on the walk's screen."""
    return path_values(walk.node.route_path, (walk.sight.route or "").partition("?")[0]) or {}


def preparations(walk: Walk, conditions: Sequence[Condition], wanted: str) -> Iterator[dict[str, Any]]:
    """First what the declared conditions ask for; then, one by one, the flags whose names fit `wanted`."""
    bound = bound_params(walk)
    declared = {
        path: value
        for condition in conditions
        for path, value in _meeting(condition, True, walk.state_of_app, bound)
        if lookup(walk.state_of_app, path) != value
    }
    if declared:
        yield declared
    # Of a list's records, only the one on the screen, or else the first, is worth trying.
    flags: dict[str, tuple[float, str, bool]] = {}
    for path, value in leaves(walk.state_of_app):
        if isinstance(value, bool):
            names = [part.name for part in path if isinstance(part, Key)]
            is_shown = any(isinstance(part, Filter) and part.value in bound.values() for part in path)
            fit = 2 * likeness(names[-1].removeprefix("is"), wanted) + likeness(
                " ".join(names[-3:-1]), wanted
            )
            if fit >= 1 and (is_shown or ".".join(names) not in flags):
                flags[".".join(names)] = (-fit, render(path), value)
    for _, flag, value in sorted(flags.values())[:MAX_FLAGS_TRIED]:
        yield {flag: not value}


def _meeting(
    condition: Condition, truth: bool, state: Mapping[str, Any], bound: Mapping[str, str]
) -> Iterator[tuple[str, Any]]:
    """The values that would make a condition come out as `truth`, as far as values can."""
    operator = condition.get("op")
    parts = [part for part in condition.get("items") or [condition.get("item")] if isinstance(part, dict)]
    if operator in ("and", "or", "not"):
        needs_all = (operator == "and") == truth
        for part in parts if needs_all else parts[:1]:
            yield from _meeting(part, truth != (operator == "not"), state, bound)
        return
    path = _settable(str(condition.get("ref", "")), bound)
    if path is None:
        return
    if operator in ("eq", "equals", "notEquals"):
        value = condition.get("equals" if operator == "eq" else "value")
        if truth == (operator != "notEquals"):
            yield path, value
        elif isinstance(value, bool):
            yield path, not value
    elif operator == "memberOf" and (member := bound.get(str(condition.get("param")))):
        held = lookup(state, path)
        if isinstance(held, list) and not any(isinstance(item, dict) for item in held):
            yield path, [item for item in held if str(item) != member] + [member] * truth


def _settable(ref: str, bound: Mapping[str, str]) -> str | None:
    path = PLACEHOLDER.sub(lambda match: bound.get(match[1] or "", match[0]), ref)
    try:
        segments = parse(path)
    except TaskkitError:
        return None
    is_plain = all(
        isinstance(part, Key) or (isinstance(part, Filter) and part.field.isidentifier()) for part in segments
    )
    return path if segments and isinstance(segments[0], Key) and is_plain and "{" not in path else None
