"""Python expressions from data. Text only ever becomes a string literal."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass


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
