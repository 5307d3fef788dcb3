"""A value in few words, which say what they leave out."""

from __future__ import annotations

from typing import Any, Literal

from taskkit.appmodel.crawl.record import StateChange
from taskkit.base.plurals import counted
from taskkit.proof.render.phrases import shortened, value_text

Kind = Literal["object", "list", "text", "number", "boolean", "null"]

_INNER_TEXT = 40
_CHANGED_VALUE = 300


def kind_of(value: Any) -> Kind:
    match value:
        case dict():
            return "object"
        case list():
            return "list"
        case bool():
            return "boolean"
        case int() | float():
            return "number"
        case None:
            return "null"
    return "text"


def outline(value: Any, characters: int) -> str:
    """Such as `{id: "c1", messages: [12 items], … 3 more keys}` or `[8 items] with the keys id, name`."""
    if isinstance(value, dict):
        parts = [f"{shortened(str(key), _INNER_TEXT)}: {_glimpse(item)}" for key, item in value.items()]
        return f"{{{_joined(parts, characters, 'more key')}}}"
    if not isinstance(value, list):
        return shortened(value_text(value), characters)
    if value and all(isinstance(item, dict) for item in value):
        keys = list(dict.fromkeys(shortened(str(key), _INNER_TEXT) for item in value for key in item))
        return f"{_glimpse(value)} with the keys {_joined(keys, characters, 'more key')}"
    return f"[{_joined(list(map(_glimpse, value)), characters, 'more item')}]"


def abridged(value: Any, characters: int = _CHANGED_VALUE) -> Any:
    """The value if it is short, else its outline, as text that starts with `(abridged)`."""
    text = value_text(value)
    return value if shortened(text, characters) == text else f"(abridged) {outline(value, characters)}"


def abridged_change(change: StateChange) -> StateChange:
    return StateChange(path=change.path, before=abridged(change.before), after=abridged(change.after))


def _glimpse(value: Any) -> str:
    if isinstance(value, dict) and value:
        return f"{{{counted(len(value), 'key')}}}"
    if isinstance(value, list) and value:
        return f"[{counted(len(value), 'item')}]"
    return value_text(shortened(value, _INNER_TEXT) if isinstance(value, str) else value)


def _joined(parts: list[str], characters: int, noun: str) -> str:
    for count, part in enumerate(parts):
        characters -= len(part) + 2
        if characters < 0 and count:
            return ", ".join([*parts[:count], f"… {counted(len(parts) - count, noun)}"])
    return ", ".join(parts)
