"""How a parameter's stored value reads in an instruction."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Mapping
from typing import Any

from taskkit.sdk.errors import TaskDefinitionError
from taskkit.sdk.parameters import Spec

_MONTH = r"(\d+)-0?(\d+)"
_DAY = r"\d+-0?(\d+)-0?(\d+)"
_DATE_FORMATS = {
    "month_zh": (_MONTH, r"\1年\2月"),
    "date_zh": (_DAY, r"\1月\2日"),
    "date_hao": (_DAY, r"\1月\2号"),
}


def shown(value: Any, spec: Spec, task: object, state: dict[str, Any]) -> Any:
    """The value by its `display`, else by its label in `values`, else as it is."""
    display = spec.get("display")
    if display is None:
        if isinstance(spec.get("values"), Mapping):
            return _label(value, [(stored, label) for label, stored in spec["values"].items()])
        return ("开启" if value else "关闭") if isinstance(value, bool) else value
    if isinstance(display, Mapping):
        return _label(value, list(display.items()))
    if callable(display):
        return display(value, state) if _wants_state(display) else display(value)
    if display in _DATE_FORMATS:
        pattern, wording = _DATE_FORMATS[display]
        date = re.fullmatch(pattern, str(value))
        return date.expand(wording) if date else str(value)
    method = getattr(task, str(display), None)
    if not callable(method):
        raise TaskDefinitionError(
            f"the display {display!r} is neither a method of the task nor a built-in format",
            remedy=f"Give a dict, a function, a method's name, or one of: {', '.join(_DATE_FORMATS)}.",
        )
    return method(value)


def _label(value: Any, labels: list[tuple[Any, Any]]) -> Any:
    # Where two labels share a value, the later one is shown.
    return next((label for stored, label in reversed(labels) if stored == value), str(value))


def _wants_state(display: Callable[..., Any]) -> bool:
    try:
        return len(inspect.signature(display).parameters) > 1
    except ValueError:  # some built-ins have no signature
        return False
