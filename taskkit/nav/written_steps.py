"""The steps of a solution as its source has them, before any placeholder is filled."""

from __future__ import annotations

import glob
import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase

_BRACES = re.compile(r"(\{\{|\}\}|\{[^{}]*\})")
_LITERAL_BRACES = {"{{": "{", "}}": "}"}


@dataclass(frozen=True)
class WrittenStep:
    """`id` is None for steps that only running the code would tell. `params` has the literal texts."""

    id: str | None
    line: int = 1
    params: tuple[tuple[str, str], ...] = ()


def has_placeholder(text: str) -> bool:
    return any(part not in _LITERAL_BRACES for part in _BRACES.findall(text))


def is_open_ended(step_id: str) -> bool:
    """Whether the id starts with a placeholder, and so could be nearly anything."""
    first = _BRACES.match(step_id)
    return first is not None and first[0] not in _LITERAL_BRACES


def ids_matching(step_id: str, ids: Iterable[str]) -> list[str]:
    """The ids that a step may stand for, once its placeholders are filled."""
    pattern = "".join(
        _LITERAL_BRACES.get(part, "*") if position % 2 else glob.escape(part)
        for position, part in enumerate(_BRACES.split(step_id))
    )
    return [candidate for candidate in ids if fnmatchcase(candidate, pattern)]
