"""Python expressions from data. Text only ever becomes a string literal."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from taskkit.base.templates import PLACEHOLDER, escape, placeholders_in, sole_placeholder
from taskkit.state.paths import Filter, Key, Segment, parse


@dataclass(frozen=True)
class Code:
    """An expression that stands inside data, where `literal` leaves it as it is."""

    source: str

    def __repr__(self) -> str:
        return self.source


def literal(value: object) -> str:
    return repr(value)


def written_out(value: object) -> str:
    """With double quotes, for a file that no formatter will pass over."""
    if isinstance(value, Mapping):
        return (
            "{" + ", ".join(f"{written_out(key)}: {written_out(item)}" for key, item in value.items()) + "}"
        )
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(written_out, value))}]"
    is_plain_text = isinstance(value, str) and value.isprintable()
    return json.dumps(value, ensure_ascii=False) if is_plain_text else repr(value)


def docstring(text: str) -> str:
    lines = [literal_text(line) for line in text.strip().split("\n")]
    return '"""' + "\n    ".join(lines) + ('\n    """' if len(lines) > 1 else '"""')


def literal_text(text: str) -> str:
    """One line of text, safe between any double quotes."""
    return "".join('\\"' if character == '"' else repr(character)[1:-1] for character in text)


def filled(value: Any) -> Any:
    """`value` with each `{name}` in its strings read from the task's parameters."""
    if isinstance(value, list):
        return [filled(item) for item in value]
    if isinstance(value, dict):
        return {filled(key): filled(item) for key, item in value.items()}
    if not isinstance(value, str):
        return value
    if name := sole_placeholder(value):
        return Code(f"self.p.{name}")
    if not any(placeholders_in(value)):
        return PLACEHOLDER.sub(lambda match: match[0][0], value)
    parts, cursor = [], 0
    for match in PLACEHOLDER.finditer(value):
        parts += [escape(value[cursor : match.start()]), f"{{self.p.{match[0][1:]}" if match[1] else match[0]]
        cursor = match.end()
    return Code("f" + repr("".join([*parts, escape(value[cursor:])])))


def subscripted(root: str, path: str) -> str:
    """`root["a"]["b"]` for the plain keys `a.b`."""
    return root + "".join(f"[{key!r}]" for key in path.split("."))


def add_to_patch(patch: dict[Any, Any], path: str, value: object) -> None:
    """Put `value` into a `set_state` patch, at an absolute path of keys and filters."""
    *parents, last = _patch_keys(parse(path))
    for key in parents:
        if not isinstance(patch.get(key), dict):
            patch[key] = {}
        patch = patch[key]
    patch[last] = value


def _patch_keys(segments: Sequence[Segment]) -> list[object]:
    keys: list[str] = []
    for segment in segments:
        if isinstance(segment, Filter):
            keys[-1] += f"[{segment.field}={segment.value}]"
        elif isinstance(segment, Key):
            keys.append(segment.name)
    return [filled(key) for key in keys]
