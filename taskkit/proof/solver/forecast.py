"""The state that an operation would leave, by its effects in the app's model. The phone has the last word."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import date, time
from typing import Any

from taskkit.appmodel.calls import Call, fill, names_in
from taskkit.appmodel.format import Effect
from taskkit.runtime.places import key_of, read
from taskkit.runtime.start import Start
from taskkit.runtime.values import Clock

State = dict[str, Any]

SERIAL = re.compile(r"[0-9][0-9 ]{4,}[0-9]")
"""A number that an app gives to a new record, such as a meeting."""

_FIRST_STAMP = 10**11


def forecast(call: Call, state: State) -> State | None:
    """None if an effect lies in a place that only the app can name, such as a new conversation."""
    start = Start(state)
    with suppress(LookupError, ValueError, TypeError, AssertionError):
        for effect in sorted(call.operation.effects, key=lambda each: each.kind != "ensure"):
            is_given = names_in([effect.path, effect.value]) <= call.values.keys()
            if is_given or (_is_a_moment(call, effect.value) and names_in(effect.value) & call.values.keys()):
                _apply(start, call, effect)
        return dict(start.state)
    return None


def _apply(start: Start, call: Call, effect: Effect) -> None:
    path = fill(effect.path, call.values)
    if "*" in path:
        raise LookupError(path)
    held = read(start.state, path)
    match effect.kind:
        case "set":
            start.set(path, _value(start, call, effect.value, held))
        case "add":
            start.include(path, fill(effect.value, call.values))
        case "remove":
            start.exclude(path, fill(effect.value, call.values))
        case "delete":
            home = path.rpartition("[")[0]
            start.set(home, [each for each in read(start.state, home) if each is not held and each != held])
        case _:
            record = _record(start, call, effect, held or [])
            key = key_of(record)
            if effect.kind == "create" or all(each.get(key) != record.get(key or "") for each in held or ()):
                start.set(path, [*(held or ()), record])


def _record(start: Start, call: Call, effect: Effect, others: list[Any]) -> dict[str, Any]:
    """What the model does not know of it, such as its id and its time stamps, goes by the last one there."""
    like, now = others[-1] if others else {}, read(start.state, "os.time.timestamp")
    record = {key: _made_up(value, now) for key, value in like.items()}
    record[key_of(like) or "id"] = f"planned_{len(others)}"
    for dotted, template in effect.fields.items():
        *parents, last = dotted.split(".")
        if any(map(str.isdecimal, [*parents, last])):
            continue
        holder = record
        for parent in parents:
            holder[parent] = holder.get(parent) or {}
            holder = holder[parent]
        if names_in(template) <= call.values.keys() or _is_a_moment(call, template):
            holder[last] = _value(start, call, template, read(like, dotted))
        else:
            left_out = call.operation.argument(min(names_in(template)))
            holder[last] = left_out.initially or ("" if left_out.type == "text" else read(like, dotted))
    return record


def _made_up(like: Any, now: int) -> Any:
    if isinstance(like, str) and SERIAL.fullmatch(like):
        return like[::-1]
    return now if type(like) is int and like > _FIRST_STAMP else type(like)()


def _is_a_moment(call: Call, template: Any) -> bool:
    kinds = {call.operation.argument(name).type for name in names_in(template)}
    return "date" in kinds and kinds <= {"date", "time"}


def _value(start: Start, call: Call, template: Any, like: Any) -> Any:
    kinds = [call.operation.argument(name).type for name in names_in(template)]
    if kinds == ["number"] and isinstance(like, str | None):  # digits that are kept as typed, as a code's are
        return str(fill(template, call.values))
    moves_a_stamp = kinds == ["time"] and type(like) is int and like > _FIRST_STAMP
    if not (moves_a_stamp or _is_a_moment(call, template)) or (isinstance(like, str) and "T" not in like):
        return fill(template, call.values)
    clock = Clock(start.state)
    given = {call.operation.argument(n).type: call.given[n] for n in names_in(template) & call.given.keys()}
    known = clock.moment(like) if like else clock.now
    day = date.fromisoformat(given["date"]) if "date" in given else known.date()
    at = time.fromisoformat(f"{given['time']:0>5}") if "time" in given else known.time()
    return clock.stamp(day, at, like or _FIRST_STAMP * 10)
