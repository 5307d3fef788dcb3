"""The actions in a model's replies, read as MobileGym's default agent reads them."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from taskkit.episodes.actions import Action, type_of

_MARK = re.compile(r'<(?P<closes>/?)(?P<tag>think|answer)>|\{\s*"', re.IGNORECASE)
_END = {tag: re.compile(f"</{tag}>", re.IGNORECASE) for tag in ("think", "answer")}

# What that agent takes from each type of action, with the other key that it may stand under.
# `element` is taskkit's own.
_POINT = {"point": None, "element": None}
_STROKE = {"point1": "start", "point2": "end"}
_FIELDS: dict[str, Mapping[str, str | None]] = {
    "CLICK": _POINT,
    "DOUBLE_TAP": _POINT,
    "LONG_PRESS": _POINT,
    "TYPE": {"value": "text", **_POINT, "clear": None},
    "SWIPE": _STROKE,
    "DRAG": _STROKE,
    "WAIT": {"value": "duration"},
    "AWAKE": {"value": "app"},
    "ANSWER": {"value": "text"},
    "COMPLETE": {"return": "message"},
    "ABORT": {"value": "reason"},
}


def actions_in(text: str) -> list[Action]:
    """One action for each <ANSWER>. A text without any gives each JSON object that names a type of action.

    What stands in <THINK> is never an action.
    """
    answered: list[Action] = []
    loose: list[Action] = []
    position = thought_begins = 0
    while mark := _MARK.search(text, position):
        position, tag = mark.end(), (mark["tag"] or "").lower()
        if not tag:
            found, end = _object_at(text, mark.start())
            if found and type_of(found):
                loose.append({**found, **_as_the_agent_takes(found)})
                position = end
        elif mark["closes"]:
            if tag == "think":  # a chat template may have opened it in the prompt
                del loose[thought_begins:]
        elif closing := _END[tag].search(text, position):
            answer, position = text[position : closing.start()], closing.end()
            answered += [_answered(answer)] if tag == "answer" else []
            thought_begins = len(loose)
        elif tag == "think":  # the reply was cut off in it, or went on to its answer
            answer_begins = re.compile("<answer>", re.IGNORECASE).search(text, position)
            position = answer_begins.start() if answer_begins else len(text)
    return answered or loose


def _object_at(text: str, start: int) -> tuple[Mapping[str, Any] | None, int]:
    try:
        return json.JSONDecoder().raw_decode(text, start)
    except (ValueError, RecursionError):
        return None, start


def _answered(answer: str) -> Action:
    found = _object_at(answer, answer.index("{"))[0] if "{" in answer else None
    if found is None:
        return {"type": "ABORT", "value": "invalid_json"}
    if type_of(found) is None:
        return {"type": "NOOP"}
    is_the_agents = "action" in found or "action_type" in found
    return _as_the_agent_takes(found) if is_the_agents else dict(found)


def _as_the_agent_takes(found: Mapping[str, Any]) -> Action:
    kind = type_of(found) or ""
    fields = {
        name: found.get(name, found.get(other or name)) for name, other in _FIELDS.get(kind, {}).items()
    }
    return {"type": kind, **{name: value for name, value in fields.items() if value is not None}}
