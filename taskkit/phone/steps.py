"""The steps of a solution: read from MobileGym's shape, filled in and checked."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from taskkit.base.errors import TaskkitError, nearest
from taskkit.base.templates import PLACEHOLDER, formatted, sole_placeholder

MAX_NESTING = 16
MAX_WAIT_SECONDS = 60
GESTURES = ("tap", "doubleTap", "longPress")
ROLES = ("switch", "button")
DIRECTIONS = ("up", "down", "left", "right")

_BRACES = re.compile(PLACEHOLDER.pattern + "|[{}]")


class InvalidStep(TaskkitError):
    """A step is badly written, whatever the phone shows."""


@dataclass(frozen=True)
class Step:
    """A transition, an action or a `system.*` step, with its placeholders filled in."""

    id: str
    params: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def to_json(self) -> str | dict[str, Any]:
        """MobileGym's shape: the bare id, or the id with its params."""
        return {"id": self.id, "params": dict(self.params)} if self.params else self.id

    def given(self, **params: Any) -> Step:
        return Step(self.id, {**self.params, **params})

    @property
    def typed(self) -> str | None:
        """The text that it writes into a field or spells on a keypad."""
        value = self.params.get("value")
        is_a_choice = self.id == "system.pick" or "select" in self.id.split(".")
        return value if isinstance(value, str) and not is_a_choice else None

    def __str__(self) -> str:
        shown = ", ".join(
            f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in self.params.items()
        )
        return f"{self.id}({shown})" if shown else self.id


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _is_text(value: object) -> bool:
    return isinstance(value, str) or _is_number(value)


def _is_name(value: object) -> bool:
    return _is_text(value) and bool(str(value).strip())


def _is_name_or_index(value: object) -> bool:
    return _is_name(value) if isinstance(value, str) else type(value) is int and value >= 0


def _is_point(value: object) -> bool:
    return (
        isinstance(value, list) and len(value) == 2 and all(_is_number(n) and 0 <= n <= 1000 for n in value)
    )


_PARAM_RULES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "app": (lambda value: isinstance(value, str) and bool(value), "an app id"),
    "value": (_is_text, "text or a number"),
    "text": (_is_name, "the words on the control"),
    "page": (lambda value: isinstance(value, str) and value.startswith("/"), "a route, such as /orders"),
    "tab": (_is_name, "the words on the tab that leads there"),
    "icon": (_is_name, "the name of the icon, such as check"),
    "role": (lambda value: value in ROLES, f"one of {', '.join(ROLES)}"),
    "row": (_is_name, "words that stand in the control's row"),
    "index": (lambda value: type(value) is int, "a whole number: 0 is the first and -1 the last"),
    "field": (_is_name_or_index, "a placeholder, a label, a name or an index from 0"),
    "wheel": (_is_name_or_index, "a label or an index from 0"),
    "gesture": (lambda value: value in GESTURES, f"one of {', '.join(GESTURES)}"),
    "direction": (lambda value: value in DIRECTIONS, f"one of {', '.join(DIRECTIONS)}"),
    "point": (_is_point, "[x, y], each from 0 to 1000"),
    "from": (_is_point, "[x, y], each from 0 to 1000"),
    "to": (_is_point, "[x, y], each from 0 to 1000"),
    "seconds": (
        lambda value: _is_number(value) and 0 <= value <= MAX_WAIT_SECONDS,
        f"a number from 0 to {MAX_WAIT_SECONDS}",
    ),
}

# Each system step, with the forms of its params: those that a form needs, and those that it may have too.
_Form = tuple[tuple[str, ...], tuple[str, ...]]
_BARE: _Form = ((), ())
SYSTEM_STEPS: dict[str, tuple[_Form, ...]] = {
    "system.back": (_BARE, (("page",), ("tab",))),
    "system.home": (_BARE,),
    "system.enter": (_BARE,),
    "system.open": ((("app",), ()),),
    "system.type": ((("value",), ("field",)),),
    "system.tap": (
        *(((aim,), ("row", "index", "gesture")) for aim in ("text", "icon", "role")),
        (("point",), ("gesture",)),
    ),
    "system.skim": (((), ("text",)),),
    "system.wait": (((), ("seconds",)),),
    "system.swipe": ((("direction",), ("text",)), (("from", "to"), ())),
    "system.drag": ((("from", "to"), ()),),
    "system.pick": ((("value",), ("wheel",)),),
}


def parse_step(raw: object, values: Mapping[str, Any]) -> Step:
    """Read an id or `{"id": ..., "params": {...}}`, filling each `{name}` from `values`."""
    shape = 'Write an id, or {"id": "...", "params": {...}}.'
    if isinstance(raw, str):
        raw = {"id": raw}
    if not isinstance(raw, Mapping) or not isinstance(raw.get("id"), str):
        raise InvalidStep(f"{raw!r} is not a step", remedy=shape)
    step_id = _fill_text(raw["id"], values).strip()
    if not step_id:
        raise InvalidStep(f"the step {dict(raw)!r} has an empty id", remedy=shape)
    if strays := [key for key in raw if key not in ("id", "params")]:
        raise InvalidStep(f"the step {step_id} has the unknown key {strays[0]!r}", remedy=shape)
    params = {} if raw.get("params") is None else raw["params"]
    if not isinstance(params, Mapping):
        raise InvalidStep(f"the params of {step_id} are {params!r}, not a dict", remedy=shape)
    step = Step(step_id, _plain(params, values, step_id, depth=0))
    if step_id.startswith("system."):
        _check_system_step(step)
    return step


def _plain(value: object, values: Mapping[str, Any] | None, step_id: str, depth: int) -> Any:
    """A copy of `value` as JSON data, its placeholders filled unless `values` is None."""
    if depth > MAX_NESTING:
        raise InvalidStep(
            f"the params of {step_id} nest deeper than {MAX_NESTING} levels", remedy="Flatten them."
        )
    if isinstance(value, str):
        if values is None:
            return value
        if name := sole_placeholder(value):
            return _plain(_look_up(name, value, values), None, step_id, depth)
        return _fill_text(value, values)
    if isinstance(value, Mapping):
        return {str(key): _plain(item, values, step_id, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, values, step_id, depth + 1) for item in value]
    if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise InvalidStep(
        f"the params of {step_id} hold {value!r}", remedy="Use text, numbers, booleans, lists and dicts."
    )


def _fill_text(text: str, values: Mapping[str, Any]) -> str:
    def replace(match: re.Match[str]) -> str:
        if match[1] is not None:
            value = _look_up(match[1], text, values)
            try:
                return formatted(match, value)
            except (ValueError, TypeError):
                message = f"{match[0]} in {text!r} cannot show {value!r}"
                raise InvalidStep(message, remedy="Give a format that suits the value, or none.") from None
        if len(match[0]) == 1:
            raise InvalidStep(f"{text!r} has a lone {match[0]}", remedy="Write {{ or }} for a literal brace.")
        return match[0][0]

    return _BRACES.sub(replace, text)


def _look_up(name: str, text: str, values: Mapping[str, Any]) -> Any:
    if name in values:
        return values[name]
    known = ", ".join(f"{{{known}}}" for known in nearest(name, values))
    advice = f"Nearest: {known}." if known else "The task has no parameters."
    raise InvalidStep(
        f"{text!r} names the unknown parameter {name!r}",
        remedy=f"{advice} Write {{{{ and }}}} for literal braces.",
    )


def _check_system_step(step: Step) -> None:
    forms = SYSTEM_STEPS.get(step.id)
    if forms is None:
        raise InvalidStep(
            f"unknown system step {step.id!r}", remedy=f"Write one of {', '.join(SYSTEM_STEPS)}."
        )
    if not any({*needed} <= {*step.params} <= {*needed, *optional} for needed, optional in forms):
        wanted = "; or ".join(
            (" and ".join(needed) or "no params") + f", optionally {', '.join(optional)}" * bool(optional)
            for needed, optional in forms
        )
        raise InvalidStep(f"{step} has the wrong params", remedy=f"{step.id} takes {wanted}.")
    for name, value in step.params.items():
        accepts, wanted = _PARAM_RULES[name]
        if not accepts(value):
            raise InvalidStep(f"{step} has a bad {name!r}", remedy=f"Write {wanted}.")
