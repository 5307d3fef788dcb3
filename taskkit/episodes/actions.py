"""MobileGym's actions, read from whatever an agent gives."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from taskkit.phone.agent import Element
from taskkit.phone.steps import DIRECTIONS, MAX_WAIT_SECONDS

Action = dict[str, Any]

MAX_TEXT = 10_000
MAX_DURATION_MS = 60_000

TOUCHES = ("CLICK", "DOUBLE_TAP", "LONG_PRESS")
SLIDES = ("SWIPE", "DRAG")
KEYS = ("BACK", "HOME", "RECENT", "ENTER", "NOOP")
ENDINGS = ("COMPLETE", "ABORT")
SPOKEN = ("ANSWER", "INFO", *ENDINGS)
"""These leave the phone alone."""
TYPES = (*TOUCHES, "TYPE", *SLIDES, *KEYS, "WAIT", "AWAKE", *SPOKEN)

_TYPE_KEYS = ("type", "action", "action_type")
# As MobileGym's default agent may name them.
_OTHER_NAMES = {
    "TAP": "CLICK",
    "DOUBLETAP": "DOUBLE_TAP",
    "LONGPRESS": "LONG_PRESS",
    "SLIDE": "SWIPE",
    "LAUNCH": "AWAKE",
    "FINISH": "COMPLETE",
}
# bench_env then takes the pixel (500, 500) of its screen of 1080 by 2400.
_WITHOUT_A_POINT = (462.96, 208.33)
_SCREEN = (0, 0, 1000, 1000)
# The system's own gestures begin nearer the edges than this.
_MARGIN = 120
_SWIPE_SHARE = 0.4


class InvalidAction(ValueError):
    """The agent's fault, and so no error of the run."""


class MalformedAction(InvalidAction):
    """A point or a number that is none. MobileGym's runner ends the episode for it."""


def read_action(given: object, elements: Sequence[Element] | None = None) -> Action:
    """A plain action by coordinates, from a dict, its JSON, or an `Action` of bench_env.

    Values are converted, and filled in where they are missing, as bench_env does.
    """
    raw = _as_mapping(given)
    kind = type_of(raw)
    if kind not in TYPES:
        named = next((f" {raw[key][:40]!r}" for key in _TYPE_KEYS if isinstance(raw.get(key), str)), "")
        raise InvalidAction(f"the action's type{named} is not one of {', '.join(TYPES)}")
    action: Action = {"type": kind}
    target = _element(raw, elements) if kind in (*TOUCHES, *SLIDES, "TYPE") else None
    if kind in TOUCHES or (kind == "TYPE" and (target or _plain(raw.get("point")))):
        action["point"] = list(target.point) if target else _point(raw, "point")
    if kind in SLIDES:
        action["point1"], action["point2"] = _stroke(raw, target)
    if kind in ("LONG_PRESS", *SLIDES) and "duration" in raw:
        action["duration"] = _amount(raw["duration"], "duration", int, MAX_DURATION_MS)
    if kind == "WAIT":
        action["value"] = _amount(raw.get("value", 1), "value", float, MAX_WAIT_SECONDS)
    elif kind in ("TYPE", "AWAKE", "ANSWER"):
        action["value"] = _text(raw.get("value", ""))
        if len(action["value"]) > MAX_TEXT:
            raise InvalidAction(f"`value` is longer than the limit of {MAX_TEXT} characters")
    elif kind in SPOKEN and _plain(raw.get(key := "return" if kind == "COMPLETE" else "value")):
        action[key] = _text(raw[key])
    if kind == "TYPE" and _plain(raw.get("clear")):
        action["clear"] = True
    return action


def _as_mapping(given: object) -> Mapping[str, Any]:
    if isinstance(given, str):
        try:
            given = json.loads(given)
        except (ValueError, RecursionError):
            raise InvalidAction("the action is not valid JSON") from None
    elif isinstance(data := getattr(given, "data", None), Mapping):
        given = {**data, "type": getattr(given, "action_type", None)}
    if not isinstance(given, Mapping):
        raise InvalidAction('an action is a dict, such as {"type": "CLICK", "point": [500, 500]}')
    return given


def type_of(raw: Mapping[str, Any]) -> str | None:
    names = [raw[key].strip().upper() for key in _TYPE_KEYS if isinstance(raw.get(key), str)]
    types = [_OTHER_NAMES.get(name, name) for name in names]
    return next((each for each in types if each in TYPES), None)


def _plain(value: Any) -> Any:
    """NumPy's arrays and numbers as Python's."""
    return value.tolist() if hasattr(value, "tolist") else value


def _number(value: Any, name: str, convert: Callable[[Any], float]) -> float:
    try:
        return convert(_plain(value))
    except (TypeError, ValueError, OverflowError):
        raise MalformedAction(f"`{name}` holds something that is no number") from None


def _tidied(number: float) -> float:
    return int(number) if number == int(number) else number


def _amount(value: Any, name: str, convert: Callable[[Any], float], most: int) -> float:
    number = max(0, _number(value, name, convert))
    if number > most:
        raise InvalidAction(f"`{name}` is past the limit of {most}")
    return _tidied(number)


def _text(value: Any) -> str:
    try:
        return (
            str(_plain(value)).encode(errors="replace").decode()
        )  # half of a surrogate pair fits in no file
    except (ValueError, RecursionError):
        raise MalformedAction("the action's value cannot be written as text") from None


def _point(raw: Mapping[str, Any], name: str) -> list[float]:
    point = _plain(raw.get(name))
    if point is None:
        return list(_WITHOUT_A_POINT)
    if not isinstance(point, list | tuple) or len(point) < 2:
        raise MalformedAction(f"`{name}` must be [x, y]")
    return [_tidied(max(0, min(1000, _number(along, name, float)))) for along in point[:2]]


def _element(raw: Mapping[str, Any], elements: Sequence[Element] | None) -> Element | None:
    index = _plain(raw.get("element"))
    if index is None:
        return None
    if elements is None:
        raise InvalidAction("`element` needs an observation with elements")
    if type(index) is not int or not 0 <= index < len(elements):
        raise InvalidAction(f"`element` must be the index of one of the screen's {len(elements)} elements")
    return elements[index]


def _stroke(raw: Mapping[str, Any], target: Element | None) -> tuple[list[float], list[float]]:
    if raw.get("direction") is None:
        return list(target.point) if target else _point(raw, "point1"), _point(raw, "point2")
    direction = raw["direction"]
    if not isinstance(direction, str) or direction not in DIRECTIONS:
        raise InvalidAction(f"`direction` is the way that the finger moves: {', '.join(DIRECTIONS)}")
    axis, sign = direction in ("up", "down"), -1 if direction in ("up", "left") else 1
    box = target.box if target and target.kind in ("scroller", "wheel") else _SCREEN
    start: list[float] = list(target.point) if target else [500, 500]
    end = list(start)
    end[axis] += sign * round((box[axis + 2] - box[axis]) * _SWIPE_SHARE)
    end[axis] = min(max(end[axis], min(_MARGIN, start[axis])), max(1000 - _MARGIN, start[axis]))
    return start, end
