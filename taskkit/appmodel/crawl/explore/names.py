"""Ids for what has none: ASCII words, joined by dots."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Container

_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*")
_MAX_WORDS = 3


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


def word_for(*texts: str) -> str:
    """One camel-case segment: the first two texts' Latin words, else a code that all the texts decide."""
    for text in texts[:2]:
        if words := _WORD.findall(text)[:_MAX_WORDS]:
            joined = "".join(
                word[0].upper() + (word[1:].lower() if word.isupper() else word[1:]) for word in words
            )
            return joined[0].lower() + joined[1:]
    return "x" + digest("".join(texts))[:4]


def screen_name(screen_id: str) -> str:
    """`/plants/:id?sheet=care` is `plantsItemCare`."""
    path, _, query = screen_id.partition("?")
    parts = ["item" if part.startswith(":") else part for part in path.split("/") if part]
    for key, _, value in (pair.partition("=") for pair in query.split("&") if pair):
        if not value.startswith(":"):
            parts.append(value if _WORD.match(value) and value != "true" else key)
    name, *others = map(word_for, parts or ["home"])
    for word in others:
        name = word if word.startswith(name) else name + word[0].upper() + word[1:]
    return name


def unused(name: str, taken: Container[str]) -> str:
    """The name, numbered from 2 if it is taken."""
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}{number}"
    return candidate
