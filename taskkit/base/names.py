"""Python names from ids and state keys."""

from __future__ import annotations

import keyword
import re

from inflection import singularize

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")


def words(text: str) -> list[str]:
    """`isMuted`, `is_muted` and `is.muted` all give ["is", "muted"]."""
    return [word.lower() for word in _WORD.findall(text)]


def pascal(*parts: str) -> str:
    return "".join(word.capitalize() for part in parts for word in words(part))


def snake(text: str, fallback: str = "value") -> str:
    name = "_".join(words(text))
    return name if is_name(name) else fallback


def is_name(text: str) -> bool:
    return text.isidentifier() and not keyword.iskeyword(text)


def singular(list_name: str) -> str:
    """`authorizedApps` gives `authorized_app`."""
    name = "_".join(word for word in words(list_name) if word != "list")
    # `data` and `media` name no list's records.
    one = singularize(name) if name.endswith(("s", "people", "children")) else name
    name = "item" if one == name else one
    return name if is_name(name) and not name.startswith("_") else "item"
