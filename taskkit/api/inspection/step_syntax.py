"""Steps as they are typed: `id`, `id key=value`, `id(key=value, ...)` or JSON."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from taskkit.phone.steps import InvalidStep

_FORMS = 'Write an id, id key="value", id(key="value", other=2), or {"id": "...", "params": {...}}.'
_CALL = re.compile(r"([^\s(=]+)\s*\((.*)\)", re.DOTALL)
_SPACED = re.compile(r"([^\s(=]+)\s+")
_NAME = re.compile(r"\s*([A-Za-z_][\w-]*)\s*=")
_BARE = re.compile(r".*?(?=,\s*[A-Za-z_][\w-]*\s*=|\Z)", re.DOTALL)
_AFTER_VALUE = re.compile(r"\s*(?:,|\Z)\s*")
_STARTS_JSON = re.compile(r'\[|\{\s*"')
# Every other value stays text, so that 007 and 1.50 are typed as they are. A tag's params compare as text.
_NUMERIC = frozenset({"index", "seconds", "point", "from", "to", "field", "wheel"})


def read_steps(words: Iterable[str]) -> list[Any]:
    """The words of a command line. `key=value` is a param of the step before it, and a JSON list is steps."""
    steps: list[Any] = []
    for word in words:
        if name := _NAME.match(word):
            last = steps.pop() if steps else None
            last = {"id": last} if isinstance(last, str) else last
            if not isinstance(last, dict) or not isinstance(params := last.get("params") or {}, dict):
                raise InvalidStep(
                    f"{word!r} follows no step", remedy="Write the step's id before its params."
                )
            value = _typed(str(last.get("id")), name[1], word[name.end() :])
            steps.append({**last, "params": {**params, name[1]: value}})
        else:
            step = read_step(word)
            steps += step if isinstance(step, list) else [step]
    return steps


def read_step(text: str) -> Any:
    """One step in the shape that a solution has. `parse_step` then checks it."""
    text = text.strip()
    if _STARTS_JSON.match(text):
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InvalidStep(f"the step {text} is not valid JSON: {error}", remedy=_FORMS) from None
    if call := _CALL.fullmatch(text):
        return {"id": call[1], "params": _params(call[1], call[2].strip())}
    if (spaced := _SPACED.match(text)) and (words := _shell_words(text[spaced.end() :])):
        [step] = read_steps([spaced[1], *words])
        return step
    if "(" in text or "=" in text:
        raise InvalidStep(f"cannot read the step {text!r}", remedy=_FORMS)
    return text


def _shell_words(text: str) -> list[str]:
    """The params of a step that was quoted as a whole; none if anything else stands among them."""
    with suppress(ValueError):
        words = shlex.split(text)
        return words if all(map(_NAME.match, words)) else []
    return []


def _params(step_id: str, text: str) -> dict[str, Any]:
    params, cursor = {}, 0
    while cursor < len(text):
        name = _NAME.match(text, cursor)
        if name is None:
            raise InvalidStep(f"cannot read the params of {step_id} from {text[cursor:]!r} on", remedy=_FORMS)
        params[name[1]], cursor = _value(step_id, name[1], text, name.end())
    return params


def _value(step_id: str, name: str, text: str, start: int) -> tuple[Any, int]:
    """The value that starts here, and where the next name does."""
    start = len(text) - len(text[start:].lstrip())
    with suppress(ValueError, RecursionError):
        value, end = json.JSONDecoder().raw_decode(text, start)
        after = _AFTER_VALUE.match(text, end)
        is_whole = after and (after.end() == len(text) or _NAME.match(text, after.end()))
        if after and is_whole and isinstance(value, str | list | dict):
            return value, after.end()
    bare = _BARE.match(text, start)
    assert bare is not None
    words = bare[0].strip()
    is_quoted = len(words) > 1 and words[0] == words[-1] == "'"
    return words[1:-1] if is_quoted else _typed(step_id, name, words), bare.end() + 1


def _typed(step_id: str, name: str, text: str) -> Any:
    if step_id.startswith("system.") and name in _NUMERIC:
        with suppress(ValueError, RecursionError):
            return json.loads(f"[{text}]" if re.fullmatch(r"\d+ *, *\d+", text) else text)
    return text
