"""The path language: `settings.volume`, `alarms[0].label`, `contacts[name=Ida].phone`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from taskkit.base.errors import TaskkitError

MAX_PATH_LENGTH = 100_000


@dataclass(frozen=True, slots=True)
class Key:
    """`.name`, or `["name"]`. On a list, a key of digits is a position."""

    name: str


@dataclass(frozen=True, slots=True)
class Index:
    """`[2]`"""

    position: int


@dataclass(frozen=True, slots=True)
class Filter:
    """`[field=value]`: the first item whose field, which may be dotted, reads as `value`."""

    field: str
    value: str


@dataclass(frozen=True, slots=True)
class Added:
    """`[+=value]`: a value that joined a list of plain values."""

    value: str


@dataclass(frozen=True, slots=True)
class Removed:
    """`[-=value]`: a value that left a list of plain values."""

    value: str


@dataclass(frozen=True, slots=True)
class Projection:
    """`[field]`: that field of every item, in a parameter's source."""

    field: str


@dataclass(frozen=True, slots=True)
class AnyKey:
    """`*`, in an allow-list."""


@dataclass(frozen=True, slots=True)
class AnyItem:
    """`[]`, in an allow-list."""


@dataclass(frozen=True, slots=True)
class Quota:
    """`[+2]`, in an allow-list: at most so many new items."""

    count: int


Segment = Key | Index | Filter | Added | Removed | Projection | AnyKey | AnyItem | Quota

_BARE_KEY = re.compile(r"[^.\[]+")
_QUOTED_BRACKET = re.compile(r'\[(?:([^\[\]="]*)=)?("(?:[^"\\]|\\.)*")\]')
_BRACKET = re.compile(r"[\[\]]")
_SEGMENT_END = re.compile(r"\](?=[.\[]|\Z)")
_POSITION = re.compile(r"[0-9]{1,18}")


@lru_cache(maxsize=4096)
def parse(path: str) -> tuple[Segment, ...]:
    """The segments of a path. Empty ones, as a leading dot gives, are dropped."""
    if len(path) > MAX_PATH_LENGTH:
        raise TaskkitError(
            f"a state path is longer than the limit of {MAX_PATH_LENGTH} characters",
            remedy="Pick the item by a shorter field.",
        )
    segments: list[Segment] = []
    cursor = 0
    while cursor < len(path):
        if key := _BARE_KEY.match(path, cursor):
            segments.append(AnyKey() if key[0] == "*" else Key(key[0]))
            cursor = key.end()
        elif path[cursor] == "[":
            segment, cursor = _read_bracket(path, cursor)
            segments.append(segment)
        else:
            cursor += 1
    return tuple(segments)


def _read_bracket(path: str, start: int) -> tuple[Segment, int]:
    if quoted := _QUOTED_BRACKET.match(path, start):
        try:
            text = json.loads(quoted[2], strict=False)
        except ValueError:
            text = quoted[2][1:-1]
        return (Key(text) if quoted[1] is None else _comparison(quoted[1], text)), quoted.end()
    end = _closing_bracket(path, start)
    inside = path[start + 1 : end]
    field, equals, value = inside.partition("=")
    segment: Segment
    if equals:
        segment = _comparison(field, value)
    elif not inside:
        segment = AnyItem()
    elif _POSITION.fullmatch(inside):
        segment = Index(int(inside))
    elif inside[0] == "+" and _POSITION.fullmatch(inside, 1):
        segment = Quota(int(inside))
    else:
        segment = Projection(inside)
    return segment, end + 1


def _comparison(field: str, value: str) -> Segment:
    if field == "+":
        return Added(value)
    return Removed(value) if field == "-" else Filter(field, value)


def _closing_bracket(path: str, start: int) -> int:
    """Brackets inside a value pair up. Where they do not, the first `]` that ends a segment closes."""
    depth = 0
    for bracket in _BRACKET.finditer(path, start):
        depth += 1 if bracket[0] == "[" else -1
        if depth == 0:
            if _SEGMENT_END.match(path, bracket.start()):
                return bracket.start()
            break
    if end := _SEGMENT_END.search(path, start):
        return end.start()
    raise TaskkitError(
        f"the bracket at column {start + 1} of the state path {path!r} is not closed",
        remedy="Close it, and put a dot before the next key: items[id=7].name",
    )


def render(segments: Iterable[Segment]) -> str:
    """The path that names these segments. Only text that would not read back is quoted."""
    return "".join(map(_spell, segments)).removeprefix(".")


def _spell(segment: Segment) -> str:
    match segment:
        case Key(name):
            return f"[{_quote(name)}]" if {"", "*"} & {*name.split(".")} or "[" in name else f".{name}"
        case Index(position):
            return f"[{position}]"
        case Filter(field, value):
            return f"[{field}={_spell_value(value)}]"
        case Added(value):
            return f"[+={_spell_value(value)}]"
        case Removed(value):
            return f"[-={_spell_value(value)}]"
        case Projection(field):
            return f"[{field}]"
        case AnyKey():
            return ".*"
        case AnyItem():
            return "[]"
        case Quota(count):
            return f"[+{count}]"


def _spell_value(value: str) -> str:
    depth = 0
    for bracket in _BRACKET.findall(value):
        depth += 1 if bracket == "[" else -1
        if depth < 0:
            break
    return _quote(value) if depth or value.startswith('"') else value


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def lookup(root: Any, path: str | Sequence[Segment]) -> Any:
    """The value at `path`, or None where there is none."""
    segments = parse(path) if isinstance(path, str) else path
    node, cursor = root, 0
    while cursor < len(segments) and node is not None:
        if isinstance(node, dict):
            name, cursor = held_key(node, segments, cursor)
            node = None if name is None else node[name]
        else:
            position = find(node, segments[cursor]) if isinstance(node, list) else None
            node = None if position is None else node[position]
            cursor += 1
    return node


def held_key(node: dict[str, Any], segments: Sequence[Segment], start: int) -> tuple[str | None, int]:
    """The key of `node` that the segments from `start` spell, and where they go on.

    A key that holds dots is written unescaped, so it may take several segments.
    """
    name = ""
    for cursor in range(start, len(segments)):
        segment = segments[cursor]
        if not isinstance(segment, Key):
            break
        name = segment.name if cursor == start else f"{name}.{segment.name}"
        if name in node:
            return name, cursor + 1
    return None, len(segments)


def find(items: Sequence[Any], segment: Segment) -> int | None:
    """The position of the item that an index or a filter picks."""
    if isinstance(segment, Filter):
        field = [Key(name) for name in segment.field.split(".")]
        for position, item in enumerate(items):
            if isinstance(item, dict) and reads_as(lookup(item, field), segment.value):
                return position
        return None
    wanted = position_of(segment)
    return wanted if wanted is not None and wanted < len(items) else None


def position_of(segment: Segment) -> int | None:
    """The position that `[2]` or `.2` names."""
    if isinstance(segment, Key) and _POSITION.fullmatch(segment.name):
        return int(segment.name)
    return segment.position if isinstance(segment, Index) else None


def reads_as(value: Any, text: str) -> bool:
    """Whether a path may write `value` as `text`. Booleans take Python's spelling or JSON's."""
    if isinstance(value, bool):
        return text in (str(value), str(value).lower())
    return value is not None and str(value) == text
