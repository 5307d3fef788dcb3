"""JavaScript, JSX and JSON, broken into lines only where they do not fit on one."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

WIDTH = 110
IDENTIFIER = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]*")

_UNWRITABLE = re.compile("[\u2028\u2029\ud800-\udfff]")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


@dataclass(frozen=True)
class Nest:
    """Items between brackets. A `tall` one has a line for each, however short they are."""

    opening: str
    items: Sequence[Code]
    closing: str
    separator: str = ","
    padding: str = ""
    tall: bool = False
    ends_with_separator: bool = True


Code = str | Nest


def quoted(text: str) -> str:
    return _UNWRITABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))


def wrapped(before: str, code: Code, after: str = "") -> Code:
    if isinstance(code, str):
        return before + code + after
    return replace(code, opening=before + code.opening, closing=code.closing + after)


def call(function: str, *arguments: Code) -> Nest:
    return Nest(f"{function}(", arguments, ")")


def mapping(fields: Mapping[str, Code]) -> Nest:
    """An object whose values are code."""
    items = [
        key if code == key else wrapped(f"{key if IDENTIFIER.fullmatch(key) else quoted(key)}: ", code)
        for key, code in fields.items()
    ]
    return Nest("{", items, "}", padding=" ")


def literal(value: object) -> Code:
    """JSON data as JavaScript."""
    if isinstance(value, dict):
        items = [
            wrapped(f"{key if IDENTIFIER.fullmatch(key) else quoted(key)}: ", literal(item))
            for key, item in value.items()
        ]
        return Nest("{", items, "}", padding=" ")
    if isinstance(value, list):
        return Nest("[", [literal(item) for item in value], "]")
    return quoted(value) if isinstance(value, str) else json.dumps(value)


def json_file(value: object) -> str:
    return render(_json(value)) + "\n"


def _json(value: object) -> Code:
    if isinstance(value, dict):
        items = [wrapped(f"{quoted(key)}: ", _json(item)) for key, item in value.items()]
        return Nest("{", items, "}", padding=" ", ends_with_separator=False)
    if isinstance(value, list):
        return Nest("[", [_json(item) for item in value], "]", ends_with_separator=False)
    return literal(value)


def render(code: Code, depth: int = 0) -> str:
    """The code with its indentation, that of the first line included."""
    indent = "  " * depth
    flat = one_line(code)
    if isinstance(code, str) or not code.items or (len(indent + flat) < WIDTH and not _is_tall(code)):
        return indent + flat
    if (hugging := _hugging(code)) and len(indent + hugging.opening) < WIDTH:
        return render(hugging, depth)
    lines = f"{code.separator}\n".join(render(item, depth + 1) for item in code.items)
    last = code.separator if code.ends_with_separator else ""
    return f"{indent}{code.opening}\n{lines}{last}\n{indent}{code.closing}"


def _hugging(code: Nest) -> Nest | None:
    """A call that only its last argument, an object or a function, spreads over lines."""
    *first, last = code.items
    is_call = code.opening.endswith("(") and code.separator == ","
    if not is_call or isinstance(last, str) or not last.opening.endswith("{") or any(map(_is_tall, first)):
        return None
    head = code.opening + "".join(f"{one_line(item)}, " for item in first)
    return replace(last, opening=head + last.opening, closing=last.closing + code.closing, tall=True)


def one_line(code: Code) -> str:
    if isinstance(code, str):
        return code
    inside = f"{code.separator} ".join(map(one_line, code.items))
    return code.opening + (code.padding + inside + code.padding if inside else "") + code.closing


def _is_tall(code: Code) -> bool:
    return isinstance(code, Nest) and (code.tall or any(map(_is_tall, code.items)))


def names_used(code: str, names: Sequence[str]) -> list[str]:
    """Those of `names` that the code has as variables, and not as text, members or keys."""
    found = set(re.findall(r"(?<![\w$.])([A-Za-z_$][\w$]*)(?![\w$:=])", _STRING.sub('""', code)))
    return [name for name in names if name in found]
