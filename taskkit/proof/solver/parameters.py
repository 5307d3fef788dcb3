"""Steps that were found for one instance, written with `{param}` in place of its values."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from taskkit.base.templates import escape
from taskkit.phone.steps import InvalidStep, Step, parse_step

Path = list[str | dict[str, Any]]
"""An entry of `optimal_paths`."""

_SETTINGS = ("gesture", "direction", "point", "wheel", "field", "app", "icon", "role", "index", "from", "to")


def literal(steps: Sequence[Step]) -> Path:
    return generalised(steps, {})


def generalised(steps: Sequence[Step], params: Mapping[str, Any]) -> Path:
    """Filled in with the same `params`, it gives the same steps."""
    return [_step(step, _names_of(params)).to_json() for step in steps]


def template_of(text: str, params: Mapping[str, Any]) -> str:
    return str(_value(text, _names_of(params)))


def _names_of(params: Mapping[str, Any]) -> dict[str, str]:
    return {
        str(value): name
        for name, value in reversed([*params.items()])
        if type(value) in (str, int, float) and value != "" and not re.search("[{}]", name)
    }


def filled(path: object, params: Mapping[str, Any]) -> list[Step]:
    """The steps of a path, without those that are badly written."""
    steps = []
    for step in path if isinstance(path, list | tuple) else ():
        with suppress(InvalidStep):
            steps.append(parse_step(step, params))
    return steps


def gives(path: Path, params: Mapping[str, Any], steps: Sequence[Step]) -> bool:
    return _as_text(filled(path, params)) == _as_text(steps)


def _as_text(steps: Sequence[Step]) -> list[tuple[str, dict[str, str]]]:
    """A step does not tell 7 from "7"."""
    return [(step.id, {key: str(value) for key, value in step.params.items()}) for step in steps]


def _step(step: Step, names: Mapping[str, str]) -> Step:
    if step.id.startswith("system."):
        params = {k: _value(v, {} if k in _SETTINGS else names) for k, v in step.params.items()}
        return Step(step.id, params)
    parts = (f"{{{names[part]}}}" if part in names else escape(part) for part in step.id.split("."))
    return Step(".".join(parts), {key: _value(value, names) for key, value in step.params.items()})


def _value(value: Any, names: Mapping[str, str]) -> Any:
    if type(value) in (str, int, float) and str(value) in names:
        return f"{{{names[str(value)]}}}"
    if not isinstance(value, str):
        return value
    parts = sorted((text for text in names if len(text) > 1), key=len, reverse=True)
    if not parts:
        return escape(value)
    pattern = rf"(?<![0-9A-Za-z])({'|'.join(map(re.escape, parts))})(?![0-9A-Za-z])"
    pieces = re.split(pattern, value)
    return "".join(f"{{{names[piece]}}}" if at % 2 else escape(piece) for at, piece in enumerate(pieces))
