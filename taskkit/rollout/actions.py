"""MobileGym's actions, read from whatever an agent gives."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from taskkit.phone.agent import Element
from taskkit.phone.steps import DIRECTIONS, MAX_WAIT_SECONDS

Action = dict[str, Any]

MAX_TEXT = 10_000
MAX_DURATION_MS = 3_000

TOUCHES = ("CLICK", "DOUBLE_TAP", "LONG_PRESS")
SLIDES = ("SWIPE", "DRAG")
KEYS = ("BACK", "HOME", "RECENT", "ENTER", "NOOP")
ENDINGS = ("COMPLETE", "ABORT")
SPOKEN = ("ANSWER", "INFO", *ENDINGS)
"""These leave the phone alone."""
TYPES = (*TOUCHES, "TYPE", *SLIDES, *KEYS, "WAIT", "AWAKE", *SPOKEN)

_TYPE_KEYS = ("type", "action", "action_type")
_SCREEN = (0, 0, 1000, 1000)
# The system's own gestures begin nearer the edges than this.
_MARGIN = 120
_SWIPE_SHARE = 0.4
_OBJECT_START = re.compile(r'\{\s*"')


class InvalidAction(ValueError):
    """The agent's fault, and so no error of the run."""


def read_action(given: object, elements: Sequence[Element] | None = None) -> Action:
    """A plain action by coordinates, from a dict, its JSON, or an `Action` of bench_env."""
    raw = _as_mapping(given)
    kind = _type_of(raw)
    if kind not in TYPES:
        raise InvalidAction(f"the action's type is not one of {', '.join(TYPES)}")
    action: Action = {"type": kind}
    target = _element(raw, elements) if kind in (*TOUCHES, *SLIDES, "TYPE") else None
    if kind in TOUCHES or (kind == "TYPE" and (target or raw.get("point") is not None)):
        action["point"] = list(target.point) if target else _point(raw, "point")
    if kind in SLIDES:
        action["point1"], action["point2"] = _stroke(raw, target)
    if kind in ("LONG_PRESS", *SLIDES) and raw.get("duration") is not None:
        action["duration"] = _number(raw["duration"], "duration", MAX_DURATION_MS)
    if kind == "WAIT":
        action["value"] = _number(1 if raw.get("value") is None else raw["value"], "value", MAX_WAIT_SECONDS)
    elif kind in ("TYPE", "AWAKE", "ANSWER"):
        action["value"] = _text(raw.get("value"), "value")
    elif kind in SPOKEN and raw.get(key := "return" if kind == "COMPLETE" else "value"):
        action[key] = _text(raw[key], key)
    if kind == "TYPE" and raw.get("clear"):
        action["clear"] = True
    return action


def actions_in(text: str) -> Iterator[Mapping[str, Any]]:
    """The JSON objects in a model's output that name a type of action, valid or not."""
    decoder, position = json.JSONDecoder(), 0
    while start := _OBJECT_START.search(text, position):
        position = start.end()
        with suppress(ValueError, RecursionError):
            found, end = decoder.raw_decode(text, start.start())
            if _type_of(found) in TYPES:
                position = end
                yield found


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


def _type_of(raw: Mapping[str, Any]) -> str | None:
    named = next((raw[key] for key in _TYPE_KEYS if key in raw), None)
    return named.strip().upper() if isinstance(named, str) else None


def _plain(value: Any) -> Any:
    """NumPy's arrays and numbers as Python's."""
    return value.tolist() if hasattr(value, "tolist") else value


def _number(value: Any, name: str, most: int) -> float:
    number = _plain(value)
    if isinstance(number, str):
        with suppress(ValueError):
            number = float(number)
    if type(number) not in (int, float) or not 0 <= number <= most or math.isnan(number):
        raise InvalidAction(f"`{name}` takes numbers from 0 to {most}")
    return int(number) if number == int(number) else float(number)


def _text(value: Any, name: str) -> str:
    value = _plain(value)
    if not isinstance(value, str) and type(value) not in (int, float):
        raise InvalidAction(f"`{name}` must be text")
    if (isinstance(value, int) and value.bit_length() > MAX_TEXT) or len(str(value)) > MAX_TEXT:
        raise InvalidAction(f"`{name}` is longer than the limit of {MAX_TEXT} characters")
    return str(value).encode(errors="replace").decode()  # half of a surrogate pair fits in no file


def _point(raw: Mapping[str, Any], name: str) -> list[float]:
    point = _plain(raw.get(name))
    if not isinstance(point, list | tuple) or len(point) != 2:
        raise InvalidAction(f"`{name}` must be [x, y]")
    return [_number(along, name, 1000) for along in point]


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
